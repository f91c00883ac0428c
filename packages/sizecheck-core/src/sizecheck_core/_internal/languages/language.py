"""What a language has to tell the graph."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.languages.facts import Definition, Facts, Import, Link
from sizecheck_core._internal.languages.tree import Tree

# Pseudo-words in the word index. No identifier can spell them.
PSEUDO = "\x01"
HAS_TESTS = f"{PSEUDO}tests"
UNREADABLE = f"{PSEUDO}unreadable"
HAS_PATTERN = f"{PSEUDO}pattern"  # may import by a pattern, and so without naming its target


class Marker(NamedTuple):
    """Gives a blob a pseudo-word. The plain text is looked for first, since that is far quicker than a pattern."""

    word: str
    text: bytes
    pattern: bytes = b""

    def is_in(self, source: bytes) -> bool:
        return self.text in source and (not self.pattern or re.search(self.pattern, source) is not None)


class Runner(NamedTuple):
    """How to run tests from one folder: all of them, or some files."""

    folder: str
    whole: tuple[str, ...]
    some: Callable[[Sequence[str]], Sequence[str]]


class Language(ABC):
    """The static methods see one blob, and their results are cached. An instance belongs to one tree."""

    name: ClassVar[str]  # of its module
    manifests: ClassVar[tuple[str, ...]]
    build_files: ClassVar[re.Pattern[str]]  # names of files that can change any test of their module
    markers: ClassVar[tuple[Marker, ...]]
    unread_neighbours: ClassVar[tuple[str, ...]] = ()  # extensions of other languages that can use this one's code
    is_compiled: ClassVar[bool] = False
    compiles_by_folder: ClassVar[bool] = False
    members_are_apart: ClassVar[bool] = False  # a type's methods may be in other files
    imports_are_scoped: ClassVar[bool] = False  # one inside a function binds its name only there
    has_overloads: ClassVar[bool] = False
    calls_members_bare: ClassVar[bool] = False  # `m()` may be a method, with no `self.`
    scan_imports: ClassVar[Callable[[bytes], tuple[Import, ...]] | None] = None  # where that is cheaper than parsing

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @staticmethod
    def import_text(source: bytes) -> bytes:
        """Text that holds at least every word of the file's imports, where that is quick to pick out."""
        return b""

    @staticmethod
    @abstractmethod
    def extract(source: bytes, extension: str) -> Facts:
        """The facts in UTF-8 source, which may be broken."""

    @abstractmethod
    def links(self, path: str) -> list[Link]:
        """Where a file's imports lead, as the toolchain would resolve them."""

    @abstractmethod
    def candidates(self, target: str) -> Iterable[str]:
        """At least every file of this language that links to `target`, which may be any file. Parses nothing."""

    @abstractmethod
    def is_test(self, path: str) -> bool:
        """Whether a test runner would run the file. Helpers and fixtures are not tests."""

    @abstractmethod
    def runner(self, path: str) -> Runner | None:
        """What runs the tests of the file's module, if the repository gives evidence of anything."""

    def sees(self, source: str, target: str) -> bool:
        """Whether a link to a whole package reaches this file in it."""
        return True

    @staticmethod
    def exported_names(definition: Definition, facts: Facts, path: str) -> Sequence[str]:
        return definition.public_names

    def module_of(self, path: str) -> str:
        return folder_of(self.tree.nearest(path, *self.manifests) or "")


def arguments_for(paths: Iterable[str], folder: str) -> list[str]:
    """Paths relative to `folder`, none of which can be taken for an option."""
    relative = (path.removeprefix(folder) for path in paths)
    return [f"./{path}" if path.startswith(("-", "@")) else path for path in relative]
