"""What in a Rust file decides which tests it adds to its crate, what they are called, and when they are built."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.code.syntax import Grammar, field

if TYPE_CHECKING:
    from tree_sitter import Node

# `#[test]`, `#[tokio::test]`, `#[rstest]`, `#[test_case(1)]`, `#[cfg_attr(unix, test)]` and their like.
TEST_ATTRIBUTE = re.compile(
    r"#\[(?:cfg_attr\(.*,\s*(?:\w+::)*\w*test\)|(?:\w+::)*(?:\w*test|test_\w+|quickcheck|parameterized|apply)\b)"
)
EXAMPLE = re.compile(r"(?m)^[ \t]*+(?://[/!]|/?\*+!?)[ \t>]*+(?:```|~~~)|\bdoc\s*=\s*(?:include_str!|concat!|\"\s*```)")

_GRAMMAR = Grammar("tree_sitter_rust", __package__)
_CFG = re.compile(r"#!?\[\s*cfg\s*\(([^\]]*)\)\s*\]")
_MAKE_NO_TESTS = frozenset(["bitflags", "compile_error", "lazy_static", "thread_local"])
_MOST_DEPTH = 50


class What(Enum):
    TEST = auto()
    MAKER = auto()  # a call of a macro that makes tests, under names that only it knows
    MACRO = auto()  # a call of any other
    DECLARATION = auto()  # of a module in another file
    EXAMPLE = auto()  # in documentation


class Item(NamedTuple):
    what: What
    modules: Names  # the inline ones around it
    name: str
    line: int
    conditions: tuple[str, ...]  # what is inside each `cfg` that applies to it
    wrappers: tuple[str, ...]  # the macros that it is handed to, which may add conditions

    @property
    def names(self) -> Names:
        return (*self.modules, self.name) if self.name else self.modules


def items_in(text: str) -> list[Item]:
    whole_file = Item(What.DECLARATION, (), "", 1, (), ())
    return list(_Reader(text).items(text.encode(errors="replace"), whole_file))


def conditions_added_by(macro: str, text: str) -> list[str]:
    """For a macro, defined in `text`, that puts a `cfg` on each item that it is given."""
    rule = re.search(rf"macro_rules!\s*{macro}\s*\{{[^=]*:item[^=]*=>(?s:(.*?))\$\w", text)
    return _CFG.findall(rule[1]) if rule else []


class _Reader:
    def __init__(self, text: str) -> None:
        self._defines_a_maker = (
            re.search(r"#\[[\w:]*test\b[^$;]*\bfn \$|#\[[\w:]*test\b[^$;{]*\bfn \[<", text) is not None
        )

    def items(self, source: bytes, around: Item) -> Iterator[Item]:
        from tree_sitter import Parser

        return self._in_block(Parser(_GRAMMAR.language).parse(source).root_node, around, depth=0)

    def _in_block(self, block: "Node", around: Item, depth: int) -> Iterator[Item]:
        """`around` has the block's modules, conditions and wrappers, and the line on which its source starts."""
        if depth + len(around.wrappers) > _MOST_DEPTH:
            return
        for node in block.named_children:
            if node.type == "inner_attribute_item":
                around = _under(around, _text(node))
        before = ""  # the grammar makes attributes and comments siblings of their item
        for node in block.named_children:
            if node.type in ("attribute_item", "inner_attribute_item", "line_comment", "block_comment"):
                text = _text(node)
                if EXAMPLE.search(text) and text.startswith(("//!", "/*!", "#!")):
                    yield around._replace(what=What.EXAMPLE)
                elif node.type == "attribute_item" or EXAMPLE.search(text):
                    before += f"{text}\n"
                continue
            place = _under(around, before)
            if EXAMPLE.search(before):
                yield place._replace(what=What.EXAMPLE)
            yield from self._of_node(node, place, before, depth)
            before = ""

    def _of_node(self, node: "Node", place: Item, attributes: str, depth: int) -> Iterator[Item]:
        if node.type == "expression_statement":
            node = node.children[0]
        name, body = _text(field(node, "name")), field(node, "body")
        item = place._replace(name=name, line=place.line + node.start_point[0])
        if node.type == "macro_invocation":
            yield from self._of_macro(node, place)
        elif node.type == "function_item":
            if TEST_ATTRIBUTE.search(attributes):
                yield item._replace(what=What.TEST)
        elif node.type == "mod_item" and body:
            yield from self._in_block(body, place._replace(modules=(*place.modules, name)), depth + 1)
        elif node.type == "mod_item":
            yield item._replace(what=What.DECLARATION)
        elif body:
            yield from self._in_block(body, place, depth + 1)

    def _of_macro(self, call: "Node", place: Item) -> Iterator[Item]:
        macro, tokens = _text(field(call, "macro")).rpartition(":")[2], call.children[-1]
        if macro in _MAKE_NO_TESTS:
            return
        inside = place._replace(line=place.line + tokens.start_point[0], wrappers=(*place.wrappers, macro))
        wrapped = list(self.items(_text(tokens)[1:-1].encode(), inside))
        makes_tests = "test" in macro or self._defines_a_maker or TEST_ATTRIBUTE.search(_text(tokens))
        yield inside._replace(what=What.MAKER if makes_tests else What.MACRO)
        yield from (item for item in wrapped if item.what in (What.DECLARATION, What.EXAMPLE))


def _under(place: Item, attributes: str) -> Item:
    return place._replace(conditions=(*place.conditions, *_CFG.findall(attributes)))


def _text(node: "Node | None") -> str:
    return node.text.decode(errors="replace") if node and node.text else ""
