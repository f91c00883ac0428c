"""Runs of imports whose order means nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import prefixes_of

if TYPE_CHECKING:
    from tree_sitter import Node

_PUNCTUATION = frozenset("(),;")
_LONGEST = 20_000  # bytes
_REST_OF_LINE = re.compile(rb"\s*((?://|#|/\*).*)?")
_KEPT_IN_PLACE = re.compile(rb"noqa|isort|unused")  # what a comment says of an import that only runs its module


class Statement(NamedTuple):
    """An import on lines of its own."""

    items: frozenset[bytes]  # one for each name, as if that had the statement to itself
    line: int
    end_line: int


def run_among(nodes: "Sequence[Node]", parsed: Parsed) -> list[Statement]:
    """The imports around the one among these nodes, up to any other code. Empty if there is none."""
    for node in nodes:
        if node.type in parsed.syntax.imports and (statement := _statement(node, parsed)):
            before = list(_neighbours(node, parsed, "prev_named_sibling"))
            return [*reversed(before), statement, *_neighbours(node, parsed, "next_named_sibling")]
    return []


def _neighbours(node: "Node", parsed: Parsed, direction: str) -> Iterator[Statement]:
    while node := getattr(node, direction):
        if node.is_extra or node.type in parsed.syntax.prefixes:
            continue
        statement = _statement(node, parsed) if node.type in parsed.syntax.imports else None
        if not statement:
            return
        yield statement


def _statement(node: "Node", parsed: Parsed) -> Statement | None:
    if node.has_error or node.end_byte - node.start_byte > _LONGEST or not parsed.syntax.is_sortable(node, parsed):
        return None
    parts = [*reversed(prefixes_of(node, parsed.syntax.prefixes)), node]
    span = parsed.span(parts[0].start_byte, node.end_byte)
    before = parsed.source[parsed.span_of_line(span.line).start : span.start]
    after = _REST_OF_LINE.fullmatch(parsed.source, span.end, parsed.span_of_line(span.end_line).end)
    if before.strip() or not after or _KEPT_IN_PLACE.search(after[0]):
        return None
    try:
        items = _joined([*(_items(part, parsed) for part in parts), [after[0].strip()]])
    except RecursionError:  # a thousand braces
        return None
    return Statement(frozenset(items), span.line, span.end_line)


def _items(node: "Node", parsed: Parsed) -> list[bytes]:
    text = parsed.source[node.start_byte : node.end_byte]
    if node.type in parsed.syntax.verbatim:
        return [parsed.syntax.token(node, text)]
    if not node.child_count:
        return [text]
    common, listed = [], []
    for index, child in enumerate(node.children):
        is_listed = node.type in parsed.syntax.import_lists and node.field_name_for_child(index) != "module_name"
        if is_listed and child.is_named and not child.is_extra:
            listed += _items(child, parsed)
        elif child.type not in _PUNCTUATION:
            common.append(_items(child, parsed))
    return _joined([*common, listed or [b""]])


def _joined(parts: Sequence[Sequence[bytes]]) -> list[bytes]:
    return [b" ".join(filter(None, choice)) for choice in product(*parts)]
