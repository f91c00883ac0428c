"""Which tests can be run alone, by the title that is written for them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.nesting import covered_by
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import field, named_children, node_around

if TYPE_CHECKING:
    from tree_sitter import Node

_PLAIN_CALLEE = re.compile(
    r"(?:it|test|specify|describe|context|suite)(?:\.(?:describe|concurrent|parallel|only|fails|failing))*"
)
_GROUP_WORDS = frozenset(["describe", "context", "suite"])
_SERIAL_MODE = re.compile(rb"""\.configure\(\{[^}]*["']serial["']""")
_FUNCTIONS = ("arrow_function", "function_expression")
_BLOCKS = ("statement_block", "program")


def nameless_tests(parsed: Parsed) -> set[int]:
    """Where those start that may have another title, may not be there, or may need the tests before them."""
    calls = sorted(parsed.captures.nodes("definition.test"), key=lambda call: call.start_byte)
    if not calls:
        return set()
    in_order = set(_blocks_in_order(calls, parsed))
    plain_blocks = {parsed.root} - in_order  # what stands right in one of these is in no loop, branch or helper
    nameless = set()
    for call in calls:
        if _block_around(call) not in plain_blocks or not _is_plain(call, parsed):
            nameless.add(call.start_byte)
        elif _is_group(call, parsed):
            bodies = (field(function, "body") for function in named_children(field(call, "arguments"), *_FUNCTIONS))
            plain_blocks.update(body for body in bodies if body and body not in in_order)
    return nameless


def _block_around(call: "Node") -> "Node | None":
    statement = call.parent.parent if call.parent and call.parent.type == "await_expression" else call.parent
    return statement.parent if statement and statement.type == "expression_statement" else None


def _is_plain(call: "Node", parsed: Parsed) -> bool:
    """Without a function of its own it may be given a macro, which can make up another title."""
    title, *others = named_children(field(call, "arguments"))
    text = parsed.text(title)[1:-1]
    is_as_written = bool(text) and text == " ".join(text.split()) and "\\" not in text and "${" not in text
    has_function = any(other.type in _FUNCTIONS for other in others[:2])
    return is_as_written and has_function and bool(_PLAIN_CALLEE.fullmatch(parsed.text(field(call, "function"))))


def _is_group(call: "Node", parsed: Parsed) -> bool:
    return not _GROUP_WORDS.isdisjoint(parsed.text(field(call, "function")).partition("(")[0].split("."))


def _blocks_in_order(calls: "list[Node]", parsed: Parsed) -> "Iterator[Node | None]":
    """Those that say so, and those with a variable that one of their tests assigns to."""
    for mode in _SERIAL_MODE.finditer(parsed.source):
        node = parsed.root.descendant_for_byte_range(mode.start(), mode.end())
        yield node_around(node, *_BLOCKS) if node else None
    in_a_test = covered_by(call for call in calls if not _is_group(call, parsed))
    for variable in parsed.captures.nodes("assigned"):
        if in_a_test.at(variable.start_byte):
            yield _block_declaring(variable, parsed)


def _block_declaring(variable: "Node", parsed: Parsed) -> "Node | None":
    block = node_around(variable, *_BLOCKS)
    while block:
        for declaration in named_children(block, "lexical_declaration", "variable_declaration"):
            if any(parsed.text(field(one, "name")) == parsed.text(variable) for one in named_children(declaration)):
                return block
        block = node_around(block, *_BLOCKS)
    return None
