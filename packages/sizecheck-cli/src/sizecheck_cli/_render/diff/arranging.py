"""Putting a file's hunks and moves in the order in which they are shown.

The report has an edit inside moved code twice: in its files, and in its move. Only the move's copy is shown, since that
has the old line beside the new one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from attrs import evolve

from sizecheck_core import DiffFile, DiffHunk, DiffReport, DiffRow, Move, Replacement


class MoveEnd(NamedTuple):
    number: int  # of the move, in the report
    move: Move
    is_target: bool
    rows: list[DiffRow]  # filled only by `in_full`

    @property
    def lines(self) -> range:
        move = self.move
        return range(move.to.line, move.new_end + 1) if self.is_target else range(move.from_.line, move.old_end + 1)


Item = DiffHunk | MoveEnd


class Arrangement:
    def __init__(self, report: DiffReport) -> None:
        self._paths = {file.path for file in report.files}
        self._old_paths = {file.old_path or file.path for file in report.files}
        self._arriving: defaultdict[str, list[MoveEnd]] = defaultdict(list)
        self._leaving: defaultdict[str, list[MoveEnd]] = defaultdict(list)
        self._in_moves: set[tuple[str, int | None, int | None]] = set()
        for number, move in enumerate(report.moves):
            self._arriving[move.to.path].append(MoveEnd(number, move, is_target=True, rows=[]))
            self._leaving[move.from_.path].append(MoveEnd(number, move, is_target=False, rows=[]))
            if move.to.path in self._paths:
                for row in _rows_in(move.hunks):
                    self._in_moves.add((move.to.path if row.new else move.from_.path, row.old, row.new))
        self._replacements: defaultdict[tuple[str, int | None], list[Replacement]] = defaultdict(list)
        for replacement in report.replacements:
            self._replacements[replacement.first.path, replacement.first.line].append(replacement)

    def has_both_ends(self, move: Move) -> bool:
        return move.to.path in self._paths and move.from_.path in self._old_paths

    def replacements_at(self, path: str, row: DiffRow) -> list[Replacement]:
        return self._replacements.get((path, row.new), [])

    def shown_elsewhere(self, file: DiffFile) -> int:
        """How many of its removed lines are read at the other end of a move."""
        rows = _rows_in(file.hunks)
        return sum(not row.new and row.mark == "read" and self._is_in_move(file, row) for row in rows)

    def _is_in_move(self, file: DiffFile, row: DiffRow) -> bool:
        return (file.path if row.new else file.old_path or file.path, row.old, row.new) in self._in_moves

    def in_brief(self, file: DiffFile, *, is_unfolded: bool) -> list[Item]:
        """A move stands once, where it arrives. Unfolded, each line stays in its own file."""
        placed: list[tuple[float, Item]] = [(end.move.to.line, end) for end in self._arriving[file.path]]
        position = 0
        for hunk in file.hunks:
            rows = [row for row in hunk.rows if is_unfolded or not self._is_in_move(file, row)]
            position = next((row.new for row in rows if row.new), position)
            if is_unfolded or any(row.mark == "read" for row in rows):
                placed.append((position + 0.5, evolve(hunk, rows=tuple(rows))))
        leaving = [end for end in self._leaving[file.old_path or file.path] if end.move.to.path not in self._paths]
        return [*(item for _, item in sorted(placed, key=lambda pair: pair[0])), *leaving]

    def in_full(self, file: DiffFile) -> list[Item]:
        """For a report with all rows. Each end of a move holds its own, and stands where the first of them did."""
        ends = self._ends_by_line(file)
        items: list[Item] = []
        for hunk in file.hunks:
            rows: list[DiffRow] = []
            for row in hunk.rows:
                stays = row.mark == "read" and not self._is_in_move(file, row)
                end = None if stays else ends.get((row.old, row.new))
                if end is None:
                    rows.append(row)
                    continue
                if not end.rows:
                    _append(items, hunk, rows)
                    items.append(end)
                    rows = []
                end.rows.append(row)
            _append(items, hunk, rows)
        return items

    def _ends_by_line(self, file: DiffFile) -> dict[tuple[int | None, int | None], MoveEnd]:
        ends: dict[tuple[int | None, int | None], MoveEnd] = {}
        in_file = [*self._arriving[file.path], *self._leaving[file.old_path or file.path]]
        for end in sorted(in_file, key=lambda end: -len(end.lines)):  # one may lie inside another's edit
            for line in end.lines:
                ends[(None, line) if end.is_target else (line, None)] = end
        return ends


def _rows_in(hunks: Sequence[DiffHunk]) -> Iterator[DiffRow]:
    return chain.from_iterable(hunk.rows for hunk in hunks)


def _append(items: list[Item], hunk: DiffHunk, rows: list[DiffRow]) -> None:
    """Blank lines that are set aside go with the move before them, if they are on its side."""
    changes = [row for row in rows if row.mark != "context"]
    last = items[-1] if items else None
    if isinstance(last, MoveEnd) and all(_is_blank_beside(row, last) for row in changes):
        last.rows.extend(changes)
    elif changes:
        items.append(evolve(hunk, rows=tuple(rows), opening=hunk.opening if rows[0] is hunk.rows[0] else ""))


def _is_blank_beside(row: DiffRow, end: MoveEnd) -> bool:
    return row.mark == "whitespace" and not row.text.strip() and bool(row.new) == end.is_target
