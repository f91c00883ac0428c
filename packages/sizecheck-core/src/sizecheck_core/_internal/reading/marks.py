"""Changed lines, each with the reason, if any, that it need not be read."""

from typing import Literal

from sizecheck_core._internal.change import Edit

Reason = Literal["whitespace", "moved", "repeated"]

LONGEST_LINE = 5000  # a longer line is never taken apart, so it counts unless it moved


class Side:
    """The removed or the added lines of one edit."""

    __slots__ = ("lines", "marks")

    def __init__(self, lines: list[bytes]) -> None:
        self.lines = lines
        self.marks: list[Reason | None] = [None] * len(lines)

    def unmarked(self) -> list[int]:
        return [index for index, mark in enumerate(self.marks) if mark is None]


class MarkedEdit:
    __slots__ = ("added", "path", "removed")

    def __init__(self, path: str, edit: Edit) -> None:
        self.path = path
        self.removed, self.added = Side(edit.removed), Side(edit.added)
