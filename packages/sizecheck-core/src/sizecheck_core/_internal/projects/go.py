"""Go's modules."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import as_folder, folder_of, join
from sizecheck_core._internal.code.markers import HAS_TESTS, Marker
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_REPLACE = re.compile(r"^\s*(?:replace\s+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)", re.MULTILINE)


class GoModules(BuildSystem):
    manifests = ("go.mod",)
    build_files = re.compile(r"go\.(?:mod|sum|work|work\.sum)")
    markers = (
        Marker(HAS_TESTS, b"Test", rb"\nfunc (?:\([^)]*\) )?Test(?!Main\b)"),
        Marker(HAS_TESTS, b"\nfunc Fuzz"),
        Marker(HAS_TESTS, b"\nfunc Example"),
        Marker(HAS_TESTS, b"ginkgo", rb"Describe\("),
    )

    @cached_property
    def folders_by_module(self) -> dict[str, list[str]]:
        """The folders that each module path stands for. This covers go.work, whose members all have a go.mod."""
        by_module: dict[str, list[str]] = {}
        for path, text in self.tree.texts(self.tree.named("go.mod", "go.work")).items():
            own = [(module, ".") for module in _MODULE.findall(text)]
            for module, place in own + _REPLACE.findall(text):
                folder = join(folder_of(path), place)
                if folder is not None:
                    by_module.setdefault(module, []).append(as_folder(folder))
        return by_module

    def names_of(self, root: str) -> list[str]:
        return [module for module, folders in self.folders_by_module.items() if root in folders]

    def is_test(self, path: str) -> bool:
        return path.endswith("_test.go") and "/testdata/" not in f"/{path}" and self.tree.words.has(path, HAS_TESTS)

    def runners(self, test: Chosen) -> Sequence[Runner]:
        runner = self._runner(test.path)
        return [runner] if runner else []

    def _runner(self, path: str) -> Runner | None:
        if not self.tree.nearest(path, "go.mod"):
            return None
        root = self.root_of(path)

        def some(chosen: Sequence[Chosen]) -> list[str]:
            tests = [test.path for test in chosen]
            return ["go", "test", *_packages_of(tests, root)]

        return Runner(root, ("go", "test", "./..."), some)


def _packages_of(tests: Iterable[str], root: str) -> Iterable[str]:
    return dict.fromkeys(f"./{folder_of(test).removeprefix(root)}".rstrip("/") for test in tests)
