"""What to tell the author of a change that does not fit: a plan, or why there is none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.split.constraints import Cause, Need
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.parts import all_fit
from sizecheck_core._internal.split.planning import Planner
from sizecheck_core._internal.split.report import Plan, SplitReport, split_report

if TYPE_CHECKING:
    from sizecheck_core._internal.analysis import Analysis

_REALLY_DIFFERENT = 0.2  # of the lines, in another part
_MOST_BINDINGS = 10


class Adviser:
    def __init__(self, analysis: "Analysis", limits: Limits) -> None:
        self._analysis, self._limits = analysis, limits
        self._planner = Planner(analysis, limits)
        self._parts = self._planner.parts
        self._largest_unit = max((unit.paths for unit in self._planner.units), key=self._parts.size)

    def report(self) -> SplitReport:
        plans = self._planner.plans()
        if not plans:
            return self._indivisible()
        best = plans[0]
        if all_fit(best):
            alternatives = [plan for plan in plans if all_fit(plan) and self._differ(best, plan)]
            return split_report("split", _recommendation(best), plans=(best, *alternatives[:1]))
        if self._parts.may_fit(self._largest_unit):
            return split_report("too_large", self._more_parts(), plans=(best,))
        return self._with_a_unit_too_large(best)

    def _indivisible(self) -> SplitReport:
        if len(self._planner.units) > 1:
            why = "--max-parts allows only one part"
        elif len(self._largest_unit) > 1:
            why = "these files only work together"
        else:
            why = "whole files are the unit, and it is one"
        return split_report(
            "atomic",
            f"It cannot be divided: {why}. Review it whole, in the order given.",
            bound_by=self._bindings(self._largest_unit),
            reading_order=self._reading_order(list(self._parts.lines)),
        )

    def _with_a_unit_too_large(self, best: Plan) -> SplitReport:
        paths = self._largest_unit
        size = counted(self._parts.size(paths), "line")
        if len(paths) > 1:
            what = f"{counted(len(paths), 'file')} with {size} only work together"
        else:
            what = f"{paths[0]} alone has {size}"
        return split_report(
            "too_large",
            f"Plan A helps, but {what}. That part has to be split by hand, or reviewed in the order given.",
            plans=(best,),
            bound_by=self._bindings(paths),
            reading_order=self._reading_order(paths),
        )

    def _more_parts(self) -> str:
        if enough := self._planner.enough_parts():
            return f"It needs more than {self._limits.parts} parts. Try `--max-parts {enough}`."
        return f"It does not fit in {self._limits.parts} parts. Raise `--max-parts`, or `--max-lines`."

    def _differ(self, first: Plan, second: Plan) -> bool:
        """Whether enough lines have other company in the two plans."""
        shared = 0
        for part in first.parts:
            shared += max(self._parts.size(set(part.files).intersection(other.files)) for other in second.parts)
        return shared < (1 - _REALLY_DIFFERENT) * sum(self._parts.lines.values())

    def _needs_among(self, paths: Sequence[str]) -> Iterator[Need]:
        inside = set(paths)
        for path in paths:
            needs = self._analysis.constraints.needs.get(path, {})
            yield from (need for other, need in needs.items() if other in inside)

    def _bindings(self, paths: Sequence[str]) -> tuple[str, ...]:
        """Those between the largest files come first."""
        lines = self._parts.lines
        needs = sorted(self._needs_among(paths), key=lambda need: -min(lines[need.first], lines[need.then]))
        return tuple(dict.fromkeys(map(str, needs)))[:_MOST_BINDINGS]

    def _reading_order(self, paths: Sequence[str]) -> tuple[str, ...]:
        """Code before tests before prose, and within each what is most used first."""
        balance: Counter[str] = Counter()
        for need in self._needs_among(paths):
            if need.cause in (Cause.USES, Cause.IMPORTS):
                balance[need.then] += 1
                balance[need.first] -= 1

        def place(path: str) -> tuple[object, ...]:
            role = self._analysis.roles[path]
            return not self._parts.lines[path], role.bucket == "Docs", role.is_test, balance[path], path

        return tuple(sorted(paths, key=place))


def _recommendation(plan: Plan) -> str:
    largest = counted(max(part.lines for part in plan.parts), "line")
    order = "in order" if any(part.after for part in plan.parts) else "in any order"
    return f"Use plan A: {len(plan.parts)} parts, landed {order}, the largest with {largest} to read."
