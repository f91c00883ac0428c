"""The tests that unittest discovers, and the commands that run them."""

import glob
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.projects.build_system import Chosen, Runner, as_argument
from sizecheck_core._internal.projects.command_lines import is_literal, values_of
from sizecheck_core._internal.projects.python.discovery import (
    DEFAULT_PATTERN,
    DiscoveredSuite,
    dotted_names,
    has_module_name,
)
from sizecheck_core._internal.projects.python.markers import MAY_SKIP_ITSELF
from sizecheck_core._internal.projects.python.roots import folder_at
from sizecheck_core._internal.projects.python.scripts import Command
from sizecheck_core._internal.projects.python.suite import Code, parts_to_name

_OPTIONS = (("-s", "--start-directory"), ("-p", "--pattern"), ("-t", "--top-level-directory"))


class Discovery(NamedTuple):
    start: str
    pattern: str
    top: str  # the folder that modules are imported from


def discovery_in(command: Command, folder: str) -> Discovery | None:
    """None if it names its tests, or is not simple."""
    arguments = command.arguments
    words = [word for word in arguments if not word.startswith("-")]
    if words[:1] not in ([], ["discover"]) or not all(map(is_literal, arguments)) or values_of(arguments, "-k"):
        return None
    named = [values_of(arguments, *spellings) for spellings in _OPTIONS]
    for values in named:
        if values and values[0] in words:
            words.remove(values[0])
    in_order = [*words[1:], "", "", ""]
    start, pattern, top = (values[0] if values else word for values, word in zip(named, in_order, strict=False))
    start_folder, top_folder = folder_at(folder, start), folder_at(folder, top or start)
    if start_folder is None or top_folder is None or not top_folder.startswith(folder):
        return None
    return Discovery(start_folder, pattern or DEFAULT_PATTERN, top_folder)


class UnittestSuite(DiscoveredSuite):
    def __init__(self, code: Code, folder: str, declared: Discovery | None = None) -> None:
        super().__init__(code, folder)
        self._declared = declared
        self.declared_pattern = declared.pattern if declared else ""
        self.is_last_resort = declared is None

    def claims(self, path: str) -> bool:
        if not self.pattern_for(path):
            return False
        start = self._declared.start if self._declared else folder_of(path)
        return path.startswith(start) and len(self.top_of(path)) <= len(start)

    def loaded_for(self, test: str) -> Collection[str]:
        return ()

    def runner(self, test: Chosen) -> Runner | None:
        if not (self._declared or self._is_written_for_it(test.path)):
            return None
        discovery = self._declared or self._discovery_of(test.path)
        return Runner(self.folder, self._discovering(discovery), partial(self._some, discovery))

    def _is_written_for_it(self, path: str) -> bool:
        words = self.tree.words
        if not self.claims(path) or path in words.files_importing("django"):
            return False
        return words.has(path, "unittest") or bool(self.cases_in(path))

    def _discovery_of(self, path: str) -> Discovery:
        top = folder_of(path) if self.imports_from(folder_of(path), path) else self.top_of(path)
        return Discovery(top, self.pattern_for(path) or DEFAULT_PATTERN, top)

    def _discovering(self, discovery: Discovery) -> tuple[str, ...]:
        start, pattern, top = discovery
        options = []
        if start != self.folder:
            options += ["-s", self._as_argument(start)]
        if pattern != DEFAULT_PATTERN:
            options += [f"-p{pattern}"] if pattern.startswith("-") else ["-p", pattern]
        if top != start:
            options += ["-t", self._as_argument(top)]
        return (*self.python, "-m", "unittest", *(["discover", *options] if options else []))

    def _as_argument(self, folder: str) -> str:
        return as_argument(folder, self.folder).removesuffix("/") or "."

    def _some(self, discovery: Discovery, tests: Sequence[Chosen]) -> list[str]:
        if not all(self._can_name(test.path, discovery) for test in tests):
            return self._filtering(discovery, tests)
        argv = [*self.python, "-m", "unittest"]
        for test in tests:
            argv += dotted_names(test, self.folder) if test.cases else [as_argument(test.path, self.folder)]
        return argv

    def _can_name(self, path: str, discovery: Discovery) -> bool:
        """Whether it loads by its name just as it does by discovery, which alone lets a module skip itself."""
        if self.top_of(path) != self.folder or not has_module_name(path, self.folder):
            return False
        return not (self.imports_from(discovery.top, path) or self.tree.words.has(path, MAY_SKIP_ITSELF))

    def _filtering(self, discovery: Discovery, tests: Sequence[Chosen]) -> list[str]:
        """`-k` goes by the module that defines a test's class, so it would miss those that are from elsewhere."""
        if len(tests) == 1:
            argv = list(self._discovering(discovery._replace(pattern=glob.escape(file_name(tests[0].path)))))
            return argv + _filters(tests[0]) if tests[0].cases else argv
        argv = list(self._discovering(discovery))
        for test in tests:
            if not test.cases and (not self.cases_in(test.path) or self._cases.may_borrow_tests(test.path)):
                return list(self._discovering(discovery))
            argv += _filters(test)
        return argv


def _filters(test: Chosen) -> list[str]:
    filters = []
    for case in parts_to_name(test):
        name = ".".join([glob.escape(file_name(test.path).removesuffix(".py")), *case])
        is_method = len(case) > 1
        filters += ["-k", f"*{name}" if is_method else f"*{name}.*"]
    return filters
