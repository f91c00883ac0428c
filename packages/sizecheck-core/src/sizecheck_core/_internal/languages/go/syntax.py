"""What Go's query cannot say."""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import Call, Duty, Names, Outline, Parameter, Passing, Role, Visibility
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import Grammar, Mend, Syntax, field, named_children
from sizecheck_core._internal.languages.go.outline import outline_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SYNONYMS = {"interface{}": "any", "rune": "int32", "uint8": "byte"}
_SYNONYM = re.compile(r"\b(?:interface\{\}|rune\b|uint8\b)")
_RECEIVER_TYPE = re.compile(r"(\w+)(?:\[.*\])?\)")


class GoSyntax(Syntax):
    grammar = Grammar("tree_sitter_go", __package__)
    mends = (
        Mend(rb"\b(new)\((?![\w.*\[\]]+\))", bytes.title),  # of a value
        Mend(rb"\b(?:const|type|var) \([^()\n]*( )\)", lambda _: b";"),  # a group on one line
    )
    type_prefix = re.compile(rb"[*&]*")
    result_field = "result"
    verbatim = strings = frozenset(["interpreted_string_literal", "raw_string_literal"])
    optional_tokens = frozenset([b";"])
    punctuated = frozenset(["for_clause"])
    optional_nodes = Syntax.optional_nodes | {"statement_list"}
    variables = frozenset(["const_spec", "var_spec"])
    headed = variables | {"function_declaration", "method_declaration", "type_spec"}
    imports = frozenset(["import_declaration", "import_spec"])
    bodies = frozenset(["import_spec_list"])

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed.source)

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        return Visibility.PUBLIC if name[:1].isupper() else Visibility.PRIVATE

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        for declaration in named_children(field(function, "parameters")):
            its_type = self.type_text(field(declaration, "type"), parsed)
            names = [parsed.text(name) for name in declaration.children_by_field_name("name")]
            for name in names or [""]:
                if declaration.type == "variadic_parameter_declaration":
                    yield Parameter(name, Passing.REST, False, its_type)
                else:
                    yield Parameter(name, Passing.POSITIONAL, True, its_type)

    def result_node(self, function: "Node") -> "Node | None":
        result = field(function, "result")
        if result is None or result.type != "parameter_list":
            return result
        return field(next(iter(named_children(result)), None), "type")

    def result(self, function: "Node", parsed: Parsed) -> str:
        """Without the names that results may have."""
        result = field(function, "result")
        if result is None or result.type != "parameter_list":
            return self.type_text(result, parsed)
        types = []
        for declaration in named_children(result):
            count = len(declaration.children_by_field_name("name")) or 1
            types += [self.type_text(field(declaration, "type"), parsed)] * count
        return ",".join(types)

    def type_text(self, node: "Node | None", parsed: Parsed) -> str:
        if node and node.type == "function_type":
            parameters = ",".join(parameter.type for parameter in self.parameters(node, parsed))
            return f"func({parameters}){self.result(node, parsed)}"
        return _SYNONYM.sub(lambda name: _SYNONYMS[name[0]], super().type_text(node, parsed))

    def duties(self, function: "Node", parsed: Parsed) -> list[Duty]:
        return [Duty.INSTANCE] if function.type in ("method_declaration", "method_elem") else []

    def roles(self, definition: "Node", parsed: Parsed) -> list[Role]:
        return [Role.REQUIRED] if definition.type == "method_elem" else []

    def keys(self, literal: "Node") -> "list[Node | None]":
        keys = (field(entry, "key") for entry in named_children(literal))
        return [key if key and named_children(key, "identifier") else None for key in keys]

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        nodes = named_children(arguments)
        counted = sum(node.type != "variadic_argument" for node in nodes)
        return Call(counted, spread=counted < len(nodes))

    def heading(self, node: "Node", parsed: Parsed) -> Names:
        receiver = _RECEIVER_TYPE.search(parsed.text(field(node, "receiver")))
        names = super().heading(node, parsed)
        return (receiver[1], *names) if receiver else names

    def is_sortable(self, node: "Node", parsed: Parsed) -> bool:
        """A group is sorted within itself, and the comment above `import "C"` is code."""
        specs = named_children(node, "import_spec") if node.type == "import_declaration" else [node]
        return any(parsed.text(field(spec, "name")) != "_" and parsed.text(spec) != '"C"' for spec in specs)

    def unwritten(self, definition: "Node", parsed: Parsed) -> bytes:
        if definition.type != "const_spec" or definition.parent is None:
            return b""
        return _implied_values(definition.parent, parsed).get(definition.id, b"")


@functools.lru_cache(maxsize=1)  # each constant of a group asks in turn
def _implied_values(group: "Node", parsed: Parsed) -> dict[int, bytes]:
    """A constant with no value repeats the last one, and `iota` is its position."""
    implied = {}
    last_written = ""
    for position, constant in enumerate(named_children(group, "const_spec")):
        value = field(constant, "value")
        if value:
            last_written = parsed.compact(field(constant, "type")) + parsed.compact(value)
        if "iota" in last_written:
            implied[constant.id] = f"{position} {last_written}".encode()
        elif value is None:
            implied[constant.id] = last_written.encode()
    return implied


SYNTAX = GoSyntax()
