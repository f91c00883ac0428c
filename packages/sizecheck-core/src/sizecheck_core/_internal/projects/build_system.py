"""What a build system has to tell the index."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from attrs import frozen

from sizecheck_core._internal.basics.paths import file_name, folder_name, folder_of
from sizecheck_core._internal.code.markers import Marker
from sizecheck_core._internal.code.tree import Tree

_NAME_IN_MANIFEST = re.compile(r"[\w@][\w./@-]*")


@frozen
class Project:
    root: str
    depends_on: frozenset[str]  # the roots of those in this repository that its manifest names


@frozen
class Runner:
    """How to run tests from one folder: all of them, or some files."""

    folder: str
    whole: tuple[str, ...]
    some: Callable[[Sequence[str]], Sequence[str]]

    @classmethod
    def by_path(cls, folder: str, start: Sequence[str], whole: Sequence[str] = ()) -> "Runner":
        """For a program that takes the files' paths after `start`."""
        return cls(folder, tuple(whole or start), lambda tests: [*start, *_as_arguments(tests, folder)])


def _as_arguments(paths: Iterable[str], folder: str) -> list[str]:
    """Relative to `folder`, and such that none can be taken for an option."""
    relative = (path.removeprefix(folder) for path in paths)
    return [f"./{path}" if path.startswith(("-", "@")) else path for path in relative]


class BuildSystem(ABC):
    """An instance belongs to one tree."""

    manifests: ClassVar[tuple[str, ...]]  # a folder with one of these is a project
    other_requirements: ClassVar[tuple[str, ...]] = ()  # further files that say what a project needs
    build_files: ClassVar[re.Pattern[str]]  # the names of files that can change any test of their project
    markers: ClassVar[tuple[Marker, ...]] = ()

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._roots: dict[str, str] = {}
        self._projects: dict[str, Project] = {}

    @abstractmethod
    def is_test(self, path: str) -> bool:
        """Whether a test runner would run this source file. Helpers and fixtures are not tests."""

    @abstractmethod
    def runner(self, path: str) -> Runner | None:
        """What runs the tests of the file's project, if the repository gives evidence of anything."""

    @abstractmethod
    def names_of(self, root: str) -> Iterable[str]:
        """What other manifests call a project."""

    def is_build_file(self, path: str) -> bool:
        name = file_name(path)
        return any(map(self.build_files.fullmatch, (name, f"{folder_name(path)}/{name}")))

    def root_of(self, path: str) -> str:
        folder = folder_of(path)
        if folder not in self._roots:
            self._roots[folder] = self._find_root(folder)
        return self._roots[folder]

    def _find_root(self, folder: str) -> str:
        return folder_of(self.tree.nearest(folder, *self.manifests) or "")

    def roots(self) -> Iterable[str]:
        return map(folder_of, self.tree.named(*self.manifests))

    def project(self, root: str) -> Project:
        if root not in self._projects:
            needed: set[str] = set()
            for name in self.names_needed_by(root):
                needed.update(self._roots_by_name.get(name, ()))
            self._projects[root] = Project(root, frozenset(needed - {root}))
        return self._projects[root]

    def names_needed_by(self, root: str) -> Iterable[str]:
        """Any word of its manifest, since one dependency too many only costs some precision."""
        return _NAME_IN_MANIFEST.findall(self.manifest_text(root))

    def manifest_text(self, root: str) -> str:
        names = (*self.manifests, *self.other_requirements)
        return "\n".join(self.tree.texts(root + name for name in names).values())

    @cached_property
    def _roots_by_name(self) -> dict[str, set[str]]:
        self.tree.texts(self.tree.named(*self.manifests))  # in one batch
        by_name: dict[str, set[str]] = {}
        for root in self.roots():
            for name in self.names_of(root):
                by_name.setdefault(name, set()).add(root)
        return by_name
