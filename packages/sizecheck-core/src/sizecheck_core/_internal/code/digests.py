"""Digests of a changed file's tokens and their nesting, which show whether two versions mean the same."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from sizecheck_core._internal.code.model import EVERYTHING, MODULE, Binding, Digest, Digests, Import, Names, Outline
from sizecheck_core._internal.code.nesting import Draft, Nesting, covered_by
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.tokens import CLOSE, OPEN, scan

_ANNOTATION_MARKS = frozenset([b":", b"->"])

OwnedToken = tuple[bytes, int, Draft]  # with its offset, and the definition that holds it
Passage = tuple[Names, bytes]  # a definition as it is written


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
            if text is CLOSE and kept[-2:-1] == [OPEN] and kept[-1] is not OPEN:
                del kept[-2]
            else:
                kept.append(OPEN if text.startswith(OPEN) else text)
        return kept


def passages(parsed: Parsed, nesting: Nesting) -> set[Passage]:
    return {_passage(draft, parsed) for draft in nesting.with_tokens() if not draft.statement.has_error}


def _passage(draft: Draft, parsed: Parsed) -> Passage:
    return draft.names, parsed.source[draft.statement.start_byte : draft.statement.end_byte]


def digests_of(
    parsed: Parsed, nesting: Nesting, outline: Outline, bound: Sequence[Import], untouched: Container[Passage]
) -> Digests:
    """What is `untouched` is the same in the other version, byte for byte. It counts as one token, to save time."""
    tokens = _owned_tokens(parsed, nesting, untouched)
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


def _shared_out(tokens: Sequence[OwnedToken], parsed: Parsed, nesting: Nesting) -> defaultdict[Names, _Tokens]:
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


def _owned_tokens(parsed: Parsed, nesting: Nesting, untouched: Container[Passage]) -> list[OwnedToken]:
    comments = {node.id for node in parsed.captures.nodes("comment")}
    comments -= {node.id for node in parsed.captures.nodes("directive")}
    whole = {draft.statement.id for draft in nesting.with_tokens() if _passage(draft, parsed) in untouched}
    owned = []
    open_nodes: list[Draft] = []  # the owner of each
    for text, offset, node in scan(parsed, 0, len(parsed.source), leaving_out=comments, whole=whole):
        if node is None:
            owner = nesting.at(offset)
        elif text is CLOSE:
            owner = open_nodes.pop()
        else:
            owner = nesting.holder_of(node)
            open_nodes.append(owner)
        owned.append((text, offset, owner))
    return owned


def _meaning(imported: Import) -> bytes:
    return f"{imported.spec} {imported.name} {imported.binding}".encode()


def _hash(texts: Iterable[bytes]) -> bytes:
    return hashlib.blake2b(b"\0\0".join(texts), digest_size=12).digest()
