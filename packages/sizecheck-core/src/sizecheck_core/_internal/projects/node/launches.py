"""The suites that a script starts."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from sizecheck_core._internal.basics.paths import stem
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.ava import Ava
from sizecheck_core._internal.projects.node.built_in import BunTest, NodeTest
from sizecheck_core._internal.projects.node.jest import Jest
from sizecheck_core._internal.projects.node.mocha import Mocha
from sizecheck_core._internal.projects.node.patterns import UNKNOWN_PATTERNS, globs
from sizecheck_core._internal.projects.node.playwright import Playwright
from sizecheck_core._internal.projects.node.scripts import Step, steps_of
from sizecheck_core._internal.projects.node.suite import Launch, Part, Suite
from sizecheck_core._internal.projects.node.vitest import Vitest
from sizecheck_core._internal.projects.node.workspace import Workspace

# Where only configurations and dependencies tell, the first that takes a file has it.
RUNNERS: tuple[type[Suite], ...] = (Playwright, Vitest, Jest, Mocha, Ava, NodeTest, BunTest)

_WRAPPERS = frozenset("bun c8 dotenv dotenvx env-cmd node nyc ts-node tsx xvfb-run".split())
_LONGEST_WRAPPER = 100  # words
_TEST_PATH = re.compile(r"(?=.*[./*]).*(?:test|spec)", re.IGNORECASE)
_ONLY_CHECK = frozenset("cd flow rimraf rm svelte-check tsc tsd vue-tsc".split())


class OtherProgram(Suite):
    """A step that may run tests in a way that we do not know. All that can be done is to run its script."""

    def read_parts(self) -> Iterator[Part]:
        named = [word for word in self.launch.step.words if _TEST_PATH.match(word)]
        yield Part(root=self.folder, include=globs(named, self.folder, with_contents=True))

    def is_helper(self, path: str) -> bool:
        is_the_program = path in self.workspace.files_at(self.folder, self.launch.step.words)
        return not is_the_program and not files.looks_like_test(self.tree, path)

    def can_name_file(self, path: str) -> bool:
        return False

    def can_name(self, case: Names) -> bool:
        return False


class WholeScript(OtherProgram):
    """The same, for the tests that it does not name."""

    def read_parts(self) -> Iterator[Part]:
        yield Part(root=self.folder, include=UNKNOWN_PATTERNS)


def suites_of(workspace: Workspace, package: str, script: str) -> list[Suite]:
    steps = [step for step in steps_of(script, workspace.scripts(package), package) if not step.only_lints]
    launches = [_recognise(step, package) for step in steps]
    last = max((place for place, launch in enumerate(launches) if launch), default=-1)
    suites: list[Suite] = []
    preparation: list[Step] = []
    for place, (step, recognised) in enumerate(zip(steps, launches, strict=True)):
        if recognised:
            runner, launch = recognised
            is_alone = len(preparation) == len(steps) - 1
            suites.append(runner(workspace, evolve(launch, preparation=tuple(preparation), is_alone=is_alone)))
            continue
        if _may_test(step, is_after_runners=place > last, script=script):
            suites.append(OtherProgram(workspace, Launch(package=package, step=step, is_alone=False)))
        preparation.append(step)
    return suites


def _may_test(step: Step, *, is_after_runners: bool, script: str) -> bool:
    if step.words[0] in _ONLY_CHECK or "test" not in script:
        return False
    return is_after_runners or any(map(files.has_test_name, step.words))


def _recognise(step: Step, package: str) -> tuple[type[Suite], Launch] | None:
    words = step.words
    for place in range(min(len(words), _LONGEST_WRAPPER) if words[0] in _WRAPPERS else 1):
        for runner in RUNNERS:
            length = _length_of_program(runner, words[place:])
            if length and runner.runs_tests(words, words[place + length :]):
                program, arguments = words[place : place + length], words[place + length :]
                wrapper = words[:place]
                return runner, Launch(package=package, step=step, wrapper=wrapper, program=program, arguments=arguments)
    return None


def _length_of_program(runner: type[Suite], words: Sequence[str]) -> int:
    name = stem(words[0]) if "node_modules/" in words[0] else words[0]
    return next((len(one) for one in runner.programs if one == (name, *words[1 : len(one)])), 0)
