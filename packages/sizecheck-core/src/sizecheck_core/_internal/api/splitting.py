"""Planning a split, proving it and making it. What most reports do not need is imported late."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from attrs import evolve

from sizecheck_core._internal.api.opening import OpenChange, os_errors_explained
from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.report import SplitReport, split_report

if TYPE_CHECKING:
    from sizecheck_core._internal.split.stack.verifying import Verifier


@os_errors_explained()
def plan_split(
    change: OpenChange,
    *,
    max_lines: int | None = None,
    max_parts: int = 3,
    count_all: bool = False,
    plan: str | bytes | None = None,
) -> SplitReport:
    """How to split the change. A part fits when it is Orange or better, or has at most `max_lines` to read.

    `plan` is "B" for the second plan, or the JSON of an edited one, which is refused if it breaks a constraint.
    """
    limits = Limits(max_lines, max_parts, count_all)
    if plan in (None, "A", "a"):
        return _advice(change, limits)
    from sizecheck_core._internal.split.editing.steering import with_second_plan, with_written_plan
    from sizecheck_core._internal.split.editing.written import read_plan

    if plan in ("B", "b"):
        return with_second_plan(_advice(change, limits))
    return with_written_plan(read_plan(plan or ""), change._analysis.groundwork, limits)


def _advice(change: OpenChange, limits: Limits) -> SplitReport:
    if limits.allow(*limits.measure(change._analysis.review)):
        return split_report("not_needed", "The change fits as it is.")
    from sizecheck_core._internal.split.advice import advise

    return advise(change._analysis.groundwork, limits)


@os_errors_explained()
def apply_split(change: OpenChange, report: SplitReport, *, prefix: str) -> SplitReport:
    """Make the first plan as the new branches `prefix/1`, `prefix/2` and so on, and return the report with them."""
    _require_whole(change, "applied")
    if not report.plans:
        return report
    from sizecheck_core._internal.split.stack.steps import make_branches

    branches = make_branches(change._analysis.groundwork, report.plans[0], prefix)
    return evolve(report, branches=branches, target=change._source.target_branch())


@os_errors_explained()
def verify_split(
    change: OpenChange,
    report: SplitReport,
    *,
    command: str,
    starting: Callable[[str], None] | None = None,
    link: Sequence[str] = (),
) -> SplitReport:
    """Run a shell command on each step of the first plan, and return the report with the results.

    Each of `link` is an ignored folder, from the top of the repository, that is lent to every checkout.
    """
    _require_whole(change, "verified")
    if not report.plans:
        return report
    with _verifier(change, command, link, starting) as verifier:
        return verifier.verify(report)


@os_errors_explained()
def repair_split(
    change: OpenChange,
    report: SplitReport,
    *,
    command: str,
    starting: Callable[[str], None] | None = None,
    link: Sequence[str] = (),
    max_lines: int | None = None,
    max_parts: int = 3,
    count_all: bool = False,
) -> SplitReport:
    """As `verify_split`; but when a step fails, find out why and plan again within these limits, a few times."""
    _require_whole(change, "verified")
    if not report.plans:
        return report
    with _verifier(change, command, link, starting) as verifier:
        return verifier.repair(report, Limits(max_lines, max_parts, count_all))


@contextmanager
def _verifier(
    change: OpenChange, command: str, link: Sequence[str], starting: Callable[[str], None] | None
) -> "Iterator[Verifier]":
    from sizecheck_core._internal.split.stack.checkouts import Checkouts
    from sizecheck_core._internal.split.stack.verifying import Verifier

    comparison = change._analysis.comparison
    if comparison.repository.is_partial:
        comparison.download_all()
    with tempfile.TemporaryDirectory(prefix="sizecheck-", ignore_cleanup_errors=True) as scratch:
        yield Verifier(change._analysis.groundwork, Checkouts(comparison.repository, scratch, command, link, starting))


def _require_whole(change: OpenChange, verb: str) -> None:
    if options := " and ".join(change._source.narrowed_by):
        raise InputError(f"a plan for only a part of the change cannot be {verb}", f"Leave out {options}.")
