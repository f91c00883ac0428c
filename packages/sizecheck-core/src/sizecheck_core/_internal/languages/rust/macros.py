"""Macros, which do not follow the tree of modules: a crate's files share them, and exported ones lie at its root."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Link
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.cargo import Cargo
from sizecheck_core._internal.projects.cargo.crates import Package


class Macros:
    """A file's macros are the `names` of its outline."""

    def __init__(self, tree: Tree, cargo: Cargo) -> None:
        self._tree, self._cargo = tree, cargo
        self._files_by_macro = cache(self._find_files)

    def _find_files(self, package: Package) -> dict[str, dict[str, list[str]]]:
        """By the root of their crate, and then by name."""
        by_root: dict[str, dict[str, list[str]]] = {}
        for path in package.files:
            in_crate = by_root.setdefault(package.module(path).root, {})
            for name in sorted(self._tree.outline(path).names):
                in_crate.setdefault(name, []).append(path)
        return by_root

    def _of_crate(self, root: str) -> dict[str, list[str]]:
        return self._files_by_macro(self._cargo.package_of(root)).get(root, {})

    def in_scope(self, path: str) -> Iterator[Link]:
        """Links for those that a file may call with no import: its crate's, and any under `#[macro_use]`."""
        root, own = self._root_of(path), self._tree.outline(path).names
        externs = self._cargo.externs(self._cargo.package_of(path))
        crates = [root]
        for imported in self._tree.outline(root).imports:
            if imported.alias == EVERYTHING and imported.form is Form.MODULE and imported.spec in externs:
                crates.append(externs[imported.spec])
        for crate in crates:
            for name, files in self._of_crate(crate).items():
                if name not in own and self._may_call(path, name, crate):
                    yield from (Link(file, (name,), name, 1, Binding.IMPLIED) for file in files)

    def _may_call(self, path: str, macro: str, crate: str) -> bool:
        """A derive or an attribute is written with no `!`."""
        if not self._tree.words.has(path, macro):
            return False
        return self._tree.words.has(crate, "proc_macro") or f"{macro}!" in self._tree.text(path)

    def taken_by(self, link: Link, importer: str) -> Iterator[Link]:
        """Where a link to a crate's root goes on to, for the macros that are exported there from other files."""
        root = str(link.target)
        if root not in self._cargo.package_of(root).targets:
            return
        macros = self._of_crate(root)
        if len(link.names) == 1:
            yield from (link._replace(target=file) for file in self._exporting(macros.get(link.names[0], ())))
        elif link.alias == EVERYTHING and not link.names and self._root_of(importer) != root:
            for file in self._exporting(chain.from_iterable(macros.values())):
                yield link._replace(target=file, binding=Binding.IMPLIED)

    def _exporting(self, files: Iterable[str]) -> list[str]:
        return [file for file in files if self._tree.words.has(file, "macro_export")]

    def _root_of(self, path: str) -> str:
        return self._cargo.package_of(path).module(path).root

    def possible_users(self, path: str, dependent: Package) -> set[str]:
        """Under `#[macro_use]`, a file need not name the crate that it takes a macro from."""
        users: set[str] = set()
        for name in self._tree.outline(path).names:
            users |= self._tree.words.files_with(name)
        return users.intersection(dependent.files)
