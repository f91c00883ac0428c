"""What the query for C# cannot say."""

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
    named_children,
)
from sizecheck_core._internal.languages.csharp import CSharp
from sizecheck_core._internal.languages.csharp.outline import short_names
from sizecheck_core._internal.languages.finishing import mark_test_classes
from sizecheck_core._internal.projects.dotnet import TEST_ATTRIBUTE

if TYPE_CHECKING:
    from tree_sitter import Node

_VISIBILITIES = {
    "public": Visibility.PUBLIC,
    "internal": Visibility.PROJECT,
    "protected": Visibility.PROTECTED,
    "private": Visibility.PRIVATE,
    "file": Visibility.PRIVATE,
}
_ROLES = {
    "abstract": Role.ABSTRACT,
    "const": Role.STATIC,
    "override": Role.OVERRIDE,
    "partial": Role.PARTIAL,
    "readonly": Role.FINAL,
    "sealed": Role.FINAL,
    "static": Role.STATIC,
}
_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "enum", "interface", "record", "struct"))
_MEMBERS = ("method_declaration", "property_declaration")
_HAS_CODE = re.compile(r"=>|\b(?:get|set|init)\s*\{")


class CSharpSyntax(Syntax):
    grammar = Grammar("tree_sitter_c_sharp", __package__)
    mends = (
        # Where only one branch of a condition makes sense with the code around it.
        Mend(rb"(?ms)^[ \t]*(#[ \t]*(?:else|elif)\b(?:(?!#[ \t]*if).)*?)^[ \t]*#[ \t]*endif", blank),
    )
    inert_names = frozenset(
        """Conditional DebuggerDisplay DebuggerStepThrough EditorBrowsable MethodImpl Obsolete Pure Serializable
        SuppressMessage""".split()
    )
    type_prefix = re.compile(rb"(?:(?:new|await)\s+)?(?:global::)?")
    verbatim = strings = frozenset(
        ["interpolated_string_expression", "raw_string_literal", "string_literal", "verbatim_string_literal"]
    )
    headed = _TYPES | {"constructor_declaration", *_MEMBERS}
    imports = frozenset(["using_directive"])
    bodies = frozenset(["declaration_list"])
    enclosures = frozenset(["file_scoped_namespace_declaration", "namespace_declaration"])
    paired = re.compile(rb"(?m)^[ \t]*#[ \t]*(?:(?P<opens>if|region)|endif|endregion)\b")

    def outline(self, parsed: Parsed) -> Outline:
        return CSharp.outline(parsed.source, "cs")

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        """A constructor would otherwise hide its class."""
        is_constructor = name.start_byte in parsed.captures.starts("role.constructor")
        return "constructor" if is_constructor else parsed.text(name).removeprefix("@")

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        modifiers = _modifiers(definition, parsed)
        for modifier, visibility in _VISIBILITIES.items():
            if modifier in modifiers:
                return visibility
        holder = _holder(definition)
        if holder not in _TYPES or "partial" in modifiers:
            return Visibility.PROJECT
        is_open = holder in ("enum_declaration", "interface_declaration") or definition.type == "parameter"
        is_explicit = child_of_type(definition, "explicit_interface_specifier")
        return Visibility.PUBLIC if is_open or is_explicit else Visibility.PRIVATE

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        modifiers = _modifiers(definition, parsed)
        yield from (role for modifier, role in _ROLES.items() if modifier in modifiers)
        if definition.type not in _MEMBERS:
            return
        has_code = field(definition, "body") or _HAS_CODE.search(parsed.text(definition))
        if "abstract" in modifiers or (_holder(definition) == "interface_declaration" and not has_code):
            yield from (Role.ABSTRACT, Role.REQUIRED)
        for attributes in named_children(definition, "attribute_list"):
            names = (parsed.text(field(attribute, "name")) for attribute in named_children(attributes, "attribute"))
            if any(TEST_ATTRIBUTE.fullmatch(name.rpartition(".")[2]) for name in names):
                yield Role.TEST

    def duties(self, function: "Node", parsed: Parsed) -> list[Duty]:
        needs_instance = function.type == "method_declaration" and "static" not in _modifiers(function, parsed)
        return [Duty.INSTANCE] if needs_instance else []

    def body(self, function: "Node") -> "Node | None":
        return field(function, "body") or child_of_type(function, "accessor_list", "arrow_expression_clause")

    def result_node(self, function: "Node") -> "Node | None":
        return field(function, "returns") or field(function, "type")

    def result(self, function: "Node", parsed: Parsed) -> str:
        return self.type_text(self.result_node(function), parsed)

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        """Without the `this` of an extension method. The grammar leaves the parts of `params` loose in the list."""
        parameters = child_of_type(function, "parameter_list", "bracketed_parameter_list")
        for node in named_children(parameters, "parameter"):
            modifiers = _modifiers(node, parsed)
            if "this" not in modifiers:
                passed_by = [modifier for modifier in modifiers if modifier in ("out", "ref")]
                its_type = " ".join([*passed_by, self.type_text(field(node, "type"), parsed)])
                yield Parameter(_name(node, parsed), Passing.EITHER, not has_token(node, "="), its_type)
        if parameters and has_token(parameters, "params"):
            its_type = self.type_text(field(parameters, "type"), parsed).removesuffix("[]")
            yield Parameter(_name(parameters, parsed), Passing.REST, False, its_type)
            yield Parameter(_name(parameters, parsed), Passing.KEYWORD, False, its_type)

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        """A named argument that stands before an unnamed one is in its own place."""
        names = [_name(argument, parsed) for argument in named_children(arguments, "argument")]
        positional = max((at for at, name in enumerate(names, 1) if not name), default=0)
        return Call(positional, tuple(names[positional:]))

    def keys(self, literal: "Node") -> "list[Node | None]":
        keys = (field(entry, "left") for entry in named_children(literal, "assignment_expression"))
        return [key for key in keys if key and key.type == "identifier"]

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        mark_test_classes(definitions)
        for names, definition in definitions.items():
            if definition.exported_as and definition.kind is Kind.TYPE:
                definitions[names] = evolve(definition, exported_as=(*names, *short_names(definition.name)))


def _name(node: "Node", parsed: Parsed) -> str:
    return parsed.text(field(node, "name")).removeprefix("@")


def _modifiers(definition: "Node", parsed: Parsed) -> list[str]:
    return [parsed.text(node) for node in named_children(definition, "modifier")]


def _holder(definition: "Node") -> str:
    """The type of the node whose body it is in."""
    holder = definition.parent.parent if definition.parent else None
    return holder.type if holder else ""


SYNTAX = CSharpSyntax()
