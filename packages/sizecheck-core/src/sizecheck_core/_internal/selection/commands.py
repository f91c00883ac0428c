"""The commands that run some test files."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple

from attrs import evolve, field, frozen

from sizecheck_core._internal.projects.build_system import EXAMPLES, Chosen, Runner

MOST_CHARACTERS = 7000  # cmd.exe, which runs npx and mvn on Windows, takes 8,191
_MOST_CASES = (20, 5, 0)  # to name in one file, in each attempt at a shorter command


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


class Entry(NamedTuple):
    """A file on the list of tests to run."""

    test: Chosen
    reason: str
    runners: Sequence[Runner]


def commands_for(entries: Sequence[Entry], whole: Collection[Runner]) -> list[TestCommand]:
    """Those with the first tests come first. The runners in `whole` run all that they have."""
    groups: dict[Runner, list[Chosen]] = {}
    for entry in entries:
        for runner in entry.runners:
            groups.setdefault(runner, []).append(entry.test)
    commands: list[TestCommand] = []
    for runner, tests in groups.items():
        commands += [_command(runner, runner.whole, tests)] if runner in whole else _within_limit(runner, tests)
    return _each_once(commands)


def folder_in_report(folder: str) -> str:
    return folder.removesuffix("/") or "."


def _command(runner: Runner, argv: Sequence[str], tests: Sequence[Chosen]) -> TestCommand:
    return TestCommand(
        cwd=folder_in_report(runner.folder),
        argv=tuple(argv),
        files=len(tests),
        module_argv=runner.whole,
        suite=runner.suite,
        env=dict(runner.env),
        skipped_status=runner.skipped_status,
    )


def _within_limit(runner: Runner, tests: Sequence[Chosen]) -> Iterator[TestCommand]:
    """Starting a runner twice costs more than a few tests too many, so cases give way before a command is divided."""
    argv = runner.some(tests)
    for most in _MOST_CASES:
        if _length(argv) > MOST_CHARACTERS:
            argv = min(argv, runner.some([_as_file(test, most) for test in tests]), key=_length)
    if _length(argv) <= MOST_CHARACTERS or len(tests) == 1:
        yield _command(runner, argv, tests)
    else:
        yield from _within_limit(runner, tests[: len(tests) // 2])
        yield from _within_limit(runner, tests[len(tests) // 2 :])


def _as_file(test: Chosen, most_cases: int) -> Chosen:
    if test.cases is None or test.cases == (EXAMPLES,) or len(test.cases) <= most_cases:
        return test
    return Chosen(test.path)


def _length(argv: Sequence[str]) -> int:
    return sum(len(word) + 3 for word in argv)  # with a space and quotes


def _each_once(commands: Sequence[TestCommand]) -> list[TestCommand]:
    """One script may run several suites."""
    distinct: dict[object, TestCommand] = {}
    for command in commands:
        key = (command.cwd, command.argv, *command.env.items())
        earlier = distinct.get(key)
        distinct[key] = evolve(earlier, files=earlier.files + command.files) if earlier else command
    return list(distinct.values())
