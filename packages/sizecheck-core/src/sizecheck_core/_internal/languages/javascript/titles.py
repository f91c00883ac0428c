"""Whether a test is always there, under the title that is written for it."""

import re
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import field, named_children

if TYPE_CHECKING:
    from tree_sitter import Node

_PLAIN_CALLEE = re.compile(
    r"(?:it|test|specify|describe|context|suite)(?:\.(?:describe|concurrent|parallel|only|fails|failing))*"
)
_IN_ORDER = re.compile(rb"""configure\(\{[^}]*["']serial["']""")
_FUNCTIONS = ("arrow_function", "function_expression")


def has_plain_title(call: "Node", parsed: Parsed) -> bool:
    """It stands at the top of its file or of a group that does, and in no loop, branch or helper."""
    if not _is_plain(call, parsed):
        return False
    statement = call.parent.parent if call.parent and call.parent.type == "await_expression" else call.parent
    block = statement.parent if statement and statement.type == "expression_statement" else None
    if block is None or _runs_in_order(block, parsed):
        return False
    if block.type == "program":
        return True
    callback = block.parent
    arguments = callback.parent if callback and callback.type in _FUNCTIONS else None
    group = arguments.parent if arguments and arguments.type == "arguments" else None
    return group is not None and _is_group(group, parsed) and has_plain_title(group, parsed)


def _is_plain(call: "Node", parsed: Parsed) -> bool:
    """Without a function of its own it may be given a macro, which can make up another title."""
    title, *others = named_children(field(call, "arguments"))
    text = parsed.text(title)[1:-1]
    is_as_written = bool(text) and text == " ".join(text.split()) and "\\" not in text and "${" not in text
    has_function = any(other.type in _FUNCTIONS for other in others[:2])
    return is_as_written and has_function and bool(_PLAIN_CALLEE.fullmatch(parsed.text(field(call, "function"))))


def _is_group(call: "Node", parsed: Parsed) -> bool:
    """A test inside a test is not there until the outer one runs."""
    return not {"describe", "context", "suite"}.isdisjoint(parsed.text(field(call, "function")).split("."))


def _runs_in_order(block: "Node", parsed: Parsed) -> bool:
    """Then each of its tests may need those before it."""
    return bool(_IN_ORDER.search(parsed.source, *block.byte_range))
