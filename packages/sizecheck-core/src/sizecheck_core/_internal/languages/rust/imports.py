"""Rust's `use` and `mod` declarations, its included files, the programs that it runs, and paths written out in full."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Import, Outline
from sizecheck_core._internal.code.nesting import Regions, covered_by
from sizecheck_core._internal.code.parsing import Parsed, captured
from sizecheck_core._internal.code.syntax import blank, field, named_children, prefixes_of
from sizecheck_core._internal.languages.rust.programs import programs_in

if TYPE_CHECKING:
    from tree_sitter import Node

_PATH = re.compile(r"\$?\w+(?:::\w+)+")
_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]*)"')
_LAST_STRING = re.compile(r'"([^"]*)"[^"]*\Z')
_PROCEDURAL_MACRO = re.compile(r"#\[proc_macro(?:_derive\(\s*(\w+)|(?:_attribute)?\][^{]*?\bfn\s+(\w+))")
_HOLDS_IMPORTS = re.compile(rb"\b(?:mod \w+;|use \w+::|macro_rules!)")
_LONGEST_NAME = 100
_MOST_WRAPPERS = 4


def outline_of(parsed: Parsed) -> Outline:
    reader = _Reader(parsed)
    imports, macros = [*reader.declared(), *reader.mentioned()], reader.macros()
    for _ in range(_MOST_WRAPPERS):
        source = _unwrapped(parsed)
        if source == parsed.source:
            break
        parsed = Parsed(source, parsed.syntax)
        reader = _Reader(parsed)
        known = {(imported.alias, imported.line) for imported in imports}
        imports += [imported for imported in reader.declared() if (imported.alias, imported.line) not in known]
        macros |= reader.macros()
    return Outline(imports=tuple(imports), names=macros)


def _unwrapped(parsed: Parsed) -> bytes:
    """The source with the macros around items blanked out. To the grammar, `cfg_unix! { mod a; }` is only tokens."""
    source = bytearray(parsed.source)
    for match in parsed.outline_captures.matches("wrapper"):
        start, (opening, end) = match["wrapper"][0].start_byte, match["wrapped"][0].byte_range
        if _HOLDS_IMPORTS.search(parsed.source, opening, end):
            source[start : opening + 1] = blank(parsed.source[start : opening + 1])
            source[end - 1 : end] = b" "
    return bytes(source)


class _Reader:
    def __init__(self, parsed: Parsed) -> None:
        self._parsed = parsed
        self._captures = parsed.outline_captures
        self._inline_modules: Regions[Node | None] = Regions(
            ((*node.byte_range, node) for node in self._captures.nodes("inline")), outside=None
        )

    def declared(self) -> list[Import]:
        return [*self._declarations(), *self._uses()]

    def mentioned(self) -> list[Import]:
        return [*self._paths(), *self._included(), *self._programs()]

    def macros(self) -> frozenset[str]:
        names = set(map(self._parsed.text, self._captures.nodes("macro")))
        if b"#[proc_macro" in self._parsed.source:
            names.update(map("".join, _PROCEDURAL_MACRO.findall(self._parsed.source.decode(errors="replace"))))
        return frozenset(names)

    def _modules_around(self, offset: int) -> list[str]:
        names: list[str] = []
        module = self._inline_modules.at(offset)
        while module:
            if module.type == "mod_item":
                names.insert(0, self._parsed.text(field(module, "name")))
            module = module.parent
        return names

    def _from_file(self, segments: list[str], offset: int) -> str:
        """Inside an inline module, `super` may be this same file."""
        if segments[0] != "super":
            return "::".join(segments)
        around, rest = self._modules_around(offset), list(segments)
        while around and rest[:1] == ["super"]:
            del around[-1], rest[0]
        return "::".join(rest if rest[:1] == ["super"] else ["self", *around, *rest])

    def _declarations(self) -> Iterator[Import]:
        for node in self._captures.nodes("module"):
            name, line = self._parsed.text(field(node, "name")).removeprefix("r#"), self._parsed.line_of(node)
            attributes = attributes_of(node, self._parsed)
            places = [(path, Form.FILE) for path in _PATH_ATTRIBUTE.findall(attributes)]
            if not re.search(r"#\[\s*path\b", attributes):  # one in a `cfg_attr` may not apply
                places.append(("/".join([*self._modules_around(node.start_byte), name]), Form.SUBMODULE))
            for spec, form in places:
                if named_children(node, "visibility_modifier"):
                    yield Import(spec, "", name, line, Binding.NAMES, form, reexported=True)
                else:
                    yield Import(spec, "", name, line, Binding.DECLARES, form)

    def _uses(self) -> Iterator[Import]:
        for match in self._captures.matches("use"):
            node = match["use"][0]
            line, is_public = self._parsed.line_of(node), bool(named_children(node, "visibility_modifier"))
            if crate := self._parsed.text(captured(match, "crate")):
                yield Import(crate, "", self._parsed.text(field(node, "alias")) or crate, line, reexported=is_public)
                if "macro_use" in attributes_of(node, self._parsed):
                    yield Import(crate, "", EVERYTHING, line)
                continue
            for segments, alias in self._use_tree(match["tree"][0], []):
                yield Import(self._from_file(segments, node.start_byte), "", alias, line, reexported=is_public)

    def _use_tree(self, node: "Node", prefix: list[str]) -> Iterator[tuple[list[str], str]]:
        """`a::{b as c, d::*}` is (a::b, c) and (a::d, *)."""
        if node.type in ("use_list", "scoped_use_list"):
            inner = prefix + self._segments(field(node, "path"))
            for item in named_children(field(node, "list") or node):
                yield from self._use_tree(item, inner)
            return
        written = self._segments(field(node, "path") if node.type == "use_as_clause" else node)
        *segments, last = prefix + written or ["self"]
        if last != "*" and (last != "self" or not segments):
            segments.append(last)
        if segments:
            yield segments, self._parsed.text(field(node, "alias")) or (EVERYTHING if last == "*" else segments[-1])

    def _segments(self, node: "Node | None") -> list[str]:
        return [segment.removeprefix("r#") for segment in self._parsed.compact(node).split("::") if segment]

    def _paths(self) -> Iterator[Import]:
        source, in_use = self._parsed.source, covered_by(self._captures.nodes("use"))
        starts = set(self._captures.starts("path"))
        for separator in self._captures.starts("separator"):  # in a macro, a path is only a row of tokens
            start = separator
            while start and (source[start - 1 : start].isalnum() or source[start - 1] in b"_$"):
                start -= 1
            if source[start - 1 : start] != b":":
                starts.add(start)
        seen = set()
        for start in sorted(starts):
            path = _PATH.match(source[start : start + 3 * _LONGEST_NAME].decode(errors="replace"))
            if not path or in_use.at(start):
                continue
            spec = self._from_file(path[0].removeprefix("$").split("::"), start)
            if (spec, path[0]) not in seen:
                seen.add((spec, path[0]))
                yield Import(spec, "", path[0].replace("::", "."), self._parsed.line_at(start), form=Form.INLINE)

    def _included(self) -> Iterator[Import]:
        for node in self._captures.nodes("included"):
            text = self._parsed.text(node)
            path = _LAST_STRING.search(text)
            if path and "OUT_DIR" not in text:
                form = Form.PROJECT_FILE if "env!" in text else Form.FILE
                yield Import(path[1], "", "", self._parsed.line_of(node), Binding.OPAQUE, form)

    def _programs(self) -> Iterator[Import]:
        """With no name, it may be any."""
        for offset, name in programs_in(self._parsed.source):
            yield Import(name, "", "", self._parsed.line_at(offset), Binding.OPAQUE, Form.PATTERN)


def attributes_of(item: "Node", parsed: Parsed) -> str:
    """The grammar makes them its siblings."""
    return " ".join(map(parsed.text, prefixes_of(item, ["attribute_item"])))
