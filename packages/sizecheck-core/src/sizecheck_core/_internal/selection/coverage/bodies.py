"""Where a function's heading ends and its body starts. Only the body's lines show that it was called."""

from collections import defaultdict
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.code.model import Names, Symbol
from sizecheck_core._internal.code.nesting import Draft, Nesting
from sizecheck_core._internal.code.parsing import Parsed, captured
from sizecheck_core._internal.code.syntax import field, named_children
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.selection.coverage.recording import Lines, lines_from


class Body(NamedTuple):
    heading: str  # all else: its decorators, name, parameters and defaults
    lines: Lines  # none if it holds no statement


class Bodies:
    """Of one tree."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._by_file: dict[str, dict[Names, list[Body]]] = {}

    def of(self, function: Symbol) -> list[Body]:
        """One for each overload."""
        if function.path not in self._by_file:
            self._by_file[function.path] = self._read(function.path)
        return self._by_file[function.path].get(function.names, [])

    def headings(self, function: Symbol) -> list[str]:
        return [body.heading for body in self.of(function)]

    def _read(self, path: str) -> dict[Names, list[Body]]:
        syntax = self._sources.language(path).syntax(extension(path))
        parsed = Parsed(self._sources.tree.text(path).encode(), syntax)
        bodies = defaultdict(list)
        for draft in Nesting(parsed).drafts:
            bodies[draft.names].append(_body(draft, parsed))
        return bodies


def _body(draft: Draft, parsed: Parsed) -> Body:
    block = field(captured(draft.match, "function") or draft.node, "body")
    if block is None:
        return Body(_squeezed(parsed.code_between(draft.start, draft.end)), 0)
    heading = parsed.code_between(draft.start, block.start_byte) + parsed.code_between(block.end_byte, draft.end)
    statements = named_children(block) if block.type.endswith(("block", "body")) else [block]
    if not statements:
        return Body(_squeezed(heading), 0)
    span = parsed.span(statements[0].start_byte, statements[-1].end_byte)
    return Body(_squeezed(heading), lines_from(span.line, span.end_line))


def _squeezed(code: str) -> str:
    return " ".join(code.split())
