"""Finding lines that changed only in layout: spacing, wrapping, and a formatter's quotes, commas and semicolons."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sizecheck_core._internal.reading.aligning import Match, letters_of, matches
from sizecheck_core._internal.reading.marks import Line, MarkedEdit, MarkedHunk

_LONGEST_STRETCH = 400  # lines, past which none is tried again with more


def mark_whitespace(hunk: MarkedHunk) -> None:
    for edit in hunk.edits:
        for match in _matches_in(edit):
            if not _mark_if_same(hunk, match):
                _mark_if_same(hunk, Match(_without_closers(match.old), _without_closers(match.new)))
    for stretch in _balanced_stretches(hunk):
        if any(line.mark is None and not line.is_blank for line in stretch):
            _mark_if_same(hunk, Match([line for line in stretch if line.old], [line for line in stretch if line.new]))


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


def _balanced_stretches(hunk: MarkedHunk) -> Iterator[list[Line]]:
    """Stretches with as many letters added as removed.

    Git may pair a brace with the wrong one, or keep a line in the middle of a call, and so cut one rewrapping in two.
    """
    seen_at: dict[int, int] = {}  # where each balance first stood
    balance = position = 0
    for is_context, run in groupby(hunk.lines, key=lambda line: line.mark == "context"):
        lines = list(run)
        if not is_context:
            seen_at.setdefault(balance, position)
            balance += sum(len(letters_of(line)) * (1 if line.new else -1) for line in lines)
        position += len(lines)
        if not is_context and balance in seen_at:
            stretch = hunk.lines[seen_at[balance] : position]
            yield stretch
            if all(line.mark for line in stretch) or len(stretch) > _LONGEST_STRETCH:
                seen_at.clear()


def _mark_if_same(hunk: MarkedHunk, match: Match) -> bool:
    if not (match.old and match.new):
        return False
    if b"".join(map(letters_of, match.old)) != b"".join(map(letters_of, match.new)):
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
    if old_tokens is not None and new_tokens is not None:
        return old_tokens == new_tokens
    return old.pieces(before) == new.pieces(after)
