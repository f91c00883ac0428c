"""The changes that a piece's code meets, on one side: for certain, by a name alone, or through a value's type."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.model import MEMBERS, Kind, Reference, Role, Symbol
from sizecheck_core._internal.index.index import Use
from sizecheck_core._internal.split.pieces.piece import Piece, words_in
from sizecheck_core._internal.split.rules.effects import Change, Changed, Effect, Effects, Side
from sizecheck_core._internal.split.rules.held_types import HeldTypes, quoted_types
from sizecheck_core._internal.split.text.blocks import Sort

_MOST_NAMESAKES = 20


class Meetings:
    def __init__(self, effects: Effects, side: Side) -> None:
        self._effects, self._side, self._index = effects, side, side.index
        self._held_types = HeldTypes(side.index)
        self._code_lines: dict[str, list[bytes]] = {}

    def of(self, user: Changed) -> Iterator[Change]:
        used = []
        for use in self._uses(user):
            used.append(use.used)
            yield from self._side.by_symbol.get(use.used, ())
            if use.call or (use.reference and use.reference.names in user.definition.bases):
                yield from self._on_building(use.used)
            if use.call and (use.call.positional or use.call.spread):
                yield from self._effects.on_listing.get(use.used, ())
        for reference in user.definition.references:
            yield from self._by_name_alone(user, reference)
            yield from self._through_object(user, reference)
        yield from self._by_strings(user)
        is_typed = self._index.sources.language(user.symbol.path).rules.checks_types
        for reference in () if is_typed else quoted_types(user.definition):
            for named in self._index.follow(user.symbol, reference).named:
                yield from self._side.by_symbol.get(named, ())
        if self._effects.on_holding and user.definition.kind is not Kind.IMPORT:
            if user.definition.kind in MEMBERS:  # it sees its type's parameters, and what bounds them
                used += (use.used for use in self._index.uses_in(user.symbol.parent))
            for held in self._held_types.of(used) if is_typed else used:
                yield from self._effects.on_holding.get(held, ())

    def _uses(self, user: Changed) -> Iterator[Use]:
        """A local definition may be edited for anything that the code around it uses."""
        yield from self._index.uses_in(user.symbol)
        if self._side.is_local(user.symbol):
            yield from self._index.uses_in(user.symbol.parent)

    def _through_object(self, user: Changed, reference: Reference) -> Iterator[Change]:
        """An object may hold a function under that function's own name."""
        trail = self._index.follow(user.symbol, reference)
        for holder in trail.named[-1:] if trail.unknown else ():
            definition = self._index.definition(holder)
            if definition and trail.unknown[0] in (definition.entries or ()):
                for symbol in self._index.meaning_of(trail.unknown[:1], holder):
                    yield from self._side.by_symbol.get(symbol, ())

    def _on_building(self, symbol: Symbol) -> Iterator[Change]:
        definition = self._index.definition(symbol)
        if self._effects.on_building and definition and definition.kind in (Kind.TYPE, Kind.INTERFACE):
            for ancestor in self._index.ancestors(symbol).types:
                yield from self._effects.on_building.get(ancestor, ())

    def _by_name_alone(self, user: Changed, reference: Reference) -> Iterator[Change]:
        """A member of a value whose type is not known may be any that has the name, and so may a keyword."""
        for name in reference.names:
            if name not in self._side.members or name not in self._index.follow(user.symbol, reference).loose:
                continue
            for member in self._side.members[name][:_MOST_NAMESAKES]:
                is_reshaped = member.effect is Effect.RESHAPES and member.other_side is not None
                if (is_reshaped or self._side.says(user.piece, name)) and self._may_use(user.piece, member):
                    yield Change(member.piece, member.effect, name)
        for keyword in reference.call.keywords if reference.call else ():
            if self._side.says(user.piece, keyword):
                yield from self._by_key(user.piece, keyword)

    def _may_use(self, user: Piece, member: Changed) -> bool:
        language = self._index.sources.language(member.symbol.path)
        is_allowed = language.may_use(self._side.path_of(user), member.symbol.path, member.definition)
        return is_allowed and self._may_meet(user, member.piece)

    def _may_meet(self, user: Piece, used: Piece) -> bool:
        its, other = (self._index.sources.language(self._side.path_of(piece)) for piece in (user, used))
        return its.family == other.family and (user.is_test or not used.is_test)

    def _by_key(self, user: Piece, word: str) -> Iterator[Change]:
        for change in self._side.keys.get(word, ())[:_MOST_NAMESAKES]:
            if self._may_meet(user, change.piece):
                yield change

    def _by_strings(self, user: Changed) -> Iterator[Change]:
        """A member may be looked up at run time, or patched by a test.

        A plain word counts only in a table, or within the member's own type, as in Ruby's `validate :total`.
        """
        is_table = user.definition.kind in (Kind.CONSTANT, Kind.VARIABLE)
        known = user.other_side.strings if user.other_side else ()
        for text in user.definition.strings:
            if text in known:
                continue
            for member in self._side.members.get(text.rpartition(".")[2], ())[:_MOST_NAMESAKES]:
                if is_table or "." in text or "_" in text or self._is_its_own(user.symbol, member):
                    yield Change(member.piece, member.effect, member.definition.name)

    def _is_its_own(self, user: Symbol, member: Changed) -> bool:
        if not self._index.sources.language(user.path).rules.is_dynamic:
            return False
        return self._index.owner_of(member.symbol) in self._index.ancestors(user.outermost).types

    def by_words(self, piece: Piece) -> Iterator[Change]:
        """What no reference shows: the key of an object, a fixture, and a name in a list of exports."""
        path = self._side.path_of(piece)
        if path not in self._index.sources or piece.is_import:
            return
        words = piece.added_words if self._side.is_new else piece.removed_words
        lists_exports = any(Role.EXPORT_LIST in one.definition.roles for one in piece.differences)
        if lists_exports or (piece.stretch.sort is Sort.FILE and not piece.is_whole_file and not piece.is_follower):
            for word in sorted(words):
                yield from self._side.by_symbol.get(Symbol(path, (word,)), ())
        if piece.differences and not words.isdisjoint(self._side.keys):
            for word in sorted(self._code_words(piece, path).intersection(self._side.keys)):
                yield from self._by_key(piece, word)

    def _code_words(self, piece: Piece, path: str) -> frozenset[str]:
        """On its changed lines, outside comments and strings."""
        if path not in self._code_lines:
            noise = re.compile(self._index.sources.language(path).rules.noise, re.DOTALL)
            text = self._index.tree.text(path).encode(errors="replace")
            self._code_lines[path] = noise.sub(lambda match: b" " + b"\n" * match[0].count(b"\n"), text).split(b"\n")
        lines = self._code_lines[path]
        changed = piece.added if self._side.is_new else piece.removed
        return words_in(lines[line.number - 1] for line in changed if line.number <= len(lines))
