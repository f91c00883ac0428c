"""Go's modules."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, partial

from sizecheck_core._internal.basics.paths import as_folder, file_name, folder_of, join
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.model import Definition, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.go.commands import Commands
from sizecheck_core._internal.projects.go.functions import is_test_function

_MODULE = re.compile(r'^[ \t]*module\s+"?([^\s"]+)', re.MULTILINE)
_REPLACE = re.compile(r"^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)", re.MULTILINE)
_SKIPPED = re.compile(r"(?:^|/)(?:[._]|vendor/.*/)")  # by `./...`, below the module's folder
_NEVER_BUILT = f"{PSEUDO}go:ignore"
_HEADER_WITH_IGNORE = rb"\A(?>\s|//.*\n|/\*(?s:.*?)\*/)*?//(?:go:| \+)build ignore\s*\n"


class GoModules(BuildSystem):
    stack = "go"
    manifests = ("go.mod",)
    build_files = re.compile(r"go\.(?:mod|sum|work|work\.sum)")
    markers = (
        Marker(HAS_TESTS, b"Test", rb"\nfunc (?:\([^()]*\) )?Test(?!Main\b)"),
        Marker(HAS_TESTS, b"\nfunc Fuzz"),
        Marker(HAS_TESTS, b"\nfunc Example"),
        Marker(HAS_TESTS, b"ginkgo", rb"(?:Describe\w*|Context|When|It)\("),
        Marker(_NEVER_BUILT, b"build ignore", _HEADER_WITH_IGNORE),
    )

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._commands = Commands(tree)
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
        """What go.mod ignores is one folder if it starts with `./`, and otherwise any of that name."""
        root = self.root_of(path)
        inside = path.removeprefix(root)
        for ignored in self._directives(f"{root}go.mod", "ignore"):
            if f"./{inside}".startswith(f"{ignored}/") or f"/{ignored}/" in f"/{inside}":
                return True
        return _SKIPPED.search(inside) is not None

    def is_case(self, path: str, definition: Definition) -> bool:
        return is_test_function(definition)

    def program_names(self, symbol: Symbol) -> list[str]:
        """`go run` also takes its file, or its module's path."""
        if symbol.names != ("main",):
            return []
        folder = folder_of(symbol.path)
        return [file_name(path) for path in (symbol.path, folder[:-1], *self.names_of(folder)) if path]

    def runners(self, test: Chosen) -> Sequence[Runner]:
        if not self.tree.nearest(test.path, "go.mod"):
            return []
        root = self.root_of(test.path)
        env = (("GOWORK", "off"),) if self._is_outside_workspace(root) else ()
        return self._commands.runners(test, root, env)

    def _is_outside_workspace(self, root: str) -> bool:
        workspace = self.tree.nearest(root, "go.work")
        if not workspace:
            return False
        members = [join(folder_of(workspace), place) for place in self._directives(workspace, "use")]
        return root.removesuffix("/") not in members


def _directives(tree: Tree, path: str, verb: str) -> list[str]:
    """The paths after a verb in go.mod or go.work, each on its own line or in a block."""
    text = re.sub(r"//.*", "", tree.text(path))
    places = []
    for block, single in re.findall(rf"^[ \t]*{verb}\b\s*(?:\(([^()]*)\)|(.*))", text, re.MULTILINE):
        for line in (block or single).splitlines():
            if place := line.strip(' \t"`').replace("\\", "/").rstrip("/"):
                places.append(place)
    return places
