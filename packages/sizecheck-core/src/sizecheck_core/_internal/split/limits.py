"""When a change, or a part of one, is small enough."""

from collections.abc import Sequence
from typing import NamedTuple

from sizecheck_core._internal.reading.review import Review
from sizecheck_core._internal.size.rubric import TIERS, Context, Counted, Tier, rate, shift_of

_WORST_FIT = TIERS.index("Orange")

UNDIVIDED_SHARE = 0.9  # a change of which so much stays in one part does not divide


class Limits(NamedTuple):
    lines: int | None
    parts: int
    count_all: bool

    def measure(self, review: Review) -> tuple[int, Tier]:
        if self.count_all:
            return sum(file.lines for file in review.files), review.whole.tier
        return sum(review.to_read.values()), review.reading_tier

    def allow(self, lines: int, tier: Tier) -> bool:
        return TIERS.index(tier) <= _WORST_FIT if self.lines is None else lines <= self.lines


def most_for_orange(files: Sequence[Counted], context: Context) -> int:
    """The most lines that files like these can have, and still be rated Orange."""
    rating = rate(files, context)
    ceilings: Sequence[int] = getattr(context.thresholds, rating.rated_as.lower())
    return ceilings[_WORST_FIT - shift_of(rating.rules)]
