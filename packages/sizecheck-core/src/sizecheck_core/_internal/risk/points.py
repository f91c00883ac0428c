"""The risk score. Each term rises with the logarithm of one count, up to its most; docs/rules.md has the method."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from attrs import frozen

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files.roles import Role

Level = Literal["none", "low", "medium", "high"]
LEVEL_FLOORS: dict[Level, int] = {"none": 0, "low": 1, "medium": 35, "high": 70}


class Counts(NamedTuple):
    weight: float
    spread: float
    fan_out: float
    centrality: float
    modules: float
    symbols: float
    broken_users: float


class Term(NamedTuple):
    most: int
    starts: float  # the count that the logarithm is scaled by, so smaller ones earn little
    full: float  # the count that earns the most

    def points(self, count: float) -> int:
        return round(self.most * min(1, math.log1p(count / self.starts) / math.log1p(self.full / self.starts)))


TERMS = {
    "weight": Term(70, 1, 1500),
    "spread": Term(25, 0.5, 15),
    "fan_out": Term(5, 2, 200),
    "centrality": Term(4, 2, 100),
    "modules": Term(2, 1, 10),
    "symbols": Term(4, 1, 40),
    "broken_users": Term(35, 0.5, 20),
}

DELETED_LINE = 0.02
NEW_FILE_LINE = 0.75
LINE_WEIGHTS = {"Code": 1.0, "Infra": 0.75, "Docs": 0.25, "Other": 0.05}
INERT_LINE = 0.2
MOST_PASSIVE_WEIGHT = 20  # so that prose, comments, layout and lockfiles alone stay low, however long
# Code that cannot be read is taken to be as connected as a typical file that can.
ASSUMED_DEPENDENTS = 5
ASSUMED_SYMBOLS = 1
SMALL_PROJECT = 50  # files; in a smaller one, any two files would be a large share
SCORED_DEPTH = 2  # hops


@frozen
class RiskPoints:
    """Each term's points. They sum to `total`, up to 100."""

    total: int
    weight: Annotated[int, "Changed lines, weighted by status and role"]
    spread: Annotated[int, "Changed folders after the first"]
    fan_out: Annotated[int, "Files that depend directly on the change"]
    centrality: Annotated[int, "The share of all source files within two hops"]
    modules: Annotated[int, "Impacted modules after the first"]
    symbols: Annotated[int, "Changed exports"]
    broken_users: Annotated[int, "Unchanged files that use an export which they no longer fit"]


NO_POINTS = RiskPoints(0, 0, 0, 0, 0, 0, 0, 0)


class Weighed(NamedTuple):
    file: FileChange
    role: Role
    is_inert: bool

    @property
    def is_active(self) -> bool:
        return not self.is_inert and self.role.bucket in ("Code", "Infra")

    @property
    def weight(self) -> float:
        lines = self.file.added * (NEW_FILE_LINE if self.file.status == "A" else 1) + DELETED_LINE * self.file.deleted
        return lines * (INERT_LINE if self.is_inert else LINE_WEIGHTS[self.role.bucket])


def weight_of(files: Sequence[Weighed]) -> float:
    passive = sum(file.weight for file in files if not file.is_active)
    return sum(file.weight for file in files if file.is_active) + min(passive, MOST_PASSIVE_WEIGHT)


def spread_of(files: Sequence[Weighed]) -> int:
    if not any(weighed.is_active for weighed in files):
        return 0
    return len({folder_of(weighed.file.path) for weighed in files}) - 1


def points_for(counts: Counts) -> RiskPoints:
    """For a change that is not empty, which always earns a point."""
    points = {name: term.points(getattr(counts, name)) for name, term in TERMS.items()}
    points["weight"] = max(1, points["weight"])
    return RiskPoints(min(100, sum(points.values())), **points)


def level_of(score: int) -> Level:
    return [level for level, floor in LEVEL_FLOORS.items() if score >= floor][-1]
