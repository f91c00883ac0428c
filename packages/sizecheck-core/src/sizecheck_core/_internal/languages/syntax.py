"""The part of fact-finding that all languages share.

tree-sitter says where the comments, strings and definitions are. With the first two blanked out, what is left is code,
and regular expressions read its names many times faster than a walk over its nodes could.
"""

import bisect
import functools
import re
import zlib
from collections.abc import Iterable, Sequence
from importlib import import_module
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.languages.facts import EVERY_NAME, MODULE, Definition, Facts, Import, Kind, Trait

if TYPE_CHECKING:
    from tree_sitter import Node, Parser, Query

_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_ONE_QUOTE = bytes.maketrans(b"'", b'"')
_STRING_MARK = 1
_TRAILING_COMMA = re.compile(rb",(?=[)\]}])")
_CHAIN = re.compile(r"\n|(?:(?<!\.)\.)?(?<![\w$])(?!\d)[\w$]+(?:\.(?!\d)[\w$]+)*")
_ANNOTATION_MARK = re.compile(rb"(?::|->)\s*\Z")
_AMENDED = re.compile(rb"([\w$]+)\s*[.\[]")
_NAME_LIKE = re.compile(rb"[\w./:@-]{1,160}")
_LONGEST_SIGNATURE = 2000


class Grammar(NamedTuple):
    """The query captures @comment, @string (contents only), @prose, @annotation, and @shape.

    Prose is a string whose spacing is layout. A shape is a node whose number of children matters, though the code
    without its spacing would not show it.
    """

    module: str
    query: str
    function: str = "language"
    member_access: tuple[str, ...] = ()  # other spellings of `.`
    semicolons_are_layout: bool = False


@functools.cache
def _load(grammar: Grammar) -> "tuple[Parser, Query]":
    import tree_sitter

    language = tree_sitter.Language(getattr(import_module(grammar.module), grammar.function)())
    return tree_sitter.Parser(language), tree_sitter.Query(language, grammar.query)


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: "Node | None", name: str) -> "Node | None":
    return node.child_by_field_name(name) if node else None


def children(node: "Node | None", *types: str) -> "list[Node]":
    """The named children, of these types if any are given, without comments."""
    nodes = node.named_children if node else []
    return [child for child in nodes if (child.type in types if types else "comment" not in child.type)]


def first_name(text: str) -> str:
    """The dotted name that an expression starts with."""
    match = re.search(r"[\w$]+(?:\.[\w$]+)*", text.replace("::", "."))
    return match[0] if match else ""


class Syntax:
    """A parsed file. Each `define` takes its code out, so members go before their class and the rest is MODULE's."""

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        from tree_sitter import QueryCursor

        parser, query = _load(grammar)
        self._grammar = grammar
        self.root = parser.parse(source).root_node
        self.code = bytearray(source)
        captures = QueryCursor(query).captures(self.root)
        for node in captures.get("comment", ()):
            self.blank(*node.byte_range)
        self.uncommented = bytes(self.code)
        self._strings: dict[int, bytes] = {}
        texts = {node.byte_range: node.text for node in captures.get("string", ())}
        texts |= {node.byte_range: b" ".join((node.text or b"").split()) for node in captures.get("prose", ())}
        for (start, end), text in sorted(texts.items()):
            if text and self.code[start:end] == source[start:end]:  # not part of a docstring
                self._strings[start] = text
                self.blank(start, end)
                if self.code[start] != ord("\n"):
                    self.code[start] = _STRING_MARK
        self._string_starts = list(self._strings)
        self._shapes = sorted(captures.get("shape", ()), key=lambda node: node.byte_range)
        self._shape_starts = [node.start_byte for node in self._shapes]
        self._annotations = sorted(node.byte_range for node in captures.get("annotation", ()))
        self._line_starts = list(accumulate((len(line) + 1 for line in source.split(b"\n")), initial=0))
        self.definitions: dict[str, Definition] = {}

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def string_at(self, offset: int) -> str:
        """The contents of the string that start here."""
        return self._strings.get(offset, b"").decode(errors="replace")

    def blank(self, start: int, end: int) -> None:
        self.code[start:end] = self.code[start:end].translate(_BLANK)

    def discard(self, start: int, end: int) -> None:
        """Take code out that belongs to no definition."""
        self._take_strings(start, end)
        self.blank(start, end)

    def header(self, node: "Node", body: "Node | None") -> str:
        """The text before the body, on one line."""
        text = self.uncommented[node.start_byte : body.start_byte if body else node.end_byte][:_LONGEST_SIGNATURE]
        line = " ".join(text.decode(errors="replace").split())
        return re.sub(r"(?<=[(\[<]) |,? (?=[)\]])|,(?=\))|\s*(?:=>|[:;={])$", "", line)

    def define(
        self,
        name: str,
        kind: Kind,
        span: tuple[int, int],
        *,
        named_at: "Node | None" = None,
        public_names: Sequence[str] = (),
        signature: str = "",
        parameters: Sequence[str] = (),
        bases: Sequence[str] = (),
        decorators: Sequence[str] = (),
        traits: Sequence[Trait] = (),
        annotations_run: bool = True,
        also: str = "",
    ) -> None:
        """`also` is anything else that decides what the definition means."""
        start, end = span
        if named_at:
            self.blank(*named_at.byte_range)
        shapes = self._shapes[
            bisect.bisect_left(self._shape_starts, start) : bisect.bisect_left(self._shape_starts, end)
        ]
        counts = [
            count for shape in shapes if (count := sum(self._holds_code(child) for child in shape.named_children))
        ]
        strings = self._take_strings(start, end)
        uses = every_use = self._uses(start, end)
        digest = behaviour = self._digest(span, strings, uses, (counts, also))
        first, last = (bisect.bisect_left(self._annotations, (offset, 0)) for offset in span)
        if first < last and not annotations_run:
            for annotation_start, annotation_end in self._annotations[first:last]:
                mark = _ANNOTATION_MARK.search(self.code, max(start, annotation_start - 8), annotation_start)
                self.blank(mark.start() if mark else annotation_start, annotation_end)
            uses = self._uses(start, end)
            running = {offset: text for offset, text in strings.items() if self.code[offset] != ord(" ")}
            behaviour = self._digest(span, running, uses, (counts, also))
        self.blank(start, end)
        names = tuple(dict.fromkeys(text.decode() for text in strings.values() if _NAME_LIKE.fullmatch(text)))
        self.add(
            Definition(
                name=name,
                kind=kind,
                line=self.line_at(start),
                end_line=self.line_at(max(start, end - 1)),
                public_names=tuple(public_names),
                signatures=(signature,) if signature else (),
                shapes=(tuple(parameters),) if signature else (),
                digest=digest,
                behaviour=behaviour,
                uses=uses,
                annotations=tuple(name for name in every_use if name not in uses),
                strings=names,
                bases=tuple(filter(None, bases)),
                decorators=tuple(decorators),
                traits=tuple(traits),
            )
        )

    def amend(self, node: "Node") -> None:
        """Make a statement such as `table[key] = ...` or `app.add(...)` part of what it changes, if that is ours."""
        subject = _AMENDED.match(self.code, node.start_byte)
        if subject and (known := self.definitions.get(subject[1].decode())) and known.kind != "import":
            self.define(known.name, known.kind, node.byte_range)

    def alias(self, name: str, like: str, public_names: Sequence[str] = ()) -> None:
        """A second name for a definition, as when one statement assigns two."""
        self.add(self.definitions[like]._replace(name=name, public_names=tuple(public_names)))

    def add(self, new: Definition) -> None:
        """Overloads, and the branches of a conditional definition, become one."""
        if old := self.definitions.get(new.name):
            new = old._replace(
                line=min(old.line, new.line),
                end_line=max(old.end_line, new.end_line),
                public_names=tuple(dict.fromkeys(old.public_names + new.public_names)),
                signatures=old.signatures + new.signatures,
                shapes=old.shapes + new.shapes,
                digest=zlib.crc32(b"%d" % new.digest, old.digest),
                behaviour=zlib.crc32(b"%d" % new.behaviour, old.behaviour),
                uses=new.uses | old.uses,
                annotations=old.annotations + new.annotations,
                strings=old.strings + new.strings,
                bases=old.bases + new.bases,
                decorators=old.decorators + new.decorators,
                traits=old.traits + new.traits,
            )
        self.definitions[new.name] = new

    def bind(self, imports: Iterable[Import]) -> None:
        """Make each imported name a definition, so that importing it from elsewhere is a change to it."""
        for spec, name, alias, line, _, reexported, _ in imports:
            digest = zlib.crc32(f"{spec} {name}".encode())
            public = (alias,) if reexported else ()
            self.add(Definition(alias, "import", line, line, public, (), (), digest, digest, {}, (), (), (), (), ()))

    def finish(self, imports: Sequence[Import], package: str = "") -> Facts:
        # An import that binds no name of its own can only be seen as a change to the whole file.
        broad = [found for found in imports if found.binding == "effect" or found.name == EVERY_NAME]
        specs = sorted(found.spec for found in broad if found.form != "inner use")
        self.define(MODULE, "module", (0, len(self.code)), also=repr((package, specs)))
        return Facts(tuple(imports), tuple(self.definitions.values()), package, self.root.has_error)

    def _holds_code(self, node: "Node") -> bool:
        return self.code[node.start_byte : node.start_byte + 1] != b" "

    def _take_strings(self, start: int, end: int) -> dict[int, bytes]:
        first, last = (bisect.bisect_left(self._string_starts, offset) for offset in (start, end))
        return {offset: text for offset in self._string_starts[first:last] if (text := self._strings.pop(offset, b""))}

    def _digest(self, span: tuple[int, int], strings: dict[int, bytes], uses: Iterable[str], more: object) -> int:
        code = bytes(self.code[span[0] : span[1]])
        if self._grammar.semicolons_are_layout:
            code = re.sub(rb";(?=[ \t]*(?:[\n}]|\Z))", b"", code)
        code = _TRAILING_COMMA.sub(b"", code.translate(_ONE_QUOTE, b" \t\n\f\\"))
        # With the spaces gone, only the names still tell `not x` from `notx`.
        return zlib.crc32(repr((list(strings.values()), " ".join(uses), more)).encode(), zlib.crc32(code))

    def _uses(self, start: int, end: int) -> dict[str, int]:
        text = self.code[start:end].decode(errors="replace")
        for spelling in self._grammar.member_access:
            text = text.replace(spelling, ".")
        tokens = _CHAIN.findall(text)
        lines = list(accumulate(map("\n".__eq__, tokens), initial=self.line_at(start)))[:-1]
        uses = dict.fromkeys(tokens, 0)
        uses.update(zip(reversed(tokens), reversed(lines), strict=True))  # the first line is written last
        uses.pop("\n", None)
        return uses
