"""A syntax tree as a row of tokens, without the differences that a formatter makes."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node, TreeCursor

OPEN, CLOSE = b"\0(", b"\0)"
_COMMENT = b"\0#"
_BRACKETS = frozenset([b"(", b")"])
_CLOSER_AHEAD = re.compile(rb"(?:\s++|(?://|#)[^\n]*+|/\*.*?\*/)*+[)\]}>]", re.DOTALL)

# A piece of source with its offset. A mark that a node starts or ends comes with that node.
Token = tuple[bytes, int, "Node | None"]


def scan(
    parsed: Parsed, start: int, end: int, leaving_out: Container[int] = (), whole: Container[int] = ()
) -> list[Token]:
    """The tokens that overlap these bytes, and the marks that fall among them.

    `leaving_out` holds ids of nodes, and so does `whole`, for those that are to be one token each.
    """
    return _Scanner(parsed, start, end, leaving_out, whole).scan()


class _Scanner:
    """Goes through the tree with a cursor, since it may be far deeper than Python's stack."""

    def __init__(
        self, parsed: Parsed, start: int, end: int, leaving_out: Container[int], whole: Container[int]
    ) -> None:
        self._parsed, self._source, self._syntax = parsed, parsed.source, parsed.syntax
        self._start, self._end = start, end
        self._leaving_out, self._whole = leaving_out, whole
        self._around: list[tuple[Node, bool]] = [(parsed.root, False)]  # each open node, and whether it is marked
        self._tokens: list[Token] = []
        self._scanned_to = start

    def scan(self) -> list[Token]:
        cursor = self._parsed.root.walk()
        has_more = self._go_down(cursor, node_start=0)
        while has_more:
            node = cursor.node
            assert node
            kind, start = node.type, node.start_byte
            if start >= self._end:
                break
            if start > self._scanned_to:
                self._add_gap(start)
            if node.id in self._leaving_out:
                self._scanned_to = node.end_byte
            elif node.id in self._whole:
                self._scanned_to = node.end_byte
                self._tokens.append((self._source[start : node.end_byte], start, None))
            elif node.child_count and not self._is_one_token(kind) and self._go_down(cursor, start):
                self._open(node, kind)
                continue
            else:
                self._add_leaf(node, kind)
            while not (has_more := cursor.goto_next_sibling()) and len(self._around) > 1:
                cursor.goto_parent()
                self._close()
        self._add_gap(self._end)
        return self._tokens

    def _is_one_token(self, kind: str) -> bool:
        return kind in self._syntax.verbatim or kind.endswith("comment")

    def _go_down(self, cursor: "TreeCursor", node_start: int) -> bool:
        if node_start >= self._start:
            return cursor.goto_first_child()
        return cursor.goto_first_child_for_byte(self._start) is not None

    def _open(self, node: "Node", kind: str) -> None:
        is_marked = not (kind in self._syntax.optional_nodes and self._syntax.is_optional(node, self._parsed))
        self._around.append((node, is_marked))
        if is_marked and node.start_byte >= self._start:
            self._tokens.append((OPEN + kind.encode(), node.start_byte, node))

    def _close(self) -> None:
        node, is_marked = self._around.pop()
        if is_marked and node.end_byte <= self._end:
            # A comment falls inside a statement that has no semicolon, and after one that has.
            place = len(self._tokens)
            while place and self._tokens[place - 1][0].startswith(_COMMENT):
                place -= 1
            self._tokens.insert(place, (CLOSE, node.start_byte, node))

    def _add_gap(self, end: int) -> None:
        """Text that is in no node: what was mended, what the grammar hides, or what is not for it."""
        text = self._source[self._scanned_to : end].strip()
        if text and text not in self._syntax.optional_tokens:
            self._tokens.append((text, end - 1, None))
        self._scanned_to = end

    def _add_leaf(self, node: "Node", kind: str) -> None:
        start, self._scanned_to = node.byte_range
        text = self._source[start : self._scanned_to]
        if kind in self._syntax.verbatim:
            text = self._syntax.token(node, text)
        elif kind.endswith("comment"):
            text = _COMMENT + b" ".join(text.split())
        elif not node.is_named:
            text = text.strip()
            if self._means_nothing(node, text):
                return
            if text in self._syntax.statement_starters and self._starts_a_line(start):
                text = b"\n" + text
        if text:
            self._tokens.append((text, start, None))

    def _starts_a_line(self, offset: int) -> bool:
        while offset and self._source[offset - 1] in b" \t":
            offset -= 1
        return self._source[offset - 1 : offset] == b"\n"

    def _means_nothing(self, punctuation: "Node", text: bytes) -> bool:
        parent, is_marked = self._around[-1]
        if text in _BRACKETS:
            return not is_marked
        if text == b",":
            end = punctuation.end_byte
            is_trailing = end == parent.end_byte or bool(_CLOSER_AHEAD.match(self._source, end))
            is_optional = is_trailing or parent.type in self._syntax.loose_lists
        else:
            is_optional = text in self._syntax.optional_tokens
        return is_optional and not self._syntax.needs(punctuation, parent)
