"""Cargo's packages, and the tree of modules that `mod` declarations build in each."""

import re
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import closest, file_name, folder_of, folders_above, join
from sizecheck_core._internal.languages.facts import Import
from sizecheck_core._internal.languages.manifests import at, parse_toml, string, table
from sizecheck_core._internal.languages.tree import Tree

_USUAL_ROOT = re.compile(r"build\.rs|src/main\.rs|(?:src/bin|tests|examples|benches)/[^/]+(?:/main)?\.rs")
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


class Module(NamedTuple):
    root: str
    parent: str | None
    name: str


class Package:
    """One Cargo.toml. Asking for its modules parses its files."""

    def __init__(self, tree: Tree, folder: str, text: str) -> None:
        self._tree, self.folder = tree, folder
        self.manifest = parse_toml(text)
        self.name = string(at(self.manifest, "package", "name"))
        self.crate_name = (string(at(self.manifest, "lib", "name")) or self.name).replace("-", "_")
        library = join(folder, string(at(self.manifest, "lib", "path")) or "src/lib.rs")
        self.library = library if library in tree.files else None

    def targets(self, kind: str) -> dict[str, str]:
        """The names of the declared targets of one kind, by root file."""
        listed = self.manifest.get(kind)
        entries = [entry for entry in listed if at(entry, "path")] if isinstance(listed, list) else []
        return {join(self.folder, string(entry["path"])) or "": string(entry.get("name")) for entry in entries}

    @cached_property
    def files(self) -> list[str]:
        own = self._tree.nearest(self.folder, "Cargo.toml")
        below = self._tree.below(self.folder)
        return [path for path in below if path.endswith(".rs") and self._tree.nearest(path, "Cargo.toml") == own]

    @cached_property
    def modules(self) -> dict[str, Module]:
        self._tree.load_imports(self.files)
        declared = [path for kind in ("bin", "test", "example", "bench") for path in self.targets(kind)]
        usual = [path for path in self.files if _USUAL_ROOT.fullmatch(path.removeprefix(self.folder))]
        modules: dict[str, Module] = {}
        for root in (self.library, *declared, *usual):
            if root is None or root in modules or root not in self._tree.files or not root.endswith(".rs"):
                continue
            modules[root], pending = Module(root, None, "crate"), [root]
            for parent in pending:
                for found in self._tree.imports(parent).imports:
                    child = self.child(parent, found, parent == root) if found.form == "mod" else None
                    if child and child not in modules:
                        modules[child] = Module(root, parent, found.alias)
                        pending.append(child)
        return modules

    def child(self, parent: str, declaration: Import, is_root: bool) -> str | None:
        """The file of a `mod name;`. A spec that starts with `=` came from a `#[path]`."""
        folder = folder_of(parent)
        if declaration.spec.startswith("="):
            attempts = [join(folder, declaration.spec[1:])]
        else:
            inner = folder if is_root or file_name(parent) == "mod.rs" else f"{parent.removesuffix('.rs')}/"
            attempts = [
                f"{place}{declaration.spec}{ending}" for place in (inner, folder) for ending in (".rs", "/mod.rs")
            ]
        return next((path for path in attempts if path in self._tree.files and path and path.endswith(".rs")), None)


class Workspace:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        texts = {"Cargo.toml": ""} | tree.texts(tree.named("Cargo.toml"))
        self.packages = {folder_of(path): Package(tree, folder_of(path), text) for path, text in texts.items()}
        self._externs: dict[str, dict[str, str]] = {}

    def package_of(self, path: str) -> Package:
        return self.packages[folder_of(self._tree.nearest(path, "Cargo.toml") or "")]

    def externs(self, package: Package) -> dict[str, str]:
        """The root file of each library in this repository that the package can name."""
        if package.folder not in self._externs:
            found = {package.crate_name: package.library} if package.library else {}
            holders = (package.manifest, *table(package.manifest.get("target")).values())
            needs = [
                item for holder in holders for kind in _DEPENDENCY_TABLES for item in table(at(holder, kind)).items()
            ]
            for key, entry in needs:
                above = (self.packages.get(folder) for folder in folders_above(package.folder))
                shared = [at(other.manifest, "workspace", "dependencies", key) for other in above if other]
                renamed = next(filter(None, (string(at(source, "package")) for source in (entry, *shared))), "")
                for folder in closest(self._folders_by_name.get(renamed or key, ()), package.folder)[:1]:
                    if library := self.packages[folder].library:
                        found[key.replace("-", "_") if renamed else self.packages[folder].crate_name] = library
            self._externs[package.folder] = found
        return self._externs[package.folder]

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for folder, package in self.packages.items():
            index.setdefault(package.name, []).append(folder)
        return index
