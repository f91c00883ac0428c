"""Putting the names that matter most into a title."""

from collections import Counter
from collections.abc import Sequence

from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.wording.authors import LONGEST_TITLE
from sizecheck_core._internal.split.wording.subjects import joined, short_name

_WORTH_NAMING = 0.3  # the lines of a second name, as a share of the first's
MOSTLY = 0.75  # of the lines


def lines_of(pieces: Sequence[Piece]) -> int:
    return sum(1 + piece.churn for piece in pieces)


def fitting(start: str, sizes: Counter[str], end: str = "") -> str:
    """With the largest name, and the next if that matters and there is room."""
    (first, most), *rest = sizes.most_common(2)
    both = joined([first, *(name for name, lines in rest if lines >= _WORTH_NAMING * most)])
    return f"{start} {both if len(f'{start} {both}{end}') <= LONGEST_TITLE else first}{end}"


def by_file(pieces: Sequence[Piece]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for piece in pieces:
        sizes[short_name(piece.path)] += 1 + piece.to_read
    return sizes
