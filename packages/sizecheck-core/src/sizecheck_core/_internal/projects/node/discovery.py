"""Which suites run a file.

The `test` scripts above it come first, since they are what the project calls its tests. A file that none of them is
sure to run goes to the other scripts, then to the configurations and runners that no script names.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above, is_fixture
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.built_in import NodeTest
from sizecheck_core._internal.projects.node.launches import RUNNERS, OtherProgram, WholeScript, suites_of
from sizecheck_core._internal.projects.node.patterns import Verdict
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
            if script not in ("test", "pretest", "posttest") and _MAY_TEST.search(f"{script} {text}"):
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


class Discovery:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._places: dict[str, list[Place]] = {}
        self._marked: dict[tuple[str, type[Suite]], Suite] = {}

    def places(self, path: str) -> list[Place]:
        """Those above it that have a suite, nearest first. A sample project's own do not count."""
        folder = folder_of(path)
        if folder not in self._places:
            for above in reversed(folders_above(folder)):
                if above not in self._places:
                    self._places[above] = self._find_places(above)
        return self._places[folder]

    def _find_places(self, folder: str) -> list[Place]:
        outer = self._places[folder_of(folder[:-1])] if folder else []
        if is_fixture(folder):
            return outer
        place = Place(self._workspace, folder)
        return [place, *outer] if place.by_test_script or place.by_other_scripts or place.unscripted else outer

    def suites_above(self, path: str) -> Iterator[Suite]:
        for place in self.places(path):
            yield from (*place.by_test_script, *place.by_other_scripts, *place.unscripted)

    def suites_for(self, path: str) -> list[Suite]:
        words = self._workspace.tree.words
        suites = self._among(path)
        if not suites and not files.looks_like_test(self._workspace.tree, path):
            return []
        own = next((runner for runner in RUNNERS if runner.marker and words.has(path, runner.marker)), None)
        if own and any(isinstance(suite, own) for suite in self.suites_above(path)):
            return self._among(path, own) or [suite for suite in suites if suite.verdict(path) is Verdict.YES]
        if own and not any(suite.launch.step.scripts and suite.verdict(path) is Verdict.YES for suite in suites):
            return self._last_resort(path) or [self._by_marker(path, own)]
        return suites or self._last_resort(path)

    def _by_marker(self, path: str, runner: type[Suite]) -> Suite:
        package = self._workspace.package_of(path)
        if (package, runner) not in self._marked:
            self._marked[package, runner] = Place(self._workspace, package).plain(runner)
        return self._marked[package, runner]

    def _among(self, path: str, kind: type[Suite] | None = None) -> list[Suite]:
        def takers(suites: Iterable[Suite]) -> list[Suite]:
            return [suite for suite in suites if kind in (None, type(suite)) and suite.verdict(path)]

        def is_settled() -> bool:
            return any(suite.verdict(path) is Verdict.YES for suite in chosen)

        chosen: list[Suite] = []
        if not takers(self.suites_above(path)):
            return chosen
        for place in self.places(path):
            found = takers(place.by_test_script)
            chosen += [suite for suite in found if not chosen or suite.verdict(path) is Verdict.YES]
        for place in self.places(path):
            if not is_settled():
                chosen += _with_new_configs(takers(place.by_other_scripts), chosen)
        for place in self._up_to_runner(path):
            if not is_settled():
                chosen += _with_new_configs(takers(place.to_start_ourselves), chosen)[:1]
        return _without_repeats(chosen, path)

    def _up_to_runner(self, path: str) -> Iterator[Place]:
        """What a package's own runner leaves out is not for a guess from further up."""
        for place in self.places(path):
            yield place
            if place.has_runner:
                return

    def _last_resort(self, path: str) -> list[Suite]:
        return next((place.last_resort for place in self._up_to_runner(path) if place.last_resort), [])

    def is_main(self, suite: Suite) -> bool:
        """Whether it is the first of its package's `test` script, or else the one that the package plainly has."""
        place = next(
            (place for place in self.places(suite.launch.package) if place.folder == suite.launch.package), None
        )
        if place is None:
            return not suite.arguments.has(*suite.config_options)
        if place.by_test_script or place.has_runner:
            return suite in place.by_test_script[:1]
        return suite in sorted(place.unscripted, key=lambda other: bool(other.marker or other.arguments.options))[:1]

    def is_left_out(self, path: str) -> bool:
        """Whether there is a runner whose settings could have taken the file."""
        return any(place.has_runner or place.unscripted for place in self.places(path))


def _plainness(suite: Suite) -> tuple[object, ...]:
    step = suite.launch.step
    is_narrowed = suite.arguments.has(*suite.syntax.by_title) or bool(suite.unattended())
    size = len(step.words) + len(step.env)
    return suite.arguments.is_interactive, not suite.launch.is_alone, is_narrowed, size, step.scripts


def _with_new_configs(suites: Sequence[Suite], chosen: Sequence[Suite]) -> list[Suite]:
    by_config: dict[object, Suite] = {}
    for suite in (*chosen, *suites):
        by_config.setdefault((type(suite), suite.folder, suite.config_path), suite)
    return [suite for suite in by_config.values() if suite not in chosen]


def _without_repeats(suites: list[Suite], path: str) -> list[Suite]:
    """A package's own run adds nothing if the workspace's has the same configuration as one of its projects."""
    kept = []
    for place, suite in enumerate(suites):
        outer = [other for other in suites[place + 1 :] if other.folder != suite.folder]
        projects = {part.config for other in outer for part in other.parts if other.verdict_in(part, path)}
        is_plain = not suite.launch.step.env and not suite.arguments.kept and not suite.launch.preparation
        if not (is_plain and suite.config_path and suite.config_path in projects):
            kept.append(suite)
    return kept
