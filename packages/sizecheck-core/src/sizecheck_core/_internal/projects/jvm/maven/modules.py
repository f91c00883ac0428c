"""One of Maven's modules: what it needs, and the commands that run its tests."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import as_folder, join
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, Chosen, Runner
from sizecheck_core._internal.projects.jvm.classes import Classes
from sizecheck_core._internal.projects.jvm.maven.poms import Model, Poms, depends_on_machine
from sizecheck_core._internal.projects.jvm.maven.surefire import FAILSAFE, SUREFIRE, Execution, Plugin, executions_of
from sizecheck_core._internal.projects.jvm.tags import Share, runs_for
from sizecheck_core._internal.projects.jvm.targets import Target, runs_other_classes, targets_of
from sizecheck_core._internal.projects.jvm.tools import settings_of_junit, wrapper_or

_ARTIFACT = re.compile(r"<artifactId>\s*([^<\s]+)")
_NEEDS = (
    *("dependencies/dependency/artifactId", "dependencyManagement/dependencies/dependency[scope='import']/artifactId"),
    *("parent/artifactId", "build//artifactId"),
)
_SETTINGS = (".mvn/extensions.xml", ".mvn/jvm.config", ".mvn/maven.config", ".mvn/wrapper/maven-wrapper.properties")
_NO_TEST = "NoUnitTests"  # -DskipTests would stop Failsafe too


class Run(NamedTuple):
    """One way to have Maven run tests."""

    plugin: Plugin = SUREFIRE
    phase: str = "test"
    profile: str = ""

    @property
    def suite(self) -> str:
        if self.plugin is FAILSAFE:
            return FAILSAFE.name
        return DEFAULT_SUITE if self.phase == "test" else "integration-test"


class Module:
    def __init__(self, root: str, poms: Poms, classes: Classes) -> None:
        self.root = root
        self._poms = poms
        self._classes = classes
        self._tree = classes.tree
        self._lineage = poms.lineage(root)
        self._top, self._profiles = poms.reactor_of(root)

    @cached_property
    def _with_all_profiles(self) -> Model:
        return self._poms.model(self.root, *(name for pom in self._lineage for name in pom.profiles))

    @cached_property
    def needs(self) -> set[str]:
        """Artifacts. To manage one's version or to exclude it is not to need it."""
        model = self._with_all_profiles
        needs = {model.expand(element.text) for path in _NEEDS for element in model.find(path)}
        needs.update((element.text or "").strip() for element in model.find(_NEEDS[0]))  # as its own POM may spell it
        if model.pom.is_broken:
            needs.update(_ARTIFACT.findall(self._tree.text(f"{self.root}pom.xml")))
        return needs - {model.pom.artifact}

    @cached_property
    def test_folders(self) -> tuple[str, ...]:
        is_sample = self._top == self.root and "/src/" in f"/{self.root}"
        if is_sample and any(self.root.startswith(f"{other}src/") for other in self._poms.by_root):
            return ()  # a project that a test builds, or an archetype's
        model = self._with_all_profiles
        elements = list(model.find("build/testSourceDirectory"))
        for execution in model.find("build//execution"):
            if execution.find("goals[goal='add-test-source']") is not None:
                elements += execution.iterfind("configuration/sources/*")
        folders = (join(self.root, one) for one in ["src/test", *(model.expand(one.text) for one in elements)])
        return tuple(as_folder(folder) for folder in folders if folder is not None)

    @cached_property
    def settings(self) -> list[str]:
        files = [self._tree.nearest(self._top, name) for name in _SETTINGS]
        files += [file for execution in self._executions[""] for file in execution.files]
        return [*filter(None, files), *settings_of_junit(self._tree, self.root)]

    @cached_property
    def _executions(self) -> dict[str, list[Execution]]:
        """By the profile to ask for. Under "" are all that may run unasked, on one machine or another."""
        by_profile = {"": self._executions_under()}
        for pom in self._lineage:
            for name, profile in pom.profiles.items():
                if depends_on_machine(profile):
                    by_profile[""] += self._executions_under(name)
                elif name:
                    by_profile[name] = self._executions_under(name)
        return by_profile

    def _executions_under(self, *profiles: str) -> list[Execution]:
        return list(executions_of(self._poms.model(self.root, *self._profiles, *profiles), self._tree))

    def runs_of(self, path: str) -> list[Run]:
        class_files = self._classes.class_files(path).values()
        tags = self._classes.tags(path)
        usual: dict[Run, Share] = {}
        on_request: dict[Run, Share] = {}
        for profile, executions in self._executions.items():
            shares = on_request if profile else usual
            for execution in filter(lambda one: any(map(one.takes, class_files)), executions):
                run, share = Run(execution.plugin, execution.phase, profile), execution.tags.share_of(tags)
                shares[run] = min(share, shares.get(run, share))
        return runs_for(usual, on_request)

    def runner(self, run: Run) -> Runner:
        profiles = list(dict.fromkeys([*self._profiles, *filter(None, [run.profile])]))
        whole = [wrapper_or("mvn", "mvnw", self._tree, self._top), *self._choice_of_modules]
        if profiles:
            whole.append(f"-P{','.join(profiles)}")
        whole.append(run.phase)
        suite = ",".join(profiles) or run.suite
        return Runner(self._top, tuple(whole), partial(self._some, run, whole), suite=suite)

    @cached_property
    def _choice_of_modules(self) -> list[str]:
        if self.root == self._top:
            return ["-N"] if self._lineage[0].xml.find(".//modules/module") is not None else []
        relative = posixpath.relpath(f"/{self.root}", f"/{self._top}")
        selector = f":{self._lineage[0].artifact}" if re.search("[,:]", relative) else f"./{relative}"
        return ["-pl", selector, "-am"] if self._needs_other_modules else ["-pl", selector]

    @cached_property
    def _needs_other_modules(self) -> bool:
        """Maven reads a parent from its folder, whether it is built or not."""
        found = {parent.artifact for parent in map(self._poms.parent_by_path, self._lineage) if parent}
        needs = self.needs - found
        return self.root != self._top and any(need in self._poms.by_artifact or "${" in need for need in needs)

    def _some(self, run: Run, whole: Sequence[str], tests: Sequence[Chosen]) -> Sequence[str]:
        """A name overrides the patterns of every execution. So if one would not take a class, the module is run."""
        executions = [one for one in self._executions[run.profile] if one.plugin is run.plugin]
        executions = [one for one in executions if one.phase in ("test", run.phase)]
        targets = []
        for test in tests:
            class_files = self._classes.class_files(test.path)
            for target in targets_of(self._classes, test):
                class_file = class_files.get(target.name) or class_files[target.name.partition("$")[0]]
                takers = [one for one in executions if one.takes(class_file)]
                if takers and not all(one in takers and one.takes_classes for one in executions):
                    return whole
                targets += [target] if takers else []
        if not targets:
            return whole
        # Once any method is named, Surefire silently drops the tests of every class that is not, nested ones too.
        has_others = any(runs_other_classes(self._classes, one.path) for one in targets if not one.method)
        if has_others or not all(one.takes_methods for one in executions):
            targets = [target._replace(method="") for target in targets]
        return [*whole, f"-D{run.plugin.filter}={self._filter(targets)}", *self._leniency(run.plugin)]

    def _filter(self, targets: Iterable[Target]) -> str:
        methods: dict[str, list[str]] = {}
        for path, name, method in targets:
            package = self._classes.package(path) if self._classes.has_namesake(name) else ""
            methods.setdefault(f"{package}.{name}".lstrip("."), []).append(method)
        return ",".join(f"{name}#{'+'.join(its)}" if all(its) else name for name, its in methods.items())

    def _leniency(self, plugin: Plugin) -> Iterator[str]:
        """A filter that matches nothing is an error, unless it also applies where nothing is meant to match."""
        if plugin is FAILSAFE:
            yield f"-Dtest={_NO_TEST}"
        if plugin is FAILSAFE or self._needs_other_modules:
            yield "-Dsurefire.failIfNoSpecifiedTests=false"
        if plugin is FAILSAFE and self._needs_other_modules:
            yield "-Dfailsafe.failIfNoSpecifiedTests=false"
            yield "-Dit.failIfNoSpecifiedTests=false"  # its name before version 3
