"""The risk score. Each term rises with the logarithm of one count, up to its most; docs/rules.md has the method."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from attrs import frozen

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.risk.edits import Edited

Level = Literal["none", "low", "medium", "high"]
LEVEL_FLOORS: dict[Level, int] = {"none": 0, "low": 1, "medium": 35, "high": 70}


class Counts(NamedTuple):
    weight: float
    spread: float
    branches: float
    fixes: float
    tests: float
    fan_out: float
    centrality: float
    modules: float
    symbols: float
    broken_users: float = 0


class Term(NamedTuple):
    most: int
    starts: float  # the count that the logarithm is scaled by, so smaller ones earn little
    full: float  # the count that earns the most

    def points(self, count: float) -> int:
        return round(self.most * min(1, math.log1p(count / self.starts) / math.log1p(self.full / self.starts)))


# benchmarks/fit_risk.py prints all but the last.
TERMS = {
    "weight": Term(30, 2, 500),
    "spread": Term(40, 0.25, 100),
    "branches": Term(30, 0.25, 200),
    "fixes": Term(35, 4, 100),
    "tests": Term(10, 0.25, 40),
    "fan_out": Term(2, 4, 100),
    "centrality": Term(4, 4, 100),
    "modules": Term(2, 4, 40),
    "symbols": Term(4, 0.5, 30),
    "broken_users": Term(35, 0.5, 20),
}

DELETED_LINE = 0.02
NEW_FILE_LINE = 0.5
CARRIED_LINE = 0.1  # moved, laid out anew, repeated, or written by a tool
LINE_WEIGHTS = {"Code": 1.0, "Infra": 0.75, "Docs": 0.25, "Other": 0.05}
INERT_LINE = 0.2
MOST_PASSIVE_WEIGHT = 10  # so that moves, deletions, prose, layout and lockfiles alone stay low, however long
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
    broken_users: Annotated[int, "Files that are broken, or that use an export which they may no longer fit"]
    branches: Annotated[int, "Conditions, loops and handlers in the lines written"] = 0
    fixes: Annotated[int, "The last year's fixes in the changed code"] = 0
    tests: Annotated[int, "Lines of tests written, which count nowhere else"] = 0


NO_POINTS = RiskPoints(0, 0, 0, 0, 0, 0, 0, 0)


def weight_of(files: Sequence[Edited]) -> float:
    """Only lines that were written for the product count without a limit."""
    active = passive = 0.0
    for file in files:
        if file.is_test:
            continue
        factor = INERT_LINE if file.is_inert else LINE_WEIGHTS[file.bucket]
        written = factor * file.written * (NEW_FILE_LINE if file.is_new else 1)
        passive += factor * (CARRIED_LINE * file.carried + DELETED_LINE * file.deleted)
        if file.is_active:
            active += written
        else:
            passive += written
    return active + min(passive, MOST_PASSIVE_WEIGHT)


def spread_of(files: Sequence[Edited]) -> int:
    if not any(file.is_active for file in files):
        return 0
    return max(0, len({folder_of(file.path) for file in files if file.needs_reading and not file.is_test}) - 1)


def fixes_in(files: Sequence[Edited]) -> int:
    """A manifest's fixes are updates of dependencies, and say nothing of the next one."""
    commits: set[str] = set()
    for file in files:
        if file.is_active and file.needs_reading and file.bucket == "Code":
            commits.update(file.fixes)
    return len(commits)


def points_for(counts: Counts) -> RiskPoints:
    """For a change that is not empty, which always earns a point."""
    points = {name: term.points(getattr(counts, name)) for name, term in TERMS.items()}
    points["weight"] = max(1, points["weight"])
    return RiskPoints(min(100, sum(points.values())), **points)


def level_of(score: int) -> Level:
    return [level for level, floor in LEVEL_FLOORS.items() if score >= floor][-1]
