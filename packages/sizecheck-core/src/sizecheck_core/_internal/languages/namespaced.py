"""What the languages share whose files use each other's names without importing each other."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache

from attrs import evolve

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Import, Link, Namespace, Outline
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.projects.build_system import BuildSystem

GLOBAL = "."  # the namespace of a file that names none


class NamespacedLanguage(Language):
    """The index of words knows each file's namespaces and top-level names, so no file is read to find another."""

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self.packages_of = cache(self._find_packages)
        self._names_offered = cache(self._find_names_offered)

    @classmethod
    @abstractmethod
    def declarations(cls, text: str) -> Outline:
        """All of the outline but its imports. This runs on every file, so must be quick."""

    @classmethod
    @abstractmethod
    def imports(cls, text: str) -> Iterable[Import]: ...

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        text = source.decode()
        return evolve(cls.declarations(text), imports=tuple(cls.imports(text)))

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        outline = cls.declarations(source.decode())
        words = [f"{cls.family}:{package}" for package in outline.package.split() or [GLOBAL]]
        words += [f"{cls.family}={name}" for name in outline.names]
        words += [f"{cls.family}+{name}" for addition in outline.additions for name in addition]
        return map(str.encode, words)

    def _find_packages(self, path: str) -> list[str]:
        return self.tree.words.import_words(path, after=f"{self.family}:")

    def files_of_package(self, package: str) -> set[str]:
        return self.tree.words.files_importing(f"{self.family}:{package}")

    def files_defining(self, name: str) -> set[str]:
        """At their top level, in any namespace."""
        return self.tree.words.files_importing(f"{self.family}={name}")

    def files_with_addition(self, name: str) -> set[str]:
        """Those that add to a type of this name, or add this name to a type."""
        return self.tree.words.files_importing(f"{self.family}+{name}")

    def link_to(self, package: str, line: int = 1) -> Link:
        return Link(Namespace(self.family, package), (), EVERYTHING, line, Binding.IMPLIED)

    def namespace_of(self, path: str) -> Namespace:
        return self.namespaces_of(path)[0]

    def namespaces_of(self, path: str) -> Sequence[Namespace]:
        return [Namespace(self.family, package) for package in self.packages_of(path) or [GLOBAL]]

    def sees(self, user: str, path: str) -> bool:
        return self.build.can_use(user, path)

    def files_in(self, namespace: Namespace, seen_from: str) -> Sequence[str]:
        return sorted(path for path in self.files_of_package(namespace.name) if self.sees(seen_from, path))

    def files_declaring(self, name: str, namespace: Namespace, seen_from: str) -> Sequence[str]:
        holders = self.files_defining(name) & self.files_of_package(namespace.name)
        return sorted(path for path in holders if self.sees(seen_from, path))

    def possible_importers(self, target: str) -> Iterable[str]:
        importers: set[str] = set()
        for name in self.names_offered(target) if self.packages_of(target) else ():
            importers |= self.tree.words.files_with(name)
        return importers

    def names_offered(self, path: str) -> Iterable[str]:
        return self._names_offered(path)

    def _find_names_offered(self, path: str) -> set[str]:
        """What it adds to a type of ours can be used only by way of some file that names the type."""
        outline = self.tree.outline(path)
        added = {extended if self.files_defining(extended) else name for extended, name in outline.additions}
        return added | outline.names

    def hides(self, path: str, name: str) -> bool:
        """Its namesake is likely to be an overload, or another part of the same type."""
        return False
