"""Proposing which removed lines became which added ones. It goes by letters alone, so each proposal needs a proof."""

import bisect
import codecs
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from sizecheck_core._internal.reading.marks import Line

_LOOSE = b" \t\r\f\"'`,;|()\\" + codecs.BOM_UTF8  # what a formatter or an editor may add or take away
_KEY_LENGTH = 12
_MOST_TRIES = 4  # on either side of where a line is expected
_MOST_LINES = 200  # in one match


class Match(NamedTuple):
    old: Sequence[Line]
    new: Sequence[Line]


def letters_of(line: Line) -> bytes:
    return line.text.translate(None, _LOOSE)


class _Stream:
    """The letters of some lines in a row. A line with none goes with the one before it, and so makes a unit."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.units: list[list[Line]] = []
        self.letters: list[bytes] = []
        for line in lines:
            letters = letters_of(line)
            if letters or not self.units:
                self.units.append([])
                self.letters.append(letters)
            self.units[-1].append(line)
        self._all = b"".join(self.letters)
        self.starts = list(accumulate(map(len, self.letters), initial=0))

    def keys(self, index: int) -> tuple[bytes, bytes]:
        """A unit that is kept shares the first with its match, and one that is rewrapped most likely the second."""
        return self.letters[index], self._all[self.starts[index] : self.starts[index] + _KEY_LENGTH]

    def between(self, start: int, end: int) -> bytes:
        return self._all[self.starts[start] : self.starts[end]]

    def lines(self, start: int, end: int) -> list[Line]:
        lines = []
        for unit in self.units[start:end]:
            lines += unit
        return lines


class _Pairing(NamedTuple):
    """Ranges of units."""

    old: int
    new: int
    old_end: int
    new_end: int


def matches(removed: Sequence[Line], added: Sequence[Line]) -> Iterator[Match]:
    """In the order of both sides, or two lines that swapped places would both be matched."""
    old, new = _Stream(removed), _Stream(added)
    old_end = new_end = 0
    for pairing in _longest_chain(list(_pairings(old, new))):
        if pairing.old >= old_end and pairing.new >= new_end:
            old_end, new_end = pairing.old_end, pairing.new_end
            yield Match(old.lines(pairing.old, old_end), new.lines(pairing.new, new_end))


def _pairings(old: _Stream, new: _Stream) -> Iterator[_Pairing]:
    """By old unit, and for each the latest new one first, so that a rising chain takes at most one."""
    places = defaultdict(list)
    for index in range(len(new.units)):
        for key in set(new.keys(index)):
            places[key].append(index)
    for index in range(len(old.units)):
        expected = index * len(new.units) // len(old.units)
        tries: set[int] = set()
        for key in old.keys(index):
            candidates = places.get(key, [])
            middle = bisect.bisect_left(candidates, expected)
            tries.update(candidates[max(0, middle - _MOST_TRIES) : middle + _MOST_TRIES])
        for other in sorted(tries, reverse=True):
            if pairing := _grown(old, index, new, other):
                yield pairing


def _grown(old: _Stream, start: int, new: _Stream, new_start: int) -> _Pairing | None:
    """The fewest units from here that have the same letters on both sides."""
    end, new_end = start + 1, new_start + 1
    while end <= len(old.units) and new_end <= len(new.units) and max(end - start, new_end - new_start) < _MOST_LINES:
        before, after = old.between(start, end), new.between(new_start, new_end)
        if before == after:
            return _Pairing(start, new_start, end, new_end)
        if after.startswith(before):
            end += 1
        elif before.startswith(after):
            new_end += 1
        else:
            break
    return None


def _longest_chain(pairings: Sequence[_Pairing]) -> list[_Pairing]:
    """The most that rise on the new side too, by patience sorting."""
    tails: list[int] = []  # for each length, the chain of that length that ends earliest
    before: list[int | None] = []
    for index, pairing in enumerate(pairings):
        length = bisect.bisect_left(tails, pairing.new, key=lambda tail: pairings[tail].new)
        before.append(tails[length - 1] if length else None)
        tails[length : length + 1] = [index]
    chain = []
    last = tails[-1] if tails else None
    while last is not None:
        chain.append(pairings[last])
        last = before[last]
    return chain[::-1]
