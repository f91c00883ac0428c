"""The PHPUnit and Pest commands for chosen tests."""

import re
from collections.abc import Sequence
from functools import cache, partial

from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import Chosen, Runner, as_argument
from sizecheck_core._internal.projects.composer.contents import is_script, lineage
from sizecheck_core._internal.projects.composer.filters import filter_for, namesake_class
from sizecheck_core._internal.projects.composer.packages import Tool
from sizecheck_core._internal.projects.composer.settings import USUAL_NAMES
from sizecheck_core._internal.projects.composer.suites import Suite, Suites

_DEPENDS = re.compile(r"@depends\b|->\s*depends\(|\bDepends\w*\(")
_DEPENDS_ON_OTHER_CLASS = re.compile(r"@depends\b.{0,500}::|\bDepends(?:External|OnClass)\w*\(")


class Commands:
    def __init__(self, tree: Tree, suites: Suites) -> None:
        self._tree = tree
        self._suites = suites
        self._lineage = cache(partial(lineage, tree))
        self.runs_whole = cache(self._runs_whole)

    def runners(self, path: str) -> list[Runner]:
        suite = self._suites.of(path)
        if suite is None or suite.tool is None:
            return []
        whole = (*_start(suite, suite.tool), *suite.scope)
        return [Runner(suite.tool.folder, whole, partial(self._command, suite, suite.tool), suite=suite.name)]

    def _command(self, suite: Suite, tool: Tool, tests: Sequence[Chosen]) -> list[str]:
        start = _start(suite, tool)
        paths = [test.path for test in tests]
        self._tree.texts(paths)  # in one batch
        if any(map(self._needs_its_suite, paths)) or all(map(self._may_be_left_out, paths)):
            return [*start, *suite.scope]
        self._tree.load_facts(path for path in paths if not is_script(path))
        tests = [Chosen(test.path) if self.runs_whole(test.path) else test for test in tests]
        if not self._can_be_given(tool, paths):
            return [*start, *filter_for(self._tree, tests), *suite.scope]
        option = filter_for(self._tree, tests) if any(test.cases for test in tests) else []
        return [*start, *option, *(as_argument(path, tool.folder) for path in paths)]

    def _can_be_given(self, tool: Tool, paths: Sequence[str]) -> bool:
        if len(paths) > 1 and not tool.takes_several_paths:
            return False
        return tool.is_pest or all(is_script(path) or namesake_class(self._tree, path) for path in paths)

    def _runs_whole(self, path: str) -> bool:
        """Whether no test in it can be run alone. One is skipped without those that it depends on."""
        return is_script(path) or self._mentions([path], _DEPENDS) or self._may_be_left_out(path)

    def _needs_its_suite(self, path: str) -> bool:
        suite = self._suites.of(path)
        is_conditional = suite is not None and suite.is_conditional
        return is_conditional or self._mentions(self._lineage(path), _DEPENDS_ON_OTHER_CLASS)

    def _may_be_left_out(self, path: str) -> bool:
        """Whether the settings may skip some of its tests by their groups, and so leave a command with none."""
        suite = self._suites.of(path)
        if suite is None or suite.settings is None:
            return False
        if suite.settings.included_groups:
            return True
        if not suite.settings.excluded_groups:
            return False
        groups = "|".join(map(re.escape, suite.settings.excluded_groups))
        pest = [f"{suite.tool.folder}tests/Pest.php"] if suite.tool else []
        # A size, as in `@large`, is a group too.
        marking = re.compile(rf"(?:group\b.{{0,500}}|@|#\[)(?:{groups})\b", re.IGNORECASE)
        return self._mentions([*self._lineage(path), *pest], marking)

    def _mentions(self, paths: Sequence[str], pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, self._tree.texts(paths).values()))


def _start(suite: Suite, tool: Tool) -> list[str]:
    if suite.settings is None or suite.settings.path.removeprefix(tool.folder) in USUAL_NAMES:
        return [tool.program]
    return [tool.program, "--configuration", as_argument(suite.settings.path, tool.folder)]
