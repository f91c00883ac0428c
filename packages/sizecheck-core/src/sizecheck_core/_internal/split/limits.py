"""When a change, or a part of one, is small enough."""

from typing import NamedTuple

from sizecheck_core._internal.reading.review import Review
from sizecheck_core._internal.size.rubric import TIERS, Tier

_WORST_FIT = TIERS.index("Orange")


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
