"""Rust. A path is followed through the tree of modules for as long as its segments name files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import file_name, folder_of, in_test_folder, join
from sizecheck_core._internal.code.model import EVERYTHING, Binding, Definition, Form, Import, Link, Role, Visibility
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.languages.rust.rules import RustRules
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.cargo import Cargo
from sizecheck_core._internal.projects.cargo.crates import Module, is_declaration

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax


class Rust(Language):
    family = "rust"
    build_system = Cargo
    build: Cargo
    noise = r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)'"""

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._children: dict[str, dict[str, str]] = {}

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.rust.syntax import SYNTAX

        return SYNTAX

    def make_rules(self) -> RustRules:
        return RustRules(self.tree, self.build)

    def _module(self, path: str) -> Module:
        return self.build.package_of(path).module(path)

    def _file_of(self, declaration: Import, path: str) -> str | None:
        return self.build.package_of(path).file_of(declaration, path, is_root=self._module(path).parent is None)

    def _submodules(self, path: str) -> dict[str, str]:
        if path not in self._children:
            children = self._children[path] = {}
            for imported in self.tree.outline(path).imports:
                if child := self._file_of(imported, path):
                    children[imported.alias] = child
        return self._children[path]

    def links(self, path: str) -> list[Link]:
        imports = self.tree.outline(path).imports
        used = {imported.alias: imported.spec for imported in imports if imported.form is Form.MODULE}
        links = list(self._macros(path))
        for imported in imports:
            if imported.form in (Form.MODULE, Form.INLINE):
                links += self._along_path(imported, path, used)
            elif imported.alias != EVERYTHING:
                links.append(self._to_file(imported, path))
        return list(dict.fromkeys(links))

    def _macros(self, path: str) -> Iterator[Link]:
        """Those of the crate's root, and of its `#[macro_use]` modules, need no import."""
        root = self._module(path).root
        if self.tree.outline(root).names:
            yield Link(root, (), EVERYTHING, 1, Binding.IMPLIED)
        for imported in self.tree.outline(root).imports:
            if imported.binding is Binding.IMPLIED and (target := self._file_of(imported, root)):
                yield Link(target, (), EVERYTHING, 1, Binding.IMPLIED)

    def _to_file(self, imported: Import, path: str) -> Link:
        if is_declaration(imported):
            child = self._file_of(imported, path)
            return Link.to(child, imported) if child else Link.nowhere(imported._replace(spec=f"mod {imported.alias}"))
        folder = self.build.root_of(path) if imported.form is Form.PROJECT_FILE else folder_of(path)
        target = self.tree.first_of([join(folder, imported.spec)])
        return Link.to(target, imported) if target else Link.nowhere(imported)

    def _along_path(self, imported: Import, path: str, used: dict[str, str]) -> Iterator[Link]:
        first, *others = imported.spec.split("::")
        is_expanded = first in used and used[first] != imported.spec and first not in self._submodules(path)
        segments = [*used[first].split("::"), *others] if is_expanded else [first, *others]
        target, rest = self._follow(segments, path)
        if target is None:
            return
        if imported.form is Form.MODULE:
            # A child module can import even what is not `pub`. `as _` brings in a trait's methods.
            binding = Binding.OPAQUE if imported.alias == "_" else imported.binding
            yield Link(target, tuple(rest), imported.alias, imported.line, binding, passes_on=True)
        elif len(rest) <= len(others):  # otherwise the `use` that it starts with has the link
            alias = imported.alias.rsplit(".", len(rest) - 1)[0] if rest else imported.alias
            yield Link(target, tuple(rest[:1]), alias, imported.line)

    def _follow(self, segments: Sequence[str], path: str) -> tuple[str | None, Sequence[str]]:
        """The last file on a path, and the segments that are left."""
        current, rest = self._start(segments, path)
        for position, segment in enumerate(rest):
            if current is None:
                break
            if segment == "super":
                current = self._module(current).parent
            elif segment in self._submodules(current):
                current = self._submodules(current)[segment]
            elif segment != "self":
                return current, rest[position:]
        return current, ()

    def _start(self, segments: Sequence[str], path: str) -> tuple[str | None, Sequence[str]]:
        first, root = segments[0], self._module(path).root
        if first == "crate":
            return root, segments[1:]
        if first in ("self", "super") or first in self._submodules(path):
            return path, segments
        extern = self.build.externs(self.build.package_of(path)).get(first)
        if extern or first in self._submodules(root):  # in the 2015 edition a path starts at the crate's root
            return extern or self._submodules(root)[first], segments[1:]
        return None, ()

    def possible_importers(self, target: str) -> Iterable[str]:
        """Finding a module means outlining its package anyway, so only other packages are narrowed by words."""
        importers = set(self.tree.words.files_with(file_name(target)))
        if not target.endswith(".rs"):
            return importers
        package = self.build.package_of(target)
        importers.update(package.files)
        for other in self.build.packages.values():
            for name, library in self.build.externs(other).items():
                if library == package.library:
                    importers |= self.tree.words.files_with(name)
        return importers

    def submodule(self, path: str, name: str) -> str | None:
        return self._submodules(path).get(name)

    def files_extending(self, path: str) -> Sequence[str]:
        return self.build.package_of(path).files

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return member.visibility is Visibility.PUBLIC or self.build.root_of(user) == self.build.root_of(path)

    def checks_calls_on_loading(self) -> bool:
        return True

    def is_test_code(self, outermost: Definition, path: str) -> bool:
        """Unit tests share a file with the code that they test."""
        return Role.TEST in outermost.roles or in_test_folder(path) or "test" in file_name(path) + outermost.name


LANGUAGE = Rust
