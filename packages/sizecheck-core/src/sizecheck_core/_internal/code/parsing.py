"""Parsing a file, mending what the grammar lacks, and running queries on the result."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import Span
from sizecheck_core._internal.code.syntax import Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

Match = dict[str, "list[Node]"]  # the nodes of one pattern, by the name of their capture


class Captures:
    """What a query found."""

    def __init__(self, matches: list[tuple[int, Match]]) -> None:
        self._matches: defaultdict[str, list[Match]] = defaultdict(list)
        self._starts: dict[str, frozenset[int]] = {}
        for _, match in matches:
            for capture in match:
                self._matches[capture].append(match)

    def matches(self, capture: str) -> list[Match]:
        return self._matches.get(capture, [])

    def nodes(self, capture: str) -> "list[Node]":
        return [match[capture][0] for match in self.matches(capture)]

    def starts(self, capture: str) -> frozenset[int]:
        if capture not in self._starts:
            self._starts[capture] = frozenset(node.start_byte for node in self.nodes(capture))
        return self._starts[capture]


def captured(match: Match, capture: str) -> "Node | None":
    return match[capture][0] if capture in match else None


class Parsed:
    """A syntax tree. Its text always comes from the source as written, never from the mended one."""

    def __init__(self, source: bytes, syntax: Syntax) -> None:
        self.source = source
        self.syntax = syntax.for_source(source)
        self.root = _parse(self.syntax.code_in(source), self.syntax)

    def _run(self, *files: str) -> list[tuple[int, Match]]:
        from tree_sitter import QueryCursor

        return QueryCursor(self.syntax.grammar.query(*files)).matches(self.root)

    @cached_property
    def _outline_matches(self) -> list[tuple[int, Match]]:
        return self._run(self.syntax.outline_query) if self.syntax.outline_query else []

    @cached_property
    def outline_captures(self) -> Captures:
        return Captures(self._outline_matches)

    @cached_property
    def captures(self) -> Captures:
        """Of all the language's queries."""
        return Captures(self._outline_matches + self._run(*self.syntax.queries))

    def captures_of(self, *files: str) -> Captures:
        return Captures(self._run(*files))

    def text(self, node: "Node | None") -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def compact(self, node: "Node | None") -> str:
        """Without its spacing."""
        return "".join(self.text(node).split())

    def code_between(self, start: int, end: int) -> str:
        """Without its comments, or anything else that the query sets aside."""
        kept = []
        for aside_start, aside_end in self._asides[bisect.bisect_left(self._asides, (start, start)) :]:
            if aside_start >= end:
                break
            kept.append(self.source[start:aside_start])
            start = max(start, aside_end)
        kept.append(self.source[start:end])
        return b" ".join(kept).decode(errors="replace")

    @cached_property
    def _asides(self) -> list[tuple[int, int]]:
        return sorted(node.byte_range for node in (*self.captures.nodes("comment"), *self.captures.nodes("aside")))

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.source.split(b"\n")), initial=0))

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def line_of(self, node: "Node") -> int:
        return self.line_at(node.start_byte)

    def span(self, start: int, end: int) -> Span:
        return Span(start, end, self.line_at(start), self.line_at(max(start, end - 1)))

    def span_of_line(self, line: int) -> Span:
        return Span(self._line_starts[line - 1], self._line_starts[line] - 1, line, line)

    def unparsed(self) -> tuple[Span, ...]:
        return tuple(sorted(self.span(*node.byte_range) for node in _errors(self.root, self.syntax)))


def _parse(source: bytes, syntax: Syntax) -> "Node":
    """A mend is kept only if it leaves less unparsed, so one that fits the wrong code does no harm."""
    from tree_sitter import Parser

    parser = Parser(syntax.grammar.language)
    root = parser.parse(source).root_node
    damage = _damage(root, syntax)
    for mend in syntax.mends:
        if not damage:
            break
        mended = mend.apply(source)
        if mended == source:
            continue
        attempt = parser.parse(mended).root_node
        if (left := _damage(attempt, syntax)) < damage:
            source, root, damage = mended, attempt, left
    return root


def _damage(root: "Node", syntax: Syntax) -> int:
    return sum(1 + node.end_byte - node.start_byte for node in _errors(root, syntax))


def _errors(root: "Node", syntax: Syntax) -> "Iterator[Node]":
    """The outermost errors. A token that is missing may show only as a parent with an error and no such child."""
    yield from syntax.misread(root)
    if not root.has_error:
        return
    for node in walk([root], _damaged_children):
        if not _damaged_children(node):
            yield node


def _damaged_children(node: "Node") -> "list[Node]":
    return [] if node.is_error else [child for child in node.children if child.has_error]
