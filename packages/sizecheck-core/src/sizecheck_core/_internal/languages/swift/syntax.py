"""What Swift's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from sizecheck_core._internal.code.model import (
    Call,
    Definition,
    Duty,
    Kind,
    Names,
    Outline,
    Parameter,
    Passing,
    Role,
    Visibility,
)
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import (
    Grammar,
    Mend,
    Syntax,
    blank,
    child_of_type,
    field,
    has_token,
    has_trailing_function,
    named_children,
)
from sizecheck_core._internal.languages.finishing import mark_test_classes
from sizecheck_core._internal.languages.swift import Swift

if TYPE_CHECKING:
    from tree_sitter import Node

_VISIBILITIES = {
    "open": Visibility.PUBLIC,
    "public": Visibility.PUBLIC,
    "package": Visibility.PROJECT,
    "internal": Visibility.PROJECT,
    "fileprivate": Visibility.PRIVATE,
    "private": Visibility.PRIVATE,
}
_ROLES = {
    "@main": Role.ENTRY_POINT,
    "class": Role.STATIC,
    "final": Role.FINAL,
    "override": Role.OVERRIDE,
    "static": Role.STATIC,
}
_BODIES = ("class_body", "computed_property", "function_body")
_TEST_ATTRIBUTE = re.compile(r"@(?:Testing\.)?Test\b")


class SwiftSyntax(Syntax):
    grammar = Grammar("tree_sitter_swift", __package__)
    mends = (
        Mend(rb"\b(nonisolated\((?:unsafe|nonsending)\)|sending|unsafe(?= \w))", blank),
        Mend(rb"\bfor (?:try )?await \w+ in (try)\b", blank),
        Mend(rb"(&)(?:<<|>>)", blank),
        Mend(rb"\b(?:if|while) (?:let|var) \w+ = ((?:try[?!]? )?await) ", blank),
        Mend(rb"(?m)^[ \t]*(#(?:if|elseif|else|endif|warning|error)\b.*)", blank),  # where the grammar allows none
        Mend(rb"(?:[(,:=]|return) ?(\(\))(?=[,)\n])", lambda _: b"[]"),  # the empty tuple
        Mend(rb"\bas([?!]) [^\n]*\?\?", blank),
    )
    inert_names = frozenset(
        "MainActor Sendable _spi available discardableResult inlinable inline preconcurrency usableFromInline".split()
    )
    type_prefix = re.compile(rb"(?:(?:try[?!]?|await|any|some)\s+)*")
    verbatim = strings = frozenset(["line_string_literal", "multi_line_string_literal", "raw_string_literal"])
    optional_tokens = frozenset([b";"])
    headed = frozenset(["class_declaration", "function_declaration", "init_declaration", "protocol_declaration"])
    imports = frozenset(["import_declaration"])
    bodies = frozenset(["class_body", "enum_class_body"])
    paired = re.compile(rb"(?m)^[ \t]*#(?:(?P<opens>if)|endif)\b")

    def outline(self, parsed: Parsed) -> Outline:
        return Swift.outline(parsed.source, "swift")

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        return parsed.text(name).strip("`")

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        """A member of an extension has that of the extension, unless it says otherwise."""
        holder = definition.parent.parent if definition.parent else None
        around = _modifiers(holder, parsed) if holder and has_token(holder, "extension") else []
        written = (_VISIBILITIES.get(modifier) for modifier in (*_modifiers(definition, parsed), *around))
        return next(filter(None, written), Visibility.PROJECT)

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        modifiers = _modifiers(definition, parsed)
        yield from (role for modifier, role in _ROLES.items() if modifier in modifiers)
        if _is_constant(definition, parsed):
            yield Role.FINAL
        if definition.type == "init_declaration" and not self.body(definition):
            yield from (Role.ABSTRACT, Role.REQUIRED)
        if definition.type == "function_declaration" and _is_test(definition, modifiers, parsed):
            yield Role.TEST

    def duties(self, function: "Node", parsed: Parsed) -> Iterator[Duty]:
        yield Duty.IN_ORDER
        if has_token(function, "async"):
            yield Duty.AWAIT
        if "mutating" in _modifiers(function, parsed):
            yield Duty.MUTABLE

    def raises(self, function: "Node", parsed: Parsed) -> list[str]:
        return ["Error"] if parsed.text(child_of_type(function, "throws", "throws_clause")).startswith("throws") else []

    def body(self, function: "Node") -> "Node | None":
        return child_of_type(function, *_BODIES)

    def result_node(self, function: "Node") -> "Node | None":
        if annotation := child_of_type(function, "type_annotation"):
            return named_children(annotation)[-1]
        arrow = next((child for child in function.children if child.type == "->"), None)
        return arrow.next_named_sibling if arrow else None

    def result(self, function: "Node", parsed: Parsed) -> str:
        return self.type_text(self.result_node(function), parsed)

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        """A parameter goes by its label, since callers never see its own name."""
        if has_token(function, "struct"):
            yield from self._memberwise(function, parsed)
        for node in named_children(function, "parameter"):
            label, *_ = (parsed.text(name).strip("`") for name in named_children(node, "simple_identifier") or [node])
            its_type = self.type_text(named_children(node)[-1], parsed)
            is_variadic = has_token(node, "...")
            is_required = not is_variadic and (node.next_sibling is None or node.next_sibling.type != "=")
            if label != "_":
                yield Parameter(label, Passing.KEYWORD, is_required, its_type)
            elif not is_variadic:
                yield Parameter("", Passing.POSITIONAL, is_required, its_type)
            if is_variadic:
                yield Parameter("", Passing.REST, False, its_type)

    def _memberwise(self, struct: "Node", parsed: Parsed) -> Iterator[Parameter]:
        """What the compiler's own initialiser takes. A wrapper may supply a value, or ask for another type."""
        for stored in named_children(self.body(struct), "property_declaration"):
            modifiers, has_value = _modifiers(stored, parsed), field(stored, "value") is not None
            if self.body(stored) or "static" in modifiers or (has_value and _is_constant(stored, parsed)):
                continue
            its_type = self.result(stored, parsed)
            starts_as_nil = its_type.endswith(("?", "!")) and not _is_constant(stored, parsed)
            is_required = not (has_value or starts_as_nil or any(one.startswith("@") for one in modifiers))
            for name in named_children(stored, "pattern"):
                yield Parameter(parsed.text(name).strip("`"), Passing.KEYWORD, is_required, its_type)

    def unwritten(self, definition: "Node", parsed: Parsed) -> bytes:
        is_struct = definition.type == "class_declaration" and has_token(definition, "struct")
        return repr(list(self._memberwise(definition, parsed))).encode() if is_struct else b""

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        """With several closures after it, or labels and no values, its arguments are not counted."""
        is_closure = arguments.type == "lambda_literal"
        has_trailing = is_closure or has_trailing_function(arguments, parsed)
        given = [] if is_closure else named_children(arguments, "value_argument")
        if any(field(argument, "value") is None for argument in given):
            return Call(0, spread=True)
        labels = [parsed.text(field(argument, "name")).strip("`") for argument in given]
        has_more = has_trailing and _has_several_closures(arguments)
        return Call(labels.count(""), tuple(filter(None, labels)), has_more, has_trailing=has_trailing)

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        """A struct has the compiler's initialiser only if none is written in its own body."""
        mark_test_classes(definitions)
        for names, definition in definitions.items():
            written = definitions.get((*names, "init")) if definition.kind is Kind.TYPE else None
            if written and any(definition.holds_line(span.line) for span in written.spans):
                definitions[names] = evolve(definition, signatures=())


def _has_several_closures(arguments: "Node") -> bool:
    """The grammar puts them beside the arguments, or after `try` in a call of their own."""
    suffix = arguments.parent
    while suffix and not child_of_type(suffix, "lambda_literal"):
        suffix = suffix.next_named_sibling or suffix.parent
    return len(named_children(suffix, "lambda_literal")) > 1


def _modifiers(definition: "Node", parsed: Parsed) -> list[str]:
    return [parsed.text(node) for node in named_children(child_of_type(definition, "modifiers"))]


def _is_constant(definition: "Node", parsed: Parsed) -> bool:
    return parsed.text(child_of_type(definition, "value_binding_pattern")) == "let"


def _is_test(function: "Node", modifiers: list[str], parsed: Parsed) -> bool:
    if any(map(_TEST_ATTRIBUTE.match, modifiers)):
        return True
    is_method = function.parent is not None and function.parent.type == "class_body"
    is_plain = not child_of_type(function, "parameter") and {"static", "class", "private"}.isdisjoint(modifiers)
    return is_method and is_plain and parsed.text(field(function, "name")).startswith("test")


SYNTAX = SwiftSyntax()
