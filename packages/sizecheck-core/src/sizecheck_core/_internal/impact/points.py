"""The risk score. Each term rises with the logarithm of one count, up to its most; docs/rules.md has the method."""

import math
from typing import Annotated, Literal, NamedTuple

from attrs import frozen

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


TERMS = {
    "weight": Term(60, 8, 2000),
    "spread": Term(10, 1, 30),
    "fan_out": Term(10, 2, 200),
    "centrality": Term(8, 2, 100),
    "modules": Term(7, 1, 10),
    "symbols": Term(15, 1, 40),
    "broken_users": Term(45, 0.02, 20),
}

DELETED_LINE = 0.25
NEW_FILE_LINE = 1.0
LINE_WEIGHTS = {"Code": 1.0, "test": 0.7, "Infra": 0.2, "Docs": 0.05, "Other": 0.01, "inert": 0.05}
# Code that cannot be read is taken to be as connected as a typical file that can.
ASSUMED_DEPENDENTS, ASSUMED_SYMBOLS = 5, 1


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


def weight_of(file: FileChange, role: Role, *, is_inert: bool) -> float:
    kind = "inert" if is_inert else "test" if role.is_test and role.bucket == "Code" else role.bucket
    added = file.added * (NEW_FILE_LINE if file.status == "A" else 1)
    return LINE_WEIGHTS[kind] * (added + DELETED_LINE * file.deleted)


def points_for(counts: Counts) -> RiskPoints:
    """For a change that is not empty, which always earns a point."""
    points = {
        name: round(most * min(1, math.log1p(getattr(counts, name) / starts) / math.log1p(full / starts)))
        for name, (most, starts, full) in TERMS.items()
    }
    points["weight"] = max(1, points["weight"])
    return RiskPoints(min(100, sum(points.values())), **points)


def level_of(score: int) -> Level:
    return [level for level, floor in LEVEL_FLOORS.items() if score >= floor][-1]
