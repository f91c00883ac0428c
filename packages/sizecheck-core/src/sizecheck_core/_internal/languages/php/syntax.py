"""What PHP's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from sizecheck_core._internal.code.model import (
    Call,
    Definition,
    Duty,
    Names,
    Outline,
    Parameter,
    Passing,
    Reference,
    Role,
    Visibility,
)
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import (
    Grammar,
    Syntax,
    child_of_type,
    field,
    named_children,
    node_around,
    without_escaped_quotes,
)
from sizecheck_core._internal.languages.finishing import mark_test_classes
from sizecheck_core._internal.languages.php import Php

if TYPE_CHECKING:
    from tree_sitter import Node

_ROLES = {
    "abstract_modifier": Role.ABSTRACT,
    "final_modifier": Role.FINAL,
    "readonly_modifier": Role.FINAL,
    "static_modifier": Role.STATIC,
}
_STRINGS = ("encapsed_string", "string")
_MAKES_A_TEST = re.compile(r"@test\b|#\[(?:[^\]]*[\s,\\])?Test[\],]")
_PROVIDER = re.compile(r"""(?:@dataProvider\s+|\bDataProvider\(["'])(\w++)(?![:\\])""")
_TEST_VERBS = ("describe", "it", "test")
_MEANS_THE_SAME_IN_EITHER_QUOTES = re.compile(rb"""'((?:[^\\]|\\')*)'|"((?:[^\\$]|\\")*)\"""")


class PhpSyntax(Syntax):
    grammar = Grammar("tree_sitter_php", __package__, "language_php")
    inert_names = frozenset(["Override", "\\Override", "ReturnTypeWillChange", "\\ReturnTypeWillChange"])
    type_prefix = re.compile(rb"\(?(?:new\s+|\?)?")
    strings = frozenset([*_STRINGS, "heredoc", "nowdoc", "shell_command_expression", "text"])
    verbatim = strings | {"php_tag"}
    optional_nodes = frozenset(["arguments", "parenthesized_expression"])
    headed = frozenset(
        """class_declaration enum_declaration function_call_expression function_definition interface_declaration
        method_declaration trait_declaration""".split()
    )
    imports = frozenset(["namespace_use_declaration"])
    import_lists = frozenset(["namespace_use_group"])
    bodies = frozenset(["declaration_list", "enum_declaration_list"])

    def outline(self, parsed: Parsed) -> Outline:
        return Php.outline(parsed.source, "php")

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        """A test keeps its quotes, so that it never has the name of the thing that it tests."""
        text = parsed.text(name)
        return f'"{" ".join(text[1:-1].split())}"' if name.type in _STRINGS else text

    def heading(self, node: "Node", parsed: Parsed) -> Names:
        if node.type != "function_call_expression":
            return super().heading(node, parsed)
        title = _title(node) if parsed.text(field(node, "function")) in _TEST_VERBS else None
        return (self.name_of(title, parsed),) if title else ()

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        written = [parsed.text(node).lower() for node in named_children(definition, "visibility_modifier")]
        return next((one for one in (Visibility.PRIVATE, Visibility.PROTECTED) if one in written), Visibility.PUBLIC)

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        yield from (_ROLES[node.type] for node in named_children(definition, *_ROLES))
        if definition.type == "expression_statement" and not (_has_a_plain_title(definition) and _is_sure(definition)):
            yield Role.NAMELESS
        if definition.type != "method_declaration":
            return
        if not field(definition, "body"):
            yield from (Role.ABSTRACT, Role.REQUIRED)
        elif self.visibility(definition, "", parsed) is Visibility.PUBLIC and _is_test(definition, parsed):
            yield Role.TEST

    def duties(self, function: "Node", parsed: Parsed) -> list[Duty]:
        needs_instance = function.type == "method_declaration" and not child_of_type(function, "static_modifier")
        return [Duty.INSTANCE] if needs_instance else []

    def has_strict_types(self) -> bool:
        return False

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        for node in named_children(field(function, "parameters")):
            name, its_type = parsed.text(field(node, "name")).lstrip("&$"), self.type_text(field(node, "type"), parsed)
            if node.type == "variadic_parameter":
                yield Parameter(name, Passing.REST, False, its_type)
                yield Parameter(name, Passing.KEYWORD_REST, False, its_type)
            else:
                yield Parameter(name, Passing.EITHER, field(node, "default_value") is None, its_type)
        if "func_get_arg" in parsed.text(field(function, "body")):
            yield Parameter("", Passing.REST, False, "")

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        positional, keywords, spread = 0, [], False
        for argument in named_children(arguments):
            if name := field(argument, "name"):
                keywords.append(parsed.text(name))
            elif parsed.text(argument).startswith("..."):
                spread = True
            else:
                positional += 1
        return Call(positional, tuple(keywords), spread)

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        """A test uses the method that provides its data."""
        mark_test_classes(definitions)
        for node in parsed.captures.nodes("definition.method") if b"ataProvider" in parsed.source else ():
            owner = field(node_around(node, "class_declaration", "trait_declaration"), "name")
            names = (parsed.text(owner), parsed.text(field(node, "name")))
            if test := definitions.get(names):
                providers = _PROVIDER.findall(_marks_of(node, parsed))
                uses = [Reference((provider,), test.line, receiver=names[:1]) for provider in providers]
                definitions[names] = evolve(test, references=(*test.references, *uses))

    def token(self, node: "Node", text: bytes) -> bytes:
        """The space before an opening tag is printed, though the grammar skips it."""
        if node.type == "php_tag":
            before = node.prev_sibling
            return b" " * (node.start_byte - (before.end_byte if before else 0)) + text
        plain = _MEANS_THE_SAME_IN_EITHER_QUOTES.fullmatch(text) if node.type in _STRINGS else None
        return b"'%s'" % without_escaped_quotes(plain[1] or plain[2] or b"") if plain else text

    def is_optional(self, node: "Node", parsed: Parsed) -> bool:
        """`new Cart` is `new Cart()`."""
        if node.type == "parenthesized_expression":
            return super().is_optional(node, parsed)
        is_of_new = node.parent is not None and node.parent.type in ("anonymous_class", "object_creation_expression")
        return is_of_new and not named_children(node)

    def needs(self, punctuation: "Node", parent: "Node") -> bool:
        """A comma after no item leaves a place empty, where an array is taken apart."""
        return parent.type == "list_literal"


def _title(call: "Node") -> "Node | None":
    return child_of_type(child_of_type(field(call, "arguments"), "argument"), *_STRINGS)


def _has_a_plain_title(statement: "Node") -> bool:
    call = named_children(statement)[0]
    parts = named_children(_title(field(call, "object") or call))
    return all(part.type == "string_content" for part in parts)


def _is_sure(statement: "Node") -> bool:
    """Whether it stands in no loop and under no condition."""
    return node_around(statement, "if_statement", "for_statement", "foreach_statement", "while_statement") is None


def _is_test(method: "Node", parsed: Parsed) -> bool:
    is_marked = _MAKES_A_TEST.search(_marks_of(method, parsed)) is not None
    return is_marked or parsed.text(field(method, "name")).startswith("test")


def _marks_of(method: "Node", parsed: Parsed) -> str:
    """Its attributes, and the comment above it."""
    above = method.prev_sibling
    return parsed.text(field(method, "attributes")) + (parsed.text(above) if above and above.is_extra else "")


SYNTAX = PhpSyntax()
