"""What Ruby's query cannot say."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from sizecheck_core._internal.code.model import (
    Call,
    Definition,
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
    Syntax,
    child_of_type,
    field,
    named_children,
    node_around,
    without_escaped_quotes,
)
from sizecheck_core._internal.languages.finishing import mark_test_classes
from sizecheck_core._internal.languages.ruby import Ruby

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS = ("method", "singleton_method")
_HOLDERS = ("class", "module")
_VISIBILITIES = {"private": Visibility.PRIVATE, "protected": Visibility.PROTECTED, "public": Visibility.PUBLIC}
_PASSINGS = {
    "destructured_parameter": Passing.POSITIONAL,
    "identifier": Passing.POSITIONAL,
    "optional_parameter": Passing.POSITIONAL,
    "keyword_parameter": Passing.KEYWORD,
    "splat_parameter": Passing.REST,
    "hash_splat_parameter": Passing.KEYWORD_REST,
}
_ANYTHING = (Parameter("", Passing.REST, False, ""), Parameter("", Passing.KEYWORD_REST, False, ""))
_SPREADS = ("forward_argument", "hash_splat_argument", "splat_argument")
_TEST_VERB = re.compile(r"[fx]?(?:describe|context|feature|it|specify|example|scenario|test)")
_MEANS_THE_SAME_IN_EITHER_QUOTES = re.compile(rb"""(["'])((?:[^\\#]|#(?![{@$])|\\\1)*)\1""")


class RubySyntax(Syntax):
    grammar = Grammar("tree_sitter_ruby", __package__)
    inert_names = frozenset(["Comparable"])
    type_prefix = re.compile(rb"(?:::)?")
    verbatim = strings = frozenset(["bare_string", "heredoc_body", "regex", "string", "subshell", "uninterpreted"])
    optional_tokens = frozenset([b";", b"(", b")"])
    optional_nodes = frozenset(["argument_list", "method_parameters"])
    headed = frozenset([*_METHODS, *_HOLDERS, "call"])
    imports = frozenset(["call"])
    bodies = frozenset(["body_statement"])

    def outline(self, parsed: Parsed) -> Outline:
        return Ruby.outline(parsed.source, "rb")

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        """A test keeps its quotes. A writer shares its reader's name, as they are written alike where they are used."""
        if name.type == "super":
            name = field(node_around(name, *_METHODS), "name") or name
        text = parsed.text(name)
        is_argument = name.parent is not None and name.parent.type == "argument_list"
        if is_argument and name.start_byte in parsed.captures.starts("role.test"):
            return _title(name, parsed)
        return text.removeprefix(":").removesuffix("=") if text[-2:-1].isalnum() or text[0] == ":" else text

    def string_of(self, string: "Node", parsed: Parsed) -> str:
        return parsed.text(string).removeprefix(":").removesuffix("=")

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        """A module that only holds others is not this file's to offer."""
        if definition.type in _HOLDERS:
            return Visibility.INTERNAL if _only_holds_others(definition) else Visibility.PUBLIC
        if name.startswith("@"):
            return Visibility.PRIVATE
        if definition.type in ("assignment", "singleton_method"):
            return Visibility.PUBLIC
        own = _VISIBILITIES.get(parsed.text(field(definition, "method")))
        return own or _VISIBILITIES.get(_section_of(definition, parsed), Visibility.PUBLIC)

    def unwritten(self, definition: "Node", parsed: Parsed) -> bytes:
        return _section_of(definition, parsed).encode() if definition.type == "method" else b""

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        title = next(iter(named_children(field(definition, "arguments"))), None)
        if field(definition, "block") and child_of_type(title, "interpolation", "escape_sequence"):
            yield Role.NAMELESS

    def has_strict_types(self) -> bool:
        return False

    def body(self, function: "Node") -> "Node | None":
        header = field(function, "parameters") or field(function, "name")
        return header.next_sibling if header and function.type in _METHODS else field(function, "block")

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        """What is defined without `def` takes anything, and so does a writer."""
        name = field(function, "name")
        if function.type not in _METHODS or (name and name.type == "setter"):
            yield from _ANYTHING
            return
        for node in named_children(field(function, "parameters")):
            if node.type == "forward_parameter":
                yield from _ANYTHING
            elif passing := _PASSINGS.get(node.type):
                is_required = passing in (Passing.POSITIONAL, Passing.KEYWORD) and not field(node, "value")
                yield Parameter(parsed.text(field(node, "name") or node), passing, is_required, "")

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        positional, keywords, spread = 0, [], arguments.type == "="  # what is assigned goes to the writer
        for argument in named_children(arguments):
            key = field(argument, "key") if argument.type == "pair" else None
            if key and key.type in ("hash_key_symbol", "simple_symbol"):
                keywords.append(parsed.text(key).removeprefix(":"))
            elif key or argument.type in _SPREADS:
                spread = True
            elif argument.type not in ("block_argument", "heredoc_body"):
                positional += 1
        return Call(positional, tuple(keywords), spread, keywords_may_be_one=bool(keywords))

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        """A call to `include` gives a base only to a class or a module."""
        mark_test_classes(definitions)
        for names, definition in definitions.items():
            if definition.bases and definition.kind is not Kind.TYPE:
                definitions[names] = evolve(definition, bases=())

    def token(self, node: "Node", text: bytes) -> bytes:
        plain = _MEANS_THE_SAME_IN_EITHER_QUOTES.fullmatch(text) if node.type == "string" else None
        return b'"%s"' % without_escaped_quotes(plain[2]) if plain else text

    def is_optional(self, node: "Node", parsed: Parsed) -> bool:
        """`super()` passes nothing, where `super` passes on what it was given. `name()` is never a variable."""
        return node.type == "method_parameters" or bool(named_children(node))

    def needs(self, punctuation: "Node", parent: "Node") -> bool:
        return punctuation.type == "," and parent.type in ("block_parameters", "left_assignment_list")

    def heading(self, node: "Node", parsed: Parsed) -> Names:
        if node.type != "call":
            return (parsed.text(field(node, "name")),)
        title = next(iter(named_children(field(node, "arguments"))), None)
        is_test = field(node, "block") and _TEST_VERB.fullmatch(parsed.text(field(node, "method")))
        return (_title(title, parsed),) if title and is_test else ()

    def is_import(self, node: "Node", parsed: Parsed) -> bool:
        return parsed.text(field(node, "method")) in ("require", "require_relative")

    def is_sortable(self, node: "Node", parsed: Parsed) -> bool:
        """Each runs its file."""
        return False


def _only_holds_others(holder: "Node") -> bool:
    inside = named_children(field(holder, "body"))
    return bool(inside) and not field(holder, "superclass") and all(node.type in _HOLDERS for node in inside)


def _title(title: "Node", parsed: Parsed) -> str:
    text = parsed.text(title)
    return f'"{" ".join((text[1:-1] if title.type == "string" else text).split())}"'


def _section_of(definition: "Node", parsed: Parsed) -> str:
    """The last word above it that stands alone and sets the visibility of what follows."""
    words = named_children(definition.parent, "identifier")
    above = (parsed.text(word) for word in reversed(words) if word.start_byte < definition.start_byte)
    return next((word for word in above if word in _VISIBILITIES), "")


SYNTAX = RubySyntax()
