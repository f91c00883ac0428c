"""The commands that run some test files."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from attrs import field, frozen

from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.projects.build_system import Chosen, Runner

MOST_CHARACTERS = 7000  # cmd.exe, which runs npx and mvn on Windows, takes 8,191


@frozen
class TestCommand:
    __test__ = False  # for pytest, should a user's tests import this

    cwd: Annotated[str, "Relative to the top of the repository"]
    argv: tuple[str, ...]
    files: Annotated[int, "How many of the selected test files it runs"]
    module_argv: Annotated[tuple[str, ...], "Runs all of the module's tests instead"]
    suite: Annotated[str, "`default`, or the build tag, feature, configuration or task that it takes"] = "default"
    env: Annotated[Mapping[str, str], "Variables to set for it"] = field(factory=dict, hash=False)
    skipped_status: Annotated[int | None, "An exit status that means the project skips all of these tests"] = None


def commands_for(sources: Sources, tests: Sequence[Chosen]) -> tuple[list[TestCommand], list[str]]:
    """The commands, those with the first tests first, and the tests that no known runner takes."""
    groups: dict[Runner, list[Chosen]] = {}
    without_runner = []
    for test in tests:
        runners = sources.runners(test)
        for runner in runners:
            groups.setdefault(runner, []).append(test)
        if not runners:
            without_runner.append(test.path)
    commands: list[TestCommand] = []
    for runner, its_tests in groups.items():
        commands += _within_limit(runner, its_tests)
    return commands, without_runner


def _within_limit(runner: Runner, tests: Sequence[Chosen]) -> Iterator[TestCommand]:
    argv = tuple(runner.some(tests))
    if sum(len(word) + 3 for word in argv) <= MOST_CHARACTERS or len(tests) == 1:  # with a space and quotes
        cwd = runner.folder.removesuffix("/") or "."
        yield TestCommand(cwd, argv, len(tests), runner.whole, runner.suite, dict(runner.env), runner.skipped_status)
    else:
        yield from _within_limit(runner, tests[: len(tests) // 2])
        yield from _within_limit(runner, tests[len(tests) // 2 :])
