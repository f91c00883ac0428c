"""The likeliest chain of uses from a change to each test that it reaches."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.selection.reach import EVERY_TEST, Reach, union
from sizecheck_core._internal.selection.weights import DOUBTS


class Chain(NamedTuple):
    """From a changed definition outwards."""

    doubt: float
    order: int  # settles ties
    end: Symbol
    tests: int  # those for which no likelier chain gets to `end`
    before: "Chain | None"

    @property
    def chance(self) -> float:
        """Roughly, that it is ever run."""
        return math.exp(-self.doubt)

    def symbols(self) -> list[Symbol]:
        """From its end back to the change."""
        symbols = []
        chain: Chain | None = self
        while chain:
            symbols.append(chain.end)
            chain = chain.before
        return symbols


class Hit(NamedTuple):
    chain: Chain  # to the test, or as far as definitions could be followed
    imports: int  # hops by imports from there on
    chance: float
    chances: float  # summed over the test file's definitions


def hits_of(reach: Reach, seeds: Sequence[Symbol]) -> dict[str, Hit]:
    """For each test file that is reached."""
    hits: dict[str, Hit] = {}
    widened: dict[str, Chain] = {}
    arrived: defaultdict[str, int] = defaultdict(int)
    for chain in _likeliest_first(reach, seeds, EVERY_TEST):
        path = chain.end.path
        if chain.tests & reach.own_tests(chain.end):
            first = hits.get(path) or Hit(chain, 0, chain.chance, 0)
            hits[path] = first._replace(chances=first.chances + chain.chance)
        if reach.search.steps[chain.end].widens:
            widened.setdefault(path, chain)
            arrived[path] |= chain.tests

    for group, tests in reach.search.loaders.items():
        mask = union(arrived, group)
        any_chain = next((widened[path] for path in group if path in widened), None)
        for test, arrival in tests.items():
            if any_chain and mask & reach.file_masks[test]:
                _add_by_imports(hits, test, widened.get(arrival.start, any_chain), arrival.hops)
    return hits


def _add_by_imports(hits: dict[str, Hit], test: str, chain: Chain, hops: int) -> None:
    chance = chain.chance * math.exp(-DOUBTS.per_import * (hops + 1))
    known = hits.get(test)
    if known is None:
        hits[test] = Hit(chain, hops, chance, chance)
    elif known.chance < chance:
        hits[test] = Hit(chain, hops, chance, chance + known.chances)


def _likeliest_first(reach: Reach, seeds: Sequence[Symbol], tests: int) -> Iterator[Chain]:
    order = count()
    pending = [Chain(0, next(order), seed, reach.masks[seed] & tests, None) for seed in seeds]
    settled: defaultdict[Symbol, int] = defaultdict(int)
    while pending:
        chain = heapq.heappop(pending)
        unsettled = chain.tests & ~settled[chain.end]
        if not unsettled:
            continue
        settled[chain.end] |= unsettled
        chain = chain._replace(tests=unsettled)
        yield chain
        step = reach.search.steps[chain.end]
        for others, doubt in (step.users, step.user_doubt), (step.callers, step.caller_doubt):
            for other in others:
                if onward := unsettled & reach.masks[other] & ~settled[other]:
                    heapq.heappush(pending, Chain(chain.doubt + doubt, next(order), other, onward, chain))
