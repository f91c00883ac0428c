"""What Rust's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import Call, Names, Outline, Parameter, Passing, Visibility
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import Grammar, Mend, Syntax, blank, field, has_token, named_children
from sizecheck_core._internal.languages.rust.imports import attributes_of, outline_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_NAME = re.compile(r"(?<!')\b(?!(?:mut|dyn|const)\b)(?:\w+::)*(\w+)")


class RustSyntax(Syntax):
    grammar = Grammar("tree_sitter_rust", __package__)
    outline_query = "imports.scm"
    mends = (Mend(rb"\b(unsafe(?= +extern +(?:\"\w+\" *)?\{)|safe(?= +(?:fn|static)\b))", blank),)
    wrappers = frozenset(["expression_statement"])
    prefixes = frozenset(["attribute_item"])
    type_prefix = re.compile(rb"(?:[&\s]|'\w+|mut\b|dyn\b|impl\b)*")
    verbatim = strings = frozenset(["string_literal", "raw_string_literal"])
    punctuated = frozenset(["token_tree_pattern"])
    headed = frozenset(
        """const_item enum_item function_item impl_item macro_definition mod_item static_item struct_item trait_item
        type_item union_item""".split()
    )
    imports = frozenset(["extern_crate_declaration", "mod_item", "use_declaration"])
    import_lists = frozenset(["use_list"])

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed)

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        text = parsed.text(name)
        if name.start_byte in parsed.captures.starts("extended"):
            return _name_of_type(text)
        if name.start_byte in parsed.captures.starts("request"):  # a macro that makes tests
            return f"{text}!"
        return text

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        """A variant, and what is in a trait or is written for one, is as public as what holds it."""
        holder = definition.parent.parent if definition.parent else None
        if named_children(definition, "visibility_modifier") or field(definition, "trait") or field(holder, "trait"):
            return Visibility.PUBLIC
        if holder and holder.type in ("trait_item", "enum_item"):
            return self.visibility(holder, name, parsed)
        if definition.type == "macro_definition" and "macro_export" in attributes_of(definition, parsed):
            return Visibility.PUBLIC
        return Visibility.PRIVATE

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        for node in named_children(field(function, "parameters"), "parameter"):
            name = parsed.text(field(node, "pattern"))
            if name != "self":
                yield Parameter(name, Passing.POSITIONAL, True, parsed.compact(field(node, "type")))

    def convention(self, function: "Node", parsed: Parsed) -> str:
        receivers = named_children(field(function, "parameters"), "self_parameter")
        modifiers = named_children(function, "function_modifiers")
        words = " ".join(map(parsed.text, modifiers + receivers)).split()
        return " ".join(word for word in words if word not in ("const", "mut"))

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        if arguments.type == "token_tree":
            return Call(0, spread=True)
        return Call(sum(node.type != "attribute_item" for node in named_children(arguments)))

    def needs(self, punctuation: "Node", parent: "Node") -> bool:
        """A comma makes a tuple of one item."""
        if parent.type in ("token_tree", "tuple_pattern", "tuple_type"):
            return sum(child.type == "," for child in parent.children) == 1 and has_token(parent, "(")
        return super().needs(punctuation, parent)

    def heading(self, node: "Node", parsed: Parsed) -> Names:
        if node.type == "impl_item":
            return (_name_of_type(parsed.text(field(node, "type"))),)
        is_declaration = node.type == "mod_item" and self.is_import(node, parsed)
        return () if is_declaration else super().heading(node, parsed)

    def is_import(self, node: "Node", parsed: Parsed) -> bool:
        return field(node, "body") is None

    def is_sortable(self, node: "Node", parsed: Parsed) -> bool:
        return self.is_import(node, parsed) and "macro_use" not in attributes_of(node, parsed)


def _name_of_type(text: str) -> str:
    name = _TYPE_NAME.search(text)
    return name[1] if name else "impl"


SYNTAX = RustSyntax()
