"""Go's modules."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, partial

from sizecheck_core._internal.basics.paths import as_folder, folder_of, join
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.model import Definition
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.conditions import ELSEWHERE
from sizecheck_core._internal.projects.go.constraints import WITHOUT_CGO, switches_for
from sizecheck_core._internal.projects.go.functions import functions_for, is_test_function

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_REPLACE = re.compile(r"^\s*(?:replace\s+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)", re.MULTILINE)
_SKIPPED = re.compile(r"(?:^|/)(?:[._]|vendor/.*/)")  # by `./...`, below the module's folder
_NEVER_BUILT = f"{PSEUDO}go:ignore"
_TAGS_WITH_FLAGS = ("asan", "msan", "race")
_LONGEST_PATTERN = 6000  # for one file, whose command cannot be divided


class GoModules(BuildSystem):
    manifests = ("go.mod",)
    build_files = re.compile(r"go\.(?:mod|sum|work|work\.sum)")
    markers = (
        Marker(HAS_TESTS, b"Test", rb"\nfunc (?:\([^)]*\) )?Test(?!Main\b)"),
        Marker(HAS_TESTS, b"\nfunc Fuzz"),
        Marker(HAS_TESTS, b"\nfunc Example"),
        Marker(HAS_TESTS, b"ginkgo", rb"(?:Describe\w*|Context|When|It)\("),
        Marker(
            _NEVER_BUILT, b"build ignore", rb"\A(?:\s+|//(?!go:build| \+build).*|/\*(?s:.*?)\*/)*+//.*d ignore\s*\n"
        ),
    )

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._functions = cache(partial(functions_for, tree))
        self._directives = cache(partial(_directives, tree))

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
        if not path.endswith("_test.go") or "/testdata/" in f"/{path}" or self._is_skipped(path):
            return False
        return self.tree.words.has(path, HAS_TESTS) and not self.tree.words.has(path, _NEVER_BUILT)

    def _is_skipped(self, path: str) -> bool:
        root = self.root_of(path)
        inside = path.removeprefix(root)
        for ignored in self._directives(f"{root}go.mod", "ignore"):
            if f"./{inside}".startswith(f"{ignored}/") or f"/{ignored}/" in f"/{inside}":
                return True
        return _SKIPPED.search(inside) is not None

    def is_case(self, path: str, definition: Definition) -> bool:
        return is_test_function(definition)

    def runners(self, test: Chosen) -> Sequence[Runner]:
        if not self.tree.nearest(test.path, "go.mod"):
            return []
        root = self.root_of(test.path)
        env = [("GOWORK", "off")] if self._is_outside_workspace(root) else []
        switches = switches_for(test.path, self.tree.text(test.path))
        if switches is None:
            return [Runner(root, ("go", "test", "./..."), partial(_listing, root), suite=ELSEWHERE, env=tuple(env))]
        start = ("go", "test", *_flags(switches))
        if WITHOUT_CGO in switches:
            env.append(("CGO_ENABLED", "0"))
        suite = ",".join(switches).replace(WITHOUT_CGO, "nocgo") or DEFAULT_SUITE
        return [Runner(root, (*start, "./..."), partial(self._command, start, root), suite=suite, env=tuple(env))]

    def _is_outside_workspace(self, root: str) -> bool:
        workspace = self.tree.nearest(root, "go.work")
        if not workspace:
            return False
        members = [join(folder_of(workspace), place) for place in self._directives(workspace, "use")]
        return root.removesuffix("/") not in members

    def _command(self, start: Sequence[str], root: str, tests: Sequence[Chosen]) -> list[str]:
        functions: list[str] = []
        for test in tests:
            functions += [case[0] for case in test.cases] if test.cases else self._functions(test.path)
        pattern = "|".join(dict.fromkeys(functions))
        packages = _packages_of(tests, root)
        if not pattern or (len(tests) == 1 and len(pattern) > _LONGEST_PATTERN):
            return [*start, *packages]
        return [*start, "-run", f"^({pattern})$", *packages]


def _listing(root: str, tests: Sequence[Chosen]) -> list[str]:
    """`go test` would pass over files for another platform in silence, or fail if their package has no others."""
    return ["go", "list", "-e", "-f", "Not built on this machine: {{.IgnoredGoFiles}}", *_packages_of(tests, root)]


def _packages_of(tests: Sequence[Chosen], root: str) -> list[str]:
    return list(dict.fromkeys(f"./{folder_of(test.path).removeprefix(root)}".rstrip("/") for test in tests))


def _flags(switches: Sequence[str]) -> list[str]:
    flags = [f"-{switch}" for switch in switches if switch in _TAGS_WITH_FLAGS]
    if tags := [switch for switch in switches if switch not in (*_TAGS_WITH_FLAGS, WITHOUT_CGO)]:
        flags += ["-tags", ",".join(tags)]
    return flags


def _directives(tree: Tree, path: str, verb: str) -> list[str]:
    """The paths after a verb in go.mod or go.work, each on its own line or in a block."""
    text = re.sub(r"//.*", "", tree.text(path))
    places = []
    for block, single in re.findall(rf"^\s*{verb}\b\s*(?:\(([^)]*)\)|(.*))", text, re.MULTILINE):
        for line in (block or single).splitlines():
            if place := line.strip(' \t"`').replace("\\", "/").rstrip("/"):
                places.append(place)
    return places
