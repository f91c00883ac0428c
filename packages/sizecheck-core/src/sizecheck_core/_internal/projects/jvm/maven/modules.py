"""One of Maven's modules: what it needs, and the commands that run its tests."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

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
        self._by_profile: dict[str, list[Execution]] = {}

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
        return self._with_all_profiles.test_folders

    @cached_property
    def settings(self) -> list[str]:
        files = [self._tree.nearest(self._top, name) for name in _SETTINGS]
        files += [file for execution in self._executions("") for file in execution.files]
        return [*filter(None, files), *settings_of_junit(self._tree, self.root)]

    def _executions(self, profile: str) -> list[Execution]:
        """Without a profile, all that may run unasked, on one machine or another."""
        if profile not in self._by_profile:
            variants = [profile] if profile else ["", *self._own_profiles(by_machine=True)]
            models = [self._poms.model(self.root, *self._profiles, variant) for variant in variants]
            executions = (execution for model in models for execution in executions_of(model, self._tree))
            self._by_profile[profile] = list(dict.fromkeys(executions))
        return self._by_profile[profile]

    def _own_profiles(self, *, by_machine: bool) -> Iterator[str]:
        """Those that turn themselves on for some machines, or else the others."""
        for pom in self._lineage:
            yield from (name for name, xml in pom.profiles.items() if name and depends_on_machine(xml) == by_machine)

    def runs_of(self, path: str) -> list[Run]:
        return runs_for(self._shares(path, [""]), lambda: self._shares(path, self._own_profiles(by_machine=False)))

    def _shares(self, path: str, profiles: Iterable[str]) -> dict[Run, Share]:
        class_files = self._classes.class_files(path).values()
        tags = self._classes.tags(path)
        shares: dict[Run, Share] = {}
        for profile in profiles:
            for execution in self._executions(profile):
                if path.startswith(execution.folders) and any(map(execution.takes, class_files)):
                    run, share = Run(execution.plugin, execution.phase, profile), execution.tags.share_of(tags)
                    shares[run] = min(share, shares.get(run, share))
        return shares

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
        executions = [one for one in self._executions(run.profile) if one.phase in ("test", run.phase)]
        leniency = list(self._leniency(run.plugin))
        if leniency and any(one.fails_without_tests for one in executions):
            return whole
        targets = self._targets(tests, [one for one in executions if one.plugin is run.plugin])
        if not targets:
            return whole
        argv = [*whole, f"-D{run.plugin.filter}={self._filter(targets)}", *leniency]
        if self._checks_coverage:  # which a few tests cannot reach
            argv.append("-Djacoco.haltOnFailure=false")
        return argv

    @cached_property
    def _checks_coverage(self) -> bool:
        path = "build//plugin[artifactId='jacoco-maven-plugin']//goals[goal='check']"
        return bool(list(self._with_all_profiles.find(path)))

    def _targets(self, tests: Sequence[Chosen], executions: Sequence[Execution]) -> list[Target]:
        """A name overrides the patterns of every execution. So there are none if one would not take some class."""
        targets = []
        for test in tests:
            class_files = self._classes.class_files(test.path)
            for target in targets_of(self._classes, test):
                class_file = class_files.get(target.name) or class_files[target.name.partition("$")[0]]
                if not any(one.takes(class_file) for one in executions):
                    continue
                if not all(one.takes(class_file) and one.takes_classes for one in executions):
                    return []
                targets.append(target)
        # Once any method is named, Surefire silently drops the tests of every class that is not, nested ones too.
        has_others = any(runs_other_classes(self._classes, one.path) for one in targets if not one.method)
        if has_others or not all(one.takes_methods for one in executions):
            return [target._replace(method="") for target in targets]
        return targets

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
