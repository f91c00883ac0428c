"""JavaScript's imports, in all their forms."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import DEFAULT, EVERYTHING, Binding, Form, Import, Outline
from sizecheck_core._internal.code.nesting import covered_by
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import field, has_token, named_children
from sizecheck_core._internal.languages.javascript.specs import (
    all_below,
    from_own_folder,
    jsx_runtimes,
    may_have_markup,
    with_wildcards,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_REFERENCE = re.compile(rb"""///\s*<reference\s+path=["']([^"'\n]+)""")
_JSX_FACTORY = re.compile(rb"@jsx\s+([\w$]+)")
_AUGMENTATION = re.compile(rb"""declare\s+module\s+["']([^"'\n]+)""")


def outline_of(parsed: Parsed) -> Outline:
    return Outline(imports=tuple(_imports(parsed)), exports=tuple(_exports(parsed)))


def _exports(parsed: Parsed) -> Iterator[tuple[str, str]]:
    """Those that stand apart from a declaration."""
    captures = parsed.outline_captures
    for node in captures.nodes("export.specifier"):
        yield _specifier(node, parsed)
    for node in captures.nodes("export.default"):
        yield parsed.text(node), DEFAULT
    for node in captures.nodes("export.own"):
        yield parsed.text(node), parsed.text(node)
    for node in captures.nodes("export.assigned"):
        target = parsed.text(field(node.parent, "key") or field(node.parent, "left"))
        yield parsed.text(node), DEFAULT if target == "module.exports" else target.rpartition(".")[2].strip("\"'")


def _imports(parsed: Parsed) -> list[Import]:
    captures = parsed.outline_captures
    required = covered_by(captures.nodes("required"))
    imports: list[Import] = []
    for statement in captures.nodes("statement"):
        imports += _statement(statement, parsed)
    for match in captures.matches("call"):
        call, callee, spec = match["call"][0], parsed.text(match["callee"][0]), match["spec"][0]
        if required.at(call.start_byte):
            imports += _bound_by_require(call, _string(spec, parsed), parsed)
        else:
            imports += _call(callee, spec, parsed)
    for node in captures.nodes("asset"):
        asset = _string(node, parsed)
        if asset and not asset.startswith("*"):
            imports += _by_path(f"./{asset}", parsed.line_of(node), Form.FILE)
    for reference in _REFERENCE.finditer(parsed.source):
        imports.append(Import(f"./{reference[1].decode()}", "", "", parsed.line_at(reference.start()), Binding.EFFECT))
    for module in _AUGMENTATION.finditer(parsed.source):
        imports.append(Import(module[1].decode(), "", "", parsed.line_at(module.start()), Binding.EFFECT))
    for joined in from_own_folder(parsed.source):
        imports += _by_path(joined.text, joined.line, Form.INLINE)
    imports += _for_markup(parsed, imports)
    return sorted((imported for imported in imports if imported.spec), key=lambda imported: imported.line)


def _for_markup(parsed: Parsed, written: Sequence[Import]) -> list[Import]:
    """Markup calls a runtime that the compiler imports, or else a factory that the file does."""
    if not may_have_markup(parsed.source) or not parsed.syntax.grammar.language.id_for_node_kind("jsx_element", True):
        return []
    pragma = _JSX_FACTORY.search(parsed.source)
    factories = (pragma[1].decode(),) if pragma else ("h", "jsx", "createElement")
    specs = [*jsx_runtimes(parsed.source), *(one.spec for one in written if one.alias in factories)]
    lines: list[int] = []
    end = 0
    for element in sorted(parsed.captures_of("markup.scm").nodes("markup"), key=lambda node: node.start_byte):
        if element.start_byte >= end:
            lines.append(parsed.line_of(element))
            end = element.end_byte
    return [Import(spec, "", "", line, Binding.OPAQUE, Form.INLINE) for line, spec in product(lines, specs)]


def _string(node: "Node | None", parsed: Parsed) -> str:
    """With a `*` for each substitution, and empty for what is no string."""
    if node is None or node.type not in ("string", "template_string"):
        return ""
    return with_wildcards(parsed.text(node)[1:-1])


def _statement(statement: "Node", parsed: Parsed) -> Iterator[Import]:
    source = field(statement, "source")
    for clause in named_children(statement, "import_require_clause"):
        source = field(clause, "source")
    spec, line = _string(source, parsed), parsed.line_of(statement)
    bindings = list(_bindings(statement, parsed))
    if has_token(statement, "*"):
        bindings.append(("", EVERYTHING))
    for name, alias in bindings:
        yield Import(spec, name, alias, line, reexported=statement.type == "export_statement")
    if not bindings:
        yield Import(spec, "", "", line, Binding.EFFECT)


def _bindings(clause: "Node", parsed: Parsed) -> Iterator[tuple[str, str]]:
    """Pairs of the name there and the name here."""
    for node in named_children(clause):
        if node.type in ("import_specifier", "export_specifier"):
            yield _specifier(node, parsed)
        elif node.type in ("namespace_import", "namespace_export", "import_require_clause"):
            yield "", parsed.text(next(iter(named_children(node)), None)) or DEFAULT
        elif node.type == "identifier":
            yield DEFAULT, parsed.text(node)
        elif node.type in ("import_clause", "named_imports", "export_clause"):
            yield from _bindings(node, parsed)


def _specifier(node: "Node", parsed: Parsed) -> tuple[str, str]:
    """`a as b`, or `a` twice."""
    name = parsed.text(field(node, "name"))
    return name, parsed.text(field(node, "alias")) or name


def _call(callee: str, first_argument: "Node", parsed: Parsed) -> Iterator[Import]:
    line = parsed.line_of(first_argument)
    if callee == "require.context":
        yield from _by_path(all_below(_string(first_argument, parsed)), line, Form.PATTERN)
        return
    if "glob" not in callee:
        yield from _by_path(_string(first_argument, parsed), line, Form.MODULE)
        return
    for pattern in named_children(first_argument, "string") or [first_argument]:
        yield from _by_path(_string(pattern, parsed), line, Form.PATTERN)


def _by_path(spec: str, line: int, form: Form) -> Iterator[Import]:
    if "*" not in spec and form is not Form.PATTERN:
        yield Import(spec, "", "", line, Binding.OPAQUE, form)
    elif spec.startswith("."):
        yield Import(spec, "", "", line, Binding.OPAQUE, Form.PATTERN)


def _bound_by_require(call: "Node", spec: str, parsed: Parsed) -> Iterator[Import]:
    """`const a = require(...)`, or `const {a, b: c} = require(...)`."""
    target = field(call.parent, "name")
    line = parsed.line_of(target or call)
    if target and target.type == "identifier":
        yield Import(spec, "", parsed.text(target), line)
    for node in named_children(target):
        yield Import(spec, parsed.text(field(node, "key") or node), parsed.text(field(node, "value") or node), line)
