"""Joining runs into `cargo test` commands."""

from collections.abc import Callable, Sequence
from functools import partial

from attrs import frozen

from sizecheck_core._internal.projects.build_system import Chosen, Runner
from sizecheck_core._internal.projects.cargo.runs import BUILD_ONLY, Run, Way
from sizecheck_core._internal.projects.conditions import ELSEWHERE

RunsOf = Callable[[Chosen], Sequence[Run]]


@frozen
class _CargoRunner(Runner):
    way: Way


def runners_for(test: Chosen, folder: str, runs_of: RunsOf) -> list[Runner]:
    runners: list[Runner] = []
    for way in dict.fromkeys(run.way for run in runs_of(test)):
        whole = ("cargo", "test", *way.features.flags)
        suite = ELSEWHERE if way.mode == BUILD_ONLY else way.features.suite
        runners.append(_CargoRunner(folder, whole, partial(_command, way, runs_of), way, suite=suite))
    return runners


def _command(way: Way, runs_of: RunsOf, tests: Sequence[Chosen]) -> list[str]:
    runs: list[Run] = []
    for test in tests:
        runs += [run for run in runs_of(test) if run.way == way]
    argv = ["cargo", "test", *way.features.flags]
    if way.mode:
        argv.append(way.mode)
    for target in dict.fromkeys(run.target for run in runs):
        argv += target
    if way.is_filtered:
        argv += ["--", *dict.fromkeys(run.filter for run in runs)]
    return argv
