"""What a language tells the reader about its grammar."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from importlib import import_module
from pkgutil import get_data
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from sizecheck_core._internal.code.model import (
    Call,
    Definition,
    Digests,
    Duty,
    Names,
    Outline,
    Parameter,
    Role,
    Visibility,
)

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

    from sizecheck_core._internal.code.parsing import Parsed

_ESCAPE = re.compile(rb"\\(.)")
_SPACE_IN_TYPE = re.compile(r"(?<!\w)\s+|\s+(?!\w)|,(?=\s*[)\]>}])")
_SPACE = re.compile(rb"\s*(?=\{)")
_USED_FURTHER = re.compile(rb"[(\[.`!]|\s*\??\.")


class Grammar:
    """A tree-sitter grammar, with the queries that are written for it. Each is loaded when it is first used."""

    def __init__(self, module: str, package: str, function: str = "language") -> None:
        self._module, self._function = module, function
        self._package = package
        self._queries: dict[tuple[str, ...], Query] = {}

    @cached_property
    def language(self) -> "Language":
        from tree_sitter import Language

        return Language(getattr(import_module(self._module), self._function)())

    def query(self, *files: str) -> "Query":
        """The patterns of these files in the language's package, as one query."""
        from tree_sitter import Query

        if files not in self._queries:
            patterns = b"\n".join(get_data(self._package, name) or b"" for name in files)
            self._queries[files] = Query(self.language, patterns.decode())
        return self._queries[files]


class Mend(NamedTuple):
    """Rewrites valid code that the grammar lacks into code that it has, of the same length."""

    pattern: bytes  # its first group is rewritten
    rewrite: Callable[[bytes], bytes]

    def apply(self, source: bytes) -> bytes:
        mended = bytearray(source)
        for match in re.finditer(self.pattern, source):
            mended[match.start(1) : match.end(1)] = self.rewrite(match[1])
        return bytes(mended)


def without_escaped_quotes(text: bytes) -> bytes:
    """Which quotes need a backslash depends on the kind that is around them."""
    return _ESCAPE.sub(lambda escape: escape[1] if escape[1] in b"\"'" else escape[0], text)


def blank(text: bytes) -> bytes:
    """Spaces of the same length, on the same lines."""
    return b"\n".join(b" " * len(line) for line in text.split(b"\n"))


class Syntax:
    """The part of reading a language that its query cannot say. docs/languages.md lists the query's captures."""

    grammar: ClassVar[Grammar]
    outline_query = ""  # where the outline does not come from a lexer
    queries: tuple[str, ...] = ("facts.scm",)
    guard_queries: tuple[str, ...] = ("guards.scm",)
    mends: tuple[Mend, ...] = ()

    # Types of node that hold a definition and are part of it, and those that are part of the definition after them.
    wrappers: ClassVar[frozenset[str]] = frozenset()
    prefixes: ClassVar[frozenset[str]] = frozenset()
    # Decorators that do not hand a definition to anything, and bases that call no method of their heirs.
    inert_names: ClassVar[frozenset[str]] = frozenset()
    # What may stand before a name in a type or a value, and leave the type of the whole that of the name.
    type_prefix: ClassVar[re.Pattern[bytes]] = re.compile(rb"")
    result_field: ClassVar[str] = "return_type"

    # Types of node that are one token each; tokens that may be left out; and nodes in which every token counts.
    verbatim: ClassVar[frozenset[str]] = frozenset()
    optional_tokens: ClassVar[frozenset[bytes]] = frozenset()
    punctuated: ClassVar[frozenset[str]] = frozenset()
    # Tokens that start a new statement if they start a line, though the grammar takes them to go on with the last.
    statement_starters: ClassVar[frozenset[bytes]] = frozenset()
    strings: ClassVar[frozenset[str]] = frozenset()  # whole literals, with their quotes
    loose_lists: ClassVar[frozenset[str]] = frozenset()  # in which any comma may be left out
    # Types of node that may add nothing to their children but brackets.
    optional_nodes: ClassVar[frozenset[str]] = frozenset(["parenthesized_expression"])

    # Types of node that may have a heading, and those among them that have one only as a top-level variable.
    headed: ClassVar[frozenset[str]] = frozenset()
    variables: ClassVar[frozenset[str]] = frozenset()
    # Types of node that may be an import, and lists in one whose order means nothing.
    imports: ClassVar[frozenset[str]] = frozenset()
    import_lists: ClassVar[frozenset[str]] = frozenset()
    # Types of node whose children need no comma between them, so that a split may add or drop any one.
    bodies: ClassVar[frozenset[str]] = frozenset()
    enclosures: ClassVar[frozenset[str]] = frozenset()  # types of node that hold definitions, and are none
    # Lines that open or close a stretch of statements, as `#if` and `#endif` do. The first kind has the group `opens`.
    paired: ClassVar[re.Pattern[bytes] | None] = None

    def for_source(self, source: bytes) -> "Syntax":
        """Where a file's extension does not settle its grammar."""
        return self

    def code_in(self, source: bytes) -> bytes:
        """The source with all that is not for this grammar blanked out."""
        return source

    def misread(self, root: "Node") -> "Iterable[Node]":
        """What the grammar took for something else without a complaint. It counts as unparsed."""
        return ()

    def outline(self, parsed: "Parsed") -> Outline:
        raise NotImplementedError

    def name_of(self, name: "Node", parsed: "Parsed") -> str:
        return parsed.text(name)

    def string_of(self, string: "Node", parsed: "Parsed") -> str:
        """The name or the path that a `@string` may stand for."""
        return parsed.text(string)

    def visibility(self, definition: "Node", name: str, parsed: "Parsed") -> Visibility:
        raise NotImplementedError

    def parameters(self, function: "Node", parsed: "Parsed") -> Iterable[Parameter]:
        raise NotImplementedError

    def body(self, function: "Node") -> "Node | None":
        """Where its signature ends."""
        return field(function, "body")

    def result_node(self, function: "Node") -> "Node | None":
        """The type of what a call of it gives first."""
        return field(function, self.result_field)

    def result(self, function: "Node", parsed: "Parsed") -> str:
        return self.type_text(field(function, self.result_field), parsed)

    def type_text(self, node: "Node | None", parsed: "Parsed") -> str:
        """A type as written, without the differences of spelling that mean nothing."""
        return " ".join(_SPACE_IN_TYPE.sub("", parsed.text(node)).removeprefix(":").split())

    def duties(self, function: "Node", parsed: "Parsed") -> Iterable[Duty]:
        return ()

    def raises(self, function: "Node", parsed: "Parsed") -> Iterable[str]:
        return ()

    def roles(self, definition: "Node", parsed: "Parsed") -> Iterable[Role]:
        """Those that its modifiers give it."""
        return ()

    def derives(self, definition: "Node", parsed: "Parsed") -> Iterable[str]:
        return ()

    def has_strict_types(self) -> bool:
        """Whether a change to the text of a type is likely to break a caller."""
        return True

    def has_inert_annotations(self) -> bool:
        """Whether the query captures annotations that only a type checker reads."""
        return False

    def call(self, arguments: "Node", parsed: "Parsed") -> Call:
        return Call(len(named_children(arguments)))

    def keys(self, literal: "Node") -> "list[Node | None]":
        """The name of each entry in a `@literal`. None for an entry that may give any fields."""
        return []

    def entries(self, definition: "Node", parsed: "Parsed") -> list[str] | None:
        """For a variable whose value is written out as an object: all of its keys."""
        return None

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: "Parsed") -> None:
        """Amend the definitions with what only the whole file shows."""

    def token(self, node: "Node", text: bytes) -> bytes:
        """A verbatim node's text, with the differences that mean nothing taken out."""
        return text

    def needs(self, punctuation: "Node", parent: "Node") -> bool:
        """Whether a trailing comma, or an optional token, means something here."""
        return parent.type in self.punctuated

    def is_optional(self, node: "Node", parsed: "Parsed") -> bool:
        """For one of `optional_nodes`. `(a.b)()` may have the tree of `a.b()`, and another meaning."""
        return node.type != "parenthesized_expression" or not _USED_FURTHER.match(parsed.source, node.end_byte)

    def indentation(self, nodes: "Sequence[Node]") -> bytes:
        """What it means that a line starts with the last of these nodes, each of which holds the next."""
        return b""

    def is_docstring(self, string: "Node") -> bool:
        return False

    def heading(self, node: "Node", parsed: "Parsed") -> Names:
        """What one of `headed` adds to the names of the code inside it, if it is a function or a type."""
        name = field(node, "name")
        return (parsed.text(name),) if name and node.type not in self.variables else ()

    def is_import(self, node: "Node", parsed: "Parsed") -> bool:
        """For one of `imports`."""
        return True

    def is_sortable(self, node: "Node", parsed: "Parsed") -> bool:
        """Whether it is an import that is not there to run its module, or to hide another's names."""
        return self.is_import(node, parsed)

    def unwritten(self, definition: "Node", parsed: "Parsed") -> bytes:
        """Whatever decides a definition's meaning but is not among its tokens."""
        return b""

    def finish_digests(self, digests: Digests) -> Digests:
        return digests


def named_children(node: "Node | None", *types: str) -> "list[Node]":
    """Those of these types, if any are given. Comments are left out."""
    if node is None:
        return []
    if types:
        return [child for child in node.named_children if child.type in types]
    return [child for child in node.named_children if not child.is_extra]


def prefixes_of(node: "Node", types: Collection[str]) -> "list[Node]":
    """The run of siblings of these types just before it, nearest first. Comments may stand among them."""
    prefixes = []
    before = node.prev_named_sibling if types else None
    while before and (before.type in types or before.is_extra):
        if not before.is_extra:
            prefixes.append(before)
        before = before.prev_named_sibling
    return prefixes


def field(node: "Node | None", name: str) -> "Node | None":
    return node.child_by_field_name(name) if node else None


def text_of(node: "Node | None") -> str:
    """For a tree that was parsed without a `Parsed`."""
    return node.text.decode(errors="replace") if node and node.text else ""


def node_around(node: "Node", *types: str) -> "Node | None":
    """The nearest of these types."""
    around = node.parent
    while around and around.type not in types:
        around = around.parent
    return around


def child_of_type(node: "Node | None", *types: str) -> "Node | None":
    """The first."""
    return next(iter(named_children(node, *types)), None)


def has_trailing_function(arguments: "Node", parsed: "Parsed") -> bool:
    """Whether something that the query also takes for `@arguments` comes next."""
    space = _SPACE.match(parsed.source, arguments.end_byte)
    return space is not None and space.end() in parsed.captures.starts("arguments")


def has_token(node: "Node", token: str) -> bool:
    return any(child.type == token for child in node.children)
