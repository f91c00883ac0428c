"""A package's targets: those that its manifest declares, and those that Cargo finds by their places."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import at, string, strings, table

_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}
_DISCOVERY_SWITCHES = {"bin": "autobins", "test": "autotests", "example": "autoexamples", "bench": "autobenches"}


class Target(NamedTuple):
    kind: str
    name: str
    is_tested: bool  # by a plain `cargo test`
    has_harness: bool  # without one it is a program, which takes no names of tests
    required_features: tuple[str, ...]

    @property
    def flags(self) -> tuple[str, ...]:
        if self.kind == "lib":
            return ("--lib",)
        return (f"--{self.kind}={self.name}",) if self.name.startswith("-") else (f"--{self.kind}", self.name)


def targets_of(manifest: Mapping[str, object], folder: str, tree: Tree, files: Sequence[str]) -> dict[str, Target]:
    """By root file, with the library first."""
    targets = {}
    library = table(manifest.get("lib"))
    if root := tree.first_of([join(folder, string(library.get("path")) or "src/lib.rs")]):
        targets[root] = _target("lib", "", library)
    for kind in _FOLDERS:
        usual_roots = dict(_in_usual_places(kind, folder, files))
        if kind == "bin" and f"{folder}src/main.rs" in tree.files:
            usual_roots[string(at(manifest, "package", "name"))] = f"{folder}src/main.rs"
        declared = manifest.get(kind)
        for entry in map(table, declared if isinstance(declared, list) else []):
            name, path = string(entry.get("name")), string(entry.get("path"))
            usual_root = usual_roots.pop(name, None)
            if root := tree.first_of([join(folder, path) if path else usual_root]):
                targets.setdefault(root, _target(kind, name, entry))
        if _discovers(manifest, kind):
            for name, root in usual_roots.items():
                targets.setdefault(root, _target(kind, name, {}))
    return {root: target for root, target in targets.items() if root.endswith(".rs")}


def _target(kind: str, name: str, entry: Mapping[str, object]) -> Target:
    return Target(
        kind,
        name,
        is_tested=bool(entry.get("test", kind not in ("example", "bench"))),
        has_harness=entry.get("harness") is not False,
        required_features=tuple(strings(entry.get("required-features"))),
    )


def _in_usual_places(kind: str, folder: str, files: Sequence[str]) -> Iterator[tuple[str, str]]:
    pattern = re.compile(rf"{_FOLDERS[kind]}/([^./][^/]*)(?:/main)?\.rs")
    for path in files:
        if match := pattern.fullmatch(path, len(folder)):
            yield match[1], path


def _discovers(manifest: Mapping[str, object], kind: str) -> bool:
    """In the 2015 edition, declaring one target of a kind turns off the search for others."""
    package = table(manifest.get("package"))
    by_default = kind not in manifest or package.get("edition", "2015") != "2015"
    return bool(package.get(_DISCOVERY_SWITCHES[kind], by_default))
