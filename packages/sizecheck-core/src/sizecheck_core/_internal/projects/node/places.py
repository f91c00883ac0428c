"""The suites of a folder: those that its scripts start, and those that only its files tell of."""

import re
from collections.abc import Iterator
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.projects.node.built_in import NodeTest
from sizecheck_core._internal.projects.node.launches import RUNNERS, OtherProgram, WholeScript, suites_of
from sizecheck_core._internal.projects.node.scripts import Step
from sizecheck_core._internal.projects.node.suite import Launch, Suite
from sizecheck_core._internal.projects.node.workspace import Workspace

_SECOND_CONFIG = re.compile(
    r"(vitest|jest|playwright)(?:[.-][\w.-]+\.config|\.config\.[\w.-]+|-\w+)\.(?:[cm]?[jt]s|json)"
)
_MAY_TEST = re.compile(r"test|jest|mocha|\bava\b")
_SHARED_CONFIG = re.compile(r"base|shared|common|setup|preset")
_SAYS_WHERE = re.compile(r"\b(?:include|testMatch|testRegex|testDir|roots)\b")


class Place:
    """The suites that are set up in one folder."""

    def __init__(self, workspace: Workspace, folder: str) -> None:
        self._workspace, self.folder = workspace, folder
        self._package = workspace.package_of(folder)
        self._scripts = workspace.scripts(folder)

    @cached_property
    def by_test_script(self) -> list[Suite]:
        return suites_of(self._workspace, self.folder, "test") if "test" in self._scripts else []

    @cached_property
    def by_other_scripts(self) -> list[Suite]:
        """The plainest first, as the rest are mostly the same run with more options."""
        suites = []
        for script, text in self._scripts.items():
            is_other = script not in ("test", "pretest", "posttest") and not script.startswith("-")
            if is_other and _MAY_TEST.search(f"{script} {text}"):
                suites += suites_of(self._workspace, self.folder, script)
        by_command: dict[object, Suite] = {}
        for suite in (*self.by_test_script, *sorted(suites, key=_plainness)):
            by_command.setdefault((suite.folder, suite.launch.step.words), suite)
        return [suite for suite in by_command.values() if suite not in self.by_test_script]

    @cached_property
    def has_runner(self) -> bool:
        return any(not isinstance(suite, OtherProgram) for suite in (*self.by_test_script, *self.by_other_scripts))

    @cached_property
    def unscripted(self) -> list[Suite]:
        """Those that a configuration or a dependency tells of."""
        scripted = [*self.by_test_script, *self.by_other_scripts]
        in_use = {(type(suite), suite.config_path) for suite in scripted}
        suites = [suite for suite in self._configured() if (type(suite), suite.config_path) not in in_use]
        if not self.has_runner:
            installed = self._workspace.dependencies(self.folder)
            kinds = set(map(type, suites))
            runners = [runner for runner in RUNNERS if runner.package_name in installed and runner not in kinds]
            suites += [self.plain(runner) for runner in sorted(runners, key=lambda runner: bool(runner.marker))]
        return suites

    @cached_property
    def to_start_ourselves(self) -> list[Suite]:
        """A `test` script that we cannot read may start them in a way of its own. Playwright stands apart."""
        is_opaque = bool(self.by_test_script) and not self.has_runner
        return [suite for suite in self.unscripted if suite.marker or not is_opaque]

    def _configured(self) -> Iterator[Suite]:
        tree = self._workspace.tree
        for runner in RUNNERS:
            names = (name for name in runner.config_names if not name.startswith(("vite.", "bunfig.")))
            if config := tree.first_of(self.folder + name for name in names):
                yield self.plain(runner, config if self.folder != self._package else None)
        for path in tree.directly_in(self.folder):
            second = _SECOND_CONFIG.fullmatch(file_name(path))
            if second and not _SHARED_CONFIG.search(second[0]) and _SAYS_WHERE.search(tree.text(path)):
                yield self.plain(next(runner for runner in RUNNERS if runner.programs[0][0] == second[1]), path)

    def plain(self, runner: type[Suite], config: str | None = None) -> Suite:
        arguments = runner.options_for(config.removeprefix(self._package)) if config else ()
        if runner is NodeTest:
            arguments = ("--test",)
        step = Step(words=(*runner.programs[0], *arguments), folder=self._package)
        launch = Launch(package=self._package, step=step, program=runner.programs[0], arguments=arguments)
        return runner(self._workspace, launch)

    @cached_property
    def last_resort(self) -> list[Suite]:
        """A script that runs tests which we cannot place, as it does if it compiles them first."""
        others = [suite for suite in self.by_other_scripts if suite.launch.preparation]
        for suite in self.by_test_script or others:
            if isinstance(suite, OtherProgram) or suite.takes_nothing():
                return [WholeScript(self._workspace, suite.launch)]
        return []


def _plainness(suite: Suite) -> tuple[object, ...]:
    step = suite.launch.step
    is_narrowed = suite.arguments.has(*suite.syntax.by_title) or bool(suite.unattended())
    size = len(step.words) + len(step.env)
    return suite.arguments.is_interactive, not suite.launch.is_alone, is_narrowed, size, step.scripts
