"""Finding the same token replacement made in many places."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sizecheck_core._internal.reading.marks import LONGEST_LINE, MarkedEdit, Side
from sizecheck_core._internal.reading.whitespace import Spacing, spacing_of

LEAST_PLACES = 5
_LONGEST_REPLACEMENT = 8  # tokens
_LOOK_AHEAD = 6  # lines
_TOKEN = re.compile(rb"[\w\x80-\xff]+|\s+|.")

_Tokens = list[bytes]
_Replacement = tuple[bytes, bytes]


class _Pair(NamedTuple):
    edit: MarkedEdit
    removed: int
    added: int
    replacements: frozenset[_Replacement]


def mark_repeated(edits: Sequence[MarkedEdit]) -> None:
    """A line is marked only when all of its differences are replacements that an unmarked line already shows."""
    pairs = [pair for edit in edits if edit.removed.lines and edit.added.lines for pair in _pairs(edit)]
    places = Counter(replacement for pair in pairs for replacement in pair.replacements)
    shown: set[_Replacement] = set()
    for edit, removed, added, replacements in pairs:
        if replacements <= shown and all(places[replacement] >= LEAST_PLACES for replacement in replacements):
            edit.removed.marks[removed] = edit.added.marks[added] = "repeated"
        shown |= replacements


def _pairs(edit: MarkedEdit) -> Iterator[_Pair]:
    """Each removed line with the nearby added line that is most like it, keeping their order."""
    spacing = spacing_of(edit.path)
    old, new = _tokenised(edit.removed, spacing), _tokenised(edit.added, spacing)
    in_step, next_new = len(old) == len(new), 0
    for position, (removed, before) in enumerate(old):
        nearby = [position] if in_step else range(next_new, min(next_new + _LOOK_AHEAD, len(new)))
        options = [(len(found), at, found) for at in nearby if (found := _replacements(before, new[at][1]))]
        if options:
            _, at, replacements = min(options)
            next_new = at + 1
            yield _Pair(edit, removed, new[at][0], replacements)


def _tokenised(side: Side, spacing: Spacing) -> list[tuple[int, _Tokens]]:
    found = []
    for index in side.unmarked():
        line = side.lines[index].rstrip()
        if not spacing.indentation_matters:
            # A longer name makes a formatter realign the columns after it.
            line = line.lstrip() if re.search(rb"""["'`/]""", line) else b" ".join(line.split())
        if line and len(line) <= LONGEST_LINE:
            found.append((index, _TOKEN.findall(line)))
    return found


def _replacements(old: _Tokens, new: _Tokens) -> frozenset[_Replacement]:
    """What turns one line into the other, or nothing if they are too unlike."""
    if len(old) == len(new):
        swaps = [(before, after) for before, after in zip(old, new, strict=True) if before != after]
        return frozenset(swaps if 2 * len(swaps) <= len(old) + 1 else ())
    shorter = min(len(old), len(new))
    start = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    end = next((at for at in range(shorter - start) if old[-1 - at] != new[-1 - at]), shorter - start)
    if max(len(old), len(new)) - start - end > _LONGEST_REPLACEMENT or not (start or end):
        return frozenset()
    if start + end == shorter:
        # Tokens were only put in or taken out. That is the same edit only after the same name.
        start = next((at for at in reversed(range(start)) if old[at].replace(b"_", b"").isalnum()), 0)
    return frozenset([(b"".join(old[start : len(old) - end]), b"".join(new[start : len(new) - end]))])
