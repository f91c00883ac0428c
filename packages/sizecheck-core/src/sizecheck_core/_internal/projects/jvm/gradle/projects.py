"""One of Gradle's projects: what it needs, and the commands that run its tests."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial

from sizecheck_core._internal.basics.paths import file_name, folder_of, in_test_folder
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, Chosen, Runner
from sizecheck_core._internal.projects.jvm.classes import Classes
from sizecheck_core._internal.projects.jvm.gradle.builds import BUILD_FILES, SETTINGS_FILES, Build
from sizecheck_core._internal.projects.jvm.gradle.filters import Naming, Task
from sizecheck_core._internal.projects.jvm.gradle.kinds import Kind
from sizecheck_core._internal.projects.jvm.gradle.plugins import CATALOG
from sizecheck_core._internal.projects.jvm.gradle.scripts import Code
from sizecheck_core._internal.projects.jvm.gradle.tasks import Tasks
from sizecheck_core._internal.projects.jvm.tags import Share, runs_for
from sizecheck_core._internal.projects.jvm.targets import GENERATES_CLASSES, Target, targets_of
from sizecheck_core._internal.projects.jvm.tools import settings_of_junit, wrapper_or

_SETTINGS = (*SETTINGS_FILES, "gradle.properties", CATALOG, "gradle/wrapper/gradle-wrapper.properties")
_ANY_PROJECT = "*"  # a name that all have, for a dependency that a script works out as it runs
_COMPUTED_PROJECT = re.compile(r"""\bproject\(\s*(?!path\b|["'][^$"']*["']\s*[,)])""")
_ACCESSOR = re.compile(r"\bprojects((?:\.\w+)+)")
_COVERAGE_CHECK = "jacocoTestCoverageVerification"


class Project:
    def __init__(self, root: str, build: Build, classes: Classes) -> None:
        self._root = root
        self._build = build
        self._classes = classes
        self._tree = classes.tree
        self._path = build.path_of(root)
        self._statements, self._scripts = build.configuration(root)
        self._tasks = Tasks(root, self._statements)
        self._kind = Kind(root, build, self._tree, self._statements, self._tasks)
        self._share = cache(self._find_share)

    def names(self) -> Iterator[str]:
        """By its folder; by its path; and by its own name, which another build or a relative path would use."""
        yield from (_ANY_PROJECT, f"./{self._root}")
        if self._path is not None:
            yield _plain(self._path) or ":"
        yield _plain(self._path.rpartition(":")[2] if self._path else file_name(self._root[:-1]))

    def needs(self) -> Iterator[str]:
        for folder in self._build.plugin_builds:
            yield f"./{folder}"
            yield from (f"./{folder_of(path)}" for path in self._tree.below(folder) if file_name(path) in BUILD_FILES)
        for statement in self._statements:
            if statement.has("dependencies"):
                yield from filter(None, _artifacts_in(statement.code))
            yield from self._projects_in(statement.code)

    def _projects_in(self, code: Code) -> Iterator[str]:
        if _COMPUTED_PROJECT.search(code.text):
            yield _ANY_PROJECT
        if code.has("rootProject") and code.words[-1] == "rootProject":
            yield ":"
        paths = [accessor.replace(".", ":") for accessor in _ACCESSOR.findall(code.text)]
        if code.has("project"):
            paths += code.strings
        for path in map(_plain, paths):
            yield path
            if path not in self._known_paths:
                yield from filter(None, path.split(":"))

    @cached_property
    def _known_paths(self) -> set[str]:
        return {_plain(self._build.path_of(root) or ":") for root in self._build.paths}

    @cached_property
    def settings(self) -> list[str]:
        shared = [self._build.top + name for name in _SETTINGS if self._build.top + name in self._tree.files]
        return [*shared, *self._scripts, *self._build.plugin_files, *settings_of_junit(self._tree, self._root)]

    @cached_property
    def _is_built(self) -> bool:
        is_sample = re.search(r"(?:^|/)src/\w*[tT]est\w*/", self._build.top)
        return not is_sample and not self._build.leaves_out(self._root)

    def source_set(self, path: str) -> str | None:
        return self._tasks.source_set(path)

    @property
    def usual_task(self) -> Task:
        return self._kind.usual_task

    def tasks_for(self, path: str) -> list[Task]:
        source_set = self._tasks.source_set(path)
        if not self._is_built:
            return []
        if source_set is None:  # a plug-in may have added its folder
            return [self.usual_task] if in_test_folder(path) else []
        if (tasks := self._kind.tasks_of(source_set)) is not None:
            return [task for task in tasks if self._share(task, path)]
        tasks = self._tasks.of_set(source_set)
        shares = {task: share for task in tasks if (share := self._share(task, path))}
        usual = {task: shares.pop(task) for task in tasks[:1] if task in shares}
        return runs_for(usual, lambda: shares)

    def _find_share(self, task: Task, path: str) -> Share | None:
        if self._tasks.source_set(path) is None:
            return Share.UNSURE
        tags = self._classes.tags(path)
        shares = (task.share_of(class_file, tags) for class_file in self._classes.class_files(path).values())
        return min(filter(None, shares), default=None)

    def runner(self, task: Task) -> Runner:
        top = self._build.top
        program = wrapper_or("gradle", "gradlew", self._tree, top)
        prefix = "" if self._path is None else f"{self._path}:"
        whole = [program] if prefix else [program, "-p", f"./{self._root[len(top) : -1]}"]
        whole.append(prefix + task.name)
        for name in task.without:
            whole += ["-x", prefix + name]
        suite = DEFAULT_SUITE if task.is_usual else task.name
        return Runner(top, tuple(whole), partial(self._some, task, whole), suite=suite)

    def _some(self, task: Task, whole: Sequence[str], tests: Sequence[Chosen]) -> Sequence[str]:
        """Gradle fails a task whose filters leave it no test. So unless one is sure to be left, all are run."""
        shares = [self._share(task, test.path) for test in tests]
        if not self._takes_filters(task) or {Share.ALL, Share.TAGGED}.isdisjoint(shares):
            return whole
        targets: list[Target] = []
        for test, share in zip(tests, shares, strict=True):
            is_divisible = share is Share.ALL and task.naming is Naming.OPTION
            targets += targets_of(self._classes, test if is_divisible else Chosen(test.path))
        names = list(map(self._name_of, targets))
        if task.naming is Naming.INSTRUMENTATION:
            classes = ",".join(names)
            option = f"-Pandroid.testInstrumentationRunnerArguments.class={classes}"
            return whole if "*" in classes else [*whole, option]
        argv = list(whole)
        for name in names:
            argv += ["--tests", name]
        if any(code.has("finalizedBy") and _COVERAGE_CHECK in code.tokens for code, _ in self._statements):
            argv += ["-x", _COVERAGE_CHECK]  # which a few tests cannot pass
        return argv

    def _takes_filters(self, task: Task) -> bool:
        if task.naming is Naming.NONE:
            return False
        # Without a path, the task runs in the projects below too, where the filters match nothing.
        below = self._tree.below(self._root) if self._path is None else ()
        return not any(file_name(path) in BUILD_FILES and folder_of(path) != self._root for path in below)

    def _name_of(self, target: Target) -> str:
        package = self._classes.package(target.path)
        if package[:1].isupper():  # Gradle would take it for a class
            package = f"*{package}"
        heirs = "*" if self._classes.mentions(target.path, GENERATES_CLASSES) else ""
        return ".".join(filter(None, (package, target.name + heirs, target.method)))


def _plain(name: str) -> str:
    """`projects.myLib` stands for `:my-lib`."""
    return re.sub(r"[-_.]", "", name.lower())


def _artifacts_in(code: Code) -> Iterator[str]:
    """An included build stands in for the library of its name."""
    for string in code.strings:
        group, *rest = string.split(":")
        if group and rest:
            yield _plain(rest[0])
