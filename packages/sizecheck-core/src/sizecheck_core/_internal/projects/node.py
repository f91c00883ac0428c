"""Packages with a package.json, and their test runners."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above, in_test_folder, is_fixture, stem
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.manifests import at, parse_json, string, table

_USES_NODE_TEST = f"{PSEUDO}node:test"
_USES_PLAYWRIGHT = f"{PSEUDO}playwright"
_TEST_NAME = re.compile(r"(?:.*[._-])(?:test|spec)\.[cm]?[jt]sx?")
_MANAGER_BY_FILE = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_EXECUTE = {"npm": ("npx", "--no-install"), "pnpm": ("pnpm", "exec"), "yarn": ("yarn", "run"), "bun": ("bun", "run")}
_RUNNERS = {"vitest": ("vitest", "run"), "jest": ("jest",), "mocha": ("mocha",), "ava": ("ava",)}
_NODE_WITH_FLAGS = re.compile(r"(?:node|tsx)(?: +(?:--import|--loader|--require|-r) +[\w@./-]+| +--[\w=./@-]+)*")
_MORE_THAN_ONE_RUN = re.compile(r"[;&|]|--watch")
_WORD = re.compile(r"\w+")


class NodeProjects(BuildSystem):
    manifests = ("package.json",)
    build_files = re.compile(
        r"package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?"
        r"|[tj]sconfig.*\.json|\.(?:mocharc|babelrc|swcrc).*"
        r"|(?:vitest|vite|jest|playwright|babel)\.(?:config|workspace)\b.*"
    )
    markers = (
        Marker(HAS_TESTS, b"", rb"\n[ \t]*+(?:await |Deno\.)?(?:test|it|describe|suite)\b[\w.]*\s*[(`]"),
        Marker(HAS_TESTS, b"", rb"\A(?:test|it|describe|suite)\b"),
        Marker(_USES_NODE_TEST, b"node:test"),
        Marker(_USES_PLAYWRIGHT, b"@playwright/test"),
    )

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

    def names_of(self, root: str) -> Iterable[str]:
        return [string(at(self.packages.get(root), "name"))]

    def is_test(self, path: str) -> bool:
        if is_fixture(path) or ".d." in path:
            return False
        if _TEST_NAME.fullmatch(file_name(path)):
            return True
        return (in_test_folder(path) or stem(path) == "test") and self.tree.words.has(path, HAS_TESTS)

    def runners(self, test: Chosen) -> Sequence[Runner]:
        runner = self._runner(test.path)
        return [runner] if runner else []

    def _runner(self, path: str) -> Runner | None:
        """A workspace often keeps its runner at the top, so the search goes upwards."""
        folders = [folder for folder in folders_above(path) if folder in self.packages]
        manager = self._manager(path)
        if self.tree.words.has(path, _USES_NODE_TEST):
            return self._node_runner(folders[0] if folders else "", manager)
        if self.tree.words.has(path, _USES_PLAYWRIGHT):
            config = self.tree.nearest(path, "playwright.config.ts", "playwright.config.js", "package.json")
            return Runner.by_path(folder_of(config or ""), (*_EXECUTE[manager], "playwright", "test"))
        for folder in folders:
            if runner := self._runner_in(folder, manager):
                return runner
        return None

    def _node_runner(self, folder: str, manager: str) -> Runner:
        script = _NODE_WITH_FLAGS.match(self._script(folder))
        start = script[0].split() if script else []
        if "--test" not in start:
            start = ["node", "--test"]
        if start[0] == "tsx":
            start = [*_EXECUTE[manager], *start]
        return Runner.by_path(folder, start, whole=self._script_command(folder, manager))

    def _runner_in(self, folder: str, manager: str) -> Runner | None:
        script, whole = self._script(folder), self._script_command(folder, manager)
        name = self._runner_named_in(folder)
        if name is None:
            return Runner(folder, whole, lambda _: whole) if script else None
        start = [*_EXECUTE[manager], *_RUNNERS[name]]
        whole = whole or tuple(start)
        if name == "jest":
            if "jest" in script and not _MORE_THAN_ONE_RUN.search(script):  # keep its flags
                start = list(whole)
                if manager == "npm":
                    start.append("--")
            start.append("--runTestsByPath")
        return Runner.by_path(folder, start, whole)

    def _script(self, folder: str) -> str:
        script = string(at(self.packages.get(folder), "scripts", "test"))
        return "" if "no test specified" in script else script  # what `npm init` writes

    def _script_command(self, folder: str, manager: str) -> tuple[str, ...]:
        return (manager, "run", "test") if self._script(folder) else ()

    def _runner_named_in(self, folder: str) -> str | None:
        package = self.packages[folder]
        in_script = _WORD.findall(self._script(folder))
        configured = [stem(path) for path in self.tree.directly_in(folder) if ".config." in file_name(path)]
        installed = [*table(package.get("devDependencies")), *table(package.get("dependencies"))]
        for evidence in (in_script, configured, installed):
            for name in _RUNNERS:
                if name in evidence:
                    return name
        return None

    def _manager(self, path: str) -> str:
        for folder in folders_above(path):
            declared = string(at(self.packages.get(folder), "packageManager")).partition("@")[0]
            if declared in _EXECUTE:
                return declared
            if lockfile := self.tree.first_of(folder + name for name in _MANAGER_BY_FILE):
                return _MANAGER_BY_FILE[file_name(lockfile)]
        return "npm"
