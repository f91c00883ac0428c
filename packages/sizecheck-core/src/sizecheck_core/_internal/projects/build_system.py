"""What a build system has to tell the index."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import ClassVar

from attrs import field, frozen

from sizecheck_core._internal.basics.paths import file_name, folder_name, folder_of
from sizecheck_core._internal.code.markers import Marker
from sizecheck_core._internal.code.model import Definition, Names, Role, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import is_well_formed

DEFAULT_SUITE = "default"
EXAMPLES: Names = ("(doctests)",)  # the case that stands for the examples in a file's documentation
LONGEST_FILTER = 6000  # characters for one file, whose command cannot be divided

_NAME_IN_MANIFEST = re.compile(r"[\w@][\w./@-]*")


@frozen
class Project:
    root: str
    depends_on: frozenset[str]  # the roots of those in this repository that its manifest names


@frozen
class Chosen:
    """A file's tests that are to run."""

    path: str
    cases: tuple[Names, ...] | None = None  # each passes `is_case`, or is EXAMPLES; None for all that the file holds


def case_id(case: Names) -> str:
    """As reports write it. A title stands without its quotes."""
    return "::".join(name[1:-1] if name.startswith('"') else name for name in case)


@frozen
class Runner:
    """How to run one suite from one folder: all of it, or some tests. Equal runners share a command."""

    folder: str
    whole: tuple[str, ...]
    some: Callable[[Sequence[Chosen]], Sequence[str]] = field(eq=False)
    suite: str = field(default=DEFAULT_SUITE, kw_only=True)  # or a build tag, a feature, a configuration or a task
    env: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    # An exit status which says only that the project's own settings skip all that was chosen.
    skipped_status: int | None = field(default=None, kw_only=True)


def as_argument(path: str, folder: str) -> str:
    """Relative to `folder`, and such that it cannot be taken for an option."""
    relative = path.removeprefix(folder)
    return f"./{relative}" if relative.startswith(("-", "@")) else relative


class BuildSystem(ABC):
    """An instance belongs to one tree."""

    stack: ClassVar[str]  # what the risk report calls this kind of project
    manifests: ClassVar[tuple[str, ...]]  # a folder with one of these is a project
    other_requirements: ClassVar[tuple[str, ...]] = ()  # further files that say what a project needs
    other_settings: ClassVar[tuple[str, ...]] = ()  # JSON or TOML files that say where imports lead, or what is a test
    build_files: ClassVar[re.Pattern[str]]  # the names of files that can change any test of their project
    markers: ClassVar[tuple[Marker, ...]] = ()

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._roots: dict[str, str] = {}
        self._projects: dict[str, Project] = {}
        self._is_well_formed = cache(lambda path: is_well_formed(path, tree.text(path)))

    @abstractmethod
    def is_test(self, path: str) -> bool:
        """Whether a test runner would run this source file. Helpers and fixtures are not tests."""

    @abstractmethod
    def runners(self, test: Chosen) -> Sequence[Runner]:
        """All that it takes to run these tests. There are none if the repository gives no evidence of any."""

    @abstractmethod
    def names_of(self, root: str) -> Iterable[str]:
        """What other manifests call a project."""

    def package_name(self, root: str) -> str:
        """Empty if the project goes by the name of its folder."""
        return ""

    def stack_of(self, root: str) -> str:
        return self.stack

    def is_case(self, path: str, definition: Definition) -> bool:
        """Whether the runner collects a definition in a test file under its names, as a test or a group of tests."""
        return Role.TEST in definition.roles

    def files_with_examples(self) -> Collection[str]:
        """Those whose documentation a runner takes tests from. They need not be source files."""
        return ()

    def loaded_for(self, test: str) -> Collection[str]:
        """The files that the runner loads by itself for a test file: its configuration, set-up files and plug-ins.

        This is asked of every test file, so the answer must be shared among those of a suite.
        """
        return ()

    def takes_settings_from(self, path: str) -> bool:
        """Whether a source file has a say in where the imports of others lead, or in what is loaded for a test."""
        return self.is_build_file(path)

    def program_names(self, symbol: Symbol) -> Collection[str]:
        """What a shell calls the programs that start at a definition, or at the top of a file."""
        return ()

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

    def can_use(self, user: str, path: str) -> bool:
        """False only if the build keeps the source file `user` from seeing another."""
        return True

    def must_be_declared(self, root: str) -> bool:
        """Whether only those whose manifests name a project can use it."""
        return False

    def names_needed_by(self, root: str) -> Iterable[str]:
        """Any word of its manifest, since one dependency too many only costs some precision."""
        return _NAME_IN_MANIFEST.findall(self.manifest_text(root))

    def unreadable_manifests(self, root: str) -> list[str]:
        """Those of a project's manifests and test settings that make no sense, so that defaults stand in for them."""
        texts = self.tree.texts(root + name for name in (*self.manifests, *self.other_settings))
        return [path for path in texts if not self._is_well_formed(path)]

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
