"""What Rust's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import Call, Duty, Names, Outline, Parameter, Passing, Role, Visibility
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import Grammar, Mend, Syntax, blank, field, has_token, named_children
from sizecheck_core._internal.languages.rust.imports import attributes_of, outline_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DERIVE = re.compile(r"\bderive\(([^)]*)\)")
_LIFETIME = re.compile(r"\+?'(?!static\b)\w+[ ,]?")
_RECEIVER = re.compile(r"\(\s*(?P<borrowed>&\s*(?:'\w+\s+)?)?(?P<mutable>mut\s+)?self\b")
_TYPE_NAME = re.compile(r"(?<!')\b(?!(?:mut|dyn|const)\b)(?:\w+::)*(\w+)")


class RustSyntax(Syntax):
    grammar = Grammar("tree_sitter_rust", __package__)
    outline_query = "imports.scm"
    mends = (
        Mend(rb"\b(unsafe(?= +extern +(?:\"\w+\" *)?\{)|safe(?= +(?:fn|static)\b))", blank),
        Mend(rb"\b(try)!", bytes.title),  # the macro of the 2015 edition
    )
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
    bodies = frozenset(["declaration_list"])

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
        for modifier in named_children(definition, "visibility_modifier"):
            return Visibility.PUBLIC if parsed.text(modifier) == "pub" else Visibility.PROJECT
        if field(definition, "trait") or field(holder, "trait"):
            return Visibility.PUBLIC
        if holder and holder.type in ("trait_item", "enum_item", "enum_variant"):
            return self.visibility(holder, name, parsed)
        if definition.type == "macro_definition" and "macro_export" in attributes_of(definition, parsed):
            return Visibility.PUBLIC
        return Visibility.PRIVATE

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        if function.type == "ordered_field_declaration_list":  # of a tuple struct or variant
            for its_type in function.children_by_field_name("type"):
                yield Parameter("", Passing.POSITIONAL, True, self.type_text(its_type, parsed))
        for node in named_children(field(function, "parameters"), "parameter"):
            name = parsed.text(field(node, "pattern"))
            if name != "self":
                yield Parameter(name, Passing.POSITIONAL, True, self.type_text(field(node, "type"), parsed))

    def type_text(self, node: "Node | None", parsed: Parsed) -> str:
        return _LIFETIME.sub("", super().type_text(node, parsed)).replace("<>", "")

    def duties(self, function: "Node", parsed: Parsed) -> Iterator[Duty]:
        modifiers = " ".join(map(parsed.text, named_children(function, "function_modifiers")))
        yield Duty.AWAIT if "async" in modifiers else Duty.NOT_AWAIT
        if "unsafe" in modifiers:
            yield Duty.UNSAFE
        receiver = _RECEIVER.match(parsed.text(field(function, "parameters")))
        yield Duty.INSTANCE if receiver else Duty.NO_INSTANCE
        if receiver and not receiver["borrowed"]:
            yield Duty.OWNED
        elif receiver and receiver["mutable"]:
            yield Duty.MUTABLE

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        holder = definition.parent.parent if definition.parent else None
        is_in_trait = holder is not None and holder.type == "trait_item"
        if definition.type == "field_declaration" or (definition.type == "function_signature_item" and is_in_trait):
            yield Role.REQUIRED
        if definition.type == "struct_item":
            yield Role.RECORD
        if field(holder, "trait"):
            yield Role.OVERRIDE

    def derives(self, definition: "Node", parsed: Parsed) -> list[str]:
        lists = _DERIVE.findall(attributes_of(definition, parsed))
        return [path.rpartition(":")[2] for path in " ".join(lists).replace(",", " ").split()]

    def keys(self, literal: "Node") -> "list[Node | None]":
        entries = [entry for entry in named_children(literal) if entry != field(literal, "type")]
        return [_key_of(entry) for entry in entries if entry.type != "attribute_item"]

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


def _key_of(entry: "Node") -> "Node | None":
    if entry.type == "shorthand_field_initializer":
        return named_children(entry)[-1]
    return field(entry, "field") or field(entry, "name")


def _name_of_type(text: str) -> str:
    name = _TYPE_NAME.search(text)
    return name[1] if name else "impl"


SYNTAX = RustSyntax()
