"""The types that come with a definition: whoever calls a function holds its result, without having to name its type."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import MEMBERS, Definition, Kind, Reference, Role, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.split.pieces.piece import words_in

_MOST_HOPS = 4
_QUOTED = re.compile(r"""["'](.*?)["']""")
_DOTTED = re.compile(r"\w+(?:\.\w+)*")


class HeldTypes:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._shown: dict[Symbol, list[Symbol]] = {}

    def of(self, used: list[Symbol]) -> list[Symbol]:
        """Those of the code that uses all these, nearest first."""
        return list(walk(used, self._shown_by, most_hops=_MOST_HOPS))

    def _shown_by(self, symbol: Symbol) -> list[Symbol]:
        if symbol not in self._shown:
            definition = self._index.definition(symbol) if symbol.names else None
            self._shown[symbol] = list(dict.fromkeys(self._find(symbol, definition))) if definition else []
        return self._shown[symbol]

    def _find(self, symbol: Symbol, definition: Definition) -> Iterator[Symbol]:
        if definition.kind in MEMBERS:
            yield self._index.owner_of(symbol)
        if definition.kind is Kind.INTERFACE:  # a class's members show their types only to those that use them
            members = self._index.scopes[symbol.path].definitions
            yield from (Symbol(symbol.path, names) for names in members if names[:-1] == symbol.names)
        is_inferred = has_unwritten_result(definition) or not (definition.signatures or definition.written_type)
        for reference in definition.references if is_inferred else _in_written_type(definition):
            yield from (other for other in self._index.follow(symbol, reference).named if other.names)


def has_unwritten_result(function: Definition) -> bool:
    """In a language with strict types, that means that there is no result."""
    is_plain = Role.CONSTRUCTOR not in function.roles
    return is_plain and any(not (signature.result or signature.is_strict) for signature in function.signatures)


def quoted_types(definition: Definition) -> Iterator[Reference]:
    """The names in the annotations that are written as strings, which are no references to the index."""
    for signature in definition.signatures:
        for written in signature.result, *(parameter.type for parameter in signature.parameters):
            yield from _quoted(written, signature.line)
    yield from _quoted(definition.written_type, definition.line)


def _quoted(written: str, line: int) -> Iterator[Reference]:
    for quoted in _QUOTED.findall(written):
        for name in _DOTTED.findall(quoted):
            yield Reference(tuple(name.split(".")), line, is_annotation=True)


def _in_written_type(definition: Definition) -> list[Reference]:
    written = [definition.written_type, *(signature.text for signature in definition.signatures)]
    words = words_in(text.encode() for text in written).union(definition.type)
    return [reference for reference in definition.references if reference.names[-1] in words]
