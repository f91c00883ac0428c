"""What a part's pieces are about, as the names that an author would use."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import DEFAULT, Definition, Kind, Role, Visibility
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split.pieces.piece import Piece

_UNNAMED = (Kind.IMPORT, Kind.MODULE, Kind.ATTRIBUTE)
_PRIVATE_SHARE = 0.4  # of its lines count for a private definition, when it competes for a title


class Deed(Enum):
    ADD = "Add"
    CHANGE = "Change"
    REMOVE = "Remove"


class Subject(NamedTuple):
    deed: Deed
    name: str
    owner: str = ""  # the type that it is a member of, if that is older than it

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


def subjects_of(pieces: Iterable[Piece]) -> Counter[Subject]:
    """With the lines that speak for each. A new type stands for its members."""
    subjects: Counter[Subject] = Counter()
    own = list(pieces)
    whole = {(piece.path, one.names) for piece in own for one in piece.differences if not (one.old and one.new)}
    for piece in own:
        named = [one for one in piece.differences if _is_worth_naming(one.definition)]
        if piece.is_whole_file and (piece.is_gone or piece.file.status == "R" or not named):
            subjects[Subject(deed_of(piece), short_name(piece.path))] += 1 + piece.to_read
        elif named:
            main = min(named, key=_rank)
            is_private = main.definition.visibility is Visibility.PRIVATE
            depth = next((depth for depth in range(1, len(main.names)) if (piece.path, main.names[:depth]) in whole), 0)
            subjects[_subject(piece, main, depth)] += 1 + int(piece.to_read * (_PRIVATE_SHARE if is_private else 1))
    return subjects


def _is_worth_naming(definition: Definition) -> bool:
    only_holds_others = Role.PARTIAL in definition.roles and definition.visibility is Visibility.INTERNAL
    return definition.kind not in _UNNAMED and not only_holds_others


def _rank(difference: Difference) -> tuple[int, bool, int]:
    """The outermost, then one that is still there, then the longest."""
    span = difference.definition.spans[0]
    return len(difference.names), difference.new is None, span.line - span.end_line


def _subject(piece: Piece, main: Difference, depth: int) -> Subject:
    deed = _deed_to(main, piece)
    shown = [name for name in main.names[: depth or None] if not name.startswith("<")] or [DEFAULT]
    if shown[-1] == DEFAULT:
        return Subject(deed, short_name(piece.path))
    if len(shown) > 1 and shown[-1] in ("__init__", "constructor", shown[-2]):
        return Subject(Deed.CHANGE, shown[-2])
    return Subject(deed, shown[-1], shown[-2] if len(shown) > 1 else "")


def _deed_to(difference: Difference, piece: Piece) -> Deed:
    if difference.old and difference.new:
        return Deed.CHANGE
    if piece.is_whole_file:
        return Deed.ADD if difference.new else Deed.REMOVE
    return deed_of(piece)


def deed_of(piece: Piece) -> Deed:
    if piece.is_new:
        return Deed.ADD
    return Deed.REMOVE if piece.is_gone else Deed.CHANGE


def short_name(path: str) -> str:
    if not (names.is_program(path) or names.is_prose(path)):
        return file_name(path)
    title = names.title(path)
    return title.removeprefix("test_").removesuffix("_test").removesuffix("Test") or title


def largest_files(pieces: Iterable[Piece]) -> list[str]:
    sizes: Counter[str] = Counter()
    for piece in pieces:
        sizes[piece.path] += 1 + piece.to_read
    return [path for path, _ in sizes.most_common()]


def joined(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
