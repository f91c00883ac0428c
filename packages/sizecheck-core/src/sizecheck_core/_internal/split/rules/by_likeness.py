"""The constraints between changes that need not use each other: they move one thing, or follow one new convention."""

from collections import defaultdict
from collections.abc import Hashable

from sizecheck_core._internal.code.model import TYPES, Definition, Kind, Symbol
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.piece import Piece, words_in
from sizecheck_core._internal.split.rules.effects import Effect, Effects, Side

_STATE = (Kind.FIELD, Kind.ATTRIBUTE, Kind.VARIABLE, Kind.VARIANT)


def follow_likenesses(constraints: Constraints, effects: Effects) -> None:
    _follow_moves(constraints, effects)
    _follow_imports_of_moves(constraints, effects.new, effects.old)
    _follow_imports_of_moves(constraints, effects.old, effects.new)
    _follow_types(constraints, effects.new)
    _follow_state(constraints, effects.new)


def _follow_moves(constraints: Constraints, effects: Effects) -> None:
    """A definition that leaves one file and arrives in another has moved. In one namespace there cannot be both."""
    by_name, by_home = defaultdict(list), defaultdict(list)
    for changed in effects.old.changed:
        if changed.difference.how == "removed" and changed.definition.kind is not Kind.IMPORT:
            by_name[changed.symbol.names].append(changed)
            by_home[changed.symbol.names, _home(effects.old, changed.symbol)].append(changed)
    for changed in effects.new.changed:
        if changed.difference.how != "added" or changed.definition.kind is Kind.IMPORT:
            continue
        family, namespace = home = _home(effects.new, changed.symbol)
        left = by_name.get(changed.symbol.names, [])
        if len(left) == 1 and left[0].definition.kind in (Kind.FUNCTION, *TYPES):
            origins = left if _home(effects.old, left[0].symbol)[0] == family else []
        else:
            origins = by_home.get((changed.symbol.names, home), []) if namespace else []
        for origin in origins:
            constraints.tie(changed.piece, origin.piece, Cause.DEFINITION_MOVES, changed.symbol.dotted)


def _home(side: Side, symbol: Symbol) -> tuple[str, Hashable]:
    language = side.index.sources.language(symbol.path)
    return language.family, language.namespace_of(symbol.path)


def _follow_imports_of_moves(constraints: Constraints, side: Side, other_side: Side) -> None:
    """If a name is imported on one side and found with no import on the other, that import lands with its move."""
    for changed in side.changed:
        if changed.definition.kind is not Kind.IMPORT or changed.other_side:
            continue
        path = other_side.path_of(changed.piece)
        if path not in other_side.index.sources:
            continue
        for symbol in other_side.index.meaning_of(changed.symbol.names, Symbol(path)):
            for change in other_side.by_symbol.get(symbol, ()):
                if change.effect is not Effect.ALTERS:
                    constraints.tie(changed.piece, change.piece, Cause.DEFINITION_MOVES, symbol.dotted)


def _follow_types(constraints: Constraints, side: Side) -> None:
    """Unchanged code may pass one's result to the other, and build only if both have changed or neither."""
    by_swap: defaultdict[tuple[str, str], dict[Piece, None]] = defaultdict(dict)
    for changed in side.changed:
        if changed.effect is Effect.RESHAPES and changed.other_side and not changed.difference.is_types_only:
            old, new = _type_words(changed.other_side), _type_words(changed.definition)
            for lost in sorted(old - new):
                for gained in sorted(new - old):
                    by_swap[lost, gained][changed.piece] = None
    for pieces in by_swap.values():
        constraints.tie_all(pieces, Cause.SAME_TYPE)


def _type_words(definition: Definition) -> set[str]:
    written = [definition.written_type]
    for signature in definition.signatures:
        written += [signature.result, *(parameter.type for parameter in signature.parameters)]
    return set(words_in(text.encode() for text in written))


def _follow_state(constraints: Constraints, side: Side) -> None:
    """Where old code starts to use a new variable, one edit may set what another reads."""
    users: defaultdict[Symbol, dict[Piece, None]] = defaultdict(dict)
    new_state = {one.symbol for one in side.changed if one.definition.kind in _STATE and not one.other_side}
    for user in side.changed:
        if user.other_side and user.piece.is_code and not user.difference.is_types_only:
            for use in side.index.uses_in(user.symbol):
                if use.used in new_state:
                    users[use.used][user.piece] = None
    for state, pieces in users.items():
        constraints.tie_all(pieces, Cause.SAME_STATE, state.name)
