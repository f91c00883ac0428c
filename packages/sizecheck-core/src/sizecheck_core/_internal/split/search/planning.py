"""From a change to its plans, best first: the candidates are measured until one is found to fit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.parts import Parts, all_fit
from sizecheck_core._internal.split.report import Plan
from sizecheck_core._internal.split.search.candidates import Candidate, Candidates
from sizecheck_core._internal.split.search.room import Room

_ATTEMPTS = 3  # at searching, when parts that were thought to fit do not
_MOST_MEASURED = 3  # of the candidates of one search
_FAR_WORSE = weights.TESTS_APART / 2
_REALLY_DIFFERENT = 0.2  # of the lines, in another part


class Planner:
    def __init__(self, groundwork: Groundwork, constraints: Constraints, limits: Limits, *, by_commits: bool) -> None:
        self.constraints = constraints
        self.room = Room(groundwork, limits)
        self.candidates = Candidates(groundwork, constraints, limits, self.room, by_commits=by_commits)
        self._parts = Parts(groundwork, constraints, self.candidates.followers, limits)

    @cached_property
    def _ranked(self) -> list[Candidate]:
        return self.candidates.best_first()

    def fitting_plans(self, *, only_clean: bool = False) -> list[Plan]:
        """The best, and the next that really differs from it."""
        for _ in range(_ATTEMPTS if self.candidates.any_may_fit() else 0):
            hopeful = [one for one in self._ranked if one.may_fit and (one.is_clean or not only_clean)]
            if not hopeful:
                break
            for place, candidate in enumerate(hopeful[:_MOST_MEASURED]):
                plan = self._measure(candidate)
                if all_fit(plan):
                    return [plan, *self._second_to(candidate, hopeful[place + 1 :])]
            self._search_with_less_room(candidate, plan)
        return []

    def nearest_plan(self) -> Plan | None:
        """For when none fits."""
        return self._measure(self._ranked[0]) if self._ranked else None

    def _measure(self, candidate: Candidate) -> Plan:
        if candidate.commits:
            return self._parts.plan_of_commits(candidate.groups, candidate.commits)
        return self._parts.plan(candidate.groups)

    def _second_to(self, best: Candidate, others: Sequence[Candidate]) -> list[Plan]:
        different = [other for other in others if other.cost < best.cost + _FAR_WORSE and self._differ(best, other)]
        return [plan for plan in map(self._measure, different[:1]) if all_fit(plan)]

    def _differ(self, first: Candidate, second: Candidate) -> bool:
        """Whether enough lines have other company in the two."""
        parts_of = defaultdict(list)  # a piece that several commits wrote may be in several
        for number, group in enumerate(second.groups):
            for piece in group:
                parts_of[piece].append(number)
        shared = 0
        for group in first.groups:
            lines: Counter[int] = Counter()
            for piece in group:
                lines.update(dict.fromkeys(parts_of[piece], self.room.size([piece])))
            shared += max(lines.values(), default=0)
        return shared < (1 - _REALLY_DIFFERENT) * self.room.total

    def _search_with_less_room(self, misjudged: Candidate, plan: Plan) -> None:
        for group, part in zip(misjudged.groups, plan.parts, strict=True):
            if not part.fits:
                self.room.shrink(estimated=self.room.size(group), measured=part.lines)
        del self._ranked
