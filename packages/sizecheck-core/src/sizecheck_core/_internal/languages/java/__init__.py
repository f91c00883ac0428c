"""Java. A class is found by its name, among the importer's imports and then its own package."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import folder_of, stem
from sizecheck_core._internal.code.model import (
    EVERYTHING,
    Binding,
    Definition,
    Form,
    Import,
    Link,
    Namespace,
    Outline,
    Visibility,
)
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.java.declarations import words_of_types
from sizecheck_core._internal.languages.java.outline import outline_of, package_of
from sizecheck_core._internal.languages.java.rules import JavaRules
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.jvm import JvmProjects
from sizecheck_core._internal.projects.jvm.classes import NO_PACKAGE, Fact

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

_QUALIFIED = re.compile(r"(?P<package>(?:[a-z_]\w*\.)+)(?P<names>[\w$.]+)")


class Java(Language):
    family = "jvm"
    build_system = JvmProjects
    unread_neighbours = ("kt", "scala", "groovy")

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._by_class: dict[str, dict[str, list[str]]] = {}

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.java.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        return outline_of(source)

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        """A file imports its own package. The rest is for telling test classes."""
        package = Fact.PACKAGE + (package_of(source) or NO_PACKAGE)
        return map(str.encode, [package, *words_of_types(source.decode())])

    def make_rules(self) -> JavaRules:
        return JavaRules(self.tree)

    def links(self, path: str) -> list[Link]:
        links = [Link(self.namespace_of(path), (), EVERYTHING, 1, Binding.IMPLIED)]
        for imported in self.tree.outline(path).imports:
            links += self._resolve(imported, path)
        return links

    def _resolve(self, imported: Import, path: str) -> Iterator[Link]:
        if imported.alias == EVERYTHING and self._classes_in(imported.spec):
            yield Link(Namespace(self.family, imported.spec), (), EVERYTHING, imported.line, Binding.IMPLIED)
            return
        qualified = _QUALIFIED.match(imported.spec)
        if not qualified:
            return
        package, names = qualified["package"][:-1], tuple(qualified["names"].split("."))
        targets = self._nearest(self._classes_in(package).get(names[0], []), path)
        for target in targets:
            yield Link(target, names, imported.alias, imported.line, imported.binding)
        if not targets and imported.form is Form.MODULE and package == self.tree.outline(path).package:
            yield Link.nowhere(imported)

    def _classes_in(self, package: str) -> dict[str, list[str]]:
        """The package's files, by the class that each is named after."""
        if package not in self._by_class:
            by_class = self._by_class[package] = {}
            for path in sorted(self.tree.words.files_importing(Fact.PACKAGE + package)):
                by_class.setdefault(stem(path), []).append(path)
        return self._by_class[package]

    def _nearest(self, namesakes: Sequence[str], user: str) -> Sequence[str]:
        """Where several projects have the class: the user's own, or else those that its manifest names."""
        if len(namesakes) < 2:
            return namesakes
        project = self.build.project(self.build.root_of(user))
        beside = [path for path in namesakes if folder_of(path) == folder_of(user)]
        own = [path for path in namesakes if self.build.root_of(path) == project.root]
        needed = [path for path in namesakes if self.build.root_of(path) in project.depends_on]
        return beside or own or needed or namesakes

    def possible_importers(self, target: str) -> Iterable[str]:
        if not target.endswith(".java"):
            return ()
        importers: set[str] = set()
        for name in self.names_offered(target):
            importers |= self.tree.words.files_with(name)
        return importers

    def names_offered(self, path: str) -> Iterable[str]:
        return {stem(path), *self.tree.outline(path).names}

    def namespace_of(self, path: str) -> Namespace:
        return Namespace(self.family, self.tree.outline(path).package or NO_PACKAGE)

    def sees(self, user: str, path: str) -> bool:
        return path in self._nearest(self._classes_in(self.namespace_of(path).name).get(stem(path), [path]), user)

    def files_in(self, namespace: Namespace, seen_from: str) -> Sequence[str]:
        return sorted(self.tree.words.files_importing(Fact.PACKAGE + namespace.name))

    def files_declaring(self, name: str, namespace: Namespace, seen_from: str) -> Sequence[str]:
        """A file may hold more classes than the one that it is named after."""
        if named_after_it := self._classes_in(namespace.name).get(name):
            return self._nearest(named_after_it, seen_from)
        if not name[0].isupper():
            return ()
        return self._nearest(super().files_declaring(name, namespace, seen_from), seen_from)

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return member.visibility is not Visibility.PRIVATE or user == path

    def sees_members(self, user: Definition) -> bool:
        return True

    def checks_calls_on_loading(self) -> bool:
        return True


LANGUAGE = Java
