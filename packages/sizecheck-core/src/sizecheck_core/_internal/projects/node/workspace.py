"""A tree's packages and configurations, each read once."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from sizecheck_core._internal.basics.paths import extension, file_name, folder_of, folders_above
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import at, parse_json, string, table
from sizecheck_core._internal.projects.node import library
from sizecheck_core._internal.projects.node.flat_yaml import parse_flat_yaml
from sizecheck_core._internal.projects.node.values import UNKNOWN, locate, possible_strings

if TYPE_CHECKING:
    from sizecheck_core._internal.projects.node.evaluation import Module

SCRIPT_ENDINGS = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")
MANAGERS = ("npm", "pnpm", "yarn", "bun")

_MANAGER_BY_FILE = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_MOST_STEPS = 20_000  # expressions for one configuration, so that one which refers to itself comes to an end


class _TooInvolvedError(Exception):
    pass


class Workspace:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._configs: dict[str, object] = {}
        self._modules: dict[str, Module] = {}
        self._dependencies: dict[str, dict[str, str]] = {}
        self._steps = 0

    @cached_property
    def packages(self) -> dict[str, dict[str, Any]]:
        """Each package.json, by its folder."""
        paths = [path for path in self.tree.named("package.json") if "node_modules/" not in path]
        return {folder_of(path): parse_json(text) for path, text in self.tree.texts(paths).items()}

    @cached_property
    def folders_by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for folder, package in self.packages.items():
            by_name[string(package.get("name"))].append(folder)
        return dict(by_name)

    def package_of(self, path: str) -> str:
        return folder_of(self.tree.nearest(path, "package.json") or "")

    def scripts(self, folder: str) -> dict[str, str]:
        return {name: string(text) for name, text in table(at(self.packages.get(folder), "scripts")).items()}

    def dependencies(self, folder: str) -> dict[str, str]:
        """Each with its version, as written."""
        if folder not in self._dependencies:
            versions: dict[str, Any] = {}
            for kind in ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies"):
                versions |= table(at(self.packages.get(folder), kind))
            self._dependencies[folder] = {name: string(version) for name, version in versions.items()}
        return self._dependencies[folder]

    def manager(self, folder: str) -> str:
        for above in folders_above(folder):
            declared = string(at(self.packages.get(above), "packageManager")).partition("@")[0]
            if declared in MANAGERS:
                return declared
            if lockfile := self.tree.first_of(above + name for name in _MANAGER_BY_FILE):
                return _MANAGER_BY_FILE[file_name(lockfile)]
        return "npm"

    def file_at(self, folder: str, written: str) -> str | None:
        """The file that a runner would load for a setting."""
        location = locate(folder, written)
        if not location:
            return None
        bare = location.removesuffix(".js").removesuffix(".mjs")
        endings = (*SCRIPT_ENDINGS, ".tsx", ".jsx", ".json", "/index.ts", "/index.js")
        return self.tree.first_of([location, *(bare + ending for ending in endings)])

    def files_at(self, folder: str, settings: Iterable[object]) -> tuple[str, ...]:
        files = (self.file_at(folder, written) for written in possible_strings(list(settings)))
        return tuple(filter(None, files))

    def config(self, path: str | None) -> object:
        """What a configuration file says. One that is not committed may say anything."""
        if path is None:
            return {}
        if path not in self._configs:
            self._steps = 0
            try:
                self._configs[path] = library.settled(self._exports(path))
            except (_TooInvolvedError, RecursionError):
                self._configs[path] = UNKNOWN
        return self._configs[path]

    def evaluated(self) -> set[str]:
        """The scripts that have been read as settings so far."""
        return set(self._modules)

    def _exports(self, path: str) -> object:
        if path not in self.tree.files:
            return UNKNOWN
        text = self.tree.text(path)
        if extension(path) in ("yaml", "yml"):
            return parse_flat_yaml(text)
        if not path.endswith(SCRIPT_ENDINGS):
            return parse_json(f'{{"whole": {text}\n}}').get("whole", UNKNOWN)  # it may be a list
        if path not in self._modules:
            from sizecheck_core._internal.projects.node.evaluation import Module

            self._modules[path] = Module(path, text, partial(self._require, folder_of(path)), self._step)
        return self._modules[path].exports()

    def _require(self, folder: str, name: str) -> object:
        if not name.startswith((".", "/")):
            return library.module_called(name)
        path = self.file_at(folder, name)
        return self._exports(path) if path else UNKNOWN

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _TooInvolvedError
