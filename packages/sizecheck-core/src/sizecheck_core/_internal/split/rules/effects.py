"""What each changed definition means for the code that uses it."""

from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple

from sizecheck_core._internal.code.calls import takes_every_old_call
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import (
    CALLABLES,
    EVERYTHING,
    MEMBERS,
    TYPES,
    Definition,
    Kind,
    Role,
    Signature,
    Symbol,
)
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages.catalog import GIVING_A_RESULT
from sizecheck_core._internal.split.pieces.dividing import Pieces
from sizecheck_core._internal.split.pieces.implicit import CALLED_UNNAMED
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.held_types import has_unwritten_result


class Effect(Enum):
    OFFERS_MORE = auto()  # it is new, or takes more than it did. Old uses can stay.
    ALTERS = auto()  # it does something else. Old uses still build.
    RESHAPES = auto()  # it is gone, or old uses may not build.
    DEMANDS = auto()  # code has to name it on one side, and cannot on the other


class Change(NamedTuple):
    piece: Piece
    effect: Effect
    name: str  # by which code uses it


class Changed(NamedTuple):
    """A definition that differs, as it is on one side."""

    piece: Piece
    symbol: Symbol
    definition: Definition
    difference: Difference
    effect: Effect

    @property
    def other_side(self) -> Definition | None:
        return self.difference.old if self.definition is self.difference.new else self.difference.new


class Side:
    """The changes that code meets by naming something, in one version."""

    def __init__(self, index: Index, *, is_new: bool) -> None:
        self.index, self.is_new = index, is_new
        self.changed: list[Changed] = []
        self.by_symbol: defaultdict[Symbol, list[Change]] = defaultdict(list)
        self.members: defaultdict[str, list[Changed]] = defaultdict(list)  # by name
        self.keys: defaultdict[str, list[Change]] = defaultdict(list)  # fields and parameters of this version alone

    def path_of(self, piece: Piece) -> str:
        return piece.path if self.is_new else piece.file.path_before

    def says(self, piece: Piece, word: str) -> bool:
        """Whether its changed lines on this side may hold the word."""
        return piece.may_add(word) if self.is_new else piece.may_remove(word)

    def is_local(self, symbol: Symbol) -> bool:
        return self.index.scopes[symbol.path].holder_of_local(symbol.names) is not None


class Effects:
    def __init__(self, code: ChangedCode, pieces: Pieces) -> None:
        self.new, self.old = Side(code.after, is_new=True), Side(code.before, is_new=False)
        # What a type gains is felt by its old users, and what it loses by its new ones, so these are for both sides.
        self.on_building: defaultdict[Symbol, list[Change]] = defaultdict(list)  # a type, or extending it
        self.on_listing: defaultdict[Symbol, list[Change]] = defaultdict(list)  # its fields, by position
        self.on_holding: defaultdict[Symbol, list[Change]] = defaultdict(list)  # a value of a type, named or not
        for side in self.new, self.old:
            for path, file in pieces.files.items():
                if side.path_of(file.pieces[0]) in side.index.sources:
                    for piece in file.pieces:
                        self._add_piece(side, piece)
                    self._add_file(side, code.deltas[path], pieces)

    def _add_piece(self, side: Side, piece: Piece) -> None:
        path = side.path_of(piece)
        for difference in piece.differences:
            if definition := difference.new if side.is_new else difference.old:
                effect = _effect_of(difference, is_checked=side.index.sources.language(path).rules.checks_types)
                if effect is Effect.ALTERS and _may_change_its_result(piece, difference.definition):
                    effect = Effect.RESHAPES
                side.changed.append(Changed(piece, Symbol(path, difference.names), definition, difference, effect))
                if not difference.is_types_only and definition.kind is not Kind.MODULE:
                    self._add(side, side.changed[-1])

    def _add_file(self, side: Side, delta: Delta, pieces: Pieces) -> None:
        """All of a renamed file is at another address. And a file may start or stop passing on another's names."""
        file, facts = pieces.files[delta.path], delta.new if side.is_new else delta.old
        path = side.path_of(file.pieces[0])
        for names in facts.definitions if delta.file.status == "R" else ():
            side.by_symbol[Symbol(path, names)].append(Change(file.pieces[0], Effect.RESHAPES, ".".join(names)))
        other_specs = {one.spec for one in (delta.old if side.is_new else delta.new).outline.imports}
        for imported in facts.outline.imports:
            if imported.alias == EVERYTHING and imported.spec not in other_specs:
                for piece in file.importing(imported.line, "", is_new=side.is_new):
                    side.by_symbol[Symbol(path)].append(Change(piece, Effect.RESHAPES, "names"))

    def _add(self, side: Side, changed: Changed) -> None:
        piece, symbol, definition, _, effect = changed
        if holder := side.index.scopes[symbol.path].holder_of_local(symbol.names):
            side.by_symbol[Symbol(symbol.path, holder)].append(Change(piece, Effect.ALTERS, holder[-1]))
            return
        change = Change(piece, effect, definition.name)
        side.by_symbol[symbol].append(change)
        if changed.other_side:
            for name in sorted(_parameters(definition) - _parameters(changed.other_side)):
                side.keys[name].append(Change(piece, effect, name))
        elif (Role.REQUIRED in definition.roles or definition.kind is Kind.VARIANT) and self._stays(symbol.parent):
            side.keys[definition.name].append(Change(piece, Effect.DEMANDS, definition.name))
        elif Role.FIXTURE in definition.roles or (definition.kind is Kind.FIELD and _is_keyed(side, symbol)):
            side.keys[definition.name].append(change)
        is_inferred = has_unwritten_result(definition) and side.index.sources.language(symbol.path).rules.checks_types
        if changed.other_side and (definition.kind in TYPES or (is_inferred and effect is Effect.RESHAPES)):
            self.on_holding[symbol].append(change)
        if definition.kind in MEMBERS:
            self._add_member(side, changed)

    def _stays(self, its_type: Symbol) -> bool:
        return bool(self.old.index.definition(its_type) and self.new.index.definition(its_type))

    def _add_member(self, side: Side, changed: Changed) -> None:
        piece, symbol, member, _, effect = changed
        owner = side.index.owner_of(symbol)
        comes_or_goes = changed.other_side is None
        on_type, binding = Change(piece, effect, owner.name), Change(piece, Effect.RESHAPES, owner.name)
        if Role.CONSTRUCTOR in member.roles:
            self.on_building[owner].append(binding if comes_or_goes else on_type)
            return
        if Role.TEST not in member.roles and member.kind is not Kind.EXTENSION:
            side.members[member.name].append(changed)
        if member.kind is Kind.VARIANT and comes_or_goes:
            self.on_holding[owner].append(binding)
        elif Role.REQUIRED in member.roles and effect is not Effect.ALTERS:
            # A lambda, or an object as it is written, may stand for an interface that it does not name.
            rules = side.index.sources.language(symbol.path).rules
            is_met_unnamed = rules.has_nameless_heirs or not comes_or_goes
            (self.on_holding if is_met_unnamed else self.on_building)[owner].append(binding)
        elif member.kind is Kind.FIELD and _is_keyed(side, symbol):
            self.on_building[owner].append(on_type)
            self.on_listing[owner].append(binding if comes_or_goes else on_type)
        elif comes_or_goes and (member.kind is Kind.EXTENSION or member.roles & CALLED_UNNAMED):
            self.on_holding[owner].append(on_type)


def _may_change_its_result(piece: Piece, function: Definition) -> bool:
    """With no type written for that, only its code says what it gives."""
    return has_unwritten_result(function) and not GIVING_A_RESULT.isdisjoint(piece.removed_words)


def _is_keyed(side: Side, field: Symbol) -> bool:
    """Whether its type is built by naming its fields."""
    its_type = side.index.definition(side.index.owner_of(field))
    has_constructors = side.index.sources.language(field.path).rules.has_constructors
    return not has_constructors or its_type is None or Role.RECORD in its_type.roles


def _parameters(definition: Definition) -> set[str]:
    names: set[str] = set()
    for signature in definition.signatures:
        names.update(parameter.name for parameter in signature.parameters)
    return names


def _effect_of(difference: Difference, *, is_checked: bool) -> Effect:
    old, new = difference.old, difference.new
    if old is None:
        return Effect.OFFERS_MORE
    if new is None or old.kind is not new.kind or new.visibility.is_narrower_than(old.visibility):
        return Effect.RESHAPES
    if set(old.exported_as) - set(new.exported_as):
        return Effect.RESHAPES
    if difference.is_exports_only:
        return Effect.OFFERS_MORE
    if new.kind in CALLABLES:
        return _effect_on_callers(old, new, is_checked=is_checked) if difference.how == "signature" else Effect.ALTERS
    if new.kind in (*TYPES, Kind.VARIANT, Kind.IMPORT, Kind.EXTENSION):
        return Effect.RESHAPES
    is_retyped = is_checked and (old.written_type, old.type) != (new.written_type, new.type)
    return Effect.RESHAPES if is_retyped or old.roles != new.roles else Effect.ALTERS


def _effect_on_callers(old: Definition, new: Definition, *, is_checked: bool) -> Effect:
    def does_for(was: Signature, now: Signature) -> bool:
        """Where types are checked, any edit may matter but a new parameter that can be left out."""
        if not is_checked:
            return takes_every_old_call(was, now)
        is_longer = len(now.parameters) > len(was.parameters)
        return was.text == now.text or (is_longer and takes_every_old_call(was, now, str.__eq__))

    for was in old.signatures:
        if not any(does_for(was, now) for now in new.signatures):
            return Effect.RESHAPES
    # A new overload may take over an old call, or make it ambiguous.
    has_new_option = len(new.signatures) == len(old.signatures) and _parameters(new) > _parameters(old)
    return Effect.OFFERS_MORE if has_new_option else Effect.ALTERS
