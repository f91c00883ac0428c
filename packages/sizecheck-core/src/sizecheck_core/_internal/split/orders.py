"""Ways to line the units up, each keeping every constraint. A plan is then a few cuts in one of these lines."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sizecheck_core._internal.basics.paths import shared_folder
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.split.report import Boundary
from sizecheck_core._internal.split.units import Unit

Theme = tuple[str, ...]  # from the broad to the narrow, like a path

WIRING: Theme = ("wiring",)
_KINDS = ("config", "code", "tests", "docs")
_WIRING_LINES = 100
_MECHANICAL_SHARE = 0.25  # at most this much of such a unit needs reading


class Block(NamedTuple):
    """Files that stay side by side."""

    paths: tuple[str, ...]
    theme: Theme


class Lineup(NamedTuple):
    boundary: Boundary
    blocks: list[Block]
    drawback: float  # in the units of a plan's cost


def kind_of(role: Role) -> str:
    if role.is_test:
        return "tests"
    return {"Docs": "docs", "Code": "code"}.get(role.bucket, "code" if role.origin == "generated" else "config")


class Orders:
    def __init__(
        self, units: Sequence[Unit], roles: Mapping[str, Role], to_read: Mapping[str, int], lines: Mapping[str, int]
    ) -> None:
        self._units = units
        self._kinds = [
            min({kind_of(roles[path]) for path in unit.paths}, key=("code", *_KINDS).index) for unit in units
        ]
        self._folders = [
            tuple(shared_folder([path for path in unit.paths if kind_of(roles[path]) == kind]).split("/")[:-1])
            for unit, kind in zip(units, self._kinds, strict=True)
        ]
        self._sizes = [sum(to_read[path] for path in unit.paths) for unit in units]
        self._mechanical = [
            size < _MECHANICAL_SHARE * sum(lines[path] for path in unit.paths)
            for size, unit in zip(self._sizes, units, strict=True)
        ]
        self._depths: list[int] = []
        for unit in units:
            self._depths.append(max((self._depths[other] + 1 for other in unit.needs), default=0))

        self._wiring = self._find_wiring()
        self.wiring = {path for unit in self._wiring for path in units[unit].paths}

    def _find_wiring(self) -> set[int]:
        """Small code that is the only user of several other folders, and the small code above it."""
        code = [index for index, kind in enumerate(self._kinds) if kind == "code"]
        users: defaultdict[Theme, set[int]] = defaultdict(set)
        for index in code:
            for other in self._units[index].needs:
                if self._kinds[other] == "code" and self._folders[other] != self._folders[index]:
                    users[self._folders[other]].add(index)
        served = Counter(min(found) for found in users.values() if len(found) == 1)
        wiring: set[int] = set()
        for index in code:
            if self._sizes[index] <= _WIRING_LINES and (served[index] >= 2 or wiring & self._units[index].needs):
                wiring.add(index)
        return wiring

    def lineups(self) -> Iterator[Lineup]:
        kinds, depths, units = self._kinds, self._depths, range(len(self._units))
        clusters = self._clusters()
        domains = [WIRING if unit in self._wiring else (str(clusters[unit]), *self._folders[unit]) for unit in units]
        ranks = self._domain_ranks(domains)

        def by_domain(unit: int) -> Any:
            return clusters[unit], ranks[domains[unit]], domains[unit], depths[unit]

        def by_kind(unit: int) -> Any:
            return _KINDS.index(kinds[unit]), by_domain(unit)

        everything = ("tests", "docs")
        yield Lineup("per-domain", self._blocks(by_domain, domains, everything), 0)
        layers = [(str(depth), *domain) for depth, domain in zip(depths, domains, strict=True)]
        yield Lineup("per-layer", self._blocks(lambda unit: (depths[unit], by_domain(unit)), layers, everything), 0.2)
        by_type = [(kind, *domain) for kind, domain in zip(kinds, domains, strict=True)]
        yield Lineup("per-file-type", self._blocks(by_kind, by_type, ("tests",)), 0.3)
        if any(mechanical and kind != "config" for mechanical, kind in zip(self._mechanical, kinds, strict=True)):
            phases = [(str(mechanical), *domain) for mechanical, domain in zip(self._mechanical, domains, strict=True)]
            blocks = self._blocks(lambda unit: (not self._mechanical[unit], by_domain(unit)), phases, everything)
            yield Lineup("per-phase", blocks, 0.1)
        # Tests that land after their code still pass, but leave it untested for a while.
        yield Lineup("per-file-type", self._blocks(by_kind, by_type, ()), 5)

    def _clusters(self) -> list[int]:
        """Units that are connected by constraints share a number."""
        leaders = list(range(len(self._units)))

        def leader(unit: int) -> int:
            while leaders[unit] != unit:
                leaders[unit] = leaders[leaders[unit]]
                unit = leaders[unit]
            return unit

        by_folder: dict[Theme, int] = {}
        for index, unit in enumerate(self._units):
            # Configuration and pages touch everything. Loose files belong with the others in their folder.
            others = [other for other in unit.needs if self._kinds[other] != "config" and self._kinds[index] != "docs"]
            for other in others:
                leaders[leader(index)] = leader(other)
        sizes = Counter(map(leader, range(len(leaders))))
        found = [
            by_folder.setdefault(self._folders[index], index) if sizes[leader(index)] == 1 else leader(index)
            for index in range(len(leaders))
        ]
        place = {"config": -1, "docs": len(leaders)}
        return [place.get(kind, cluster) for kind, cluster in zip(self._kinds, found, strict=True)]

    def _domain_ranks(self, domains: Sequence[Theme]) -> dict[Theme, int]:
        """A folder comes as late as its deepest code, so that it need not be cut in two."""
        ranks: defaultdict[Theme, int] = defaultdict(int)
        for unit, domain in enumerate(domains):
            ranks[domain] = max(ranks[domain], self._depths[unit] if self._kinds[unit] == "code" else 0)
        return ranks

    def _blocks(self, key: Callable[[int], Any], themes: Sequence[Theme], attached: Sequence[str]) -> list[Block]:
        """Units of the `attached` kinds join the last unit that they need, if they cover anything."""
        units = self._units
        follows = [self._kinds[index] in attached and bool(unit.covers) for index, unit in enumerate(units)]
        users = defaultdict(list)
        for index, unit in enumerate(units):
            for other in unit.needs:
                users[other].append(index)
        # What is needed early is early itself.
        keys = [key(index) for index in range(len(units))]
        for index in reversed(range(len(units))):
            is_helper = self._kinds[index] != "code" and users[index]
            wanted = (
                [min(keys[other] for other in (units[user].covers or [user])) for user in users[index]]
                if is_helper
                else []
            )
            keys[index] = min([keys[index], *wanted])
        waiting = [len(unit.needs) for unit in units]
        ready = [(not follows[index], keys[index], index) for index in range(len(units)) if not waiting[index]]
        heapq.heapify(ready)
        blocks: list[tuple[list[str], Theme]] = []
        while ready:
            *_, index = heapq.heappop(ready)
            if not (follows[index] and blocks):
                blocks.append(([], themes[index]))
            blocks[-1][0].extend(units[index].paths)
            for user in users[index]:
                waiting[user] -= 1
                if not waiting[user]:
                    heapq.heappush(ready, (not follows[user], keys[user], user))
        return [Block(tuple(paths), theme) for paths, theme in blocks]
