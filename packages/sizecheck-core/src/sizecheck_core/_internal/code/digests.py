"""Digests of a changed file's tokens and their nesting, which show whether two versions mean the same."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.code.model import EVERYTHING, MODULE, Binding, Digest, Digests, Import, Names, Outline
from sizecheck_core._internal.code.nesting import Draft, Nesting, covered_by
from sizecheck_core._internal.code.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_CLOSERS = frozenset([b")", b"]", b"}", b">"])
_BEFORE_A_HOLE = frozenset([b",", b"["])
_ANNOTATION_MARKS = frozenset([b":", b"->"])
_OPEN, _CLOSE, _NEEDED_COMMA = b"\0(", b"\0)", b"\0,"


class Token(NamedTuple):
    """A piece of source, or a mark that a node of the tree starts or ends."""

    text: bytes
    offset: int
    owner: Draft  # the innermost definition that holds it


class _Tokens:
    """Those of one definition, without the definitions inside it."""

    def __init__(self) -> None:
        self.whole: list[bytes] = []
        self.behaviour: list[bytes] = []
        self.children: list[tuple[Names, int]] = []

    def add(self, text: bytes) -> None:
        self.whole.append(text)
        self.behaviour.append(text)

    def add_annotation(self, text: bytes) -> None:
        if self.whole and self.whole[-1] in _ANNOTATION_MARKS and self.behaviour[-1] == self.whole[-1]:
            self.behaviour.pop()
        self.whole.append(text)

    def digest(self) -> Digest:
        # Annotating changes the types of the nodes around, so behaviour goes by their nesting alone.
        running = (_OPEN if text.startswith(_OPEN) else text for text in self.behaviour)
        return Digest(_hash(self.whole), _hash(_without_lone_nodes(running)), tuple(self.children))


def digests_of(parsed: Parsed, nesting: Nesting, outline: Outline, bound: Sequence[Import]) -> Digests:
    tokens = list(_without_trailing_commas(_Scanner(parsed, nesting).tokens()))
    by_names = _shared_out(tokens, parsed, nesting)
    for draft in nesting.drafts:
        unwritten = parsed.syntax.unwritten(draft.node, parsed)
        for names in draft.all_names:
            own = by_names[names]  # an attribute has no tokens, but still needs a digest
            if unwritten:
                own.add(unwritten)
    for imported in bound:
        by_names[(imported.alias,)].add(_meaning(imported))
    for imported in outline.imports:
        # One that binds no name of its own can only be seen as a change to the whole file.
        is_broad = imported.binding is Binding.EFFECT or imported.alias == EVERYTHING
        if is_broad and nesting.at(parsed.span_of_line(imported.line).start) is nesting.module:
            by_names[MODULE].add(_meaning(imported))
    definitions = {names: own.digest() for names, own in by_names.items()}
    return parsed.syntax.finish_digests(Digests(file=_hash(token.text for token in tokens), definitions=definitions))


def _shared_out(tokens: Sequence[Token], parsed: Parsed, nesting: Nesting) -> defaultdict[Names, _Tokens]:
    annotations = covered_by(parsed.captures.nodes("annotation"))
    plumbing = covered_by([*parsed.captures.nodes("import"), *parsed.captures.nodes("plumbing")])
    by_names: defaultdict[Names, _Tokens] = defaultdict(_Tokens)
    seen: set[Draft] = {nesting.module}
    for text, offset, draft in tokens:
        if draft is nesting.module and plumbing.at(offset):
            continue
        if draft not in seen and draft.parent:
            seen.add(draft)
            around = by_names[draft.parent.names]
            around.children.append((draft.names, len(around.whole)))
        is_annotation = annotations.at(offset) and not draft.decorators
        for names in draft.all_names:
            if is_annotation:
                by_names[names].add_annotation(text)
            else:
                by_names[names].add(text)
    return by_names


class _Scanner:
    """Goes through the tree with a cursor, since it may be far deeper than Python's stack."""

    def __init__(self, parsed: Parsed, nesting: Nesting) -> None:
        self._source, self._syntax, self._root = parsed.source, parsed.syntax, parsed.root
        self._nesting = nesting
        self._comments = {node.id for node in parsed.captures.nodes("comment")}
        self._comments -= {node.id for node in parsed.captures.nodes("directive")}
        self._scanned_to = 0

    def tokens(self) -> Iterator[Token]:
        cursor = self._root.walk()
        around: list[tuple[str, Token]] = []  # each open node's type, and the mark of its end
        has_more = cursor.goto_first_child()
        while has_more:
            node = cursor.node
            assert node
            if gap := self._gap_before(node.start_byte):
                yield gap
            if node.child_count and node.id not in self._comments and node.type not in self._syntax.verbatim:
                owner = self._nesting.holder_of(node)
                yield Token(_OPEN + node.type.encode(), node.start_byte, owner)
                around.append((node.type, Token(_CLOSE, node.start_byte, owner)))
                cursor.goto_first_child()
                continue
            self._scanned_to = node.end_byte
            if text := self._leaf(node, inside=around[-1][0] if around else ""):
                yield Token(text, node.start_byte, self._nesting.at(node.start_byte))
            while not (has_more := cursor.goto_next_sibling()) and around:
                cursor.goto_parent()
                yield around.pop()[1]
        if gap := self._gap_before(len(self._source)):
            yield gap

    def _gap_before(self, offset: int) -> Token | None:
        """Text that is in no node: what was mended, or is not for this grammar."""
        text = self._source[self._scanned_to : offset].strip()
        if not text:
            return None
        self._scanned_to = offset
        return Token(text, offset - 1, self._nesting.at(offset - 1))

    def _leaf(self, node: "Node", inside: str) -> bytes:
        """Empty for one that means nothing."""
        if node.id in self._comments:
            return b""
        text = self._source[node.start_byte : node.end_byte]
        if node.type in self._syntax.verbatim:
            return self._syntax.token(node, text)
        if node.is_named:
            return text
        if inside in self._syntax.punctuated:
            return text.replace(b",", _NEEDED_COMMA)
        return b"" if text in self._syntax.optional_tokens else text.strip()


def _without_trailing_commas(tokens: Iterable[Token]) -> Iterator[Token]:
    previous = b""
    comma: Token | None = None
    for token in tokens:
        if comma and token.text not in _CLOSERS and token.text != _CLOSE:
            yield comma
        comma = token if token.text == b"," and previous not in _BEFORE_A_HOLE else None
        if not comma:
            yield token
        previous = token.text


def _without_lone_nodes(texts: Iterable[bytes]) -> list[bytes]:
    """A node around a single token adds nothing to it."""
    kept: list[bytes] = []
    for text in texts:
        if text == _CLOSE and kept[-2:-1] == [_OPEN] and kept[-1] != _OPEN:
            del kept[-2]
        else:
            kept.append(text)
    return kept


def _meaning(imported: Import) -> bytes:
    return f"{imported.spec} {imported.name} {imported.binding}".encode()


def _hash(texts: Iterable[bytes]) -> bytes:
    return hashlib.blake2b(b"\0\0".join(texts), digest_size=12).digest()
