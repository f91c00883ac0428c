"""Gradle's answers to what the index asks."""

from collections.abc import Iterable, Sequence

from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import Runner
from sizecheck_core._internal.projects.jvm.classes import Classes
from sizecheck_core._internal.projects.jvm.gradle.builds import Builds
from sizecheck_core._internal.projects.jvm.gradle.projects import Project


class Gradle:
    def __init__(self, tree: Tree, classes: Classes) -> None:
        self.builds = Builds(tree)
        self._classes = classes
        self._projects: dict[str, Project] = {}

    def _project(self, root: str) -> Project:
        if root not in self._projects:
            build = self.builds.around(root)
            assert build is not None
            self._projects[root] = Project(root, build, self._classes)
        return self._projects[root]

    def names_of(self, root: str) -> Iterable[str]:
        return self._project(root).names()

    def names_needed_by(self, root: str) -> Iterable[str]:
        return self._project(root).needs()

    def source_set(self, path: str, root: str) -> str | None:
        return self._project(root).source_set(path)

    def runs(self, path: str, root: str) -> bool:
        return bool(self._project(root).tasks_for(path))

    def runners(self, path: str, root: str) -> Sequence[Runner]:
        project = self._project(root)
        return [project.runner(task) for task in project.tasks_for(path) or [project.usual_task]]

    def loaded_for(self, root: str) -> Sequence[str]:
        return self._project(root).settings
