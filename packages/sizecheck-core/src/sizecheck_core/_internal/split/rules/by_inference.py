"""The constraints of a language whose types go by their shapes, and can be computed from other types.

Such a type has keys that are no definitions, and reaches code along ways that only its compiler can follow.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain

from sizecheck_core._internal.basics.text import text_of
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import MEMBERS, TYPES, Definition
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages.catalog import TYPE_ASSERTIONS
from sizecheck_core._internal.reading.marks import Line
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.effects import Change, Effect, Effects, Side

_KEY = re.compile(r"([\w$]+)(\??):")
_IN_BRACES = re.compile(r"\{[^{}]*")
_MOST_IMPORT_HOPS = 6


def note_keys(side: Side) -> None:
    """Those that a type, or a type that is written in a signature, has on this side alone."""
    if_optional = Effect.OFFERS_MORE if side.is_new else Effect.RESHAPES
    for changed in side.changed:
        if changed.other_side and _goes_by_shape(side.index, changed.symbol.path):
            piece = changed.piece
            own, others = (piece.added, piece.removed) if side.is_new else (piece.removed, piece.added)
            for key, mark in sorted(_keys_of(changed.definition, own) - _keys_of(changed.other_side, others)):
                side.keys[key].append(Change(piece, if_optional if mark else Effect.DEMANDS, key))


def _keys_of(definition: Definition, changed_lines: Sequence[Line]) -> set[tuple[str, str]]:
    """Each with the mark that makes it optional, if it has that."""
    written = [text_of(line.text) for line in changed_lines] if definition.kind in TYPES else []
    for signature in definition.signatures:
        written += _IN_BRACES.findall(signature.text)
    return set(_KEY.findall(" ".join(written)))


def follow_inferred_types(constraints: Constraints, effects: Effects) -> None:
    """A test follows each changed type that its file loads. One that asserts on types cannot lag behind it."""
    index = effects.new.index
    types = defaultdict(list)  # by path, each with its place among all
    for place, change in enumerate(chain.from_iterable(effects.on_holding.values())):
        if _goes_by_shape(index, change.piece.path) and _edits_a_type(change.piece):
            types[change.piece.path].append((place, change))

    @cache
    def types_loaded_by(path: str) -> list[Change]:
        loaded = chain.from_iterable(types.get(other, ()) for other in _loaded_by(index, path))
        return [change for _, change in sorted(loaded)]

    tests = dict.fromkeys(one.piece for one in effects.new.changed if one.piece.is_test and not one.piece.is_import)
    for test in tests if types else ():
        for change in types_loaded_by(test.path):
            constraints.need(test, change.piece, Cause.MAY_HOLD, change.name)
            if test.removed and _asserts_on_types(test):
                constraints.tie(test, change.piece, Cause.MAY_HOLD, change.name)


def _goes_by_shape(index: Index, path: str) -> bool:
    return path in index.sources and index.sources.language(path).rules.goes_by_shape()


def _edits_a_type(piece: Piece) -> bool:
    return not piece.is_test and any(one.definition.kind in (*TYPES, *MEMBERS) for one in piece.differences)


def _asserts_on_types(test: Piece) -> bool:
    edits_a_type = any(difference.old and difference.definition.kind in TYPES for difference in test.differences)
    return edits_a_type or not TYPE_ASSERTIONS.isdisjoint(test.removed_words)


def _loaded_by(index: Index, path: str) -> set[str]:
    return set(walk([path], index.imports.imported_by, prepare=index.imports.link, most_hops=_MOST_IMPORT_HOPS))
