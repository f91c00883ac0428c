"""The questions that can be asked of an open change. What most reports do not need is imported late."""

import os
from collections.abc import Callable, Sequence

from sizecheck_core._internal.api.opening import OpenChange, open_change, os_errors_explained
from sizecheck_core._internal.api.overview import (
    ChangeId,
    CheckReport,
    areas_of,
    files_to_read,
    owners_of,
)
from sizecheck_core._internal.api.reading import classify
from sizecheck_core._internal.api.scoring import score
from sizecheck_core._internal.api.splitting import plan_split
from sizecheck_core._internal.api.testing import select_tests
from sizecheck_core._internal.api.verdict import Answers, limits_reached, next_step, verdict_on
from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.risk.points import SCORED_DEPTH
from sizecheck_core._internal.risk.report import RiskReport, risk_report
from sizecheck_core._internal.settings.parsing import FILES
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.sources.source import Source


@os_errors_explained()
def assess_risk(change: OpenChange, *, depth: int = SCORED_DEPTH) -> RiskReport:
    """What the change can break. `depth` is how many hops of dependents to list; the score does not change with it."""
    analysis = change._analysis
    analysis.start_on_code()
    ranked_tests = analysis.selection.ranked
    return risk_report(
        analysis.impact,
        depth=depth,
        since=analysis.source.since,
        ranked_tests=ranked_tests,
        blind_spots=analysis.blind_spots,
        has_unread_users=bool(analysis.unread_neighbours or analysis.unreadable_manifests),
    )


@os_errors_explained()
def check(
    change: OpenChange,
    *,
    fail_on: Sequence[str] | None = None,
    max_lines: int | None = None,
    max_parts: int = 3,
    count_all: bool = False,
) -> CheckReport:
    """All five answers, and a verdict. `fail_on` replaces that setting; the limits that are reached are in `gate`."""
    analysis, source = change._analysis, change._source
    limits = analysis.settings.fail_on if fail_on is None else Settings(fail_on=tuple(fail_on)).fail_on
    error = analysis.why_no_code
    risk, tests, notes = None, None, []
    if error is None:
        risk, tests = assess_risk(change), select_tests(change)
        if not tests.complete:
            why = f" These changes could not be followed: {some(tests.unseen)}." if tests.unseen else ""
            notes.append(f"The list of tests is not complete.{why}")
        notes += tests.notes
    elif any(limit.lower().startswith(("risk:", "broken")) for limit in limits):
        raise type(error)(f"a fail-on limit needs the code, but {error.problem}", error.hint)
    else:
        notes = [f"Risk and tests were left out, because {error}"]
    size, review = score(change), classify(change)
    plans = plan_split(change, max_lines=max_lines, max_parts=max_parts, count_all=count_all)
    split = None if plans.outcome == "not_needed" else plans
    tier = review.tier if count_all else review.reading.tier
    unread = len(analysis.impact.unread(analysis.edits)) if risk else 0
    sensitive = tuple(file.path for file in analysis.files if analysis.roles[file.path].is_sensitive)
    if "sensitive" in map(str.lower, limits) and not analysis.settings.sensitive:
        _require_settings(source)
        notes.append("The fail-on limit sensitive cannot be reached, since the settings in force name no such paths.")
    answers = Answers(size, tier, risk, tests, split, unread, sensitive)
    read_first = tuple(files_to_read(analysis, risk))
    owners = owners_of(analysis)
    return CheckReport(
        schema_version=1,
        next=next_step(answers, read_first[0].path if read_first else None),
        verdict=verdict_on(answers),
        broken=risk.broken if risk else None,
        gate=limits_reached(limits, answers),
        change=ChangeId(source.selector, source.base, source.head),
        notes=(*change.notes, *notes),
        score=size,
        review=review,
        risk=risk,
        tests=tests,
        split=split,
        areas=areas_of(analysis),
        read_first=read_first,
        sensitive=sensitive,
        owners=owners,
    )


def _require_settings(source: Source) -> None:
    """Without the base, a lack of sensitive paths only means that they are unknown."""
    if source.base_files(FILES) is None:
        problem = "the fail-on limit sensitive needs the base's settings, which are not at hand"
        raise InputError(problem, "Run this in a clone that has the change, or pass them with --config FILE.")


@os_errors_explained()
def scan(*, root: str | os.PathLike[str] | None = None, progress: Callable[[int, int], None] | None = None) -> int:
    """Fill the cache ahead of time, which is never required. Returns the number of source files."""
    bare = not Repository.find(None if root is None else os.fspath(root)).has_working_tree
    base, since = ("HEAD", None) if bare else (None, "HEAD")
    with open_change(root=root, base=base, since=since, config=Settings(), progress=progress) as change:
        sides = change._analysis.code.sides
        if notes := sides.store.cache.notes:
            raise InputError("there is no cache to fill", notes[0])
        sides.store.fill(sides.sources)
        return len(sides.sources)
