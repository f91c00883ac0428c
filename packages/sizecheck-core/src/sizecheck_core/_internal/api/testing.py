"""Selecting an open change's tests, and running them. What only an option needs is imported late."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from sizecheck_core._internal.analysis import Analysis
from sizecheck_core._internal.api.opening import OpenChange, os_errors_explained
from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.selection.commands import TestCommand
from sizecheck_core._internal.selection.plan import OnIncomplete, Wishes
from sizecheck_core._internal.selection.report import TestsReport, tests_report
from sizecheck_core._internal.selection.running import run_commands
from sizecheck_core._internal.selection.shards import Duration, Shard, seconds_in

_Path = str | os.PathLike[str]


@os_errors_explained()
def select_tests(
    change: OpenChange,
    *,
    top: int | None = None,
    always_run: Sequence[str] | None = None,
    on_incomplete: OnIncomplete = "ignore",
    skip_suite: Sequence[str] | None = None,
    shard: str | None = None,
    timings: Sequence[_Path] | _Path | None = None,
    budget: str | float | None = None,
    coverage: _Path | None = None,
    coverage_at: str | None = None,
) -> TestsReport:
    """The tests that the change can break. `always_run` and `skip_suite` replace their settings.

    To gate on the result, pass `on_incomplete="all"`, and fail if the report has a `gate` or a command fails.
    """
    analysis = change._analysis
    globs = analysis.settings.always_run if always_run is None else always_run
    suites = analysis.settings.skip_suites if skip_suite is None else skip_suite
    timing_paths = [timings] if isinstance(timings, str | os.PathLike) else list(timings or ())
    wishes = Wishes(
        on_incomplete=on_incomplete,
        skip_suites=[suites] if isinstance(suites, str) else suites,
        top=top,
        budget=None if budget is None else seconds_in(budget),
        shard=None if shard is None else Shard.parse(shard),
        duration=_duration_by(timing_paths, analysis) if timings else None,
    )
    recorded: Mapping[Symbol, Collection[Symbol]] = {}
    notes = list(analysis.blind_spots)
    if coverage is not None:
        from sizecheck_core._internal.selection.coverage import recorded_cases

        found = recorded_cases(analysis, coverage, coverage_at)
        recorded = found.cases
        notes += found.notes
    elif coverage_at is not None:
        raise InputError("--coverage-at says where a coverage file was recorded", "Give --coverage that file.")
    return tests_report(
        analysis.selection,
        analysis.code,
        wishes,
        recorded=recorded,
        always_run=globs if analysis.files else (),
        earlier_notes=notes,
        inputs=_within(analysis.comparison.repository.top, [*timing_paths, *filter(None, [coverage])]),
    )


def _duration_by(paths: Sequence[_Path], analysis: Analysis) -> Duration:
    from sizecheck_core._internal.selection.timings import read_timings

    return read_timings([os.fspath(path) for path in paths], analysis.code.after.sources).seconds


def _within(top: str, paths: Sequence[_Path]) -> list[str]:
    """Those in the repository, as it writes them."""
    folder = Path(top).resolve()
    resolved = (Path(path).resolve() for path in paths)
    return [path.relative_to(folder).as_posix() for path in resolved if folder in path.parents]


@os_errors_explained()
def run_tests(
    change: OpenChange, report: TestsReport, *, starting: Callable[[TestCommand], None] | None = None
) -> tuple[int, ...]:
    """Run the report's commands, without a shell, and return their exit codes. Their output goes to stderr."""
    return run_commands(change._analysis.comparison, report.commands, starting)
