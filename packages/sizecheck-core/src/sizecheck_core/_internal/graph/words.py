"""Which source files hold a word. This is what lets most files go unparsed."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from sizecheck_core._internal.graph.digesting import split_words
from sizecheck_core._internal.graph.store import Store
from sizecheck_core._internal.languages.language import PSEUDO
from sizecheck_core._internal.text import encode_path

_SEARCHES_BEFORE_INDEXING = 30  # about what an inverted index costs to build


class WordIndex:
    def __init__(self, sources: Mapping[str, str], store: Store) -> None:
        self._sources, self._store = sources, store
        self._found: dict[bytes, set[str]] = {}

    @cached_property
    def _words(self) -> dict[str, bytes]:
        return self._store.words(self._sources)

    @cached_property
    def _inverted(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path, words in self._words.items():
            for word in words.split():
                index[word].append(path)
        return index

    @cached_property
    def _importers(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path, words in self._words.items():
            for word in words[: words.index(b"\n")].split():
                index[word].append(path)
        return index

    def files_importing(self, word: str) -> set[str]:
        return set(self._importers.get(encode_path(word), ()))

    def missing(self) -> list[str]:
        """The files whose blobs the repository lacks."""
        return sorted(self._sources.keys() - self._words.keys())

    def files_with(self, text: str) -> set[str]:
        """The files that hold every word of `text`. The set may be shared, so leave it as it is."""
        words = [text.encode()] if text.startswith(PSEUDO) else split_words(encode_path(text))
        if not words:
            return set(self._words)
        first, *others = map(self._lookup, words)
        return first.intersection(*others) if others else first

    def has(self, path: str, word: str) -> bool:
        return b" %s " % encode_path(word) in self._words.get(path, b"")

    def size(self, path: str) -> int:
        words = self._words.get(path, b"\n")
        return len(words) - words.index(b"\n") - 1

    def _lookup(self, word: bytes) -> set[str]:
        if word not in self._found:
            if len(self._found) < _SEARCHES_BEFORE_INDEXING:
                spaced = b" %s " % word
                self._found[word] = {path for path, words in self._words.items() if spaced in words}
            else:
                self._found[word] = set(self._inverted.get(word, ()))
        return self._found[word]
