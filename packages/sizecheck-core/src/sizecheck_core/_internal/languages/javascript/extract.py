"""The definitions in JavaScript, TypeScript, and the scripts of Vue and Svelte components."""

import re
import zlib
from typing import TYPE_CHECKING

from sizecheck_core._internal.languages.facts import Definition, Facts, Import, Kind
from sizecheck_core._internal.languages.javascript.imports import specifiers, take_imports
from sizecheck_core._internal.languages.syntax import Grammar, Syntax, children, field, first_name, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = "(comment) @comment [(string_fragment) (regex_pattern)] @string (return_statement) @shape"
_JSX_QUERY = f"{_QUERY} (jsx_text) @prose"
_JAVASCRIPT = Grammar("tree_sitter_javascript", _JSX_QUERY, member_access=("?.", "!."), semicolons_are_layout=True)
_TYPESCRIPT = _JAVASCRIPT._replace(module="tree_sitter_typescript", query=_QUERY, function="language_typescript")
_TSX = _TYPESCRIPT._replace(query=_JSX_QUERY, function="language_tsx")

_FUNCTIONS = (
    *("function_declaration", "generator_function_declaration", "function_signature"),
    *("function_expression", "generator_function", "arrow_function", "method_definition"),
)
_CLASSES = ("class_declaration", "abstract_class_declaration", "class")
_TYPES = ("interface_declaration", "type_alias_declaration", "enum_declaration", "internal_module")
_IMPLICIT = ("constructor", "toString", "toJSON", "valueOf", "then")
_COMMONJS = re.compile(r"(?:module\.)?exports\.([\w$]+)|module\.exports")
_SCRIPT = re.compile(rb"""<!--.*?(?:-->|\Z)|<script\b((?:[^>"']|"[^"]*"|'[^']*')*+)>(.*?)(?:</script|\Z)""", re.DOTALL)


def extract(source: bytes, extension: str) -> Facts:
    if extension in ("vue", "svelte"):
        return _component(source)
    return _module(source, _TSX if extension == "tsx" else _TYPESCRIPT if extension.endswith("ts") else _JAVASCRIPT)


def _module(source: bytes, grammar: Grammar) -> Facts:
    syntax = Syntax(source, grammar)
    imports = take_imports(syntax, source)
    exports: list[tuple[str, str]] = []
    for node in children(syntax.root):
        if syntax.code[node.start_byte : node.end_byte].strip():
            _statement(syntax, node, exports)
    syntax.bind(found for found in imports if found.alias)
    for local, public in exports:
        if definition := syntax.definitions.get(local):
            names = tuple(dict.fromkeys((*definition.public_names, public)))
            syntax.definitions[local] = definition._replace(public_names=names)
    return syntax.finish(imports)


def _statement(syntax: Syntax, node: "Node", exports: list[tuple[str, str]]) -> None:
    inner = children(node)[0] if node.type == "expression_statement" and children(node) else node
    if node.type == "export_statement":
        _export(syntax, node, exports)
    elif inner.type == "assignment_expression" and (target := _COMMONJS.fullmatch(text_of(field(inner, "left")))):
        _exported_value(syntax, node, field(inner, "right"), target[1] or "default", exports)
    elif not _declaration(syntax, node, inner):
        syntax.amend(node)


def _export(syntax: Syntax, node: "Node", exports: list[tuple[str, str]]) -> None:
    if declaration := field(node, "declaration"):
        is_default = any(child.type == "default" for child in node.children)
        exports += [(name, "default" if is_default else name) for name in _declaration(syntax, node, declaration)]
    elif clause := children(node, "export_clause"):
        exports += specifiers(syntax.code[clause[0].start_byte + 1 : clause[0].end_byte - 1].decode())
        syntax.discard(*node.byte_range)
    elif values := children(node):
        _exported_value(syntax, node, values[-1], "default", exports)


def _exported_value(
    syntax: Syntax, statement: "Node", value: "Node | None", public: str, exports: list[tuple[str, str]]
) -> None:
    if value is None:
        return
    if value.type == "identifier":
        exports.append((text_of(value), public))
        syntax.discard(*statement.byte_range)
        return
    members = children(value) if value.type == "object" and statement.type != "export_statement" else []
    if public == "default" and members and all(member.type != "spread_element" for member in members):
        for member in members:  # module.exports = {a, b: c, d() {}}
            name = first_name(text_of(field(member, "key") or field(member, "name") or member))
            is_shorthand = member.type == "shorthand_property_identifier"
            if is_shorthand:
                exports.append((name, name))
            elif name:
                _exported_value(syntax, member, field(member, "value") or member, name, exports)
        syntax.discard(*statement.byte_range)
        return
    _define(syntax, public, statement, value, None)
    exports.append((public, public))


def _declaration(syntax: Syntax, statement: "Node", node: "Node") -> list[str]:
    """Define what the statement declares, and return the names."""
    if node.type == "ambient_declaration" and children(node):
        node = children(node)[0]
    if node.type in (*_FUNCTIONS, *_CLASSES, *_TYPES) and (name := first_name(text_of(field(node, "name")))):
        _define(syntax, name.partition(".")[0], statement, node, field(node, "name"))
        return [name.partition(".")[0]]
    declared = []
    declarators = children(node, "variable_declarator")
    for declarator in declarators:
        target = field(declarator, "name")
        if names := _bound_names(target):
            outer = statement if len(declarators) == 1 else declarator
            named_at = target if text_of(target) == names[0] else None
            _define(syntax, names[0], outer, field(declarator, "value") or declarator, named_at)
            for other in names[1:]:
                syntax.alias(other, names[0])
            declared += names
    if declared:
        syntax.discard(*statement.byte_range)
    return declared


def _bound_names(pattern: "Node | None") -> list[str]:
    if pattern is None:
        return []
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [text_of(pattern)] if pattern.text else []
    inner = field(pattern, "value") or field(pattern, "left")
    return [name for child in ([inner] if inner else children(pattern)) for name in _bound_names(child)]


def _define(syntax: Syntax, name: str, outer: "Node", node: "Node", named_at: "Node | None") -> None:
    body = field(node, "body")
    kind: Kind = "function" if node.type in _FUNCTIONS else "class" if node.type in _CLASSES else "value"
    if kind == "class":
        _members(syntax, name, body)
    heritage = " ".join(map(text_of, children(node, "class_heritage")))
    syntax.define(
        name,
        kind,
        outer.byte_range,
        named_at=named_at,
        signature="" if kind == "value" else syntax.header(node, body),
        parameters=_parameters(node) if kind == "function" else ["class"] if kind == "class" else [],
        bases=re.findall(r"\b(?:extends|implements)\s+([\w$.]+)", heritage),
        decorators=[first_name(text_of(found)) for holder in (outer, node) for found in children(holder, "decorator")],
    )


def _members(syntax: Syntax, owner: str, body: "Node | None") -> None:
    for member in children(body, "method_definition", "method_signature", "abstract_method_signature"):
        written = text_of(field(member, "name"))
        if not (name := written.lstrip("#")).isidentifier():
            continue
        hidden = written != name or "private" in map(text_of, children(member, "accessibility_modifier"))
        before = member.prev_named_sibling
        decorators = children(member, "decorator") or ([before] if before and before.type == "decorator" else [])
        syntax.define(
            f"{owner}.{name}",
            "member",
            member.byte_range,
            named_at=field(member, "name"),
            public_names=[] if hidden else [f"{owner}.{name}"],
            signature=syntax.header(member, field(member, "body")),
            parameters=_parameters(member),
            decorators=[first_name(text_of(decorator)) for decorator in decorators],
            traits=["implicit"] if name in _IMPLICIT else [],
        )


def _parameters(function: "Node") -> list[str]:
    """Calls go by position. Whether a new type takes the old values is for the compiler to say."""
    found = ["async" if any(child.type == "async" for child in function.children) else ""]
    for parameter in children(field(function, "parameters")) or filter(None, [field(function, "parameter")]):
        optional = parameter.type in ("optional_parameter", "assignment_pattern") or field(parameter, "value")
        found.append("_=" if optional or text_of(parameter).startswith("...") else "_")
    return found


def _component(source: bytes) -> Facts:
    """The scripts as a module, and the component itself as its default export, which uses everything."""
    scripts = bytearray(re.sub(rb"[^\n]", b" ", source))
    external, markup, grammar, end = [], b"", _TYPESCRIPT, 0
    for match in _SCRIPT.finditer(source):
        markup, end = markup + source[end : match.start()], match.end()
        if match[2] is not None:
            scripts[match.start(2) : match.end(2)] = match[2]
            grammar = _TSX if re.search(rb"lang=.[jt]sx", match[1]) else grammar
            line = source.count(b"\n", 0, match.start()) + 1
            external += [
                Import(spec.decode(), "", "", line, "opaque") for spec in re.findall(rb"\bsrc=.([^\"']+)", match[1])
            ]
    markup += source[end:]
    facts = _module(bytes(scripts), grammar)
    digest = zlib.crc32(
        b" ".join(markup.split()) + repr([(part.name, part.digest) for part in facts.definitions]).encode()
    )
    uses = {part.name: part.line for part in facts.definitions if part.name and part.kind != "member"}
    uses |= {f".{name}": 1 for name in re.findall(r"\.([\w$]+)", markup.decode())}
    parts = [part for part in facts.definitions if part.name != "default"]
    for part in facts.definitions:
        uses |= part.uses if part.name == "default" else {}
    whole = Definition(
        "default", "value", 1, source.count(b"\n") + 1, ("default",), (), (), digest, digest, uses, (), (), (), (), ()
    )
    return facts._replace(imports=(*facts.imports, *external), definitions=(*parts, whole))
