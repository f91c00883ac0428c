"""What it means that a line starts where it does. The grammar forgives a stray indent or break, and Python does not."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.syntax import named_children

if TYPE_CHECKING:
    from tree_sitter import Node

_CLAUSES = ("elif_clause", "else_clause", "except_clause", "finally_clause")
_HOLD_STATEMENTS = ("module", "block", "decorated_definition")
_BEFORE_A_BRACKET = 4  # children at most, as in `from a import (`


def indentation_of(nodes: "Sequence[Node]") -> bytes:
    """For a statement or a clause, its depth and how far it is out of line. Within brackets, nothing."""
    start, depth = nodes[-1].start_byte, 0
    for parent, node in pairwise(nodes):
        depth += parent.type == "block"
        if node.start_byte == start and (parent.type in _HOLD_STATEMENTS or node.type in _CLAUSES):
            strays = {column - node.start_point.column for column in _columns_beside(node, parent)} - {0}
            return f"{depth} {sorted(strays)} {_extent(node, parent)}".encode()
    return b"" if any(_opens_bracket(node, before=start) for node in reversed(nodes)) else b"\n"


def _extent(node: "Node", parent: "Node") -> int:
    """How much lines up below a block's first statement. If that is pushed in, the grammar gives it to another."""
    if parent.type != "block" or parent.start_byte != node.start_byte:
        return 0
    return len(named_children(parent)) + len(named_children(node, *_CLAUSES))


def _columns_beside(node: "Node", parent: "Node") -> Iterator[int]:
    """Of what must start in the same column."""
    yield 0 if parent.type == "module" else parent.start_point.column
    after = node.next_named_sibling
    while after and after.is_extra:
        after = after.next_named_sibling
    for peer in (after, *named_children(node, *_CLAUSES)):
        if peer and peer.start_point.row > node.start_point.row and not _follows_semicolon(peer):
            yield peer.start_point.column


def _follows_semicolon(node: "Node") -> bool:
    before = node.prev_sibling
    return before is not None and before.type == ";" and before.end_point.row == node.start_point.row


def _opens_bracket(node: "Node", before: int) -> bool:
    children = filter(None, map(node.child, range(min(node.child_count, _BEFORE_A_BRACKET))))
    return any(child.type in ("(", "[", "{") and child.start_byte < before for child in children)
