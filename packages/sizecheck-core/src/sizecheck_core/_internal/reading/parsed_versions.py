"""A whole file in a language that has a parser."""

import bisect
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.code.import_runs import Statement, run_among
from sizecheck_core._internal.code.model import Span
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.places import Heading, headings_at, nodes_at
from sizecheck_core._internal.code.tokens import scan
from sizecheck_core._internal.reading.lexing import indentation_of
from sizecheck_core._internal.reading.versions import Ground, Version

if TYPE_CHECKING:
    from tree_sitter import Node

_MOST_DEPTH = 500
_LONGEST_TOKEN = 50_000  # bytes
_SEMICOLON = re.compile(rb"\s*;")


class ParsedVersion(Version):
    """Where the grammar fails, or the text is not for it, patterns answer as they do for any file."""

    def __init__(self, path: str, lines: Sequence[bytes]) -> None:
        super().__init__(path, lines)
        self._path = path
        self._is_too_deep = False

    @cached_property
    def _parsed(self) -> Parsed:
        language = languages.load(languages.language_of(self._path))
        return Parsed(self._source, language.syntax(extension(self._path)))

    @cached_property
    def _code(self) -> bytes:
        return self._parsed.syntax.code_in(self._source)

    @cached_property
    def _errors(self) -> tuple[Span, ...]:
        return self._parsed.unparsed()

    def _nodes_around(self, start: int, end: int) -> "list[Node] | None":
        """From the root down to `start`. None where the tree cannot answer for these bytes, or not in good time."""
        if self._is_too_deep or (self._code is not self._source and self._code[start:end] != self._source[start:end]):
            return None
        last_error = bisect.bisect_right(self._errors, end, key=lambda error: error.start) - 1
        if last_error >= 0 and self._errors[last_error].end >= start:
            return None
        nodes = nodes_at(self._parsed, start)
        self._is_too_deep = len(nodes) > _MOST_DEPTH
        return nodes

    def tokens(self, numbers: range) -> list[bytes] | None:
        start, end = self._offset(numbers.start), self._offset(numbers.stop)
        nodes = self._nodes_around(start, end)
        if nodes is None or any(map(self._is_vast_token, nodes[-2:])):
            return None
        tokens = [text for text, _, _ in scan(self._parsed, self._past_semicolon(start), self._past_semicolon(end))]
        if self.dialect.indentation_matters:
            tokens += filter(None, map(self._indentation, numbers))
        return tokens

    def _is_vast_token(self, node: "Node") -> bool:
        """Each of its lines would be compared by all of it."""
        return node.end_byte - node.start_byte > _LONGEST_TOKEN and self._ground_of(node) is not Ground.CODE

    def _past_semicolon(self, line_start: int) -> int:
        """One that starts a line ends the statement above, and goes with that."""
        semicolon = _SEMICOLON.match(self._source, line_start)
        return semicolon.end() if semicolon else line_start

    def _indentation(self, number: int) -> bytes:
        if not self.line(number).strip() or self.line(number - 1).rstrip(b"\r").endswith(b"\\"):
            return b""
        offset = self._first_character(number)
        nodes = nodes_at(self._parsed, offset)
        is_in_string = any(node.type in self._parsed.syntax.strings and node.start_byte < offset for node in nodes)
        if is_in_string or nodes[-1].is_extra:
            return b""
        return self._parsed.syntax.indentation(nodes)

    def _first_character(self, number: int) -> int:
        return self._offset(number) + len(indentation_of(self.line(number)))

    def _ground(self, offset: int) -> tuple[Ground, int]:
        nodes = self._nodes_around(offset, offset + 1) if offset >= 0 else None
        if nodes is None or (len(nodes) == 1 and self._code is not self._source):
            return super()._ground(offset)
        found = (Ground.CODE, offset)
        for node in nodes:
            ground = self._ground_of(node)
            if ground is Ground.STRING and found[0] is Ground.CODE:
                found = (ground, node.start_byte)
            elif ground is Ground.COMMENT:
                return ground, node.start_byte
            elif ground is Ground.IMPORT:
                found = (ground, offset)
        return found

    def _ground_of(self, node: "Node") -> Ground:
        kind, syntax = node.type, self._parsed.syntax
        if kind.endswith("comment"):
            return Ground.COMMENT
        if kind in syntax.strings:
            return Ground.COMMENT if syntax.is_docstring(node) else Ground.STRING
        if kind in syntax.imports and syntax.is_import(node, self._parsed):
            return Ground.IMPORT
        return Ground.CODE

    def headings(self, number: int) -> list[Heading] | None:
        offset = self._first_character(number)
        return headings_at(self._parsed, number) if self._nodes_around(offset, offset + 1) else None

    def imports_around(self, number: int) -> list[Statement]:
        offset = self._first_character(number)
        return run_among(self._nodes_around(offset, offset + 1) or (), self._parsed)
