"""Choosing where to cut a line of blocks: into few parts that fit, of even size, that each mean one thing."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from sizecheck_core._internal.basics.text import shared_length
from sizecheck_core._internal.split.orders import WIRING, Block, Theme

_PLACES = 20  # stretches in which a cut is tried, or three for each part if that is more
_MANY_FILES = 100
_PART_COST = 1.0
_CUT_INSIDE_A_THEME = 0.8
_MIXED_THEMES = 18.0  # if every line of the change were in a part about something else
_MIXED_WITH_WIRING = 1.5  # on its own, it leaves the parts that it joins independent of each other
_UNEVEN = 1.5

Fits = Callable[[Sequence[str]], bool]


class Cutting(NamedTuple):
    misfits: float  # the squared share of the lines in each part that does not fit
    cost: float
    ends: tuple[int, ...]


def cut(blocks: Sequence[Block], lines: Mapping[str, int], fits: Fits, most_parts: int) -> Cutting | None:
    """The best two or more parts, as the index after each one's last block."""
    if len(blocks) < 2:
        return None
    sizes = [1 + sum(lines.get(path, 0) for path in block.paths) for block in blocks]
    sums = list(accumulate(sizes, initial=0))
    seams = [0.0, *(_seam(left, right) for left, right in pairwise(blocks)), 0.0]
    places = _places(sums, seams, max(_PLACES, 3 * min(most_parts, len(blocks))))
    parts: dict[tuple[int, int], tuple[float, float]] = {}
    furthest = 0  # that a part from any earlier start got to while fitting
    for at, start in enumerate(places):
        themes: Counter[Theme] = Counter()
        paths: list[str] = []
        is_fit = True
        for previous, end in pairwise(places[at:]):
            for index in range(previous, end):
                themes[blocks[index].theme] += sizes[index]
                paths += blocks[index].paths
            # Asking is slow for many files, where one more file seldom makes a part fit or one less stops it.
            is_fit = fits(paths) if len(paths) < _MANY_FILES else end <= furthest or (is_fit and fits(paths))
            furthest = max(furthest, end) if is_fit else furthest
            parts[start, end] = _judge(themes, sums[-1], is_fit=is_fit, seam=seams[end])
    del parts[0, len(blocks)]
    best, found = {0: Cutting(0, 0, ())}, []
    for _ in range(min(most_parts, len(places) - 1)):
        longer: dict[int, Cutting] = {}
        for (start, end), (misfit, cost) in parts.items():
            if start in best:
                option = Cutting(best[start].misfits + misfit, best[start].cost + cost, (*best[start].ends, end))
                longer[end] = min(longer.get(end, option), option)
        best = longer
        found += [best[len(blocks)]] if len(blocks) in best else []
    return min(found, default=None)


def _judge(themes: Counter[Theme], total: int, *, is_fit: bool, seam: float) -> tuple[float, float]:
    """A part's misfit and its cost, from its lines by theme."""
    size = themes.total()
    share, strays = size / total, (size - max(themes.values())) / total
    cost = _PART_COST + seam + _UNEVEN * share**2 + _MIXED_THEMES * strays
    has_wiring = 0 < sum(lines for theme, lines in themes.items() if theme[-1:] == WIRING) < size / 4
    return 0 if is_fit else share**2, cost + _MIXED_WITH_WIRING * has_wiring


def _seam(left: Block, right: Block) -> float:
    """What it costs to cut between two blocks: nothing where they have nothing in common."""
    longest = max(len(left.theme), len(right.theme), 1)
    shared = shared_length(left.theme, right.theme)
    return _CUT_INSIDE_A_THEME * (0.25 + 0.75 * (shared / longest) ** 3) if shared else 0


def _places(sums: Sequence[int], seams: Sequence[float], most: int) -> list[int]:
    """The cheapest seams, and the cheapest in each stretch of lines, since there may be too many to try."""
    dearest_first = sorted(range(1, len(sums) - 1), key=lambda place: -seams[place])
    stretches = {sums[place] * most // sums[-1]: place for place in dearest_first}
    return sorted({0, *stretches.values(), *dearest_first[-most:], len(sums) - 1})
