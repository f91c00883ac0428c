"""Digests of a changed file's tokens and their nesting, which show whether two versions mean the same."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import EVERYTHING, MODULE, Binding, Digest, Digests, Import, Names, Outline
from sizecheck_core._internal.code.nesting import Draft, Nesting, covered_by
from sizecheck_core._internal.code.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_CLOSERS = frozenset([b")", b"]", b"}", b">"])
_BEFORE_A_HOLE = frozenset([b",", b"["])
_ANNOTATION_MARKS = frozenset([b":", b"->"])
_OPEN, _CLOSE, _NEEDED_COMMA = b"\0(", b"\0)", b"\0,"


# A piece of source, or a mark that a node of the tree starts or ends; its offset; and the definition that holds it.
Token = tuple[bytes, int, Draft]


class _Tokens:
    """Those of one definition, without the definitions inside it."""

    def __init__(self) -> None:
        self.texts: list[bytes] = []
        self.annotations: set[int] = set()  # the places of those that only a type checker reads
        self.children: list[tuple[Names, int]] = []

    def digest(self, *, has_annotations: bool) -> Digest:
        whole = _hash(self.texts)
        return Digest(whole, _hash(self._behaviour()) if has_annotations else whole, tuple(self.children))

    def _behaviour(self) -> list[bytes]:
        """Annotating changes the types of the nodes around, and wraps a lone name in one, so those do not count."""
        kept: list[bytes] = []
        for place, text in enumerate(self.texts):
            if place in self.annotations or (text in _ANNOTATION_MARKS and place + 1 in self.annotations):
                continue
            if text is _CLOSE and kept[-2:-1] == [_OPEN] and kept[-1] is not _OPEN:
                del kept[-2]
            else:
                kept.append(_OPEN if text.startswith(_OPEN) else text)
        return kept


def digests_of(parsed: Parsed, nesting: Nesting, outline: Outline, bound: Sequence[Import]) -> Digests:
    tokens = _Scanner(parsed, nesting).scan()
    by_names = _shared_out(tokens, parsed, nesting)
    for draft in nesting.drafts:
        unwritten = parsed.syntax.unwritten(draft.node, parsed)
        for names in draft.all_names:
            own = by_names[names]  # an attribute has no tokens, but still needs a digest
            if unwritten:
                own.texts.append(unwritten)
    for imported in bound:
        by_names[(imported.alias,)].texts.append(_meaning(imported))
    for imported in outline.imports:
        # One that binds no name of its own can only be seen as a change to the whole file.
        is_broad = imported.binding is Binding.EFFECT or imported.alias == EVERYTHING
        if is_broad and nesting.at(parsed.span_of_line(imported.line).start) is nesting.module:
            by_names[MODULE].texts.append(_meaning(imported))
    has_annotations = parsed.syntax.has_inert_annotations()
    definitions = {names: own.digest(has_annotations=has_annotations) for names, own in by_names.items()}
    return parsed.syntax.finish_digests(Digests(file=_hash(text for text, _, _ in tokens), definitions=definitions))


def _shared_out(tokens: Sequence[Token], parsed: Parsed, nesting: Nesting) -> defaultdict[Names, _Tokens]:
    annotations = covered_by(parsed.captures.nodes("annotation"))
    plumbing = covered_by([*parsed.captures.nodes("import"), *parsed.captures.nodes("plumbing")])
    by_names: defaultdict[Names, _Tokens] = defaultdict(_Tokens)
    seen: set[Draft] = {nesting.module}
    for draft, run in groupby(tokens, key=itemgetter(2)):
        own = list(run)
        if draft is nesting.module:
            own = [token for token in own if not plumbing.at(token[1])]
        if draft not in seen and draft.parent:
            seen.add(draft)
            around = by_names[draft.parent.names]
            around.children.append((draft.names, len(around.texts)))
        for names in draft.all_names:
            so_far = by_names[names]
            if parsed.syntax.has_inert_annotations() and not draft.decorators:
                places = enumerate(own, len(so_far.texts))
                so_far.annotations.update(place for place, (_, offset, _) in places if annotations.at(offset))
            so_far.texts += map(itemgetter(0), own)
    return by_names


class _Scanner:
    """Goes through the tree with a cursor, since it may be far deeper than Python's stack."""

    def __init__(self, parsed: Parsed, nesting: Nesting) -> None:
        self._source, self._syntax, self._root = parsed.source, parsed.syntax, parsed.root
        self._nesting = nesting
        self._comments = {node.id for node in parsed.captures.nodes("comment")}
        self._comments -= {node.id for node in parsed.captures.nodes("directive")}
        self._tokens: list[Token] = []
        self._scanned_to = 0

    def scan(self) -> list[Token]:
        cursor = self._root.walk()
        around: list[tuple[str, Token]] = []  # each open node's type, and the mark of its end
        has_more = cursor.goto_first_child()
        while has_more:
            node = cursor.node
            assert node
            kind, start = node.type, node.start_byte
            if start > self._scanned_to:
                self._add_gap(start)
            if node.id in self._comments:
                self._scanned_to = node.end_byte
            elif kind not in self._syntax.verbatim and cursor.goto_first_child():
                owner = self._nesting.holder_of(node)
                self._tokens.append((_OPEN + kind.encode(), start, owner))
                around.append((kind, (_CLOSE, start, owner)))
                continue
            else:
                self._add_leaf(node, kind, inside=around[-1][0] if around else "")
            while not (has_more := cursor.goto_next_sibling()) and around:
                cursor.goto_parent()
                self._drop_trailing_comma()
                self._tokens.append(around.pop()[1])
        self._add_gap(len(self._source))
        return self._tokens

    def _add_gap(self, end: int) -> None:
        """Text that is in no node: what was mended, or is not for this grammar."""
        if text := self._source[self._scanned_to : end].strip():
            self._tokens.append((text, end - 1, self._nesting.at(end - 1)))
        self._scanned_to = end

    def _add_leaf(self, node: "Node", kind: str, inside: str) -> None:
        start, self._scanned_to = node.byte_range
        text = self._source[start : self._scanned_to]
        if kind in self._syntax.verbatim:
            text = self._syntax.token(node, text)
        elif not node.is_named:
            text = self._punctuation(text.strip(), inside)
        if text:
            self._tokens.append((text, start, self._nesting.at(start)))

    def _punctuation(self, text: bytes, inside: str) -> bytes:
        """Empty where it means nothing."""
        if inside in self._syntax.punctuated:
            return text.replace(b",", _NEEDED_COMMA)
        if text in _CLOSERS:
            self._drop_trailing_comma()
        return b"" if text in self._syntax.optional_tokens else text

    def _drop_trailing_comma(self) -> None:
        tokens = self._tokens
        if len(tokens) > 1 and tokens[-1][0] == b"," and tokens[-2][0] not in _BEFORE_A_HOLE:
            tokens.pop()


def _meaning(imported: Import) -> bytes:
    return f"{imported.spec} {imported.name} {imported.binding}".encode()


def _hash(texts: Iterable[bytes]) -> bytes:
    return hashlib.blake2b(b"\0\0".join(texts), digest_size=12).digest()
