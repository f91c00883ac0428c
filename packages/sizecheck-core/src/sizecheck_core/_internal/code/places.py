"""What lies around one place in a parsed file. This needs no query, and compiling one takes longer than most diffs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import field, named_children

if TYPE_CHECKING:
    from tree_sitter import Node


class Heading(NamedTuple):
    """A definition that holds some lines."""

    names: Names
    line: int  # where it starts, after any decorators
    end_line: int
    runs_in_order: bool  # a variable whose value is worked out as the file is loaded


def nodes_at(parsed: Parsed, offset: int) -> "list[Node]":
    """From the root down to the smallest that holds this byte."""
    cursor, nodes = parsed.root.walk(), [parsed.root]
    while cursor.goto_first_child_for_byte(offset) is not None:
        node = cursor.node
        if node is None or node.start_byte > offset:
            break
        nodes.append(node)
    return nodes


def headings_at(parsed: Parsed, line: int) -> list[Heading]:
    """Outermost first. A field or a local variable has none of its own."""
    syntax = parsed.syntax
    headings: list[Heading] = []
    names: Names = ()
    for node in _nodes_on(parsed, line):
        if node.type not in syntax.headed:
            continue
        own = syntax.heading(node, parsed)
        is_variable = not own and not headings and node.type in syntax.variables
        if is_variable:
            own = _variable_name(node, parsed)
        if own:
            names += own
            span = parsed.span(*node.byte_range)
            calls = is_variable and parsed.source.find(b"(", span.start, span.end) >= 0
            headings.append(Heading(names, span.line, span.end_line, calls))
    return headings


def _variable_name(node: "Node", parsed: Parsed) -> Names:
    name = parsed.text(field(node, "name") or field(node, "left"))
    has_value = field(node, "value") or field(node, "right")
    return (name,) if has_value and name.isidentifier() else ()


def _nodes_on(parsed: Parsed, line: int) -> "Iterator[Node]":
    """Down through the first node on the line at each level. A decorator stands for what it decorates."""
    syntax = parsed.syntax
    start, end, *_ = parsed.span_of_line(line)
    node = parsed.root.first_named_child_for_byte(start)
    while node and node.start_byte <= end:
        while node.type in syntax.prefixes and node.next_named_sibling:
            node = node.next_named_sibling
        yield node
        inner = node.first_named_child_for_byte(start)
        if node.type in syntax.wrappers and inner and inner.type == "decorator":
            inner = named_children(node)[-1]
            end = max(end, inner.start_byte)
        node = inner
