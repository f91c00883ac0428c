"""What to tell the author of a change that does not fit: a plan, or why there is none."""

from attrs import evolve

from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import UNDIVIDED_SHARE, Limits
from sizecheck_core._internal.split.obstacles import bindings_of, reading_order, what_is_bound
from sizecheck_core._internal.split.parts import all_fit
from sizecheck_core._internal.split.report import Plan, SplitReport, split_report
from sizecheck_core._internal.split.search.planning import Planner
from sizecheck_core._internal.split.search.units import Unit

_BOLD = "It parts edits that may rely on each other. Its steps should build, but prove them with `--verify`."


def advise(groundwork: Groundwork, limits: Limits, learnt: Constraints | None = None) -> SplitReport:
    """A cut between concerns if there is one, or else a more cautious cut inside one.

    Constraints that were `learnt` from a step that failed stand in for the groundwork's. Commits are not trusted then.
    """
    constraints = learnt or groundwork.constraints
    bold = Planner(groundwork, constraints, limits, by_commits=learnt is None)
    if plans := bold.fitting_plans(only_clean=True):
        return _with_plans(plans)
    cautious = Planner(groundwork, groundwork.with_caution(constraints), limits, by_commits=learnt is None)
    plans = cautious.fitting_plans() or list(filter(None, [cautious.nearest_plan()]))
    if not plans or max(part.lines for part in plans[0].parts) >= UNDIVIDED_SHARE * cautious.room.total:
        return _undivided(groundwork, cautious, limits)
    if not all_fit(plans[0]) or _has_tests_apart(plans[0], groundwork):
        better = [plan for plan in bold.fitting_plans() if not _has_tests_apart(plan, groundwork)]
        plans = [plans[0], evolve(better[0], risk=_BOLD)] if better else plans
    return _with_plans(plans) if all_fit(plans[0]) else _too_large(cautious, limits, plans)


def _has_tests_apart(plan: Plan, groundwork: Groundwork) -> bool:
    return any(all(groundwork.analysis.roles[path].is_test for path in part.files) for part in plan.parts)


def _with_plans(plans: list[Plan]) -> SplitReport:
    return split_report("split", recommendation(plans[0], "plan A"), plans=tuple(plans))


def recommendation(plan: Plan, name: str) -> str:
    largest = counted(max(part.lines for part in plan.parts), "line")
    order = "in order" if any(part.after for part in plan.parts) else "in any order"
    return f"Use {name}: {len(plan.parts)} parts, landed {order}, the largest with {largest} to read."


def _largest_unit(planner: Planner) -> Unit:
    return max(planner.candidates.units, key=lambda unit: unit.lines)


def _undivided(groundwork: Groundwork, planner: Planner, limits: Limits) -> SplitReport:
    bound = _largest_unit(planner)
    if limits.parts < 2 and len(planner.candidates.units) > 1:
        why = "--max-parts allows only one part"
    elif 2 * bound.lines > planner.room.total:
        why = f"{what_is_bound(bound)}, of {planner.room.total:,} in all"
    else:
        why = "nearly all of it stays in one part of any plan"
    return split_report(
        "atomic",
        f"It does not divide: {why}. Review it whole, in the order given.",
        bound_by=bindings_of(bound.pieces, planner.constraints),
        reading_order=reading_order(groundwork.pieces.all, planner.constraints),
    )


def _too_large(planner: Planner, limits: Limits, plans: list[Plan]) -> SplitReport:
    bound = _largest_unit(planner)
    other = " Plan B fits, but is a guess until `--verify` proves it." if len(plans) > 1 else ""
    if not planner.room.excess(bound.lines, bound.lines_by_path):
        return split_report("too_large", _on_more_parts(planner, limits) + other, plans=tuple(plans))
    return split_report(
        "too_large",
        f"Plan A helps, but {what_is_bound(bound)}. Split that part by hand, or review it in the order given.{other}",
        plans=tuple(plans),
        bound_by=bindings_of(bound.pieces, planner.constraints),
        reading_order=reading_order(bound.pieces, planner.constraints),
    )


def _on_more_parts(planner: Planner, limits: Limits) -> str:
    enough = planner.candidates.parts_needed()
    if enough > limits.parts:
        return f"It needs more than {limits.parts} parts. Try `--max-parts {enough}`."
    return f"It does not fit in {limits.parts} parts. Raise `--max-parts`, or `--max-lines`."
