"""What Java's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import Outline, Parameter, Passing, Visibility
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import Grammar, Mend, Syntax, blank, field, has_token, named_children
from sizecheck_core._internal.languages.java.outline import outline_of

if TYPE_CHECKING:
    from tree_sitter import Node


class JavaSyntax(Syntax):
    grammar = Grammar("tree_sitter_java", __package__)
    mends = (
        Mend(rb"\bimport (module) ", blank),
        Mend(rb"\b(?:case|instanceof) ((?:\w+\.)+)\w+\(", blank),  # a record pattern with a qualified name
        Mend(rb"(@\w+) *\.\.\.", blank),  # an annotation on variable arguments
    )
    inert_names = frozenset(
        """Cloneable Deprecated FunctionalInterface Nonnull NotNull Nullable Override SafeVarargs Serializable
        SuppressWarnings""".split()
    )
    type_prefix = re.compile(rb"(?:new\s+)?")
    result_field = "type"
    verbatim = strings = frozenset(["string_literal"])
    headed = frozenset(
        """annotation_type_declaration class_declaration constructor_declaration enum_declaration interface_declaration
        method_declaration record_declaration""".split()
    )
    imports = frozenset(["import_declaration"])

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed.source)

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        """A constructor would otherwise hide its class."""
        is_constructor = name.start_byte in parsed.captures.starts("role.constructor")
        return "constructor" if is_constructor else parsed.text(name)

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        for modifiers in named_children(definition, "modifiers"):
            if has_token(modifiers, "private"):
                return Visibility.PRIVATE
            if has_token(modifiers, "public"):
                return Visibility.PUBLIC
        return Visibility.INTERNAL

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        for node in named_children(field(function, "parameters"), "formal_parameter", "spread_parameter"):
            if node.type == "spread_parameter":
                *_, its_type, name = named_children(node)
                yield Parameter(parsed.text(name), Passing.REST, False, parsed.compact(its_type))
            else:
                written = parsed.compact(field(node, "type")) + parsed.compact(field(node, "dimensions"))
                yield Parameter(parsed.text(field(node, "name")), Passing.POSITIONAL, True, written)


SYNTAX = JavaSyntax()
