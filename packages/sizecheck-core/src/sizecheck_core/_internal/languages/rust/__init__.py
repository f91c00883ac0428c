"""Rust. A path is followed through the tree of modules for as long as its segments name files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import file_name, folder_of, in_test_folder, join
from sizecheck_core._internal.code.markers import HAS_PATTERN
from sizecheck_core._internal.code.model import Binding, Definition, Form, Import, Kind, Link, Role, Visibility
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.languages.rust.macros import Macros
from sizecheck_core._internal.languages.rust.programs import MARKERS, programs_run_by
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
    markers = MARKERS
    noise = r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)'"""

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._children: dict[str, dict[str, list[str]]] = {}
        self._macros = Macros(tree, self.build)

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

    def _submodules(self, path: str) -> dict[str, list[str]]:
        """A module may have a file for each platform."""
        if path not in self._children:
            children = self._children[path] = {}
            for imported in self.tree.outline(path).imports:
                if child := self._file_of(imported, path):
                    children.setdefault(imported.alias, []).append(child)
        return self._children[path]

    def links(self, path: str) -> list[Link]:
        imports = self.tree.outline(path).imports
        used = {imported.alias: imported.spec for imported in imports if imported.form is Form.MODULE}
        links = list(self._macros.in_scope(path))
        for imported in imports:
            if imported.form in (Form.MODULE, Form.INLINE):
                for link in self._along_path(imported, path, used):
                    links += [link, *self._macros.taken_by(link, path)]
            elif imported.form is Form.PATTERN:
                links += [Link.to(root, imported) for root in programs_run_by(path, imported.spec, self.build)]
            else:
                links += self._to_files(imported, path)
        return list(dict.fromkeys(links))

    def _to_files(self, imported: Import, path: str) -> list[Link]:
        if is_declaration(imported):
            children = self._submodules(path).get(imported.alias, [])
            if child := self._file_of(imported, path):
                return [Link.to(child, imported)]
            is_moved = imported.form is Form.SUBMODULE and bool(children)
            return [] if is_moved else [Link.nowhere(imported._replace(spec=f"mod {imported.alias}"))]
        folder = self.build.root_of(path) if imported.form is Form.PROJECT_FILE else folder_of(path)
        target = self.tree.first_of([join(folder, imported.spec)])
        return [Link.to(target, imported) if target else Link.nowhere(imported)]

    def _along_path(self, imported: Import, path: str, used: dict[str, str]) -> Iterator[Link]:
        first, *others = imported.spec.split("::")
        is_expanded = first in used and used[first] != imported.spec and first not in self._submodules(path)
        segments = [*used[first].split("::"), *others] if is_expanded else [first, *others]
        for target, rest in self._follow(*self._start(segments, path)):
            if imported.form is Form.MODULE:
                # A child module can import even what is not `pub`. `as _` brings in a trait's methods.
                binding = Binding.OPAQUE if imported.alias == "_" else imported.binding
                yield Link(target, tuple(rest), imported.alias, imported.line, binding, passes_on=True)
            elif len(rest) <= len(others):  # otherwise the `use` that it starts with has the link
                alias = imported.alias.rsplit(".", len(rest) - 1)[0] if rest else imported.alias
                yield Link(target, tuple(rest[:1]), alias, imported.line)

    def _follow(self, start: str | None, segments: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
        """Each file at which a path may end, with the segments that are left."""
        files = [start] if start else []
        for position, segment in enumerate(segments):
            onward: list[str | None] = []
            for file in files:
                if segment in ("self", "super"):
                    onward.append(file if segment == "self" else self._module(file).parent)
                elif segment in self._submodules(file):
                    onward += self._submodules(file)[segment]
                else:
                    yield file, segments[position:]
            files = list(dict.fromkeys(filter(None, onward)))
        yield from ((file, ()) for file in files)

    def _start(self, segments: Sequence[str], path: str) -> tuple[str | None, Sequence[str]]:
        first, root = segments[0], self._module(path).root
        if first == "crate":
            return root, segments[1:]
        if first in ("self", "super") or first in self._submodules(path):
            return path, segments
        if extern := self.build.externs(self.build.package_of(path)).get(first):
            return extern, segments[1:]
        if first in self._submodules(root):  # in the 2015 edition a path starts at the crate's root
            return root, segments
        return None, ()

    def possible_importers(self, target: str) -> Iterable[str]:
        """Finding a module means outlining its package anyway, so only other packages are narrowed by words."""
        words = self.tree.words
        importers = set(words.files_with(file_name(target)))
        if not target.endswith(".rs"):
            return importers
        package = self.build.package_of(target)
        importers.update(package.files)
        if target in package.targets:
            importers |= words.files_with(HAS_PATTERN)
        for other in self.build.packages.values():
            for name, library in self.build.externs(other).items():
                if library == package.library:
                    importers |= words.files_with(name) | self._macros.possible_users(target, other)
        return importers

    def submodule(self, path: str, name: str) -> str | None:
        return next(iter(self._submodules(path).get(name, ())), None)

    def files_extending(self, path: str) -> Sequence[str]:
        return self.build.package_of(path).files

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return member.visibility is Visibility.PUBLIC or self.build.root_of(user) == self.build.root_of(path)

    def checks_calls_on_loading(self) -> bool:
        return True

    def is_test_code(self, outermost: Definition, path: str) -> bool:
        """Unit tests share a file with the code that they test."""
        if Role.TEST in outermost.roles or in_test_folder(path) or "test" in file_name(path) + outermost.name:
            return True
        target = self.build.package_of(path).targets.get(self._module(path).root)
        if target and (target.kind == "test" or not target.has_harness):
            return True
        return self.build.is_case(path, outermost) if outermost.kind is Kind.NAMESPACE else False


LANGUAGE = Rust
