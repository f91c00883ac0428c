"""The plain values that every source makes and every analysis reads."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal, NamedTuple

from attrs import field, frozen

Status = Literal["A", "M", "D", "R"]

REGULAR_MODES = ("100644", "100755")
SUBMODULE_MODE = "160000"
SYMLINK_MODE = "120000"
TOP_LINES = 40


@frozen
class FileChange:
    """One changed file. What the source does not tell is None or empty."""

    path: str
    added: int
    deleted: int
    status: Status | None = None
    old_path: str | None = None
    binary: bool = False
    exports_changed: int | None = None
    old_id: str = ""
    new_id: str = ""
    old_mode: str = ""
    new_mode: str = ""

    @property
    def churn(self) -> int:
        return self.added + self.deleted

    @property
    def is_regular(self) -> bool:
        """No symlink or submodule, on either side."""
        return {self.old_mode, self.new_mode} <= {"", *REGULAR_MODES}

    @property
    def path_before(self) -> str:
        return self.old_path or self.path


@frozen
class Place:
    path: str
    line: int


class Edit(NamedTuple):
    """Lines that were replaced, with nothing but blank lines between them. Either side may be empty."""

    removed: list[bytes]
    added: list[bytes]
    old_numbers: list[int]  # of each removed line
    new_numbers: list[int]  # of each added line


class Tops(NamedTuple):
    """The first lines of each side of a file, as far as they are known."""

    old: list[bytes]
    new: list[bytes]


class Hunk(NamedTuple):
    """Edits that lie close together, with the unchanged lines around them."""

    old_start: int  # the number of its first line on each side
    new_start: int
    lines: list[bytes]  # each after a space, a `-` or a `+`
    edits: list[Edit]

    def side(self, sign: bytes) -> list[bytes]:
        """The lines before the change for `-`, and after it for `+`."""
        return [line[1:] for line in self.lines if line[:1] in (b" ", sign)]


class Patch(NamedTuple):
    hunks: list[Hunk]

    @property
    def edits(self) -> list[Edit]:
        return list(chain.from_iterable(hunk.edits for hunk in self.hunks))

    @property
    def tops(self) -> Tops:
        first = self.hunks[0] if self.hunks else None
        if first is None or max(first.old_start, first.new_start) > 1:
            return Tops([], [])
        return Tops(first.side(b"-")[:TOP_LINES], first.side(b"+")[:TOP_LINES])

    def holds_every_line(self, file: FileChange) -> bool:
        edits = self.edits
        added = sum(len(edit.added) for edit in edits)
        removed = sum(len(edit.removed) for edit in edits)
        return (added, removed) == (file.added, file.deleted)

    @property
    def removed(self) -> list[bytes]:
        return list(chain.from_iterable(edit.removed for edit in self.edits))

    @property
    def added(self) -> list[bytes]:
        return list(chain.from_iterable(edit.added for edit in self.edits))


def _by_path(files: Iterable[FileChange]) -> tuple[FileChange, ...]:
    return tuple(sorted(files, key=lambda file: file.path))


@frozen
class Change:
    """The changed files, sorted by path, and what else is known of the change."""

    files: tuple[FileChange, ...] = field(converter=_by_path)
    commits: int | None = None
    description: str | None = None
    notes: tuple[str, ...] = ()
