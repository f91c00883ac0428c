"""Following a reference to the definitions that it means.

Types are not inferred. A receiver's type is what is written nearby, and where that fails a name is left loose: it may
be a member of anything.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import TYPES, Definition, Kind, Names, Namespace, Reference, Role, Symbol
from sizecheck_core._internal.index.imports import ImportGraph
from sizecheck_core._internal.index.scope import Scopes
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.index.top_level import NOTHING, Meaning, Place, TopLevel

_DEEPEST = 30  # lookups that one lookup may need at once


class Trail(NamedTuple):
    """Where a reference leads."""

    named: tuple[Symbol, ...]  # what each of its names means, as far as that is known
    via: tuple[Symbol, ...]
    end: tuple[Place, ...]  # what the last known name means
    unknown: Names  # the names after that
    loose: Names  # those of them that may be a member of anything


class Ancestry(NamedTuple):
    types: tuple[Symbol, ...]  # nearest first, starting with the type itself and its other parts
    outside: tuple[Names, ...]  # what they extend from outside the repository

    @property
    def goes_outside(self) -> bool:
        return bool(self.outside)


class Resolver:
    def __init__(self, sources: Sources, imports: ImportGraph, scopes: Scopes) -> None:
        self._sources, self._scopes = sources, scopes
        self.top_level = TopLevel(sources, imports, scopes, self.member_of)
        self._under_way: set[tuple[Place, str]] = set()
        self._trails: dict[tuple[Symbol, Names, Names | None], Trail] = {}
        self._ancestries: dict[Symbol, Ancestry] = {}

    def follow(self, user: Symbol, reference: Reference) -> Trail:
        key = (user, reference.names, reference.receiver)
        if key not in self._trails:
            self._trails[key] = self._follow(*key)
        return self._trails[key]

    def meaning_of(self, names: Names, user: Symbol) -> list[Symbol]:
        """The definitions that a dotted name in `user` means. There are none if it is from outside the repository."""
        trail = self._follow(user, names, None) if names else None
        if trail is None or trail.unknown:
            return []
        return [place for place in trail.end if isinstance(place, Symbol) and place.names]

    def _follow(self, user: Symbol, names: Names, receiver: Names | None) -> Trail:
        if receiver is None:
            start, count = self._first_names(user, names)
            if not start.places:
                return Trail((), start.via, (), names, self._loose_without_start(user, names))
            named, via, places = start.symbols, list(start.via), start.places
        else:
            named, via, places, count = [], [], tuple(self.meaning_of(receiver, user)), 0
        for position in range(count, len(names)):
            inner = Meaning.of_all(self.member_of(place, names[position], user.path) for place in places)
            if not inner.places:
                inner = self._extension_of(places, names[position], user)
            via += inner.via
            if not inner.places:
                is_in_module = any(isinstance(place, Namespace) or not place.names for place in places)
                return Trail(tuple(named), tuple(via), places, names[position:], names[position + is_in_module :])
            named += inner.symbols
            places = inner.places
        return Trail(tuple(named), tuple(via), places, (), ())

    def _extension_of(self, values: Iterable[Place], name: str, user: Symbol) -> Meaning:
        """The functions in the user's sight that are written for the type of a value, to be called as its members."""
        if not self._sources.language(user.path).rules.has_open_overloads:
            return NOTHING
        types = {ancestor for value in values for ancestor in self._types_of(value)}
        extensions = []
        for function in self._functions_in_sight(name, user) if types else ():
            definition = self._scopes.definition(function)
            receivers = definition.receivers if definition else ()
            if any(types.intersection(self.meaning_of(names, function.parent)) for names in receivers):
                extensions.append(function)
        return Meaning(tuple(extensions), self.top_level.inside(user.path, name).via if extensions else ())

    def _types_of(self, value: Place) -> Iterator[Symbol]:
        """With their ancestors."""
        definition = self._scopes.definition(value) if isinstance(value, Symbol) else None
        if isinstance(value, Symbol) and definition:
            for its_type in [value] if self._is_type(value) else self.meaning_of(definition.type, value):
                yield from self.ancestry(its_type).types

    def _functions_in_sight(self, name: str, user: Symbol) -> Iterator[Symbol]:
        yield from self.top_level.inside(user.path, name).symbols
        for path in self._sources.language(user.path).files_adding(name, user.path):
            yield from (Symbol(path, names) for names in self._scopes[path].definitions if names[1:] == (name,))

    def _loose_without_start(self, user: Symbol, names: Names) -> Names:
        if self._sees_members(user):
            return names
        imports = self._sources.tree.outline(user.path).imports
        is_outside_module = any(imported.alias == names[0] and not imported.name for imported in imports)
        return names[2:] if is_outside_module and names[0].islower() else names[1:]

    def _sees_members(self, user: Symbol) -> bool:
        definition = self._scopes.definition(user)
        return definition is not None and self._sources.language(user.path).sees_members(definition)

    def _first_names(self, user: Symbol, names: Names) -> tuple[Meaning, int]:
        """What a reference starts with, and how many names that takes: an import may bind a dotted one."""
        nested = self._in_scopes_around(user, names[0])
        if nested and not (nested == (user,) and self._imports_its_namesake(user)):
            return Meaning(nested), 1
        links_by_alias = self.top_level.links_by_alias(user.path)
        for count in range(len(names), 1, -1):
            if (alias := ".".join(names[:count])) in links_by_alias:
                return self._by_dotted_alias(user.path, alias, count)
        outermost = self._scopes.definition(user.outermost) if user.names else None
        links = links_by_alias.get(names[0], [])
        if outermost and (own_links := [link for link in links if outermost.holds_line(link.line)]):
            meaning = self.top_level.along(own_links, user.path)
            return Meaning.of_all([meaning, Meaning(via=self.top_level.inside(user.path, names[0]).via[:1])]), 1
        return self.top_level.inside(user.path, names[0]), 1

    def _imports_its_namesake(self, user: Symbol) -> bool:
        """As a test does that is named after what it tests."""
        links = self.top_level.links_by_alias(user.path).get(user.name, [])
        return any(self._scopes[user.path].at_line(link.line) == user for link in links)

    def _by_dotted_alias(self, path: str, alias: str, count: int) -> tuple[Meaning, int]:
        """If its module lacks the last name, the reference gets as far as that module."""
        meaning = self.top_level.inside(path, alias)
        links = self.top_level.links_by_alias(path)[alias]
        modules = [Symbol(link.target) for link in links if isinstance(link.target, str) and len(link.names) == 1]
        if meaning == NOTHING and all(module.path for module in modules):
            return Meaning(tuple(modules)), count - 1
        return meaning, count

    def _in_scopes_around(self, user: Symbol, name: str) -> tuple[Place, ...]:
        own = self._scopes.definition(user)
        around = user
        while around.names:
            definition = self._scopes.definition(around)
            if definition and definition.kind not in TYPES:
                if self._scopes.definition(around.child(name)):
                    return (around.child(name),)
            elif own and (holder := self._type_seen_at(around, own)):
                members = self.member_of(holder, name, user.path).places
                if members and (members != (user,) or self._is_callable(user)):  # not `name = name`
                    return members
            around = around.parent
        return ()

    def _type_seen_at(self, around: Symbol, user: Definition) -> Symbol | None:
        """The type whose members need no dot in the user. The file may only extend it, and not define it."""
        language, definition = self._sources.language(around.path), self._scopes.definition(around)
        if definition:
            return around if language.sees_members_of(definition, user) else None
        is_extended = language.rules.has_open_overloads and language.sees_members(user)
        return next(iter(self.meaning_of(around.names, Symbol(around.path))), None) if is_extended else None

    def _is_callable(self, symbol: Symbol) -> bool:
        definition = self._scopes.definition(symbol)
        return bool(definition and definition.signatures)

    def member_of(self, place: Place, name: str, seen_from: str) -> Meaning:
        if (place, name) in self._under_way or len(self._under_way) > _DEEPEST:
            return NOTHING
        self._under_way.add((place, name))
        try:
            if isinstance(place, Namespace):
                return self.top_level.declared_in(place, name, seen_from)
            if not place.names:
                return self.top_level.offered(place.path, name)
            definition = self._scopes.definition(place)
            return self._member_of_definition(place, definition, name) if definition else NOTHING
        finally:
            self._under_way.remove((place, name))

    def _member_of_definition(self, symbol: Symbol, definition: Definition, name: str) -> Meaning:
        if definition.kind in (Kind.TYPE, Kind.INTERFACE):
            for ancestor in self.ancestry(symbol).types:
                if members := self._own_members(ancestor, name):
                    return Meaning(members)
            return NOTHING
        inner = self._scopes.definition(symbol.child(name))
        if inner and (definition.kind is Kind.NAMESPACE or inner.kind in TYPES):
            return Meaning((symbol.child(name),))
        if definition.kind is Kind.NAMESPACE:  # it may import the name
            return self.top_level.inside(symbol.path, name)
        types = self.meaning_of(definition.type, symbol)
        return Meaning.of_all(Meaning(self.member_of(its_type, name, symbol.path).places) for its_type in types)

    def _own_members(self, owner: Symbol, name: str) -> tuple[Symbol, ...]:
        """Those of all its parts, and of the blocks that extend it."""
        members = [part.child(name) for part in self.parts_of(owner) if self._scopes.definition(part.child(name))]
        language, words = self._sources.language(owner.path), self._sources.tree.words
        if members and not language.rules.has_open_overloads:
            return tuple(members)
        for path in language.files_extending(owner.path):
            if words.has(path, name) and words.has(path, owner.name):
                for member in Symbol(path, (owner.name, name)), Symbol(path, (*owner.names, name)):
                    if self._scopes.definition(member) and self.owner_of(member) == owner:
                        members.append(member)
        return tuple(dict.fromkeys(members))

    def overloads_of(self, member: Symbol) -> list[Symbol]:
        """Itself first, then the members of its name that its type has or inherits."""
        ancestors = self.ancestry(self.owner_of(member)).types
        others = (other for ancestor in ancestors for other in self._own_members(ancestor, member.name))
        return list(dict.fromkeys([member, *others]))

    def parts_of(self, symbol: Symbol) -> list[Symbol]:
        """The definitions that make up one type, this one first."""
        if not self._is_partial(symbol):
            return [symbol]
        files = self._sources.language(symbol.path).files_with_parts_of(symbol)
        self._scopes.load(files)
        others = (Symbol(path, symbol.names) for path in files if path != symbol.path)
        return [symbol, *filter(self._is_partial, others)]

    def _is_partial(self, symbol: Symbol) -> bool:
        definition = self._scopes.definition(symbol)
        return definition is not None and Role.PARTIAL in definition.roles

    def may_be_foreign(self, symbol: Symbol) -> bool:
        """Whether a type may be from outside the repository, for all that it has members here."""
        return self._is_partial(symbol) and self._sources.language(symbol.path).may_only_amend(symbol)

    def owner_of(self, member: Symbol) -> Symbol:
        """The type that it is a member of, which may be in another file. If that is from outside, the name here."""
        holder = self._scopes.definition(member.parent)
        if holder and holder.kind is not Kind.IMPORT:
            return member.parent
        owners = self.meaning_of(member.names[-2:-1], member.parent.parent)
        if not owners and len(member.names) > 2:  # of a block that extends a nested type
            owners = self.meaning_of(member.names[:-1], Symbol(member.path))
        return owners[0] if owners else member.parent

    def ancestry(self, symbol: Symbol) -> Ancestry:
        """Of a type; or, of a member that was written for an interface, that interface's."""
        if symbol in self._ancestries:
            return self._ancestries[symbol]
        self._ancestries[symbol] = Ancestry((symbol,), ())  # for finding its bases, which may be its own members
        outside = []

        def bases_of(heir: Symbol) -> Iterator[Symbol]:
            yield from self.parts_of(heir)
            if self.may_be_foreign(heir):
                outside.append(heir.names)
            definition = self._scopes.definition(heir)
            for names in definition.bases if definition else ():
                bases = [base for base in self.meaning_of(names, heir.parent) if self._is_type(base) and base != heir]
                if not bases:
                    outside.append(names)
                yield from bases

        types = tuple(walk([symbol], bases_of))
        self._ancestries[symbol] = Ancestry(types, tuple(outside))
        return self._ancestries[symbol]

    def _is_type(self, symbol: Symbol) -> bool:
        """A base that a function makes, or a variable holds, is as unknown as one from outside."""
        definition = self._scopes.definition(symbol)
        return definition is not None and definition.kind in (Kind.TYPE, Kind.INTERFACE)
