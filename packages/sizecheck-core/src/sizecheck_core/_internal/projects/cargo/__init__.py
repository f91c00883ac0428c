"""Cargo's workspaces."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import closest, folder_of, folders_above, in_test_folder, is_fixture
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.model import Definition, Role
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.cargo.commands import Commands
from sizecheck_core._internal.projects.cargo.crates import Package
from sizecheck_core._internal.projects.cargo.items import TEST_ATTRIBUTE
from sizecheck_core._internal.projects.manifests import at, string

_CALLS_MACROS = f"{PSEUDO}rust:macros"  # outside any function, where they may make tests


class Cargo(BuildSystem):
    manifests = ("Cargo.toml",)
    build_files = re.compile(r"Cargo\.(?:toml|lock)|build\.rs|rust-toolchain(?:\.toml)?")
    markers = (
        Marker(HAS_TESTS, b"#[", rb"(?m)^[ \t]*+" + TEST_ATTRIBUTE.pattern.encode()),
        Marker(HAS_TESTS, b"#[cfg(test)]", rb"#\[cfg\(test\)\]\s*mod \w+ \{(?:\n(?:[ \t].*)?)*?\n(?:    |\t)[\w:]+!"),
        Marker(_CALLS_MACROS, b"!", rb"(?m)^(?!macro_rules|thread_local|lazy_static)[\w:]+!\s*[({\[]"),
        Marker(HAS_TESTS, b"test", rb"\n\w*test\w*!\s*[({]"),
    )

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._externs: dict[str, dict[str, str]] = {}
        self._commands = Commands(tree)

    @cached_property
    def packages(self) -> dict[str, Package]:
        texts = {"Cargo.toml": ""} | self.tree.texts(self.tree.named("Cargo.toml"))
        return {folder_of(path): Package(self.tree, folder_of(path), text) for path, text in texts.items()}

    def package_of(self, path: str) -> Package:
        return self.packages[self.root_of(path)]

    def names_of(self, root: str) -> Iterable[str]:
        return [self.packages[root].name]

    def names_needed_by(self, root: str) -> Iterable[str]:
        package = self.packages[root]
        return [self._real_name(package, key, entry) for key, entry in package.dependencies()]

    def _real_name(self, package: Package, key: str, entry: object) -> str:
        """A dependency may be renamed where it is declared, or by the workspace."""
        declarations = [entry]
        for folder in folders_above(package.folder):
            if workspace := self.packages.get(folder):
                declarations.append(at(workspace.manifest, "workspace", "dependencies", key))
        names = (string(at(declaration, "package")) for declaration in declarations)
        return next(filter(None, names), key)

    def externs(self, package: Package) -> dict[str, str]:
        """The root file of each library in this repository that the package can name."""
        if package.folder in self._externs:
            return self._externs[package.folder]
        externs = self._externs[package.folder] = {}
        if package.library:
            externs[package.crate_name] = package.library
        for key, entry in package.dependencies():
            name = self._real_name(package, key, entry)
            namesakes = [folder for folder, other in self.packages.items() if other.name == name]
            for folder in closest(namesakes, package.folder)[:1]:
                needed = self.packages[folder]
                if needed.library:
                    externs[needed.crate_name if name == key else key.replace("-", "_")] = needed.library
        return externs

    def is_test(self, path: str) -> bool:
        package, words = self.package_of(path), self.tree.words
        if is_fixture(path):
            return False
        target = package.targets.get(path)
        if target and (target.kind == "test" or not target.has_harness):
            return target.is_tested
        may_hold_tests = words.has(path, HAS_TESTS) or (in_test_folder(path) and words.has(path, _CALLS_MACROS))
        return may_hold_tests and (not package.name or bool(package.tested_targets_around(path)))

    def is_case(self, path: str, definition: Definition) -> bool:
        return Role.TEST in definition.roles and self._commands.can_name(self.package_of(path), path, definition.names)

    def runners(self, test: Chosen) -> Sequence[Runner]:
        package = self.package_of(test.path)
        return self._commands.runners(package, test) if package.name else []
