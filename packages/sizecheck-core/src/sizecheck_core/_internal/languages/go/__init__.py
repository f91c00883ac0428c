"""Go. An import names a folder, and the files of one folder use each other's names without any."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import closest, extension, folder_name, folder_of, folders_above
from sizecheck_core._internal.code.markers import HAS_PATTERN, Marker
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
from sizecheck_core._internal.languages.go.outline import outline_of, usual_name
from sizecheck_core._internal.languages.go.rules import GoRules
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.go import GoModules

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

# Go's build takes every file of these kinds in a package's folder.
_ALSO_COMPILED = frozenset("c cc cpp cxx f f90 h hh hpp hxx m s swig swigcxx syso".split())


class Go(Language):
    family = "go"
    build_system = GoModules
    build: GoModules
    markers = (Marker(HAS_PATTERN, b"//go:embed "),)

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._other_sources = cache(self._find_other_sources)
        self._module_of = cache(self._find_module)

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.go.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        return outline_of(source)

    def make_rules(self) -> GoRules:
        return GoRules(self.tree, self.build)

    def links(self, path: str) -> list[Link]:
        links = [Link(self.namespace_of(path), (), EVERYTHING, 1, Binding.IMPLIED)]
        for imported in self.tree.outline(path).imports:
            if imported.form is Form.PATTERN:
                links += self._embedded(imported, folder_of(path))
            elif (folder := self._folder_of_package(imported.spec, path)) is None:
                continue
            elif self.tree.directly_in(folder):
                links.append(Link.to(Namespace(self.family, folder), imported))
            else:
                links.append(Link.nowhere(imported))
        links += [Link(other, (), "", 1, Binding.OPAQUE) for other in self._other_sources(folder_of(path))]
        return links

    def _find_other_sources(self, folder: str) -> list[str]:
        return [path for path in self.tree.directly_in(folder) if extension(path) in _ALSO_COMPILED]

    def _embedded(self, imported: Import, folder: str) -> Iterator[Link]:
        pattern = re.compile(re.escape(folder) + translate(imported.spec) + "(?:/.*)?")
        for path in filter(pattern.fullmatch, self.tree.below(folder)):
            yield Link.to(path, imported)

    def _folder_of_package(self, spec: str, importer: str) -> str | None:
        """None for a package from outside the repository."""
        if module := self._module_of(spec):
            root = closest(self.build.folders_by_module[module], importer)[0]
            return root + f"{spec}/".removeprefix(f"{module}/")
        vendored = f"{self.build.root_of(importer)}vendor/{spec}/"
        return vendored if self.tree.directly_in(vendored) else None

    def _find_module(self, spec: str) -> str | None:
        """The longest of the repository's own module paths that an import starts with."""
        modules = (prefix[:-1] for prefix in folders_above(f"{spec}/"))
        return next((module for module in modules if module in self.build.folders_by_module), None)

    def alias_of(self, link: Link, path: str) -> str:
        if not isinstance(link.target, Namespace):
            return link.alias
        specs = [imported.spec for imported in self.tree.outline(path).imports if imported.line == link.line]
        if link.alias not in map(usual_name, specs):
            return link.alias
        packages = (self.tree.outline(other).package for other in self.files_in(link.target, path))
        return next((package for package in packages if package not in ("", "main")), link.alias)

    def possible_importers(self, target: str) -> Iterable[str]:
        words, folder = self.tree.words, folder_of(target)
        importers = {path for path in words.files_with(HAS_PATTERN) if target.startswith(folder_of(path))}
        if target.endswith(".go") or extension(target) in _ALSO_COMPILED:
            importers.update(self.tree.directly_in(folder))
        if target.endswith(".go"):
            for name in self.build.names_of(folder) or [folder_name(target)]:
                importers |= words.files_with(name)
        return importers

    def namespace_of(self, path: str) -> Namespace:
        return Namespace(self.family, folder_of(path))

    def sees(self, user: str, path: str) -> bool:
        """A test file is there only for the other tests of its folder."""
        if not path.endswith("_test.go"):
            return True
        return user.endswith("_test.go") and folder_of(user) == folder_of(path)

    def files_in(self, namespace: Namespace, seen_from: str) -> Sequence[str]:
        return [path for path in self._files_beside(namespace.name) if self.sees(seen_from, path)]

    def compiled_with(self, path: str) -> Sequence[str]:
        return [other for other in self._files_beside(path) if self.sees(other, path)]

    def files_extending(self, path: str) -> Sequence[str]:
        return self._files_beside(path)

    def _files_beside(self, path: str) -> list[str]:
        return [other for other in self.tree.directly_in(folder_of(path)) if other.endswith(".go")]

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return member.visibility is Visibility.PUBLIC or folder_of(user) == folder_of(path)

    def implements_unawares(self) -> bool:
        return True

    def checks_calls_on_loading(self) -> bool:
        return True


LANGUAGE = Go
