"""Proving a plan by running a command on each step, and mending one that fails."""

import bisect
from collections.abc import Callable
from itertools import chain

from attrs import evolve

from sizecheck_core._internal.split.advice import advise
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.editing.placing import groups_of
from sizecheck_core._internal.split.followers import Followers, Groups
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.report import SplitReport, Verification
from sizecheck_core._internal.split.search.units import find_units
from sizecheck_core._internal.split.stack.checkouts import Checkouts
from sizecheck_core._internal.split.stack.steps import Steps

MOST_REPAIRS = 4


class Verifier:
    def __init__(self, groundwork: Groundwork, checkouts: Checkouts) -> None:
        self._groundwork, self._checkouts = groundwork, checkouts
        self._steps = Steps(checkouts.git, groundwork)

    def verify(self, report: SplitReport) -> SplitReport:
        comparison = self._groundwork.analysis.comparison
        steps = enumerate(self._steps.of(report.plans[0]), 1)
        results = tuple(self._checkouts.passes(f"step {number}", step) for number, step in steps)
        if all(results):
            return evolve(report, verification=Verification(self._checkouts.command, results, None))
        base_passes = self._checkouts.passes("the base", comparison.base) if comparison.repository.head else None
        verification = Verification(self._checkouts.command, results, base_passes)
        return evolve(report, verification=verification, recommendation=_warning(report, verification))

    def repair(self, report: SplitReport, limits: Limits) -> SplitReport:
        """Each round finds one need that the code does not show, and plans again with it."""
        constraints = self._groundwork.constraints.copy()
        report = self.verify(report)
        for _ in range(MOST_REPAIRS):
            if not (report.verification and _is_fault_of_plan(report.verification)):
                return report
            learnt = self._learn(report, report.verification, constraints)
            report = evolve(advise(self._groundwork, limits, constraints), repairs=(*report.repairs, learnt))
            if report.plans:
                report = self.verify(report)
        return report

    def _learn(self, report: SplitReport, verification: Verification, constraints: Constraints) -> str:
        """Land the units one by one, bisecting for the one that breaks the command and the one that mends it."""
        failed = verification.steps_pass.index(False)
        if report.plans[0].parts[failed].commit:
            return f"the command fails at the commit that part {failed + 1} ended at"
        groups = groups_of(report.plans[0], self._groundwork)
        followers = Followers(self._groundwork.pieces.all, constraints)
        parts = self._units_by_part(groups, constraints, followers)
        units = list(chain.from_iterable(parts))
        start = sum(map(len, parts[:failed]))
        end = start + len(parts[failed])

        def passes(count: int) -> bool:
            landed, _ = followers.settled([chain.from_iterable(units[:count]), chain.from_iterable(units[count:])])
            return self._checkouts.passes("a trial, to find what is missing", self._steps.trial(landed))

        breaking = units[_first(range(start + 1, end), lambda count: not passes(count)) - 1]
        mending = units[_first(range(end + 1, len(units)), passes) - 1]
        then, first = (max(unit, key=lambda piece: piece.churn) for unit in (breaking, mending))
        constraints.need(then, first, Cause.VERIFIED)
        return str(constraints.of(then)[first])

    def _units_by_part(self, groups: Groups, constraints: Constraints, followers: Followers) -> list[Groups]:
        """Without their followers, each after those that it needs."""
        part_of: dict[Piece, int] = {}
        for number, group in enumerate(groups):
            part_of |= dict.fromkeys(group, number)
        parts: list[Groups] = [[] for _ in groups]
        for unit in find_units(self._groundwork.pieces.all, constraints, self._groundwork.concerns, count_all=False):
            if leaders := [piece for piece in unit.pieces if piece not in followers]:
                parts[part_of[leaders[0]]].append(leaders)
        return parts


def _first(counts: range, holds: Callable[[int], bool]) -> int:
    """By bisection. It is known to hold just past the range."""
    return counts.start + bisect.bisect_left(counts, True, key=holds)


def _is_fault_of_plan(verification: Verification) -> bool:
    """The head passes, and a step before it does not."""
    return verification.steps_pass[-1] and not all(verification.steps_pass)


def _warning(report: SplitReport, verification: Verification) -> str:
    if not verification.steps_pass[-1]:
        return "The command fails on the head itself, so no plan is proven. Mend the change or the command first."
    failure = f"Do not use this plan: step {verification.steps_pass.index(False) + 1} fails."
    if report.repairs:
        return f"{failure} Edit it and give it to `--plan`, or review the change whole."
    other = ", or `--plan B`" if len(report.plans) > 1 else ""
    return f"{failure} Try `--repair`{other}."
