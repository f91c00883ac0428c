"""What Java's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from sizecheck_core._internal.code.model import (
    Definition,
    Duty,
    Kind,
    Names,
    Outline,
    Parameter,
    Passing,
    Role,
    Signature,
    Visibility,
)
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import Grammar, Mend, Syntax, blank, field, named_children
from sizecheck_core._internal.languages.finishing import mark_test_classes
from sizecheck_core._internal.languages.java.outline import outline_of
from sizecheck_core._internal.projects.jvm.classes import TEST_ANNOTATION

if TYPE_CHECKING:
    from tree_sitter import Node

_HOLD_PUBLIC_MEMBERS = ("annotation_type_body", "enum_body", "formal_parameters", "interface_body")
_UNCHECKED = re.compile(
    r"Runtime|Illegal(?:Argument|State)|UnsupportedOperation|NullPointer|NumberFormat|Unchecked|Error$"
)
_MAKES_A_TEST = re.compile(TEST_ANNOTATION)
_ACCESSOR = re.compile(r"[gs]et([A-Z]+)(\w*)")
_PACKAGE = re.compile(r"\b(?:[a-z]\w*\.)+(?=[A-Z])")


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
    bodies = frozenset(["class_body"])

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed.source.decode())

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        """A constructor would otherwise hide its class."""
        is_constructor = name.start_byte in parsed.captures.starts("role.constructor")
        return "constructor" if is_constructor else parsed.text(name)

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        modifiers = _modifiers(definition, parsed)
        for visibility in (Visibility.PRIVATE, Visibility.PROTECTED, Visibility.PUBLIC):
            if visibility in modifiers:
                return visibility
        is_open_by_place = definition.parent is not None and definition.parent.type in _HOLD_PUBLIC_MEMBERS
        return Visibility.PUBLIC if is_open_by_place else Visibility.INTERNAL

    def duties(self, function: "Node", parsed: Parsed) -> list[Duty]:
        needs_instance = function.type == "method_declaration" and "static" not in _modifiers(function, parsed)
        return [Duty.INSTANCE] if needs_instance else []

    def raises(self, function: "Node", parsed: Parsed) -> Iterator[str]:
        for clause in named_children(function, "throws"):
            names = (self.type_text(node, parsed) for node in named_children(clause))
            yield from (name for name in names if not _UNCHECKED.search(name))

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        modifiers = _modifiers(definition, parsed)
        if "final" in modifiers:
            yield Role.FINAL
        if "static" in modifiers:
            yield Role.STATIC
        if definition.type == "method_declaration" and any(map(_MAKES_A_TEST.match, modifiers)):
            yield Role.TEST
        if "@Override" in modifiers:
            yield Role.OVERRIDE
        if definition.type == "class_declaration" and "abstract" in modifiers:
            yield Role.ABSTRACT
        if definition.type == "method_declaration" and not field(definition, "body") and "native" not in modifiers:
            yield Role.REQUIRED

    def type_text(self, node: "Node | None", parsed: Parsed) -> str:
        return _PACKAGE.sub("", super().type_text(node, parsed))

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        _add_accessors(definitions)
        _add_aliases(definitions)
        mark_test_classes(definitions)

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        for node in named_children(field(function, "parameters"), "formal_parameter", "spread_parameter"):
            if node.type == "spread_parameter":
                *_, its_type, name = named_children(node)
                yield Parameter(parsed.text(name), Passing.REST, False, self.type_text(its_type, parsed))
            else:
                written = self.type_text(field(node, "type"), parsed) + parsed.compact(field(node, "dimensions"))
                yield Parameter(parsed.text(field(node, "name")), Passing.POSITIONAL, True, written)


def _add_aliases(definitions: dict[Names, Definition]) -> None:
    """Kotlin reads and writes a property where Java has a getter or a setter."""
    for names, definition in definitions.items():
        accessor = _ACCESSOR.fullmatch(definition.name)
        if accessor and definition.kind is Kind.METHOD:
            capitals, rest = accessor.groups()
            start = capitals[:-1].lower() + capitals[-1] if rest and len(capitals) > 1 else capitals.lower()
            definitions[names] = evolve(definition, aliases=(start + rest, f"is{capitals}{rest}"))


def _add_accessors(definitions: dict[Names, Definition]) -> None:
    """Each component of a record is a method too."""
    for names, definition in definitions.items():
        record = definitions.get(names[:-1])
        if record is None or record.kind is not Kind.TYPE or definition.kind is not Kind.FIELD:
            continue
        if any(one.name == definition.name for header in record.signatures for one in header.parameters):
            definitions[names] = evolve(definition, kind=Kind.METHOD, signatures=(_accessor_of(definition),))


def _accessor_of(component: Definition) -> Signature:
    return Signature(
        text=f"public {component.written_type} {component.name}()",
        line=component.line,
        parameters=(),
        result=component.written_type,
        duties=frozenset([Duty.INSTANCE]),
        is_strict=True,
    )


def _modifiers(definition: "Node", parsed: Parsed) -> list[str]:
    first = definition.child(0) if definition.child_count else None
    return [parsed.text(node) for node in first.children] if first and first.type == "modifiers" else []


SYNTAX = JavaSyntax()
