"""Which test runner a JavaScript package uses, and how to call it."""

import re
from collections.abc import Mapping
from typing import Any

from sizecheck_core._internal.basics.paths import folder_of, folders_above
from sizecheck_core._internal.languages.language import PSEUDO, Runner, arguments_for
from sizecheck_core._internal.languages.manifests import at, string, table
from sizecheck_core._internal.languages.tree import Tree

USES_NODE_TEST = f"{PSEUDO}node:test"
USES_PLAYWRIGHT = f"{PSEUDO}playwright"

_LOCKFILES = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
_EXECUTE = {"npm": ("npx", "--no-install"), "pnpm": ("pnpm", "exec"), "yarn": ("yarn", "run"), "bun": ("bun", "run")}
_RUNNERS = {"vitest": ("vitest", "run"), "jest": ("jest",), "mocha": ("mocha",), "ava": ("ava",)}
_NODE_WITH_FLAGS = re.compile(r"(?:node|tsx)(?: +(?:--import|--loader|--require|-r) +[\w@./-]+| +--[\w=./@-]+)*")


def find_runner(tree: Tree, packages: Mapping[str, dict[str, Any]], path: str) -> Runner | None:
    """A workspace often keeps its runner at the top, so the search goes upwards."""
    folders = [folder for folder in folders_above(path) if folder in packages]
    manager = _manager(tree, packages, path)
    if tree.words.has(path, USES_NODE_TEST):
        folder = folders[0] if folders else ""
        flags = _NODE_WITH_FLAGS.match(_script(packages.get(folder, {})))
        words = flags[0].split() if flags and "--test" in flags[0].split() else ["node", "--test"]
        return _runner(packages, folder, manager, (*(_EXECUTE[manager] if words[0] == "tsx" else ()), *words))
    if tree.words.has(path, USES_PLAYWRIGHT):
        config = tree.nearest(path, "playwright.config.ts", "playwright.config.js", "package.json")
        return _runner({}, folder_of(config or ""), manager, (*_EXECUTE[manager], "playwright", "test"))
    for folder in folders:
        script = _script(packages[folder])
        if name := _runner_named_in(tree, folder, packages[folder]):
            by_path = ("--runTestsByPath",) if name == "jest" else ()
            if name == "jest" and "jest" in script and not re.search(r"[;&|]|--watch", script):  # keep its flags
                return _runner(
                    packages, folder, manager, (manager, "run", "test", *["--"][: manager == "npm"]), by_path
                )
            return _runner(packages, folder, manager, (*_EXECUTE[manager], *_RUNNERS[name]), by_path)
        if script:
            return Runner(folder, (manager, "run", "test"), lambda _: (manager, "run", "test"))
    return None


def _runner(
    packages: Mapping[str, dict[str, Any]],
    folder: str,
    manager: str,
    start: tuple[str, ...],
    by_path: tuple[str, ...] = (),
) -> Runner:
    whole = (manager, "run", "test") if _script(packages.get(folder, {})) else start
    return Runner(folder, whole, lambda tests: (*start, *by_path, *arguments_for(tests, folder)))


def _script(package: dict[str, Any]) -> str:
    script = string(at(package, "scripts", "test"))
    return "" if "no test specified" in script else script  # what `npm init` writes


def _runner_named_in(tree: Tree, folder: str, package: dict[str, Any]) -> str | None:
    in_script = re.findall(r"\w+", _script(package))
    configured = [path[len(folder) :].partition(".config.")[0] for path in tree.folders[folder] if ".config." in path]
    installed = [*table(package.get("devDependencies")), *table(package.get("dependencies"))]
    return next(
        (name for evidence in (in_script, configured, installed) for name in _RUNNERS if name in evidence), None
    )


def _manager(tree: Tree, packages: Mapping[str, dict[str, Any]], path: str) -> str:
    for folder in folders_above(path):
        if (declared := string(at(packages.get(folder), "packageManager")).partition("@")[0]) in _EXECUTE:
            return declared
        for name, manager in {**_LOCKFILES, "package-lock.json": "npm"}.items():
            if folder + name in tree.files:
                return manager
    return "npm"
