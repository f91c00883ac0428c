"""What Kotlin's query cannot say."""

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
    has_token,
    has_trailing_function,
    named_children,
)
from sizecheck_core._internal.languages.finishing import mark_test_classes
from sizecheck_core._internal.languages.kotlin.outline import outline_of
from sizecheck_core._internal.projects.jvm.classes import TEST_ANNOTATION

if TYPE_CHECKING:
    from tree_sitter import Node

_VISIBILITIES = {"private": Visibility.PRIVATE, "protected": Visibility.PROTECTED, "internal": Visibility.PROJECT}
_ROLES = {"operator": Role.IMPLICIT, "override": Role.OVERRIDE, "expect": Role.PARTIAL}
_BODIES = ("class_body", "enum_class_body", "function_body", "block", "getter")
_MAKES_A_TEST = re.compile(TEST_ANNOTATION)
_JVM_NAME = re.compile(rb'JvmName\(\s*"(\w+)"')
_LONGEST_HEADER = 300
_SOFT_KEYWORD = rb"(?:open|final|data|value|inner|sealed|expect|actual|annotation|const|operator|suspend|inline)"


def _as_statements(annotations: bytes) -> bytes:
    return re.sub(rb"\s(?=@|\Z)", b";", annotations).replace(b"@", b" ")


def _on_one_line(text: bytes) -> bytes:
    return b" " * len(text)


class KotlinSyntax(Syntax):
    grammar = Grammar("tree_sitter_kotlin", __package__)
    mends = (
        # The annotations of a top-level declaration become calls above it, where they are taken for an expression's.
        Mend(rb"(?m)^((?:@(?!file:)[\w.]+(?:\((?:[^()]|\([^()]*\))*+\))?\s+)+)", _as_statements),
        # A body on one line
        Mend(rb"\b(?:fun|val|var|override)\b[^\n]*?[^\s{;,]( )\}(?= *\}|\n|\Z|[),.])", lambda _: b";"),
        # A name that starts like an operator, or is spelt like a modifier
        Mend(rb"\n\s*(i)[ns][\d_]", bytes.upper),
        Mend(rb"(?<!fun )\b(%s)(?=[(.\[]| =| [-+*]|\s*[,)])" % _SOFT_KEYWORD, bytes.upper),
        Mend(rb"(@\w+(?:\([^()\n]*\))?)\s+(?:private )?[gs]et\b", blank),  # an annotation on an accessor
        Mend(rb"\bclass \w+(?:<[^\n]*>)?(\n(?:\s*@\w+(?:\([^\n]*\))?)*)\s*(?:\w+ )?constructor", _on_one_line),
        Mend(rb"\n\s*([gs])et\(", bytes.upper),  # a call that looks like an accessor
        Mend(rb'(\$+)"', blank),  # a string with a prefix
        Mend(rb"\n\s*(context\([^\n]*\))", blank),
        Mend(rb"\n\s*(?:is )?[\w.:]+( if [^\n]*?) ->", blank),  # a guard in `when`
        Mend(rb"\b(\d\w*__\w*)", lambda number: number.replace(b"_", b"0")),
    )
    inert_names = frozenset(
        """Deprecated JvmField JvmInline JvmName JvmOverloads JvmStatic JvmSynthetic OptIn PublishedApi Serializable
        Suppress Synchronized Throws""".split()
    )
    verbatim = strings = frozenset(["multiline_string_literal", "string_literal"])
    optional_tokens = frozenset([b";"])
    statement_starters = frozenset(b"+ - ++ -- [ ::".split())
    headed = frozenset(["class_declaration", "function_declaration", "object_declaration"])
    imports = frozenset(["import"])
    bodies = frozenset(["class_body"])

    def misread(self, root: "Node") -> "list[Node]":
        """`@Dsl annotation class Html` is also an infix call of a function named `class`."""
        return named_children(root, "annotated_expression", "assignment", "infix_expression")

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed.source.decode())

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        return parsed.text(name).strip("`")

    def heading(self, node: "Node", parsed: Parsed) -> Names:
        return tuple(name.strip("`") for name in super().heading(node, parsed))

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        written = (_VISIBILITIES.get(modifier) for modifier in _modifiers(definition, parsed))
        return next(filter(None, written), Visibility.PUBLIC)

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        modifiers = _modifiers(definition, parsed)
        yield from (role for modifier, role in _ROLES.items() if modifier in modifiers)
        if definition.type == "class_declaration":
            is_annotated = any(modifier.startswith("@") for modifier in modifiers)
            if "abstract" in modifiers or "sealed" in modifiers:
                yield Role.ABSTRACT
            elif "open" not in modifiers and has_token(definition, "class") and not is_annotated:
                yield Role.FINAL  # a plug-in may open one that has an annotation
        elif "abstract" in modifiers or (_is_in_an_interface(definition) and not self.body(definition)):
            yield from (Role.ABSTRACT, Role.REQUIRED)
        elif definition.type == "function_declaration" and any(map(_MAKES_A_TEST.match, modifiers)):
            yield Role.TEST
        if has_token(definition, "val"):
            yield Role.FINAL

    def duties(self, function: "Node", parsed: Parsed) -> list[Duty]:
        return [Duty.AWAIT] if "suspend" in _modifiers(function, parsed) else []

    def body(self, function: "Node") -> "Node | None":
        return child_of_type(function, *_BODIES)

    def result_node(self, function: "Node") -> "Node | None":
        if function.type == "property_declaration":
            return _after(":", child_of_type(function, "variable_declaration"))
        return _after(":", function) if function.type == "function_declaration" else None

    def result(self, function: "Node", parsed: Parsed) -> str:
        return self.type_text(self.result_node(function), parsed)

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        holder = child_of_type(function, "primary_constructor") or function
        passing = Passing.EITHER
        for node in named_children(child_of_type(holder, "class_parameters", "function_value_parameters")):
            if node.type not in ("class_parameter", "parameter"):
                continue
            name = parsed.text(child_of_type(node, "identifier")).strip("`")
            its_type = self.type_text(_after(":", node), parsed)
            if _is_variadic(node, parsed):
                yield Parameter(name, Passing.REST, False, its_type)
                yield Parameter(name, Passing.KEYWORD, False, its_type)
                passing = Passing.KEYWORD
            else:
                yield Parameter(name, passing, not _has_a_default(node), its_type)

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        if arguments.type == "annotated_lambda":
            return Call(0, has_trailing=True)
        positional, keywords, spread = 0, [], False
        for argument in named_children(arguments):
            if has_token(argument, "="):
                keywords.append(parsed.text(child_of_type(argument, "identifier")).strip("`"))
            else:
                spread = spread or bool(keywords) or parsed.text(argument).startswith("*")
                positional += not keywords
        return Call(positional, tuple(keywords), spread, has_trailing=has_trailing_function(arguments, parsed))

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        mark_test_classes(definitions)
        for names, definition in definitions.items():
            if definition.kind not in (Kind.MODULE, Kind.IMPORT, Kind.TYPE, Kind.INTERFACE):
                definitions[names] = evolve(definition, aliases=tuple(_names_in_java(definition, parsed)))


def _names_in_java(definition: Definition, parsed: Parsed) -> Iterator[str]:
    for span in definition.spans:
        header_end = min(span.end, span.start + _LONGEST_HEADER)
        yield from (name.decode() for name in _JVM_NAME.findall(parsed.source, span.start, header_end))
    if definition.kind in (Kind.FIELD, Kind.VARIABLE) or Role.PROPERTY in definition.roles:
        name = definition.name.removeprefix("is") if definition.name[2:3].isupper() else definition.name
        yield from (f"{verb}{name[:1].upper()}{name[1:]}" for verb in ("get", "set"))


def _modifiers(definition: "Node", parsed: Parsed) -> list[str]:
    return [parsed.text(node) for node in named_children(child_of_type(definition, "modifiers"))]


def _after(token: str, node: "Node | None") -> "Node | None":
    """The child that follows a token, but for any modifiers of its own."""
    children = node.children if node else []
    start = next((at for at, child in enumerate(children) if child.type == token), len(children))
    following = (child for child in children[start + 1 :] if child.is_named and not child.is_extra)
    return next((child for child in following if child.type != "type_modifiers"), None)


def _is_in_an_interface(member: "Node") -> bool:
    holder = member.parent.parent if member.parent else None
    is_declaration = member.type in ("function_declaration", "property_declaration")
    return is_declaration and holder is not None and has_token(holder, "interface")


def _is_variadic(parameter: "Node", parsed: Parsed) -> bool:
    before = parameter.prev_sibling
    modifiers = before if before and before.type == "parameter_modifiers" else child_of_type(parameter, "modifiers")
    return "vararg" in parsed.text(modifiers).split()


def _has_a_default(parameter: "Node") -> bool:
    following = parameter.next_sibling
    while following and following.is_extra:
        following = following.next_sibling
    return has_token(parameter, "=") or (following is not None and following.type == "=")


SYNTAX = KotlinSyntax()
