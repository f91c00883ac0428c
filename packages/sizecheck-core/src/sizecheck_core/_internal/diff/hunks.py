"""Cutting a file's marked lines into hunks: passages to read, and the stretches between them that are set aside."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import Annotated

from attrs import evolve, field, frozen

from sizecheck_core._internal.basics.text import text_of
from sizecheck_core._internal.plain.unstructuring import OMIT_EMPTY
from sizecheck_core._internal.reading.marks import Line, Mark, MarkedEdit, MarkedFile
from sizecheck_core._internal.reading.moved import MovedBlock
from sizecheck_core._internal.reading.versions import Version

MARGIN = 3  # lines on either side of one to read
_STAYS_IN_PLACE = ("context", "whitespace", "repeated")


class Detail(Enum):
    """Which of the lines that are set aside are given."""

    NONE = auto()
    NEARBY = auto()
    ALL = auto()


@frozen
class DiffRow:
    old: Annotated[int | None, "Null for an added line"]
    new: Annotated[int | None, "Null for a removed line"]
    text: str
    mark: Mark
    crlf: Annotated[bool, "The line ends in CRLF"] = field(default=False, metadata=OMIT_EMPTY)


@frozen
class DiffHunk:
    definition: Annotated[str | None, "The innermost one that holds its first line to read, or else its first change"]
    rows: tuple[DiffRow, ...]
    opening: Annotated[str, "The quote or comment that is open at its start"] = field(default="", metadata=OMIT_EMPTY)

    @property
    def has_lines_to_read(self) -> bool:
        return any(row.mark == "read" for row in self.rows)


def definition_at(version: Version, number: int) -> str | None:
    headings = version.headings(number)
    return ".".join(headings[-1].names) if headings else None


def hunks_of(file: MarkedFile, detail: Detail) -> Iterator[DiffHunk]:
    for hunk in file.hunks:
        for is_to_read, lines in _cut(list(_interleaved(hunk.lines))):
            if is_to_read or detail is Detail.ALL:
                versions = None if file.role.set_aside_as else hunk.versions
                yield _hunk(lines, detail, versions)


def hunks_in_move(move: MovedBlock) -> Iterator[DiffHunk]:
    """The lines that moved stand as the context here."""
    edits = {before: edit for (before, _), edit in move.edits()}
    lines = []
    for old, new in move.pairs:
        lines.append(Line(new.text, old.old, new.new, "context"))
        if edit := edits.get(old):
            lines += _edited(edit)
    for is_to_read, passage in _cut(list(_interleaved(lines))):
        if is_to_read:
            hunk = _hunk(passage, Detail.NEARBY, (move.origin.version, move.target.version))
            added = [line.new for line in passage if line.new and line.mark == "read" and not line.is_blank]
            yield evolve(hunk, definition=definition_at(move.target.version, added[0])) if added else hunk


def _edited(edit: MarkedEdit) -> list[Line]:
    """Without what is part of another move, and the blank lines that an old place no longer needs."""
    removed = [line for line in edit.removed.lines if line.mark == "read" or line.twin]
    return removed + [line for line in edit.added.lines if line.mark != "moved"]


def _interleaved(lines: Iterable[Line]) -> Iterator[Line]:
    """Git lists all that an edit removes and then all that it adds. This puts each line beside what it became."""
    for is_context, group in groupby(lines, key=lambda line: line.mark == "context"):
        run = list(group)
        added = deque(line for line in run if line.new and not is_context)
        for line in run:
            if is_context or line.old:
                while added and _comes_before(added[0], line):
                    yield added.popleft()
                yield line
        yield from added


def _comes_before(added: Line, removed: Line) -> bool:
    is_before_its_twin = removed.twin is not None and added.new < removed.twin.new
    return is_before_its_twin or (added.twin is not None and added.twin.old < removed.old)


def _cut(lines: Sequence[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """Each stretch that has a change, and whether it has one to read."""
    near = _near_lines_to_read(lines) | _near_lines_to_read(lines[::-1])
    for is_near, group in groupby(lines, key=near.__contains__):
        stretch = list(group)
        if any(line.mark != "context" for line in stretch):
            yield is_near, stretch


def _near_lines_to_read(lines: Iterable[Line]) -> set[Line]:
    """Those to read, and the margins after them."""
    near, room = set(), 0
    for line in lines:
        if line.mark == "read":
            room = MARGIN
        elif room and (line.mark in _STAYS_IN_PLACE or _has_left(line)):
            room -= bool(line.new)
        else:
            room = 0
            continue
        near.add(line)
    return near


def _has_left(line: Line) -> bool:
    return line.mark == "moved" and not line.new


def _hunk(lines: Sequence[Line], detail: Detail, versions: tuple[Version, Version] | None) -> DiffHunk:
    if detail is Detail.NONE:
        lines = [line for line in lines if line.mark in ("context", "read")]
    elif detail is Detail.NEARBY:
        lines = [line for line in lines if not _has_left(line)]
    rows = tuple(map(_row, lines))
    if versions is None:
        return DiffHunk(None, rows)
    # A blank line before a new function lies in none, and would leave the hunk without a name.
    changes = [line for line in lines if line.mark != "context"]
    first = min(changes, key=lambda line: (line.mark != "read", line.is_blank))
    definition = definition_at(versions[bool(first.new)], first.number)
    return DiffHunk(definition, rows, text_of(versions[bool(lines[0].new)].opening(lines[0].number)))


def _row(line: Line) -> DiffRow:
    text = line.text.removesuffix(b"\r")
    return DiffRow(line.old or None, line.new or None, text_of(text), line.mark or "read", len(text) < len(line.text))
