"""Finding the files that hold a word, among their packed words."""

import bisect
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cached_property

from sizecheck_core._internal.index.vocabulary import SIGN_BYTES, signs_for, signs_in

_SEARCHED_PER_ASKED = 30  # files; to search them all at once takes less for each than to ask one


class Signs:
    """Those of all the files, in one text."""

    def __init__(self, packed: Mapping[str, bytes]) -> None:
        self._paths = list(packed)
        self._ends = array("Q")
        encoded = bytearray()
        for words in packed.values():
            encoded += signs_in(words)
            self._ends.append(len(encoded) // SIGN_BYTES)
        self._text = encoded.decode()

    def files_that_may_hold(self, word: bytes) -> Iterator[str]:
        sign = signs_for([word])
        at = self._text.find(sign)
        while at >= 0:
            file = bisect.bisect_right(self._ends, at)
            yield self._paths[file]
            at = self._text.find(sign, self._ends[file])


class Finder:
    """For one `line` of the packed words, where each stands in the given `form`.

    It searches for each word until that has cost about as much as inverting them all, and then does that.
    """

    def __init__(
        self, packed: Mapping[str, bytes], signs: Signs, line: Callable[[bytes], bytes], form: bytes, most_searches: int
    ) -> None:
        self._packed, self._signs = packed, signs
        self._line, self._form = line, form
        self._most_searches = most_searches
        self.known: dict[bytes, set[str]] = {}

    def files_with(self, word: bytes) -> set[str]:
        if word not in self.known:
            is_early = len(self.known) < self._most_searches
            self.known[word] = set(self._search(word) if is_early else self._inverted.get(word, ()))
        return self.known[word]

    def among(self, paths: Set[str], word: bytes) -> set[str]:
        if word in self.known or len(paths) * _SEARCHED_PER_ASKED > len(self._packed):
            return self.files_with(word).intersection(paths)
        written = self._form % word
        return {path for path in paths if written in self._packed.get(path, b"")}

    def _search(self, word: bytes) -> Iterator[str]:
        written = self._form % word
        return (path for path in self._signs.files_that_may_hold(word) if word and written in self._packed[path])

    @cached_property
    def _inverted(self) -> dict[bytes, list[str]]:
        holders = defaultdict(list)
        for path, packed in self._packed.items():
            for word in self._line(packed).split():
                holders[word].append(path)
        return holders
