"""Ways to line the units up, each keeping every constraint. A plan is then a few cuts in one of these lines."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.profiles import Content, Profile, Theme, find_clusters, find_wiring
from sizecheck_core._internal.split.report import Boundary
from sizecheck_core._internal.split.units import Unit

WIRING: Theme = ("wiring",)
_TESTS_AND_DOCS = (Content.TESTS, Content.DOCS)


@frozen
class Block:
    """Files that stay side by side."""

    paths: tuple[str, ...]
    theme: Theme


@frozen
class Lineup:
    boundary: Boundary
    blocks: list[Block]
    drawback: float  # in the units of a plan's cost


class _Place(NamedTuple):
    """Where a unit would rather be. The least comes first."""

    stage: int
    cluster: int
    domain_depth: int
    domain: Theme
    depth: int


class Orders:
    def __init__(self, units: Sequence[Unit], profiles: Sequence[Profile]) -> None:
        self._units, self._profiles = units, profiles
        self._users = defaultdict(list)
        for number, unit in enumerate(units):
            for other in unit.needs:
                self._users[other].append(number)

        wiring = find_wiring(units, profiles)
        self.wiring: set[str] = set()
        self._clusters = find_clusters(units, profiles)
        self._domains = [(str(cluster), *one.folder) for cluster, one in zip(self._clusters, profiles, strict=True)]
        for number in wiring:
            self._domains[number] = WIRING
            self.wiring.update(units[number].paths)
        # A folder comes as late as its deepest code, so that it need not be cut in two.
        self._domain_depths: defaultdict[Theme, int] = defaultdict(int)
        for domain, profile in zip(self._domains, profiles, strict=True):
            if profile.content is Content.CODE:
                self._domain_depths[domain] = max(self._domain_depths[domain], profile.depth)

    def lineups(self) -> Iterator[Lineup]:
        profiles = self._profiles
        by_content = [int(profile.content) for profile in profiles]
        yield Lineup("per-domain", self._blocks(None, _TESTS_AND_DOCS), weights.BY_DOMAIN)
        by_layer = [profile.depth for profile in profiles]
        yield Lineup("per-layer", self._blocks(by_layer, _TESTS_AND_DOCS), weights.BY_LAYER)
        yield Lineup("per-file-type", self._blocks(by_content, [Content.TESTS]), weights.BY_FILE_TYPE)
        if any(profile.is_mechanical and profile.content is not Content.CONFIG for profile in profiles):
            mechanical_first = [int(not profile.is_mechanical) for profile in profiles]
            yield Lineup("per-phase", self._blocks(mechanical_first, _TESTS_AND_DOCS), weights.BY_PHASE)
        yield Lineup("per-file-type", self._blocks(by_content, []), weights.TESTS_APART)

    def _blocks(self, stages: Sequence[int] | None, attached: Collection[Content]) -> list[Block]:
        """By stage, then by domain. A unit of the `attached` contents that covers anything joins the last it needs."""
        follows = [
            profile.content in attached and bool(unit.covers)
            for unit, profile in zip(self._units, self._profiles, strict=True)
        ]
        groups: list[tuple[list[str], Theme]] = []
        for number in self._in_order(self._places(stages), follows):
            if not (follows[number] and groups):
                stage = (str(stages[number]),) if stages else ()
                groups.append(([], stage + self._domains[number]))
            groups[-1][0].extend(self._units[number].paths)
        return [Block(tuple(paths), theme) for paths, theme in groups]

    def _places(self, stages: Sequence[int] | None) -> list[_Place]:
        places = []
        for number, domain in enumerate(self._domains):
            stage = stages[number] if stages else 0
            depth = self._profiles[number].depth
            places.append(_Place(stage, self._clusters[number], self._domain_depths[domain], domain, depth))
        # A helper that is needed early is early itself.
        for number in reversed(range(len(places))):
            if self._profiles[number].content is Content.CODE:
                continue
            for user in self._users[number]:
                wanted_by = self._units[user].covers or [user]
                places[number] = min(places[number], *(places[other] for other in wanted_by))
        return places

    def _in_order(self, places: Sequence[_Place], follows: Sequence[bool]) -> Iterator[int]:
        """Of the units whose needs have landed, followers go first, and then the one with the least place."""
        unmet = [len(unit.needs) for unit in self._units]
        ready = [(not follows[number], places[number], number) for number, count in enumerate(unmet) if not count]
        heapq.heapify(ready)
        while ready:
            *_, number = heapq.heappop(ready)
            yield number
            for user in self._users[number]:
                unmet[user] -= 1
                if not unmet[user]:
                    heapq.heappush(ready, (not follows[user], places[user], user))
