"""Which source files hold a word. This is what lets most files go unread."""

import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import accumulate

from sizecheck_core._internal.basics.text import encode_path, split_words
from sizecheck_core._internal.code.markers import PSEUDO
from sizecheck_core._internal.index.store import Store

_SEARCHES_BEFORE_INDEXING = 150  # about what an inverted index costs to build


class WordIndex:
    """The sets that it gives may be shared, so leave them as they are."""

    def __init__(self, sources: Mapping[str, str], store: Store) -> None:
        self._sources = sources
        self._store = store
        self._holders: dict[bytes, set[str]] = {}

    @cached_property
    def _words(self) -> dict[str, bytes]:
        return self._store.words(self._sources)

    def missing(self) -> list[str]:
        """The files whose blobs the repository lacks."""
        return sorted(self._sources.keys() - self._words.keys())

    def size(self, path: str) -> int:
        """The bytes of its distinct words."""
        words = self._words.get(path, b"\n")
        return len(words) - words.index(b"\n") - 1

    def has(self, path: str, word: str) -> bool:
        own = self._words.get(path, b"")
        return all(b" %s " % part in own for part in _parts(word))

    def files_with(self, text: str) -> set[str]:
        """The files that hold every word of `text`."""
        words = sorted(_parts(text), key=len)
        if not words:
            return set(self._words)
        holders = self._lookup(words.pop())  # the longest is likely to be the rarest
        for word in words:
            holders = {path for path in holders if b" %s " % word in self._words[path]}
        return holders

    def files_importing(self, word: str) -> set[str]:
        return self._importers.get(encode_path(word), set())

    def imported_by(self, path: str) -> list[str]:
        """The words under which `files_importing` finds the file."""
        return sorted(self._words.get(path, b"").partition(b"\n")[0].decode().split(" "))

    @cached_property
    def _importers(self) -> dict[bytes, set[str]]:
        importers = defaultdict(set)
        for path, words in self._words.items():
            for word in words[: words.index(b"\n")].split():
                importers[word].add(path)
        return importers

    def _lookup(self, word: bytes) -> set[str]:
        if word not in self._holders:
            is_early = len(self._holders) < _SEARCHES_BEFORE_INDEXING
            self._holders[word] = set(self._search(b" %s " % word) if is_early else self._inverted.get(word, ()))
        return self._holders[word]

    def _search(self, spaced: bytes) -> Iterator[str]:
        text, paths, ends = self._joined
        at = text.find(spaced)
        while at >= 0:
            file = bisect.bisect_right(ends, at)
            yield paths[file]
            at = text.find(spaced, ends[file])

    @cached_property
    def _joined(self) -> tuple[bytes, list[str], list[int]]:
        """All the words in one text, and where each file's end."""
        parts = self._words.values()
        return b"\n".join(parts), list(self._words), list(accumulate(len(words) + 1 for words in parts))

    @cached_property
    def _inverted(self) -> dict[bytes, list[str]]:
        holders = defaultdict(list)
        for path, words in self._words.items():
            for word in set(words.split()):
                holders[word].append(path)
        return holders


class WordsBefore:
    """The words before a change: those after it, except in the changed files."""

    def __init__(self, after: WordIndex, changed: Collection[str], old_versions: WordIndex) -> None:
        self._after = after
        self._changed = frozenset(changed)
        self._old = old_versions

    def has(self, path: str, word: str) -> bool:
        return (self._old if path in self._changed else self._after).has(path, word)

    def files_with(self, text: str) -> set[str]:
        return (self._after.files_with(text) - self._changed) | self._old.files_with(text)

    def files_importing(self, word: str) -> set[str]:
        return (self._after.files_importing(word) - self._changed) | self._old.files_importing(word)

    def imported_by(self, path: str) -> list[str]:
        return (self._old if path in self._changed else self._after).imported_by(path)


def _parts(text: str) -> list[bytes]:
    return [text.encode()] if text.startswith(PSEUDO) else split_words(encode_path(text))
