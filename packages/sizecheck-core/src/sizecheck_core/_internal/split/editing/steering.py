"""Taking another plan than the recommended one: the second, or one that someone has edited."""

from collections.abc import Sequence

from attrs import evolve

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.split.advice import recommendation
from sizecheck_core._internal.split.constraints import GUESSES
from sizecheck_core._internal.split.editing.placing import groups_of
from sizecheck_core._internal.split.editing.written import WrittenPart, WrittenPlan
from sizecheck_core._internal.split.followers import Groups
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.parts import Parts, all_fit
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.report import Plan, SplitReport, split_report
from sizecheck_core._internal.split.search.commits import commit_runs


def with_second_plan(report: SplitReport) -> SplitReport:
    if len(report.plans) < 2:
        raise InputError("this change has no plan B", "Leave out --plan, or give it a plan that you have edited.")
    second = report.plans[1]
    return split_report("split", recommendation(second, "this plan"), plans=(second,))


def with_written_plan(written: WrittenPlan, groundwork: Groundwork, limits: Limits) -> SplitReport:
    parts = Parts(groundwork, groundwork.constraints, groundwork.followers, limits)
    plan = _by_commits(written, groundwork, parts)
    if plan is None:
        groups = groups_of(evolve(written, parts=tuple(evolve(one, commit=None) for one in written.parts)), groundwork)
        _require_sound(groups, groundwork)
        plan = _in_their_words(parts.plan(groups), written.parts)
    if all_fit(plan):
        return split_report("split", recommendation(plan, "this plan"), plans=(plan,))
    return split_report(
        "too_large", "This plan keeps every constraint, but has a part that is too large.", plans=(plan,)
    )


def _by_commits(written: WrittenPlan, groundwork: Groundwork, parts: Parts) -> Plan | None:
    """None unless it still is a plan between the author's commits, with their files and their titles."""
    ends = [part.commit or "" for part in written.parts]
    runs = commit_runs(groundwork, groundwork.constraints)
    if not runs or ends != [run[-1].id for run in runs if run[-1].id in ends] or ends[-1] != runs[-1][-1].id:
        return None
    groups_of(written, groundwork)  # refuses one that is stale
    groups: list[dict[Piece, None]] = [{}]
    for commit in groundwork.commits:
        groups[-1] |= dict.fromkeys(commit.wrote)
        if commit.id in ends[:-1]:
            groups.append({})
    plan = parts.plan_of_commits(list(map(list, groups)), ends)
    for part, as_written in zip(plan.parts, written.parts, strict=True):
        if set(part.files) != set(as_written.files) or as_written.title not in ("", part.title):
            return None
        if as_written.definitions and set(part.definitions) != set(as_written.definitions):
            return None
    return plan


def _require_sound(groups: Groups, groundwork: Groundwork) -> None:
    part_of: dict[Piece, int] = {}
    for number, group in enumerate(groups, 1):
        if not group:
            raise InputError(f"part {number} of the plan has nothing in it", "Take that part out.")
        part_of |= dict.fromkeys(group, number)
    unmet = [need for need in groundwork.constraints if part_of[need.first] > part_of[need.then]]
    if unmet:
        need = min(unmet, key=lambda need: (need.cause in GUESSES, need.then.is_test))
        early, late = part_of[need.then], part_of[need.first]
        problem = f"part {early} of the plan would not work before part {late}: {need}"
        raise InputError(problem, f"Move {need.first.address} to part {early}, or {need.then.address} to part {late}.")


def _in_their_words(plan: Plan, written: Sequence[WrittenPart]) -> Plan:
    parts = [
        evolve(part, title=theirs.title.strip() or part.title, summary=theirs.summary.strip() or part.summary)
        for part, theirs in zip(plan.parts, written, strict=True)
    ]
    return evolve(plan, parts=tuple(parts))
