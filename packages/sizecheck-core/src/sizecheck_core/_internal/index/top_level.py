"""What a name means at the top level of a file: the file's own definition, or what its imports lead to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import DEFAULT, EVERYTHING, Kind, Link, Namespace, Symbol
from sizecheck_core._internal.index.imports import ImportGraph
from sizecheck_core._internal.index.scope import Scopes
from sizecheck_core._internal.index.sources import Sources

Place = Symbol | Namespace  # something that names can be looked up in


class Meaning(NamedTuple):
    """There are several places where a name has a definition for each platform, say."""

    places: tuple[Place, ...] = ()
    # What it takes to get there: imported names, the types that hold it, and files that pass on all of another's.
    via: tuple[Symbol, ...] = ()

    @classmethod
    def of_all(cls, meanings: Iterable["Meaning"]) -> "Meaning":
        places: dict[Place, None] = {}
        via: dict[Symbol, None] = {}
        for meaning in meanings:
            places.update(dict.fromkeys(meaning.places))
            via.update(dict.fromkeys(meaning.via))
        return cls(tuple(places), tuple(via))

    def through(self, *symbols: Symbol) -> "Meaning":
        return Meaning(self.places, (*symbols, *self.via))

    @property
    def symbols(self) -> list[Symbol]:
        return [place for place in self.places if isinstance(place, Symbol)]


NOTHING = Meaning()
MemberOf = Callable[[Place, str, str], Meaning]  # given a place, a name, and the file that asks


class TopLevel:
    def __init__(self, sources: Sources, imports: ImportGraph, scopes: Scopes, member_of: MemberOf) -> None:
        self._sources, self._imports, self._scopes = sources, imports, scopes
        self._member_of = member_of
        self._by_alias: dict[str, dict[str, list[Link]]] = {}
        self._offered: dict[tuple[str, str], Meaning] = {}
        self._inside: dict[tuple[str, str], Meaning] = {}

    def links_by_alias(self, path: str) -> dict[str, list[Link]]:
        if path not in self._by_alias:
            by_alias = self._by_alias[path] = {}
            for link in self._imports.links(path):
                if link.alias:
                    by_alias.setdefault(self._sources.language(path).alias_of(link, path), []).append(link)
        return self._by_alias[path]

    def inside(self, path: str, name: str) -> Meaning:
        """To the file's own code."""
        if (path, name) not in self._inside:
            meaning = self._bound(path, name)
            own = self._scopes.definition(Symbol(path, (name,)))
            if meaning == NOTHING or (own and self._sources.language(path).joins_namesakes(own)):
                meaning = Meaning.of_all([meaning, self._from_everything(path, name, self._stars(path))])
            self._inside[path, name] = meaning
        return self._inside[path, name]

    def offered(self, path: str, name: str) -> Meaning:
        """To a file that imports it."""
        if (path, name) not in self._offered:
            self._offered[path, name] = self._find_offered(path, name) if path in self._sources else NOTHING
        return self._offered[path, name]

    def _find_offered(self, path: str, name: str) -> Meaning:
        meaning = self._exported(path, name)
        if meaning.places:
            return meaning
        if submodule := self._sources.language(path).submodule(path, name):
            return Meaning((Symbol(submodule),), meaning.via)
        if name == DEFAULT:  # a module with no default export is imported whole
            return Meaning((Symbol(path),))
        if meaning.via:
            return meaning
        passed_on = self._from_everything(path, name, self._passing_stars(path))
        return passed_on.through(Symbol(path)) if passed_on.places else NOTHING

    def declared_in(self, namespace: Namespace, name: str, seen_from: str) -> Meaning:
        files = self._sources.language(seen_from).files_declaring(name, namespace, seen_from)
        symbols = (Symbol(path, (self._scopes[path].local_name(name),)) for path in files)
        return Meaning(tuple(symbol for symbol in symbols if self._is_defined(symbol)))

    def along(self, links: Iterable[Link], path: str) -> Meaning:
        """Where some of a file's links lead."""
        return Meaning.of_all(self._along(link, path) for link in links if link.target)

    def _along(self, link: Link, path: str) -> Meaning:
        meaning = Meaning((Symbol(link.target) if isinstance(link.target, str) else link.target,))
        for name in link.names:
            holders = [symbol for symbol in meaning.symbols if symbol.names]
            inner = Meaning.of_all(self._member_of(place, name, path) for place in meaning.places)
            meaning = inner.through(*meaning.via, *holders)
        return meaning

    def _is_defined(self, symbol: Symbol) -> bool:
        definition = self._scopes.definition(symbol)
        return definition is not None and definition.kind is not Kind.IMPORT

    def _exported(self, path: str, name: str) -> Meaning:
        if name != DEFAULT and not self._sources.tree.words.has(path, name):
            return NOTHING
        scope = self._scopes[path]
        definition = scope.definitions.get((scope.local_name(name),))
        if definition and not self._sources.language(path).can_be_imported(definition):
            return NOTHING
        return self._bound(path, scope.local_name(name))

    def _bound(self, path: str, name: str) -> Meaning:
        """By a definition, by an import that names it, or by both in two branches."""
        symbol = Symbol(path, (name,))
        links = self.links_by_alias(path).get(name, [])
        definition = self._scopes.definition(symbol)
        if definition is None:
            return self.along(links, path)
        outside_functions = [link for link in links if self._scopes[path].at_line(link.line).names in ((), (name,))]
        if definition.kind is Kind.IMPORT:
            return self.along(outside_functions or links, path).through(symbol)
        return Meaning.of_all([Meaning((symbol,)), self.along(outside_functions, path)])

    def _stars(self, path: str) -> list[Link]:
        return self.links_by_alias(path).get(EVERYTHING, [])

    def _passing_stars(self, path: str) -> list[Link]:
        return [link for link in self._stars(path) if link.passes_on]

    def _from_everything(self, path: str, name: str, stars: Sequence[Link]) -> Meaning:
        """Through imports of everything, which may go round in a circle."""

        def passed_on_by(source: str) -> Iterator[str]:
            return self._files_bringing(source, name, self._passing_stars(source))

        meanings = []
        for link in stars:
            if link.names or isinstance(link.target, Namespace):
                meanings += [self._member_of(place, name, path) for place in self._along(link, path).places]
        nearest = self._files_bringing(path, name, stars)
        for source, arrival in walk(nearest, passed_on_by, prepare=self._imports.link).items():
            meaning = self._exported(source, name) if source != path else NOTHING
            if meaning.places:
                meanings.append(meaning.through(Symbol(arrival.start)) if arrival.hops else meaning)
        return Meaning.of_all(meaning for meaning in meanings if meaning.places)

    def _files_bringing(self, path: str, name: str, stars: Iterable[Link]) -> Iterator[str]:
        for link in stars:
            source = link.target if isinstance(link.target, str) and not link.names else ""
            if source and self._sources.language(path).brings(path, source, name):
                yield source
