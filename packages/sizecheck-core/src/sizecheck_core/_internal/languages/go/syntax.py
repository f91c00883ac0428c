"""What Go's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import Call, Outline, Parameter, Passing, Visibility
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import Grammar, Mend, Syntax, field, named_children
from sizecheck_core._internal.languages.go.outline import outline_of

if TYPE_CHECKING:
    from tree_sitter import Node


class GoSyntax(Syntax):
    grammar = Grammar("tree_sitter_go", __package__)
    mends = (
        Mend(rb"\b(new)\((?![\w.*\[\]]+\))", bytes.title),  # of a value
        Mend(rb"\b(?:const|type|var) \([^()\n]*( )\)", lambda _: b";"),  # a group on one line
    )
    type_prefix = re.compile(rb"[*&]*")
    result_field = "result"
    verbatim = frozenset(["interpreted_string_literal", "raw_string_literal"])
    optional_tokens = frozenset([b";"])
    punctuated = frozenset(["for_clause"])

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed.source)

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        return Visibility.PUBLIC if name[:1].isupper() else Visibility.PRIVATE

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        for declaration in named_children(field(function, "parameters")):
            its_type = parsed.compact(field(declaration, "type"))
            names = [parsed.text(name) for name in declaration.children_by_field_name("name")]
            for name in names or [""]:
                if declaration.type == "variadic_parameter_declaration":
                    yield Parameter(name, Passing.REST, False, its_type)
                else:
                    yield Parameter(name, Passing.POSITIONAL, True, its_type)

    def result(self, function: "Node", parsed: Parsed) -> str:
        """Without the names that results may have."""
        result = field(function, "result")
        if result is None or result.type != "parameter_list":
            return parsed.compact(result)
        types = []
        for declaration in named_children(result):
            count = len(declaration.children_by_field_name("name")) or 1
            types += [parsed.compact(field(declaration, "type"))] * count
        return ",".join(types)

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        nodes = named_children(arguments)
        return Call(len(nodes), spread=any(node.type == "variadic_argument" for node in nodes))

    def unwritten(self, definition: "Node", parsed: Parsed) -> bytes:
        """A constant with no value repeats the last one, and `iota` is its position."""
        if definition.type != "const_spec":
            return b""
        group = named_children(definition.parent, "const_spec")
        position = group.index(definition)
        last_with_value = next((spec for spec in group[position::-1] if field(spec, "value")), definition)
        meaning = parsed.compact(field(last_with_value, "type")) + parsed.compact(field(last_with_value, "value"))
        if "iota" in meaning:
            return f"{position} {meaning}".encode()
        return b"" if last_with_value == definition else meaning.encode()


SYNTAX = GoSyntax()
