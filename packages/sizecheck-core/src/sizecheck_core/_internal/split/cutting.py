"""Choosing where to cut a line of blocks: into few parts that fit, of even size, that each mean one thing."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from sizecheck_core._internal.basics.text import shared_length
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.orders import WIRING, Block
from sizecheck_core._internal.split.profiles import Theme

_PLACES = 20  # stretches in which a cut is tried, or three for each part if that is more
_MANY_FILES = 100

Fits = Callable[[Sequence[str]], bool]


class Cutting(NamedTuple):
    """One or more parts in a row. The least is the best."""

    misfits: float  # the squared share of the lines in each part that does not fit
    cost: float
    ends: tuple[int, ...]  # the index after each part's last block

    def followed_by(self, more: "Cutting") -> "Cutting":
        return Cutting(self.misfits + more.misfits, self.cost + more.cost, self.ends + more.ends)

    def spans(self) -> list[tuple[int, int]]:
        return list(pairwise((0, *self.ends)))


def cut(blocks: Sequence[Block], lines: Mapping[str, int], fits: Fits, most_parts: int) -> Cutting | None:
    """The best two or more parts."""
    if len(blocks) < 2:
        return None
    parts = _Candidates(blocks, lines, fits, most_parts).parts
    del parts[0, len(blocks)]
    complete = []
    best_up_to = {0: Cutting(0, 0, ())}  # with as many parts as there have been rounds
    for _ in range(min(most_parts, len(blocks))):
        longer: dict[int, Cutting] = {}
        for (start, end), part in parts.items():
            if start in best_up_to:
                option = best_up_to[start].followed_by(part)
                longer[end] = min(longer.get(end, option), option)
        best_up_to = longer
        if len(blocks) in best_up_to:
            complete.append(best_up_to[len(blocks)])
    return min(complete, default=None)


class _Candidates:
    """Every part that could be made, by its first block and the one after its last."""

    def __init__(self, blocks: Sequence[Block], lines: Mapping[str, int], fits: Fits, most_parts: int) -> None:
        self._blocks, self._fits = blocks, fits
        self._sizes = [1 + sum(lines.get(path, 0) for path in block.paths) for block in blocks]
        self._sums = list(accumulate(self._sizes, initial=0))
        self._seams = [0.0, *(_seam(left, right) for left, right in pairwise(blocks)), 0.0]
        self._furthest_fit = 0  # that a part from any earlier start got to
        self.parts: dict[tuple[int, int], Cutting] = {}
        places = self._places(max(_PLACES, 3 * min(most_parts, len(blocks))))
        for first in range(len(places)):
            self._add_parts(places[first:])

    def _places(self, most: int) -> list[int]:
        """The cheapest seams, and the cheapest in each stretch of lines, since there may be too many to try."""
        dearest_first = sorted(range(1, len(self._blocks)), key=lambda place: -self._seams[place])
        by_stretch = {self._sums[place] * most // self._sums[-1]: place for place in dearest_first}
        return sorted({0, *by_stretch.values(), *dearest_first[-most:], len(self._blocks)})

    def _add_parts(self, places: Sequence[int]) -> None:
        """Those from the first of the places to each of the others."""
        themes: Counter[Theme] = Counter()
        paths: list[str] = []
        is_fit = True
        for previous, end in pairwise(places):
            for number in range(previous, end):
                themes[self._blocks[number].theme] += self._sizes[number]
                paths += self._blocks[number].paths
            # Asking is slow for many files, where one more file seldom makes a part fit or one less stops it.
            if len(paths) < _MANY_FILES:
                is_fit = self._fits(paths)
            else:
                is_fit = end <= self._furthest_fit or (is_fit and self._fits(paths))
            if is_fit:
                self._furthest_fit = max(self._furthest_fit, end)
            self.parts[places[0], end] = self._part(themes, end, is_fit=is_fit)

    def _part(self, themes: Counter[Theme], end: int, *, is_fit: bool) -> Cutting:
        """Given its lines by theme."""
        size, total = themes.total(), self._sums[-1]
        share, strays = size / total, (size - max(themes.values())) / total
        cost = weights.PART + self._seams[end] + weights.UNEVEN * share**2 + weights.MIXED_THEMES * strays
        wiring = sum(lines for theme, lines in themes.items() if theme[-1:] == WIRING)
        if 0 < wiring < size / 4:
            cost += weights.MIXED_WITH_WIRING
        return Cutting(0 if is_fit else share**2, cost, (end,))


def _seam(left: Block, right: Block) -> float:
    """What it costs to cut between two blocks: nothing where they have nothing in common."""
    shared = shared_length(left.theme, right.theme)
    if not shared:
        return 0
    likeness = shared / max(len(left.theme), len(right.theme))
    return weights.CUT_INSIDE_A_THEME * (0.25 + 0.75 * likeness**3)
