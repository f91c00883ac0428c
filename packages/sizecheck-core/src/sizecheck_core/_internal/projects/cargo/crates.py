"""One Cargo package, and the tree of modules that its `mod` declarations build."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import file_name, folder_name, folder_of, join
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import Binding, Form, Import
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.cargo.salvage import salvage
from sizecheck_core._internal.projects.cargo.targets import Target, targets_of
from sizecheck_core._internal.projects.manifests import at, parse_toml, string, strings, table


class Module(NamedTuple):
    root: str  # of its crate
    parent: str | None
    declaration: Import | None = None  # in the parent


class Package:
    """One Cargo.toml. Asking for its modules outlines its files."""

    def __init__(self, tree: Tree, folder: str, text: str) -> None:
        self._tree = tree
        self.folder = folder
        whole = parse_toml(text)
        self.is_broken = not whole and bool(text.strip())
        self.manifest = whole or salvage(text)
        self.name = string(at(self.manifest, "package", "name"))
        if self.is_broken and not self.name:
            self.name = folder_name(folder) or "package"
        self.crate_name = (string(at(self.manifest, "lib", "name")) or self.name).replace("-", "_")
        self.library = tree.first_of([join(folder, string(at(self.manifest, "lib", "path")) or "src/lib.rs")])

    def dependencies(self) -> Iterator[tuple[str, object]]:
        """Each key and entry, for any platform."""
        for holder in (self.manifest, *table(self.manifest.get("target")).values()):
            for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
                yield from table(at(holder, kind)).items()

    @cached_property
    def targets(self) -> dict[str, Target]:
        """By root file."""
        return targets_of(self.manifest, self.folder, self._tree, self.files)

    def tested_targets_around(self, path: str) -> list[Target]:
        """Those that `cargo test` runs and that may hold a file. Paths and words answer for nearly all files."""
        roots = self._roots_near(path) or [self.module(path).root]
        return [self.targets[root] for root in roots if root in self.targets and self.targets[root].is_tested]

    def _roots_near(self, path: str) -> list[str]:
        """In a folder where each file may be a target, only those that name a part of its path."""
        if path in self.targets:
            return [path]
        top, *below = path.removeprefix(self.folder).removesuffix(".rs").split("/")
        if top not in ("tests", "examples", "benches"):
            return [root for root in self._programs_and_library if path.startswith(folder_of(root))]
        roots = [root for root in self.targets if root.startswith(f"{self.folder}{top}/")]
        segments = set(below) - {"mod"}
        return [root for root in roots if any(self._tree.words.has(root, segment) for segment in segments)]

    @cached_property
    def _programs_and_library(self) -> list[str]:
        return [root for root, target in self.targets.items() if target.kind in ("lib", "bin")]

    def runs_examples_in(self, path: str) -> bool:
        """Rustdoc tests only a library's, and only if Rust code can link to it."""
        settings = table(self.manifest.get("lib"))
        if not (self.name and self.library and path.startswith(folder_of(self.library))):
            return False
        is_a_program = path.startswith(f"{self.folder}src/bin/") or (path in self.targets and path != self.library)
        kinds = strings(settings.get("crate-type") or settings.get("crate_type") or "lib")
        can_be_linked = not {"lib", "rlib", "proc-macro"}.isdisjoint(kinds)
        return can_be_linked and not is_a_program and settings.get("doctest") is not False

    @cached_property
    def files(self) -> list[str]:
        own = self._tree.nearest(self.folder, "Cargo.toml")
        below = self._tree.below(self.folder)
        return [path for path in below if path.endswith(".rs") and self._tree.nearest(path, "Cargo.toml") == own]

    def module(self, path: str) -> Module:
        """A file that no `mod` declares is taken to be a crate of its own."""
        return self._modules.get(path) or Module(path, None)

    def declares(self, path: str) -> bool:
        return path in self._modules

    @cached_property
    def _modules(self) -> dict[str, Module]:
        self._tree.load_outlines(self.files)
        modules: dict[str, Module] = {}

        def adopt_children(parent: str) -> Iterator[str]:
            root, grandparent, _ = modules[parent]
            for imported in self._tree.outline(parent).imports:
                child = self.file_of(imported, parent, is_root=grandparent is None)
                if child and child not in modules:
                    modules[child] = Module(root, parent, imported)
                    yield child

        for root in (*self.targets, f"{self.folder}build.rs"):
            if root in self._tree.files and root not in modules:
                modules[root] = Module(root, None)
                walk([root], adopt_children)
        return modules

    def file_of(self, imported: Import, parent: str, *, is_root: bool) -> str | None:
        """The file of a `mod name;`, and None for any other import."""
        if not is_declaration(imported):
            return None
        folder = folder_of(parent)
        if imported.form is Form.FILE:  # from a `#[path]`
            return self._tree.first_of([join(folder, imported.spec)]) if imported.spec.endswith(".rs") else None
        inner = folder if is_root or file_name(parent) == "mod.rs" else f"{parent.removesuffix('.rs')}/"
        attempts = []
        for place in (inner, folder):
            attempts += [f"{place}{imported.spec}.rs", f"{place}{imported.spec}/mod.rs"]
        return self._tree.first_of(attempts)


def is_declaration(imported: Import) -> bool:
    return imported.form in (Form.SUBMODULE, Form.FILE) and imported.binding is not Binding.OPAQUE
