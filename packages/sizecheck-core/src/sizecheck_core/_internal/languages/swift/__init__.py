"""Swift. An import names a module, and the files of one module use each other's names without any."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.markers import PSEUDO, Marker
from sizecheck_core._internal.code.model import (
    EVERYTHING,
    Binding,
    Definition,
    Import,
    Kind,
    Link,
    Namespace,
    Outline,
    Reference,
    Visibility,
)
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.language import C_LIKE_COMMENTS
from sizecheck_core._internal.languages.namespaced import GLOBAL, NamespacedLanguage
from sizecheck_core._internal.languages.swift.outline import declarations_of, imports_of
from sizecheck_core._internal.languages.swift.rules import SwiftRules
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.swiftpm import SwiftPackages

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

_PASSES_ON = f"{PSEUDO}exported"


class Swift(NamespacedLanguage):
    """The files that no manifest puts in a module, such as an Xcode project's, are taken to make up one."""

    family = "swift"
    build_system = SwiftPackages
    build: SwiftPackages
    markers = (Marker(_PASSES_ON, b"@_exported"),)
    unread_neighbours = ("m", "mm")
    application_starters = ("Process executableURL", "Process launchPath", "XCUIApplication")
    noise = C_LIKE_COMMENTS  # a string may hold code

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._extending = cache(self._find_extending)

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.swift.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def declarations(cls, text: str) -> Outline:
        return declarations_of(text)

    @classmethod
    def imports(cls, text: str) -> Iterable[Import]:
        return imports_of(text)

    def make_rules(self) -> SwiftRules:
        return SwiftRules(self.tree)

    def _find_packages(self, path: str) -> list[str]:
        is_in_a_module = path.endswith(".swift") and not self.build.is_build_file(path)
        return [self.build.module_of(path) or GLOBAL] if is_in_a_module else []

    @cached_property
    def _by_module(self) -> dict[str, set[str]]:
        by_module: dict[str, set[str]] = {}
        for path in super().files_of_package(GLOBAL):
            for module in self.packages_of(path):
                by_module.setdefault(module, set()).add(path)
        return by_module

    def files_of_package(self, package: str) -> set[str]:
        return self._by_module.get(package, set())

    def links(self, path: str) -> list[Link]:
        links = [self.link_to(module) for module in self.packages_of(path)]
        for own in self.packages_of(path):
            links += [self.link_to(module) for module in walk([own], self._passed_on_by) if module != own]
        for imported in self.tree.outline(path).imports:
            if not self.files_of_package(imported.spec):
                continue
            links += [self.link_to(module, imported.line) for module in walk([imported.spec], self._passed_on_by)]
            if imported.alias == EVERYTHING and not self.files_defining(imported.spec):  # as in `Shop.Cart`
                whole = Namespace(self.family, imported.spec)
                links.append(Link(whole, (), imported.spec, imported.line, Binding.IMPLIED))
        return links

    def _passed_on_by(self, module: str) -> Iterator[str]:
        for path in sorted(self.files_of_package(module) & self.tree.words.files_with(_PASSES_ON)):
            yield from (imported.spec for imported in self.tree.outline(path).imports if imported.reexported)

    def files_extending(self, path: str) -> Sequence[str]:
        return self._extending(path)

    def _find_extending(self, path: str) -> list[str]:
        """Those that extend one of its types, or one that it extends itself."""
        outline = self.tree.outline(path)
        types = {*outline.names, *(extended for extended, _ in outline.additions)}
        files = {other for name in types for other in self.files_with_addition(name)}
        return sorted(other for other in files if self.sees(other, path))

    def can_be_imported(self, definition: Definition) -> bool:
        return definition.visibility is not Visibility.PRIVATE

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return member.visibility is not Visibility.PRIVATE or user == path

    def joins_namesakes(self, definition: Definition) -> bool:
        return definition.kind is Kind.FUNCTION

    def may_mean_any_namesake(self, reference: Reference) -> bool:
        """A call that fits nothing near goes on to what is further out."""
        return reference.call is not None and not reference.names[0][0].isupper()

    def sees_members(self, user: Definition) -> bool:
        return True

    def checks_calls_on_loading(self) -> bool:
        return True


LANGUAGE = Swift
