"""Which words changed between some removed lines and the added ones that took their place."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from sizecheck_core import DiffRow

LONGEST_PAINTED = 1000  # characters in a line, or in lines that are compared as one
_LOOK_AHEAD = 40  # added lines, for the one that a removed line became
_LEAST_LIKENESS = 0.4
_WORD = re.compile(r"\w+|\S")
_WORD_OR_SPACE = re.compile(r"\w+|\s+|.")


class Piece(NamedTuple):
    text: str
    syntax: str  # comment, string, number, keyword, name, or nothing
    is_changed: bool


class Painted:
    """One row, with a syntax and a flag for each character."""

    def __init__(self, row: DiffRow, text: str) -> None:
        self.row, self.text = row, text
        self.syntax = [""] * len(text)
        self.changed = [False] * len(text)
        self.counterpart: Painted | None = None  # the added line that a removed one most likely became

    def pieces(self) -> Iterator[Piece]:
        start = 0
        for (syntax, is_changed), run in groupby(zip(self.syntax, self.changed, strict=True)):
            end = start + len(list(run))
            yield Piece(self.text[start:end], syntax, is_changed)
            start = end


def mark_words(removed: Sequence[Painted], added: Sequence[Painted]) -> None:
    """A few lines that were wrapped anew are compared as one, and any others in pairs."""
    is_rewrapped = len(removed) != len(added) and _likeness(_words_in(removed), _words_in(added)) >= _LEAST_LIKENESS
    if is_rewrapped and _mark_differences(removed, added, _WORD):
        return
    words, start = [_words_in([one]) for one in added], 0
    for old in removed:
        own = _words_in([old])
        nearby = range(start, min(start + _LOOK_AHEAD, len(added)))
        best = max(nearby, key=lambda index: _likeness(own, words[index]), default=None)
        if best is not None and _likeness(own, words[best]) >= _LEAST_LIKENESS:
            old.counterpart, start = added[best], best + 1
            _mark_differences([old], [added[best]], _WORD_OR_SPACE)


def _words_in(lines: Sequence[Painted]) -> set[str]:
    return set(_WORD.findall(" ".join(one.text for one in lines)))


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _mark_differences(old: Sequence[Painted], new: Sequence[Painted], word: re.Pattern[str]) -> bool:
    """False if they are too long to compare."""
    if any(sum(len(one.text) for one in side) > LONGEST_PAINTED for side in (old, new)):
        return False
    before, after = _split(old, word), _split(new, word)
    matcher = SequenceMatcher(None, [match[0] for _, match in before], [match[0] for _, match in after])
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            continue
        for one, match in before[start:end] + after[new_start:new_end]:
            one.changed[match.start() : match.end()] = [True] * len(match[0])
    for one in (*old, *new):
        _tidy(one)
    return True


def _split(lines: Sequence[Painted], word: re.Pattern[str]) -> list[tuple[Painted, re.Match[str]]]:
    words = []
    for one in lines:
        words += [(one, match) for match in word.finditer(one.text)]
    return words


def _tidy(one: Painted) -> None:
    """A space between two changed words joins them. Where every word changed, none stands out."""
    for space in re.finditer(r"(?<=\S) +(?=\S)", one.text):
        if one.changed[space.start() - 1] and one.changed[space.end()]:
            one.changed[space.start() : space.end()] = [True] * len(space[0])
    if all(one.changed[len(one.text) - len(one.text.lstrip()) :]):
        one.changed = [False] * len(one.text)
