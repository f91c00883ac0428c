"""The definitions whose users may have to follow: each as it was, beside what it became, wherever that is."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from attrs import evolve, frozen

from sizecheck_core._internal.breaks.stars import withdrawn_by
from sizecheck_core._internal.code.model import CALLABLES, MEMBERS, Definition, Facts, Kind, Names, Role, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.index.imports import NO_NEWS
from sizecheck_core._internal.index.scope import Scope
from sizecheck_core._internal.languages import is_source

_FELT_ROLES = frozenset([Role.ABSTRACT, Role.FINAL, Role.PROPERTY, Role.REQUIRED, Role.STATIC])


@frozen(eq=False)
class Shift:
    path: str  # the changed file, as it is called after the change
    was: Symbol
    old: Definition | None  # None for a new member of a type that was there
    now: Symbol
    new: Definition | None  # None if nothing has taken its place
    is_withdrawn: bool = False  # it lies in another file, from which the changed one no longer imports everything

    @property
    def old_home(self) -> str:
        """The file in which its users found it."""
        return self.path if self.is_withdrawn else self.was.path

    @property
    def definition(self) -> Definition:
        definition = self.new or self.old
        assert definition
        return definition

    @property
    def has_moved(self) -> bool:
        return self.new is not None and self.now != self.was

    @property
    def lost_entries(self) -> frozenset[str]:
        if not (self.old and self.new) or self.old.entries is None or self.new.entries is None:
            return frozenset()
        return self.old.entries - self.new.entries

    @property
    def lost_exports(self) -> set[str]:
        """The names under which its old file no longer offers it."""
        kept = self.new.exported_as if self.new and not (self.has_moved or self.is_withdrawn) else ()
        return set(self.old.exported_as if self.old else ()).difference(kept)

    def loses(self, role: Role) -> bool:
        return bool(self.old and self.new and role in self.old.roles - self.new.roles)

    def gains(self, role: Role) -> bool:
        return self.new is not None and role in self.new.roles and not (self.old and role in self.old.roles)


def contract_of(definition: Definition) -> object:
    """All that a user may rely on."""
    signatures = {evolve(signature, text="", line=0) for signature in definition.signatures}
    roles = definition.roles & _FELT_ROLES
    bases = {*definition.bases, *definition.derives}
    return definition.kind, definition.visibility, definition.written_type, definition.entries, bases, roles, signatures


class Shifts:
    def __init__(self, code: ChangedCode) -> None:
        self._code = code

    def __iter__(self) -> Iterator[Shift]:
        for delta in self._code.live:
            if delta.old.definitions and is_source(delta.file.path_before):
                yield from self._in_file(delta)
                for symbol, definition in withdrawn_by(delta, self._code):
                    yield Shift(delta.path, symbol, definition, symbol, definition, is_withdrawn=True)

    def _in_file(self, delta: Delta) -> Iterator[Shift]:
        changed = dict.fromkeys(difference.names for difference in delta.differences)
        if self._may_have_left_importers(delta):
            changed |= dict.fromkeys(names for names in delta.old.definitions if len(names) == 1)
        for names in changed:
            old, new = delta.old.definitions.get(names), delta.new.definitions.get(names)
            was, now = Symbol(delta.file.path_before, names), Symbol(delta.path, names)
            if not _can_be_used(names, delta.old if old else delta.new):
                continue
            if old is None:
                if new and new.kind in MEMBERS and self._was_there(now, delta):
                    yield Shift(delta.path, was, None, now, new)
            elif new is None or self._is_only_a_namesake(new, old, delta.path):
                if not _goes_with_its_type(names, delta):
                    yield from self._departed(delta, was, old)
            elif old.kind is Kind.FIELD and new.kind is Kind.METHOD and len(new.spans) > len(new.signatures):
                continue  # the field is still there, beside a new method of its name
            elif was != now or old.exported_as != new.exported_as or contract_of(old) != contract_of(new):
                yield Shift(delta.path, was, old, now, new)

    def _is_only_a_namesake(self, new: Definition, old: Definition, path: str) -> bool:
        """An import of the name from elsewhere, or a field that shared its name with a method."""
        if old.kind is Kind.METHOD and new.kind is Kind.FIELD:
            return not self._code.after.sources.language(path).rules.calls_fields
        return new.kind is Kind.IMPORT and old.kind is not Kind.IMPORT

    def _may_have_left_importers(self, delta: Delta) -> bool:
        old_path = delta.file.old_path
        if not old_path:
            return False
        return not self._code.touched.issuperset(self._code.before.imports.importers_of(old_path, ignoring=NO_NEWS))

    def _was_there(self, member: Symbol, delta: Delta) -> bool:
        return member.names[:-1] in delta.old.definitions and member.names[:-1] in delta.new.definitions

    def _departed(self, delta: Delta, was: Symbol, old: Definition) -> Iterator[Shift]:
        """A type that lives on elsewhere may have lost or changed members on the way."""
        after = self._code.after
        now = self._successor(Symbol(delta.path, was.names), old)
        if now is None and self._now_comes_from_outside(delta, old):
            yield Shift(delta.path, was, old, was, old)  # for all that can be known, it is the same
            return
        yield Shift(delta.path, was, old, now or Symbol(delta.path, was.names), now and after.definition(now))
        if now is None:
            return
        for names, member in delta.old.definitions.items():
            if names[:-1] != was.names or member.kind not in MEMBERS or not _can_be_used(names, delta.old):
                continue
            its_successor = next(iter(after.member(now, member.name)), now.child(member.name))
            new = after.definition(its_successor)
            if new is None or contract_of(new) != contract_of(member):
                yield Shift(delta.path, was.child(member.name), member, its_successor, new)

    def _now_comes_from_outside(self, delta: Delta, old: Definition) -> bool:
        after = self._code.after
        if old.names not in delta.new.definitions or not old.is_top_level:
            return False
        is_local = any(link.alias == old.name for link in after.imports.links(delta.path))
        return not is_local and bool(after.look_up(Symbol(delta.path), old.name, delta.path).via)

    def _successor(self, symbol: Symbol, old: Definition) -> Symbol | None:
        """What its name now leads to; or else the one definition of that name and kind that the change adds."""
        after = self._code.after
        if old.kind is Kind.IMPORT or Role.CONSTRUCTOR in old.roles:
            return None
        if symbol.path in after.sources:
            holder = after.owner_of(symbol) if old.kind in MEMBERS else symbol.parent
            for place in after.ancestors(holder).types if old.kind in MEMBERS else [holder]:
                for successor in after.member(place, symbol.name):
                    if successor.names and successor != symbol:
                        return successor
        added = [one for one in self._added[symbol.names] if self._is_same_kind(one, old)]
        return added[0] if len(added) == 1 else None

    def _is_same_kind(self, symbol: Symbol, old: Definition) -> bool:
        new = self._code.after.definition(symbol)
        return new is not None and new.kind is old.kind and (old.kind not in CALLABLES or bool(new.signatures))

    @cached_property
    def _added(self) -> defaultdict[Names, list[Symbol]]:
        added = defaultdict(list)
        for delta in self._code.live:
            for difference in delta.differences:
                if difference.how == "added":
                    added[difference.names].append(Symbol(delta.path, difference.names))
        return added


def _can_be_used(names: Names, facts: Facts) -> bool:
    definition = facts.definitions[names]
    if definition.kind in (Kind.MODULE, Kind.TEST, Kind.EXTENSION) or Role.EXPORT_LIST in definition.roles:
        return False
    is_test_case = Role.TEST in definition.roles and definition.kind in CALLABLES
    return not is_test_case and Scope("", facts).holder_of_local(names) is None


def _goes_with_its_type(names: Names, delta: Delta) -> bool:
    old, new = (facts.definitions.get(names[:-1]) for facts in (delta.old, delta.new))
    if len(names) == 1 or old is None or old.kind is Kind.IMPORT:
        return False
    return new is None or new.kind not in (Kind.TYPE, Kind.INTERFACE, Kind.NAMESPACE)
