"""A change's lines, each with the reason, if any, that it need not be read."""

import bisect
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Literal, NamedTuple

from sizecheck_core._internal.change import FileChange, Hunk, Patch
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.reading.texts import Texts
from sizecheck_core._internal.reading.versions import Version

Mark = Literal[
    "context", "read", "lockfile", "generated", "vendored", "excluded", "moved", "whitespace", "repeated", "deleted"
]

_SUBSTANTIAL = re.compile(rb"(?:[^A-Za-z0-9\x80-\xff]*+.){3}", re.DOTALL)


class Line:
    __slots__ = ("mark", "new", "old", "text", "twin")

    def __init__(self, text: bytes, old: int, new: int, mark: Mark | None = None) -> None:
        self.text = text
        self.old, self.new = old, new  # 0 on the side that lacks it
        self.mark = mark  # a changed line that never gets one is read
        self.twin: Line | None = None  # what it became, or was, if it only changed in place

    @property
    def number(self) -> int:
        return self.new or self.old

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    @property
    def is_substantial(self) -> bool:
        """It has three letters or digits, which a lone brace does not."""
        return bool(_SUBSTANTIAL.match(self.text))


class Side(NamedTuple):
    """Some lines from before the change, or some from after it."""

    hunk: "MarkedHunk"
    is_new: bool
    lines: list[Line]

    @property
    def file(self) -> "MarkedFile":
        return self.hunk.file

    @property
    def path(self) -> str:
        return self.file.change.path if self.is_new else self.file.change.path_before

    @property
    def version(self) -> Version:
        return self.hunk.versions[self.is_new]

    def unmarked(self) -> list[Line]:
        return [line for line in self.lines if line.mark is None]

    def between(self, first: Line, last: Line) -> "Side":
        """The changed lines between these two."""
        number = attrgetter("new" if self.is_new else "old")
        start = bisect.bisect_right(self.lines, number(first), key=number)
        end = bisect.bisect_left(self.lines, number(last), key=number)
        return self._replace(lines=[line for line in self.lines[start:end] if line.mark != "context"])


class MarkedEdit(NamedTuple):
    removed: Side
    added: Side


class MarkedHunk:
    def __init__(self, file: "MarkedFile", hunk: Hunk) -> None:
        self.file, self._hunk = file, hunk
        self.lines = list(_lines_of(hunk))
        removed = (line for line in self.lines if not line.new)
        added = (line for line in self.lines if not line.old)
        self.edits = [
            MarkedEdit(
                Side(self, False, list(islice(removed, len(edit.removed)))),
                Side(self, True, list(islice(added, len(edit.added)))),
            )
            for edit in hunk.edits
        ]

    def rewrites(self) -> Iterator[MarkedEdit]:
        """Its edits, joined across the braces and blank lines that git only took for unchanged by chance."""
        for is_anchor, run in groupby(self.lines, key=lambda line: line.mark == "context" and line.is_substantial):
            if not is_anchor:
                lines = list(run)
                old, new = [line for line in lines if line.old], [line for line in lines if line.new]
                yield MarkedEdit(Side(self, False, old), Side(self, True, new))

    @property
    def versions(self) -> tuple[Version, Version]:
        return self.file.texts.versions(self.file.change, self._hunk)


def _lines_of(hunk: Hunk) -> Iterator[Line]:
    old, new = hunk.old_start, hunk.new_start
    for line in hunk.lines:
        if line.startswith(b"-"):
            yield Line(line[1:], old, 0)
            old += 1
        elif line.startswith(b"+"):
            yield Line(line[1:], 0, new)
            new += 1
        else:
            yield Line(line[1:], old, new, "context")
            old, new = old + 1, new + 1


class MarkedFile:
    def __init__(self, change: FileChange, role: Role, patch: Patch, texts: Texts) -> None:
        self.change, self.role, self.texts = change, role, texts
        self.hunks = [MarkedHunk(self, hunk) for hunk in patch.hunks]
        self.edits = list(chain.from_iterable(hunk.edits for hunk in self.hunks))

    def lines(self) -> Iterator[Line]:
        return chain.from_iterable(hunk.lines for hunk in self.hunks)

    @cached_property
    def removed(self) -> dict[int, Line]:
        return {line.old: line for line in self.lines() if not line.new}

    @cached_property
    def added(self) -> dict[int, Line]:
        return {line.new: line for line in self.lines() if not line.old}

    @cached_property
    def _kept(self) -> tuple[list[int], list[int]]:
        """The old and the new numbers of the lines near the edits that stay in place, spacing aside."""
        old, new = [], []
        for line in self.lines():
            stays_as = line if line.mark == "context" else line.twin
            if line.old and stays_as and not line.is_blank:
                old.append(line.old)
                new.append(stays_as.new)
        return sorted(old), sorted(new)

    def kept_before(self, old: int, new: int) -> tuple[int, int]:
        """How many of those come before this old line, and how many before this new one."""
        return bisect.bisect_left(self._kept[0], old), bisect.bisect_left(self._kept[1], new)

    def passes_kept_line(self, old: int, new: int, within: tuple[range, range] | None = None) -> bool:
        """Whether going from this old line to this new one passes a line that stays, and lies `within` on each side."""
        start, end = sorted(self.kept_before(old, new))
        for numbers, span in zip(self._kept, within or (), strict=False):
            start = max(start, bisect.bisect_left(numbers, span.start))
            end = min(end, bisect.bisect_left(numbers, span.stop))
        return start < end
