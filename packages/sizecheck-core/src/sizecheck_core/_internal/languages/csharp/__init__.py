"""C#. A type is found in the namespaces around its user, and in those that the file or its project is `using`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.markers import PSEUDO, Marker
from sizecheck_core._internal.code.model import (
    EVERYTHING,
    Binding,
    Definition,
    Form,
    Import,
    Link,
    Namespace,
    Outline,
    Role,
    Symbol,
    Visibility,
)
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.csharp.outline import declarations_of, imports_of
from sizecheck_core._internal.languages.csharp.rules import CSharpRules
from sizecheck_core._internal.languages.language import C_LIKE_COMMENTS
from sizecheck_core._internal.languages.namespaced import GLOBAL, NamespacedLanguage
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.dotnet import DotnetProjects

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

_HAS_GLOBAL_USING = f"{PSEUDO}global-using"


class CSharp(NamespacedLanguage):
    family = "dotnet"
    build_system = DotnetProjects
    build: DotnetProjects
    markers = (Marker(_HAS_GLOBAL_USING, b"global ", rb"\bglobal\s+using\b"),)
    unread_neighbours = ("fs", "vb", "razor", "cshtml", "xaml")
    application_starters = ("WebApplicationFactory", "TestServer", "DistributedApplicationTestingBuilder")
    noise = C_LIKE_COMMENTS  # a string may hold code

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._usings_in = cache(lambda text: list(imports_of(text)))

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.csharp.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def declarations(cls, text: str) -> Outline:
        return declarations_of(text)

    @classmethod
    def imports(cls, text: str) -> Iterable[Import]:
        return imports_of(text)

    def make_rules(self) -> CSharpRules:
        return CSharpRules(self.tree)

    def links(self, path: str) -> list[Link]:
        around = self._namespaces_around(path)
        links = [self.link_to(package) for package in around if self.files_of_package(package)]
        imports = [*self.tree.outline(path).imports, *self._global_usings(path)]
        aliases = {imported.alias: imported.spec for imported in imports if imported.form is Form.MODULE}
        for imported in imports:
            first, dot, rest = imported.spec.partition(".")
            spec = aliases.get(first, first) + dot + rest if imported.form is Form.INLINE else imported.spec
            for package in around:
                links += self._resolve(imported, spec if package == GLOBAL else f"{package}.{spec}", path)
        links += [Link(other, (), "", 1, Binding.EFFECT) for other in self._files_with_global_usings(path)]
        return list(dict.fromkeys(links))

    def _namespaces_around(self, path: str) -> list[str]:
        around = []
        for package in self.packages_of(path):
            parts = package.split(".") if package != GLOBAL else []
            around += [".".join(parts[:length]) for length in range(len(parts), 0, -1)]
        return [*dict.fromkeys(around), GLOBAL]

    def _files_with_global_usings(self, path: str) -> list[str]:
        """The others that are compiled with it."""
        others = (other for other in self.tree.words.files_with(_HAS_GLOBAL_USING) if other != path)
        return sorted(other for other in others if self.sees(path, other) and self.sees(other, path))

    def _global_usings(self, path: str) -> Iterator[Import]:
        usings = [one for text in self.build.usings_of(path) for one in self._usings_in(f"using {text};")]
        for other in self._files_with_global_usings(path):
            usings += [imported for imported in self.tree.outline(other).imports if imported.reexported]
        return (one._replace(line=1, binding=Binding.IMPLIED) for one in usings if one.form is Form.MODULE)

    def _resolve(self, imported: Import, spec: str, path: str) -> Iterator[Link]:
        """`spec` is a namespace, or a type in one with any names after it."""
        if imported.alias == EVERYTHING and self.files_of_package(spec):
            yield self.link_to(spec, imported.line)
            return
        parts = spec.split(".")
        is_inline = imported.form is Form.INLINE
        for at, name in enumerate(parts):
            package = Namespace(self.family, ".".join(parts[:at]) or GLOBAL)
            alias = imported.alias.rsplit(".", len(parts) - at - 1)[0] if is_inline else imported.alias
            if is_inline and "." not in alias:
                continue
            names = (name,) if is_inline else tuple(parts[at:])
            for target in self.files_declaring(name, package, path):
                yield Link(target, names, alias, imported.line, imported.binding)

    def possible_importers(self, target: str) -> Iterable[str]:
        """What one file is `using` for its whole project, the others need not spell."""
        importers = set(super().possible_importers(target))
        if importers & self.tree.words.files_with(_HAS_GLOBAL_USING) or self.tree.words.has(target, _HAS_GLOBAL_USING):
            return self.tree.words.files_with("")
        return importers

    def files_with_parts_of(self, partial: Symbol) -> Sequence[str]:
        files = {
            path
            for namespace in self.namespaces_of(partial.path)
            for path in self.files_declaring(partial.names[0], namespace, partial.path)
        }
        return sorted(path for path in files if self.sees(path, partial.path))

    def files_adding(self, name: str, seen_from: str) -> Sequence[str]:
        in_sight = {link.target for link in self.links(seen_from)} if self.files_with_addition(name) else set()
        holders = (path for path in self.files_with_addition(name) if self.sees(seen_from, path))
        return sorted(path for path in holders if in_sight.intersection(self.namespaces_of(path)))

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        if member.visibility is Visibility.PRIVATE and Role.OVERRIDE not in member.roles:
            return user == path or user in self.files_with_parts_of(Symbol(path, member.names))
        return self.sees(user, path) or self.sees(path, user) or not member.receivers

    def joins_namesakes(self, definition: Definition) -> bool:
        """A type may have a namesake with other type parameters."""
        return True

    def sees_members(self, user: Definition) -> bool:
        return True

    def checks_calls_on_loading(self) -> bool:
        return True


LANGUAGE = CSharp
