"""What in a Rust file decides which tests it adds to its crate, what they are called, and when they are built."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.code.model import Import, Names
from sizecheck_core._internal.code.syntax import Grammar, field, text_of
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.cargo.crates import Package
from sizecheck_core._internal.projects.cargo.markers import (
    FENCE,
    INCLUDED_DOCUMENTATION,
    TEST_ATTRIBUTE,
    TEST_IN_TEMPLATE,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = Grammar("tree_sitter_rust", __package__)
_CFG = re.compile(r"#!?\[\s*cfg\s*\(([^\[\]]*)\)\s*\]")
_FOR_TESTS = re.compile(r'(?<!not\()(?<!["\w-])test\b')
_EXAMPLE = f"(?m)^{FENCE}|{INCLUDED_DOCUMENTATION}"
_RULE_FOR_ITEMS = r"\{(?=[^=]{0,1000}?:item)[^=]{0,1000}+=>(?s:(.{0,2000}?))\$\w"
_MAKE_NO_TESTS = frozenset(["bitflags", "lazy_static", "thread_local"])
_NOT_ITEMS = ("attribute_item", "inner_attribute_item", "line_comment", "block_comment")
_MOST_DEPTH = 50


class What(Enum):
    TEST = auto()
    MAKER = auto()  # a call of a macro that makes tests, under names that only it knows
    MACRO = auto()  # a call of any other
    DECLARATION = auto()  # of a module in another file
    EXAMPLE = auto()  # in documentation
    REFUSAL = auto()  # a `compile_error!`


class Item(NamedTuple):
    what: What = What.DECLARATION
    modules: Names = ()  # those around it
    name: str = ""
    line: int = 1
    conditions: tuple[str, ...] = ()  # what is inside each `cfg` that applies to it

    @property
    def names(self) -> Names:
        return (*self.modules, self.name) if self.name else self.modules

    @property
    def is_only_for_tests(self) -> bool:
        return any(map(_FOR_TESTS.search, self.conditions))

    def under(self, attributes: str) -> "Item":
        return self._replace(conditions=(*self.conditions, *_CFG.findall(attributes)))


class Items:
    """Those of one tree. A file is parsed when it is first asked about."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.of = cache(self._read)
        self.place_of = cache(self._find_place)
        self._attributes_added_by = cache(self._read_macro)

    def _read(self, package: Package, path: str) -> list[Item]:
        text = self._tree.text(path)
        reader = _Reader(partial(self._attributes_added_by, package), bool(re.search(TEST_IN_TEMPLATE, text)))
        return list(reader.in_source(text, Item(), depth=0))

    def _read_macro(self, package: Package, macro: str) -> str:
        """What the package's own macro puts before each item that it is given, as `cfg_unix! { ... }` would."""
        start = rf"macro_rules!\s*{re.escape(macro)}\s*{_RULE_FOR_ITEMS}"
        for path in sorted(self._tree.words.files_with(f"macro_rules {macro}").intersection(package.files)):
            if rule := re.search(start, self._tree.text(path)):
                return rule[1]
        return ""

    def _find_place(self, package: Package, path: str) -> Item | None:
        """A file's module, with its names and conditions from the crate's root. None if they cannot be told."""
        place = Item()
        _, parent, declaration = package.module(path)
        while parent and declaration:
            item = self._declaring(declaration, package, parent)
            if item is None:
                return None
            place = Item(modules=item.names + place.names, conditions=item.conditions + place.conditions)
            _, parent, declaration = package.module(parent)
        return place

    def _declaring(self, declaration: Import, package: Package, path: str) -> Item | None:
        wanted = (What.DECLARATION, declaration.alias, declaration.line)
        items = self.of(package, path)
        return next((item for item in items if (item.what, item.name.removeprefix("r#"), item.line) == wanted), None)


class _Reader(NamedTuple):
    """Each `around` has the modules and conditions so far, and the line on which the parsed text starts."""

    attributes_added_by: Callable[[str], str]
    defines_a_maker: bool

    def in_source(self, text: str, around: Item, depth: int) -> Iterator[Item]:
        from tree_sitter import Parser

        return self._in_block(Parser(_GRAMMAR.language).parse(text.encode()).root_node, around, depth)

    def _in_block(self, block: "Node", around: Item, depth: int) -> Iterator[Item]:
        if depth > _MOST_DEPTH:
            return
        for node in block.named_children:
            if node.type == "inner_attribute_item":
                around = around.under(text_of(node))
        attributes, has_example = "", False  # the grammar makes them siblings of their item
        for node in block.named_children:
            if node.type not in _NOT_ITEMS:
                if has_example:
                    yield around.under(attributes)._replace(what=What.EXAMPLE)
                yield from self._of_node(node, around.under(attributes), attributes, depth)
                attributes, has_example = "", False
                continue
            text = text_of(node)
            is_example = re.search(_EXAMPLE, text) is not None
            if not text.startswith(("//!", "/*!", "#!")):
                attributes += text if node.type == "attribute_item" else ""
                has_example |= is_example
            elif is_example:
                yield around._replace(what=What.EXAMPLE)

    def _of_node(self, node: "Node", around: Item, attributes: str, depth: int) -> Iterator[Item]:
        if node.type == "expression_statement":
            node = node.children[0]
        name, body = text_of(field(node, "name")), field(node, "body")
        item = around._replace(name=name, line=around.line + node.start_point[0])
        if node.type == "macro_invocation":
            yield from self._of_macro(node, around, depth)
        elif node.type == "function_item":
            if re.search(TEST_ATTRIBUTE, attributes):
                yield item._replace(what=What.TEST)
        elif node.type == "mod_item" and body:
            yield from self._in_block(body, around._replace(modules=item.names), depth + 1)
        elif node.type == "mod_item":
            yield item._replace(what=What.DECLARATION)
        elif body:
            yield from self._in_block(body, around, depth + 1)

    def _of_macro(self, call: "Node", around: Item, depth: int) -> Iterator[Item]:
        macro, tokens = text_of(field(call, "macro")).rpartition(":")[2], call.children[-1]
        if macro in _MAKE_NO_TESTS:
            return
        if macro == "compile_error":
            yield around._replace(what=What.REFUSAL)
            return
        text, inside = text_of(tokens)[1:-1], around.under(self.attributes_added_by(macro))
        is_maker = "test" in macro or self.defines_a_maker or re.search(TEST_ATTRIBUTE, text)
        what = What.MAKER if is_maker else What.MACRO
        yield inside._replace(what=what)
        for item in self.in_source(text, inside._replace(line=around.line + tokens.start_point[0]), depth + 1):
            if item.what in (What.DECLARATION, What.EXAMPLE):
                yield item
            elif item.what is not What.REFUSAL:  # the macro may rename it, but will keep its conditions
                yield inside._replace(what=what, conditions=item.conditions)
