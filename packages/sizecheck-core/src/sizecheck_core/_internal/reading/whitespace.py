"""Finding lines that changed only in layout: spacing, wrapping, and a formatter's quotes, commas and semicolons."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from sizecheck_core._internal.reading.aligning import Match, letters_of, matches
from sizecheck_core._internal.reading.marks import Line, MarkedEdit, MarkedFile, MarkedHunk

_LONGEST_STRETCH = 500  # runs of lines


class _Run(NamedTuple):
    """Changed lines, or the unchanged ones between them."""

    hunk: MarkedHunk
    lines: list[Line]


def mark_whitespace(file: MarkedFile) -> None:
    for edit in file.edits:
        for match in _matches_in(edit):
            if _mark_if_same(edit.added.hunk, match):
                continue
            shorter = Match(_without_closers(match.old), _without_closers(match.new))
            if shorter != match:
                _mark_if_same(edit.added.hunk, shorter)
    for stretch in _balanced_stretches(file):
        lines = list(chain.from_iterable(run.lines for run in stretch))
        first, last = stretch[0].hunk, stretch[-1].hunk
        if _may_be_rewrapped(lines) and first.versions == last.versions:
            _mark_if_same(first, Match([line for line in lines if line.old], [line for line in lines if line.new]))


def mark_blank_lines(edit: MarkedEdit) -> None:
    """Those beside a line that is set aside, or in an edit with nothing to read. Others are read with their code."""
    is_harmless = all(line.is_blank or _is_set_aside(line) for line in (*edit.removed.lines, *edit.added.lines))
    for side in edit:
        for lines in side.lines, side.lines[::-1]:
            is_free = is_harmless
            for line in lines:
                if not line.is_blank:
                    is_free = _is_set_aside(line)
                elif is_free and not line.mark and side.version.is_loose(line.number):
                    line.mark = "whitespace"


def _is_set_aside(line: Line) -> bool:
    return line.mark not in (None, "read")


def _matches_in(edit: MarkedEdit) -> Iterator[Match]:
    removed, added = ([line for line in side.lines if not line.is_blank] for side in edit)
    if removed and added:
        yield from matches(removed, added)


def _without_closers(lines: Sequence[Line]) -> Sequence[Line]:
    """A bracket on a line of its own may close what a real edit opened."""
    end = len(lines)
    while end > 1 and not letters_of(lines[end - 1]):
        end -= 1
    return lines[:end]


def _balanced_stretches(file: MarkedFile) -> Iterator[Sequence[_Run]]:
    """Stretches with as many letters added as removed, and last the whole file.

    Git may pair a brace with the wrong one, or keep a line in the middle of a call, and so cut one rewrapping in two.
    """
    runs: list[_Run] = []
    for hunk in file.hunks:
        runs += [_Run(hunk, list(lines)) for _, lines in groupby(hunk.lines, key=lambda line: line.mark == "context")]
    last_at: dict[int, int] = {}  # by balance, the last edit that started with it
    balance = 0
    for index, run in enumerate(runs):
        if run.lines[0].mark != "context":
            last_at[balance] = index
            balance += sum(len(letters_of(line)) * (1 if line.new else -1) for line in run.lines)
            if balance in last_at and index - last_at[balance] <= _LONGEST_STRETCH:
                yield runs[last_at[balance] : index + 1]
    if runs and not balance:
        yield runs


def _may_be_rewrapped(lines: Sequence[Line]) -> bool:
    """Whether something here is still to be explained, and the same letters are on both sides."""
    if all(line.mark or line.is_blank for line in lines):
        return False
    removed = b"".join(letters_of(line) for line in lines if not line.new)
    return Counter(removed) == Counter(b"".join(letters_of(line) for line in lines if not line.old))


def _mark_if_same(hunk: MarkedHunk, match: Match) -> bool:
    if not (match.old and match.new):
        return False
    before, after = range(match.old[0].old, match.old[-1].old + 1), range(match.new[0].new, match.new[-1].new + 1)
    if not _mean_the_same(hunk, before, after):
        return False
    removed, added = ([line for line in lines if line.mark is None] for lines in match)
    for line in (*removed, *added):
        line.mark = "whitespace"
    if removed and added:
        for line in removed:
            line.twin = added[0]
        for line in added:
            line.twin = removed[-1]
    return True


def _mean_the_same(hunk: MarkedHunk, before: range, after: range) -> bool:
    old, new = hunk.versions
    if old.hazards(before) != new.hazards(after):
        return False
    old_tokens, new_tokens = old.tokens(before), new.tokens(after)
    if old_tokens is not None or new_tokens is not None:
        return old_tokens == new_tokens
    return old.pieces(before) == new.pieces(after)
