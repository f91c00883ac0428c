"""Which suites run a file.

The `test` scripts above it come first, since they are what the project calls its tests. A file that none of them is
sure to run goes to the other scripts, then to the configurations and runners that no script names.
"""

from collections.abc import Iterable, Iterator, Sequence

from sizecheck_core._internal.basics.paths import folder_of, folders_above, is_fixture
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.launches import RUNNERS
from sizecheck_core._internal.projects.node.patterns import Verdict
from sizecheck_core._internal.projects.node.places import Place
from sizecheck_core._internal.projects.node.suite import Suite
from sizecheck_core._internal.projects.node.workspace import Workspace

_NARROWING = ("--project", "--selectProjects", "--ignoreProjects", "--grep", "-g", "--grep-invert")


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
                chosen += _not_covered(takers(place.by_other_scripts), chosen, path)
        for place in self._up_to_runner(path):
            if not is_settled():
                chosen += _not_covered(takers(place.to_start_ourselves), chosen, path)[:1]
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
        package = suite.launch.package
        place = next((place for place in self.places(package) if place.folder == package), None)
        if place is None:
            return not suite.arguments.has(*suite.config_options)
        if place.by_test_script or place.has_runner:
            return suite in place.by_test_script[:1]
        return suite in sorted(place.unscripted, key=lambda other: bool(other.marker or other.arguments.options))[:1]

    def is_left_out(self, path: str) -> bool:
        """Whether there is a runner whose settings could have taken the file."""
        return any(place.has_runner or place.unscripted for place in self.places(path))


def _not_covered(suites: Sequence[Suite], chosen: Sequence[Suite], path: str) -> list[Suite]:
    """One run for each configuration is enough, unless its options may leave the file to another."""
    new: list[Suite] = []
    for suite in suites:
        earlier = [other for other in (*chosen, *new) if _setting_of(other) == _setting_of(suite)]
        if not any(other.verdict(path) is Verdict.YES or not other.arguments.has(*_NARROWING) for other in earlier):
            new.append(suite)
    return new


def _setting_of(suite: Suite) -> object:
    return type(suite), suite.folder, suite.config_path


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
