"""The commands that run some test files."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.projects.build_system import Runner

MOST_CHARACTERS = 7000  # cmd.exe, which runs npx and mvn on Windows, takes 8,191


@frozen
class TestCommand:
    __test__ = False  # for pytest, should a user's tests import this

    cwd: Annotated[str, "Relative to the top of the repository"]
    argv: tuple[str, ...]
    files: Annotated[int, "How many of the selected test files it runs"]
    module_argv: Annotated[tuple[str, ...], "Runs all of the module's tests instead"]


def commands_for(sources: Sources, tests: Sequence[str]) -> tuple[list[TestCommand], list[str]]:
    """The commands, those with the first tests first, and the tests that no known runner takes."""
    groups: dict[tuple[str, ...], tuple[Runner, list[str]]] = {}
    without_runner = []
    for test in tests:
        if runner := sources.build(test).runner(test):
            _, paths = groups.setdefault((runner.folder, *runner.some([])), (runner, []))
            paths.append(test)
        else:
            without_runner.append(test)
    commands: list[TestCommand] = []
    for runner, paths in groups.values():
        commands += _within_limit(runner, paths)
    return commands, without_runner


def _within_limit(runner: Runner, tests: Sequence[str]) -> Iterator[TestCommand]:
    argv = tuple(runner.some(tests))
    if sum(len(word) + 3 for word in argv) <= MOST_CHARACTERS or len(tests) == 1:  # with a space and quotes
        yield TestCommand(runner.folder.removesuffix("/") or ".", argv, len(tests), runner.whole)
    else:
        yield from _within_limit(runner, tests[: len(tests) // 2])
        yield from _within_limit(runner, tests[len(tests) // 2 :])
