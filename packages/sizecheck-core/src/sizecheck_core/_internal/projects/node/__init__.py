"""Packages with a package.json, and their test runners."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.code.model import Definition, Role, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.manifests import at, string, table
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.commands import Commands
from sizecheck_core._internal.projects.node.discovery import Discovery
from sizecheck_core._internal.projects.node.launches import OtherProgram
from sizecheck_core._internal.projects.node.suite import Part, Suite
from sizecheck_core._internal.projects.node.workspace import Workspace


class NodeProjects(BuildSystem):
    stack = "ts"
    manifests = ("package.json",)
    other_settings = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
    build_files = re.compile(
        r"package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml"
        r"|[tj]sconfig.*\.json|\.(?:mocharc|babelrc|swcrc).*|(?:vite|babel)\.config\b.*"
        r"|(?:vitest|jest|playwright|ava)\.(?:[\w.-]+\.)?(?:config|workspace)\b.*"
    )
    markers = files.MARKERS

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.workspace = Workspace(tree)
        self._discovery = Discovery(self.workspace)
        self._suites: dict[str, list[Suite]] = {}
        self._commands: dict[Suite, Commands] = {}

    def names_of(self, root: str) -> Iterable[str]:
        return [self.package_name(root)]

    def package_name(self, root: str) -> str:
        return string(at(self.workspace.packages.get(root), "name"))

    def names_needed_by(self, root: str) -> Iterable[str]:
        """In `workspace:name@*`, the version is no part of the name."""
        return [name.rpartition("@")[0] or name for name in super().names_needed_by(root)]

    def is_test(self, path: str) -> bool:
        if not files.is_script(path):
            return False
        if self._suites_for(path):
            return True
        return files.looks_like_test(self.tree, path) and not self._discovery.is_left_out(path)

    def _suites_for(self, path: str) -> list[Suite]:
        if path not in self._suites:
            self._suites[path] = self._discovery.suites_for(path)
        return self._suites[path]

    def runners(self, test: Chosen) -> Sequence[Runner]:
        if not self.is_test(test.path):
            return self._test_script_of(self.root_of(test.path))
        return list(dict.fromkeys(self._commands_of(suite).runner(test) for suite in self._suites_for(test.path)))

    def _test_script_of(self, package: str) -> list[Runner]:
        """For a package in which we find no tests, this still says how to run them all."""
        script = self.workspace.scripts(package).get("test", "")
        if not script or "no test specified" in script:  # what `npm init` writes
            return []
        whole = (self.workspace.manager(package), "run", "test")
        return [Runner(package, whole, lambda _: whole)]

    def _commands_of(self, suite: Suite) -> Commands:
        if suite not in self._commands:
            self._commands[suite] = Commands(suite, is_main=self._discovery.is_main(suite))
        return self._commands[suite]

    def is_case(self, path: str, definition: Definition) -> bool:
        if Role.TEST not in definition.roles or Role.NAMELESS in definition.roles:
            return False
        return all(suite.can_name(definition.names) for suite in self._suites_for(path))

    def loaded_for(self, test: str) -> Collection[str]:
        suites = self._suites_for(test)
        if any(isinstance(suite, OtherProgram) for suite in suites):  # it may start any runner that is set up
            suites = [*suites, *(suite for suite in self._discovery.suites_above(test) if suite.verdict(test))]
        loaded = [suite.loaded_for(test) for suite in suites]
        return loaded[0] if len(loaded) == 1 else frozenset().union(*loaded)

    def takes_settings_from(self, path: str) -> bool:
        """A configuration may import some of its settings."""
        return self.is_build_file(path) or path in self._evaluated

    @cached_property
    def _evaluated(self) -> set[str]:
        return self.tree.survey("evaluated", lambda: self.workspace.evaluated() if self.all_parts else set())

    def program_names(self, symbol: Symbol) -> Collection[str]:
        root = self.root_of(symbol.path)
        package = self.workspace.packages.get(root)
        programs = at(package, "bin")
        if symbol.names or not programs:
            return ()
        by_name = table(programs) or {file_name(string(at(package, "name"))): programs}
        return [name for name, file in by_name.items() if self.workspace.file_at(root, string(file)) == symbol.path]

    def parts_above(self, folder: str) -> list[Part]:
        """The settings under which the code in a folder may be loaded."""
        return [part for suite in self._discovery.suites_above(folder) for part in suite.parts]

    @cached_property
    def all_parts(self) -> list[Part]:
        folders = sorted({folder_of(path) for path in self.tree.files if files.is_script(path)})
        suites = dict.fromkeys(suite for folder in folders for suite in self._discovery.suites_above(folder))
        return [part for suite in suites for part in suite.parts]

    def has_tests_in_source(self, path: str) -> bool:
        return self.tree.words.has(path, files.HAS_TESTS_IN_SOURCE) and not files.has_test_name(path)
