"""Explaining pieces that cannot be parted, and how to read them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.split.constraints import Cause, Constraints, Need
from sizecheck_core._internal.split.pieces.dividing import by_path
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.search.units import Unit

_MOST_BINDINGS = 10


def what_is_bound(unit: Unit) -> str:
    size = counted(unit.lines, "line")
    if len(unit.pieces) == 1:
        return f"{unit.pieces[0]} alone has {size}"
    return f"{size} in {counted(len(unit.lines_by_path), 'file')} only work together"


def bindings_of(pieces: Sequence[Piece], constraints: Constraints) -> tuple[str, ...]:
    """What a failed step showed comes first, and then what binds the largest pieces."""

    def place(need: Need) -> tuple[bool, int]:
        return need.cause is not Cause.VERIFIED, -min(need.first.to_read, need.then.to_read)

    needs = sorted(_needs_among(pieces, constraints), key=place)
    return tuple(dict.fromkeys(map(str, needs[: 2 * _MOST_BINDINGS])))[:_MOST_BINDINGS]  # a tie is worded once


def reading_order(pieces: Sequence[Piece], constraints: Constraints) -> tuple[str, ...]:
    """Code before tests before prose, and within each what is most used first."""
    uses = (need for need in _needs_among(pieces, constraints) if need.cause in (Cause.USES, Cause.IMPORTS))
    balance: Counter[str] = Counter()
    for then, first in {(need.then.path, need.first.path) for need in uses}:
        balance[then] += 1
        balance[first] -= 1
    files = by_path(pieces)

    def place(path: str) -> tuple[object, ...]:
        role = files[path][0].role
        return not any(piece.to_read for piece in files[path]), role.bucket == "Docs", role.is_test, balance[path], path

    return tuple(sorted(files, key=place))


def _needs_among(pieces: Sequence[Piece], constraints: Constraints) -> Iterator[Need]:
    inside = set(pieces)
    for piece in pieces:
        yield from (need for other, need in constraints.of(piece).items() if other in inside)
