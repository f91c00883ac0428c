"""Cargo's workspaces."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import closest, folder_name, folder_of, folders_above, is_fixture, stem
from sizecheck_core._internal.code.markers import HAS_TESTS, Marker
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.crates import Package
from sizecheck_core._internal.projects.manifests import at, string

_FLAG_BY_FOLDER = {"examples": "--examples", "benches": "--benches"}


class Cargo(BuildSystem):
    manifests = ("Cargo.toml",)
    build_files = re.compile(r"Cargo\.(?:toml|lock)|build\.rs|rust-toolchain(?:\.toml)?")
    markers = (
        Marker(HAS_TESTS, b"test", rb"(?m)^[ \t]*+#\[(?:\w+::)*\w*test\b"),
        Marker(HAS_TESTS, b"test", rb"\n\w*test\w*!\s*[({]"),
    )

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._externs: dict[str, dict[str, str]] = {}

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
        return self.tree.words.has(path, HAS_TESTS) and not is_fixture(path)

    def runners(self, test: Chosen) -> Sequence[Runner]:
        runner = self._runner(test.path)
        return [runner] if runner else []

    def _runner(self, path: str) -> Runner | None:
        package = self.package_of(path)
        if not package.name:
            return None

        def some(chosen: Sequence[Chosen]) -> list[str]:
            tests = [test.path for test in chosen]
            argv = ["cargo", "test"]
            for flags in dict.fromkeys(_target_flags(package, test) for test in tests):
                argv += flags
            return argv

        return Runner(package.folder, ("cargo", "test"), some)


def _target_flags(package: Package, test: str) -> tuple[str, ...]:
    root = package.module(test).root
    top_folder, _, below = root.removeprefix(package.folder).partition("/")
    declared = package.targets("test")
    if root in declared or top_folder == "tests":
        usual_name = folder_name(root) if "/" in below else stem(root)
        return "--test", declared.get(root) or usual_name
    if root == package.library:
        return ("--lib",)
    return (_FLAG_BY_FOLDER.get(top_folder, "--bins"),)
