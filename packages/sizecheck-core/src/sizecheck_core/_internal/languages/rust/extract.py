"""Rust's items, `use` and `mod` declarations, and the paths that are written out in full."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.languages.facts import EVERY_NAME, Facts, Import, Kind
from sizecheck_core._internal.languages.syntax import Grammar, Syntax, children, field, first_name, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = Grammar(
    "tree_sitter_rust",
    """[(line_comment) (block_comment)] @comment [(string_content) (char_literal)] @string
    [(tuple_expression) (tuple_type)] @shape""",
    member_access=("::",),
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["struct_item", "enum_item", "union_item", "trait_item", "type_item"], "class"),
    **dict.fromkeys(["const_item", "static_item", "macro_definition", "mod_item"], "value"),
    "function_item": "function",
}
_TEST_ATTRIBUTE = re.compile(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*\w*test\b)")
_USE = re.compile(rb"\b(pub(?:\([^)]*\))?\s+)?(?:use|extern\s+crate)\s+([\w\s:{},*#]+);")
_MOD = re.compile(rb"((?:#\[[^\]]*\]\s*)*+)(pub(?:\([^)]*\))?\s+)?\bmod\s+(?:r#)?(\w+)\s*;")
_PATH = re.compile(rb"(?<![\w:.])\w+(?:::\w+)+")
_INCLUDE = re.compile(rb'\binclude(?:_str|_bytes)?!\s*\(\s*(concat!\s*\(\s*env![^)]*\)\s*,\s*)?r?#*"')


def extract(source: bytes) -> Facts:
    syntax = Syntax(source, _GRAMMAR)
    inline = list(_inline_modules(syntax.root, ()))
    imports = list(_imports(syntax, inline))
    for start, attributes, node in _items(syntax.root):
        _item(syntax, start, attributes, node)
    syntax.bind(found for found in imports if found.alias and found.form in ("use", "mod"))
    return syntax.finish(imports)


def _inline_modules(parent: "Node | None", outer: tuple[str, ...]) -> Iterator[tuple[range, tuple[str, ...]]]:
    for node in children(parent, "mod_item"):
        if body := field(node, "body"):
            names = (*outer, text_of(field(node, "name")))
            yield from _inline_modules(body, names)
            yield range(*body.byte_range), names


def _imports(syntax: Syntax, inline: list[tuple[range, tuple[str, ...]]]) -> Iterator[Import]:
    def within(offset: int) -> tuple[str, ...]:
        return next((names for span, names in inline if offset in span), ())

    def from_file(path: str, offset: int) -> str:
        """Inside an inline module, `super` may be this same file."""
        for _ in within(offset):
            path = re.sub(r"^(?:self::)?super\b", "self", path)
        return path.replace("self::super", "super")

    code = bytes(syntax.code)
    for match in _MOD.finditer(code):
        name, line = match[3].decode(), syntax.line_at(match.start(3))
        moved = re.search(rb'\bpath\s*=\s*"', match[1])
        spec = (
            f"={syntax.string_at(match.start() + moved.end())}" if moved else "/".join((*within(match.start()), name))
        )
        yield Import(spec, "", name, line, "if used", bool(match[2]), "mod")
        if b"macro_use" in match[1]:
            yield Import(spec, EVERY_NAME, "", line, "if used", form="macros")
    for match in _USE.finditer(code):
        line, form = syntax.line_at(match.start()), "inner use" if within(match.start()) else "use"
        for path, alias in _use_tree(match[2].decode().replace("r#", "")):
            name = EVERY_NAME if alias == EVERY_NAME else ""
            yield Import(
                from_file(path, match.start()), name, "" if name else alias, line, reexported=bool(match[1]), form=form
            )
    code = _USE.sub(lambda match: b" " * len(match[0]), code)
    for path, offset in {match[0].decode(): match.start() for match in reversed(list(_PATH.finditer(code)))}.items():
        yield Import(from_file(path, offset), "", path.replace("::", "."), syntax.line_at(offset), form="path")
    for match in _INCLUDE.finditer(code):
        form = "crate file" if match[1] else "file"
        yield Import(syntax.string_at(match.end()), "", "", syntax.line_at(match.start()), "opaque", form=form)


def _use_tree(text: str) -> Iterator[tuple[str, str]]:
    """`a::{b as c, d::*}` is (a::b, c) and (a::d, *)."""
    prefixes: list[list[str]] = [[]]
    for item, delimiter in re.findall(r"([^{},]*)([{},]|\Z)", text):
        written, *renamed = re.split(r"\s+as\s+", item.strip())
        path = [*prefixes[-1], *re.findall(r"\w+|\*", written)]
        if delimiter == "{":
            prefixes.append(path)
        elif written and path:
            last = path[-1]
            path = path[:-1] if last in ("self", "*") and len(path) > 1 else path
            yield "::".join(path), renamed[0] if renamed else last if last == "*" else path[-1]
        if delimiter == "}" and len(prefixes) > 1:
            prefixes.pop()


def _items(parent: "Node | None") -> Iterator[tuple[int, str, "Node"]]:
    """Each item with its attributes, which the grammar makes its siblings, and where they start."""
    attributes: list[Node] = []
    for node in children(parent):
        if node.type == "attribute_item":
            attributes.append(node)
        else:
            yield (attributes[0] if attributes else node).start_byte, "".join(map(text_of, attributes)), node
            attributes = []


def _item(syntax: Syntax, start: int, attributes: str, node: "Node") -> None:
    span, name, body = (start, node.end_byte), text_of(field(node, "name")), field(node, "body")
    if node.type in ("use_declaration", "extern_crate_declaration") or (node.type == "mod_item" and not body):
        syntax.discard(node.start_byte if "cfg" in attributes else start, node.end_byte)
    elif node.type == "impl_item":
        owner = _type_name(text_of(field(node, "type"))) or "impl"
        trait = first_name(text_of(field(node, "trait")))
        _members(syntax, owner, body, trait, is_public=bool(trait))
        syntax.define(
            f"{owner}.<impl>", "member", span, traits=["implicit", "apart"], public_names=[owner] if trait else []
        )
    elif name and node.type in _KINDS:
        is_public = bool(children(node, "visibility_modifier")) or "macro_export" in attributes
        is_test = bool(_TEST_ATTRIBUTE.search(attributes))
        if node.type == "trait_item":
            _members(syntax, name, body, "", is_public=is_public)
        is_function = node.type == "function_item"
        syntax.define(
            name,
            _KINDS[node.type],
            span,
            named_at=field(node, "name"),
            public_names=[name] if is_public and not is_test else [],
            signature=syntax.header(node, body) if is_function else "",
            parameters=_parameters(node) if is_function else [],
            traits=["test"] if is_test else [],
        )
        uses = syntax.definitions[name].uses
        uses |= {chain.removeprefix("super."): line for chain, line in uses.items() if node.type == "mod_item"}
    elif node.type == "macro_invocation" and "test" in text_of(field(node, "macro")):
        syntax.define("<tests>", "value", span, traits=["test"])


def _type_name(text: str) -> str:
    return first_name(re.sub(r"'\w+|\b(?:mut|dyn|const)\b", "", text)).rpartition(".")[2]


def _members(syntax: Syntax, owner: str, body: "Node | None", trait: str, *, is_public: bool) -> None:
    for start, _, node in _items(body):
        if node.type in ("function_item", "function_signature_item") and (name := text_of(field(node, "name"))):
            syntax.define(
                f"{owner}.{name}",
                "member",
                (start, node.end_byte),
                named_at=field(node, "name"),
                public_names=[f"{owner}.{name}"] if is_public or children(node, "visibility_modifier") else [],
                signature=syntax.header(node, field(node, "body")),
                parameters=_parameters(node),
                bases=[trait],
                traits=["apart"],
            )


def _parameters(function: "Node") -> list[str]:
    parts = (
        field(function, "return_type"),
        *(field(part, "type") or part for part in children(field(function, "parameters"))),
    )
    return ["".join(text_of(part).split()) for part in parts]
