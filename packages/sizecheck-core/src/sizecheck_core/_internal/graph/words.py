"""Which source files hold a word. This is what lets most files go unparsed."""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate

from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.graph.digesting import split_words
from sizecheck_core._internal.graph.store import Store
from sizecheck_core._internal.languages.language import PSEUDO

_SEARCHES_BEFORE_INDEXING = 150  # about what an inverted index costs to build


class WordIndex:
    def __init__(self, sources: Mapping[str, str], store: Store) -> None:
        self._sources, self._store = sources, store
        self._found: dict[bytes, set[str]] = {}

    @cached_property
    def _words(self) -> dict[str, bytes]:
        return self._store.words(self._sources)

    @cached_property
    def _joined(self) -> tuple[bytes, list[str], list[int]]:
        """All the words in one text, and where each file's end."""
        parts = self._words.values()
        return b"\n".join(parts), list(self._words), list(accumulate(len(words) + 1 for words in parts))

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
        # The longest word is likely to be the rarest.
        first, *others = sorted(words, key=len, reverse=True)
        found = self._lookup(first)
        for word in others:
            found = {path for path in found if b" %s " % word in self._words[path]}
        return found

    def has(self, path: str, word: str) -> bool:
        return b" %s " % encode_path(word) in self._words.get(path, b"")

    def size(self, path: str) -> int:
        words = self._words.get(path, b"\n")
        return len(words) - words.index(b"\n") - 1

    def _lookup(self, word: bytes) -> set[str]:
        if word not in self._found:
            is_early = len(self._found) < _SEARCHES_BEFORE_INDEXING
            self._found[word] = set(self._search(b" %s " % word) if is_early else self._inverted.get(word, ()))
        return self._found[word]

    def _search(self, spaced: bytes) -> Iterator[str]:
        text, paths, ends = self._joined
        at = text.find(spaced)
        while at >= 0:
            file = bisect.bisect_right(ends, at)
            yield paths[file]
            at = text.find(spaced, ends[file])
