"""What the queries for JavaScript and TypeScript cannot say."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from sizecheck_core._internal.code.model import (
    DEFAULT,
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
from sizecheck_core._internal.code.nesting import Regions
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import (
    Grammar,
    Mend,
    Syntax,
    blank,
    field,
    has_token,
    named_children,
    without_escaped_quotes,
)
from sizecheck_core._internal.languages.javascript.imports import outline_of
from sizecheck_core._internal.languages.javascript.titles import nameless_tests

if TYPE_CHECKING:
    from tree_sitter import Node

_SHAPES = ("interface_body", "object_type")
_LINE_BREAK = re.compile(rb"\s*\n\s*")
_ENDED_BY_A_BREAK = ("async", "return", "throw", "yield")  # which the grammar does not always see
_LONE_PARAMETER = re.compile(rb"[(\s]*[\w$]+[,)\s]*")
_TEST_CALL = re.compile(rb"""(?:Deno\.)?(?:it|test|describe|suite)\b[\w.]*\(\s*(["'`])(?P<title>.*?)\1\s*,""")
_REQUIRE = re.compile(rb"""\w+\s+(?:[\w$]+|\{[\w$\s,:]*\})\s*=\s*require\(["'][^"'\n]*["']\);?""")
_MARKUP_MENDS = (
    Mend(rb"(&)(?=[^<>{}();=]*[<{])(?<!&&)(?!&)", lambda _: b"+"),
    Mend(rb"""\s(class|for|default|in)=["'{]""", bytes.title),  # an attribute that is named like a keyword
)
_IMPORT_MENDS = (Mend(rb"\bimport (defer|source) (?!from\b)", blank),)
_TYPE_MENDS = (
    # A generic call signature that follows another member with no semicolon between them.
    Mend(
        rb"""(?s)[\w>\])}'"](?<!=>)(?:\s*+//[^\n]*+|\s*+/\*.*?\*/)*+[ \t\n]*\n[ \t]*([ \t])(?=<(?:\n|[A-Z]|const ))""",
        lambda _: b";",
    ),
    Mend(rb"""<(typeof import\(["'][^"'\n]*["']\))>\(""", lambda text: b"_" * len(text)),
    Mend(rb"\bexport (type) \*", blank),
    Mend(rb"[<,]\s*(in out|in|out) [A-Z]", blank),
    Mend(rb"""\bimport\(["'][^"'\n]*["']\)[\w.]+((?:<[^<>\n]*>)?(?:\[\])+|<[^<>\n]*>)""", blank),
)


class JavaScriptSyntax(Syntax):
    grammar = Grammar("tree_sitter_javascript", __package__)
    outline_query = "imports.scm"
    queries: tuple[str, ...] = ("facts.scm", "javascript.scm")
    mends: tuple[Mend, ...] = (*_IMPORT_MENDS, *_MARKUP_MENDS)
    wrappers = frozenset(
        "ambient_declaration export_statement expression_statement lexical_declaration variable_declaration".split()
    )
    prefixes = frozenset(["decorator"])
    type_prefix = re.compile(rb"(?:[:\s]|new\b|await\b)*")
    verbatim = frozenset(["string", "regex", "jsx_text", *_ENDED_BY_A_BREAK])
    strings = frozenset(["string", "template_string", "regex"])
    optional_tokens = frozenset([b";", b"|"])
    punctuated = frozenset(["for_statement"])
    loose_lists = frozenset(["interface_body", "object_type"])
    optional_nodes = Syntax.optional_nodes | {
        "empty_statement",
        "formal_parameters",
        "required_parameter",
        "union_type",
    }
    variables = frozenset(["variable_declarator"])
    headed = variables | frozenset(
        """abstract_class_declaration call_expression class_declaration enum_declaration field_definition
        function_declaration generator_function_declaration interface_declaration internal_module method_definition
        public_field_definition type_alias_declaration""".split()
    )
    imports = frozenset(["export_statement", "import_statement", "lexical_declaration", "variable_declaration"])
    import_lists = frozenset(["export_clause", "named_imports", "object_pattern"])
    bodies = frozenset(["class_body", "statement_block"])

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed)

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        """A test keeps its quotes, so that it never has the name of the thing that it tests."""
        text = parsed.text(name)
        if name.start_byte in parsed.captures.starts("role.test"):
            return f'"{" ".join(text[1:-1].split())}"'
        return DEFAULT if text == "exports" and name.type == "property_identifier" else text

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        """A top-level definition is public if `finish` sees it exported."""
        is_parameter = definition.parent and definition.parent.type.endswith("_parameter")
        declaration = definition.parent if is_parameter else definition
        modifiers = [parsed.text(node) for node in named_children(declaration, "accessibility_modifier")]
        if name.startswith("#") or "private" in modifiers:
            return Visibility.PRIVATE
        if "protected" in modifiers:
            return Visibility.PROTECTED
        is_member = definition.parent and definition.parent.type in ("class_body", "enum_body", *_SHAPES)
        return Visibility.PUBLIC if is_member or is_parameter else Visibility.INTERNAL

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        lone = field(function, "parameter")
        for node in [lone] if lone else named_children(field(function, "parameters")):
            target = field(node, "pattern") or field(node, "left") or node
            name = parsed.text(target) if target.type in ("identifier", "rest_pattern", "this") else ""
            its_type = self.type_text(field(node, "type"), parsed)
            has_default = node.type == "assignment_pattern" or field(node, "value") is not None
            is_optional = has_default or node.type == "optional_parameter" or "void" in its_type.split("|")
            if target.type == "rest_pattern":
                yield Parameter(name, Passing.REST, False, its_type)
            elif name != "this":
                yield Parameter(name, Passing.POSITIONAL, not is_optional, its_type)

    def duties(self, function: "Node", parsed: Parsed) -> Iterator[Duty]:
        if has_token(function, "async") or "Promise" in self.result(function, parsed):
            yield Duty.AWAIT
        if function.type == "method_definition":
            yield Duty.NO_INSTANCE if has_token(function, "static") else Duty.INSTANCE

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        if definition.type == "interface_declaration" or named_children(definition, "object_type"):
            yield Role.RECORD
        if definition.type == "abstract_class_declaration":
            yield Role.ABSTRACT
        tokens = {child.type for child in definition.children}
        is_in_interface = definition.parent is not None and definition.parent.type in _SHAPES
        is_abstract = is_in_interface or ("abstract" in tokens and "class" not in tokens)
        if is_abstract and "?" not in tokens:
            yield Role.REQUIRED
        if tokens & {"get", "set"}:
            yield Role.PROPERTY
        if "readonly" in tokens:
            yield Role.FINAL
        if "static" in tokens:
            yield Role.STATIC
        if "override_modifier" in tokens:
            yield Role.OVERRIDE

    def has_strict_types(self) -> bool:
        """Whether a new type takes the old values is for the compiler to say."""
        return False

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        nodes = named_children(arguments)
        counted = sum(node.type != "spread_element" for node in nodes)
        return Call(counted, spread=counted < len(nodes))

    def keys(self, literal: "Node") -> "list[Node | None]":
        keys = (field(entry, "key") or field(entry, "name") or entry for entry in named_children(literal))
        return [key if key.type.endswith("property_identifier") else None for key in keys]

    def entries(self, definition: "Node", parsed: Parsed) -> list[str] | None:
        value = field(definition, "value")
        if value and value.type in ("as_expression", "satisfies_expression"):
            value = named_children(value)[0]
        keys = self.keys(value) if value and value.type == "object" else [None]
        return None if None in keys else [parsed.text(key) for key in keys]

    def token(self, node: "Node", text: bytes) -> bytes:
        if node.type == "string":
            has_escapes = b"\\" in text and bool(named_children(node, "escape_sequence"))
            return b'"%s"' % (without_escaped_quotes(text[1:-1]) if has_escapes else text[1:-1])
        if node.type == "jsx_text":  # the space around a line break counts only between words, and then as one
            return b" ".join(filter(None, _LINE_BREAK.split(text)))
        if node.type in _ENDED_BY_A_BREAK and _is_before_a_break(node):
            return text + b"\n"
        return text

    def needs(self, punctuation: "Node", parent: "Node") -> bool:
        """A union may start with a bar. A comma after no item leaves a hole in an array."""
        if punctuation.type == "|":
            return parent.type != "union_type" or punctuation.start_byte != parent.start_byte
        before = punctuation.prev_sibling if parent.type in ("array", "array_pattern") else None
        return super().needs(punctuation, parent) or (before is not None and before.type in (",", "["))

    def is_optional(self, node: "Node", parsed: Parsed) -> bool:
        """`x =>` is `(x) =>`. A lone semicolon matters only as the body of an `if` or a loop."""
        if node.type == "empty_statement":
            return node.parent is not None and node.parent.type in ("program", "statement_block")
        if node.type in ("formal_parameters", "required_parameter"):
            return bool(_LONE_PARAMETER.fullmatch(parsed.source, *node.byte_range))
        return super().is_optional(node, parsed)

    def heading(self, node: "Node", parsed: Parsed) -> Names:
        if node.type == "call_expression":
            test = _TEST_CALL.match(parsed.source, *node.byte_range)
            return (f'"{" ".join(test["title"].decode(errors="replace").split())}"',) if test else ()
        if node.type in ("variable_declarator", "field_definition", "public_field_definition"):
            value = field(node, "value")
            if value is None or value.type not in ("arrow_function", "function_expression", "class"):
                return ()
        return (parsed.text(field(node, "name") or field(node, "property")),)

    def is_import(self, node: "Node", parsed: Parsed) -> bool:
        if node.type in ("import_statement", "export_statement"):
            return field(node, "source") is not None
        return bool(_REQUIRE.fullmatch(parsed.source, *node.byte_range))

    def is_sortable(self, node: "Node", parsed: Parsed) -> bool:
        only_runs = node.type == "import_statement" and not named_children(node, "import_clause")
        return self.is_import(node, parsed) and not only_runs

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        exports = defaultdict(list)
        for local, public in (*_declared_exports(definitions, parsed), *outline.exports):
            exports[(local,)].append(public)
        for names in exports.keys() & definitions.keys():
            definition = definitions[names]
            exported_as = tuple(dict.fromkeys((*definition.exported_as, *exports[names])))
            definitions[names] = evolve(definition, exported_as=exported_as, visibility=Visibility.PUBLIC)
        nameless = nameless_tests(parsed)
        for test in definitions.values():
            if test.kind is Kind.TEST and any(span.start in nameless for span in test.spans):
                definitions[test.names] = evolve(test, roles=test.roles | {Role.NAMELESS})


def _is_before_a_break(keyword: "Node") -> bool:
    after = keyword.next_sibling
    while after and after.is_extra:
        after = after.next_sibling
    return after is not None and after.start_point.row > keyword.end_point.row


def _declared_exports(definitions: dict[Names, Definition], parsed: Parsed) -> Iterator[tuple[str, str]]:
    """Pairs of the name here and the name to importers."""
    captures = parsed.captures
    statements: Regions[Node | None] = Regions(
        ((*node.byte_range, node) for node in captures.nodes("export.declaration")), outside=None
    )
    for definition in definitions.values():
        for span in definition.spans if definition.is_top_level else ():
            if statement := statements.at(span.end - 1):
                yield definition.name, DEFAULT if has_token(statement, "default") else definition.name
    yield DEFAULT, DEFAULT


class TypeScriptSyntax(JavaScriptSyntax):
    grammar = Grammar("tree_sitter_typescript", __package__, "language_typescript")
    queries = ("facts.scm", "typescript.scm")
    guard_queries = ("guards.scm", "typescript_guards.scm")
    mends: tuple[Mend, ...] = (*_TYPE_MENDS, *_IMPORT_MENDS)


class TsxSyntax(TypeScriptSyntax):
    grammar = Grammar("tree_sitter_typescript", __package__, "language_tsx")
    mends = (*_TYPE_MENDS, *_IMPORT_MENDS, *_MARKUP_MENDS)
