"""RSpec's commands. It is told which examples to run by their lines."""

import re
from collections.abc import Sequence

from attrs import frozen

from sizecheck_core._internal.code.model import CALLABLES, Definition, Kind, Span
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import Chosen, Runner, as_argument

_OPENS_BLOCK = re.compile(r"\bdo\s*(?:\|[^|]*\|\s*)?(?:#.*)?$")


@frozen
class RSpecSuite:
    tree: Tree
    root: str
    name: str
    start: tuple[str, ...]
    scope: tuple[str, ...] = ()  # the arguments that run all of it

    def runner(self) -> Runner:
        return Runner(self.root, (*self.start, *self.scope), self._command, suite=self.name)

    def is_case(self, path: str, definition: Definition) -> bool:
        """What is shared, or made by a helper, runs in the groups that use it."""
        definitions = self.tree.facts(path).definitions
        around = [definitions.get(definition.names[:depth]) for depth in range(1, len(definition.names))]
        return definition.kind is Kind.TEST and not any(outer and outer.kind in CALLABLES for outer in around)

    def _command(self, tests: Sequence[Chosen]) -> list[str]:
        argv = list(self.start)
        for test in tests:
            argv.append(":".join([as_argument(test.path, self.root), *map(str, self._lines(test))]))
        return argv

    def _lines(self, test: Chosen) -> list[int]:
        if not test.cases:
            return []
        definitions = self.tree.facts(test.path).definitions
        rows = self.tree.text(test.path).split("\n")
        lines: set[int] = set()
        for case in test.cases:
            for span in definitions[case].spans:
                lines.update(_heading(span, rows))
        return sorted(lines)


def _heading(span: Span, rows: Sequence[str]) -> range:
    """RSpec places an example where its block opens, and takes any earlier line for the example before it."""
    for line in range(span.line, span.end_line):
        if _OPENS_BLOCK.search(rows[line - 1]):
            return range(span.line, line + 1)
    return range(span.line, span.end_line + 1)
