"""Fit the risk score's terms, and print them as rows of the table in `risk/points.py`.

Usage: fit_risk.py DUMP...

Each DUMP is one project's, from risk.py. The search raises the mean AUC of those with labels. Those without keep the
levels in use: enough of their commits must be low, some must be high, and their scores must differ.
"""

import bisect
import json
import random
import sys
from functools import cache
from pathlib import Path
from statistics import mean

from sizecheck_core._internal.risk.points import LEVEL_FLOORS, Counts, Term

# The counts at which each term may be full. Left free, the search fills them at once, and a change of twenty lines
# scores as one of two thousand. Merged commits break nothing, so history cannot weigh `broken_users`.
FULL_BETWEEN = {
    "weight": (500, 1500),
    "spread": (12, 150),
    "branches": (60, 300),
    "fixes": (20, 100),
    "tests": (40, 300),
    "fan_out": (100, 200),
    "centrality": (60, 100),
    "modules": (8, 40),
    "symbols": (12, 60),
}
FITTED = list(FULL_BETWEEN)
MOSTS = [2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 25, 30, 35, 40]
SCALES = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128]
FULLS = [5, 8, 12, 16, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 500, 600, 800, 1000, 1500]
MOST_FOR_TESTS = 10
NOTHING = Counts(0, 0, 0, 0, 0, 0, 0, 0, 0)
# A small edit must leave room for its tests in the low level, and a change that only moves code must stay there.
CEILINGS = {
    NOTHING._replace(weight=2, centrality=2, symbols=1): 15,
    NOTHING._replace(weight=11, spread=1, fan_out=3, centrality=6, symbols=4): 30,
}
STEPS = 20_000
HEAT = 0.0005  # the loss of AUC that a first step is likely to be allowed
PENALTY = 0.001  # for each point or commit by which a level is missed

Terms = tuple[Term, ...]


def auc(scores: list[int], labels: list[bool]) -> float:
    """The chance that a bug-inducing commit scores above a clean one."""
    clean = sorted(score for score, label in zip(scores, labels, strict=True) if not label)
    buggy = [score for score, label in zip(scores, labels, strict=True) if label]
    below = sum(bisect.bisect_left(clean, score) + bisect.bisect_right(clean, score) for score in buggy) / 2
    return below / (len(buggy) * len(clean))


class Project:
    def __init__(self, dump: str) -> None:
        self.name = Path(dump).stem
        self.rows = [json.loads(line) for line in Path(dump).read_text().splitlines()]
        self.labels = [row.get("buggy") for row in self.rows]
        self.is_labelled = None not in self.labels
        self._column = cache(self._points_of)

    def _points_of(self, place: int, term: Term) -> list[int]:
        least = 1 if FITTED[place] == "weight" else 0  # as any change earns
        return [max(least, term.points(row["counts"][place])) for row in self.rows]

    def scores(self, terms: Terms) -> list[int]:
        columns = [self._column(place, term) for place, term in enumerate(terms)]
        return [min(100, sum(points)) for points in zip(*columns, strict=True)]

    def shortfall(self, terms: Terms) -> int:
        scores = self.scores(terms)
        low = sum(score < LEVEL_FLOORS["medium"] for score in scores)
        wants = (LEVEL_FLOORS["high"] - max(scores), len(scores) // 2 - low, len(scores) // 4 - len(set(scores)))
        return sum(max(0, want + 1) for want in wants)


def merit(terms: Terms, projects: list[Project]) -> float:
    ranking = mean(auc(project.scores(terms), project.labels) for project in projects if project.is_labelled)
    missed = sum(project.shortfall(terms) for project in projects if not project.is_labelled)
    for counts, ceiling in CEILINGS.items():
        missed += max(0, sum(map(Term.points, terms, counts)) - ceiling)
    return ranking - PENALTY * missed


def nudged(terms: Terms, chance: random.Random) -> Terms:
    """With one or two numbers moved along their lists."""
    changed = list(terms)
    for place in chance.sample(range(len(FITTED)), chance.choice([1, 2])):
        key, choices = chance.choice([("most", MOSTS), ("starts", SCALES), ("full", FULLS)])
        at = choices.index(getattr(terms[place], key)) + chance.choice([-2, -1, 1, 2])
        if 0 <= at < len(choices):
            changed[place] = terms[place]._replace(**{key: choices[at]})
    return tuple(changed) if all(map(is_allowed, FITTED, changed)) else terms


def is_allowed(name: str, term: Term) -> bool:
    least, most = FULL_BETWEEN[name]
    is_curved = term.starts <= term.full / 10  # so that a small count still earns something
    return least <= term.full <= most and is_curved and (name != "tests" or term.most == MOST_FOR_TESTS)


def fit(projects: list[Project]) -> Terms:
    """By simulated annealing, with a fixed seed."""
    chance = random.Random(0)
    best = terms = tuple(Term(MOST_FOR_TESTS, 0.5, least) for least, _ in FULL_BETWEEN.values())
    best_merit = current = merit(terms, projects)
    for step in range(STEPS):
        attempt = nudged(terms, chance)
        its_merit = merit(attempt, projects)
        if its_merit > current - HEAT * (1 - step / STEPS) * chance.expovariate(1):
            terms, current = attempt, its_merit
        if current > best_merit:
            best, best_merit = terms, current
    return best


def main(*dumps: str) -> None:
    projects = [Project(dump) for dump in dumps]
    terms = fit(projects)
    for name, term in zip(FITTED, terms, strict=True):
        print(f'"{name}": Term{tuple(term)},')
    for project in projects:
        if project.is_labelled:
            baseline = auc([row["added"] for row in project.rows], project.labels)
            print(f"{project.name}: AUC {auc(project.scores(terms), project.labels):.3f}; lines added {baseline:.3f}")
        else:
            print(f"{project.name}: short of the levels by {project.shortfall(terms)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
