"""The questions that can be asked of the code on one side of a change."""

from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple

from sizecheck_core._internal.code.model import (
    CALLABLES,
    DEFAULT,
    MEMBERS,
    Binding,
    Call,
    Definition,
    Kind,
    Link,
    Names,
    Reference,
    Role,
    Symbol,
)
from sizecheck_core._internal.index.exposure import Exposure
from sizecheck_core._internal.index.imports import ImportGraph, Remember, work_out
from sizecheck_core._internal.index.loaders import RoughImportGraph
from sizecheck_core._internal.index.projects import ProjectGraph
from sizecheck_core._internal.index.resolver import Ancestry, Resolver, Trail
from sizecheck_core._internal.index.scope import Scopes
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.index.top_level import Meaning, Place


class Manner(Enum):
    CODE = auto()
    ANNOTATION = auto()  # only a type checker reads it
    IMPORT = auto()
    STRING = auto()


class Use(NamedTuple):
    user: Symbol
    used: Symbol
    line: int
    certain: bool  # the name resolves to it; otherwise it only may
    manner: Manner = Manner.CODE
    reference: Reference | None = None

    @property
    def call(self) -> Call | None:
        """Its arguments, if it is the used thing itself that is called."""
        return self.reference.call if self.reference else None


class Index:
    def __init__(self, sources: Sources, remember: Remember = work_out) -> None:
        self.sources = sources
        self.tree = sources.tree
        self.imports = ImportGraph(sources, remember)
        self.far_imports = RoughImportGraph(sources, remember)
        self.projects = ProjectGraph(sources, self.far_imports, remember)
        self.scopes = Scopes(sources)
        self._resolver = Resolver(sources, self.imports, self.scopes)
        self._exposures: dict[Symbol, Exposure] = {}

    def definition(self, symbol: Symbol) -> Definition | None:
        return self.scopes.definition(symbol)

    def meaning_of(self, names: Names, user: Symbol) -> list[Symbol]:
        """The definitions that a dotted name in `user` means. There are none if it is from outside the repository."""
        return self._resolver.meaning_of(names, user)

    def follow(self, user: Symbol, reference: Reference) -> Trail:
        return self._resolver.follow(user, reference)

    def owner_of(self, member: Symbol) -> Symbol:
        return self._resolver.owner_of(member)

    def ancestors(self, symbol: Symbol) -> Ancestry:
        return self._resolver.ancestry(symbol)

    def overloads_of(self, member: Symbol) -> list[Symbol]:
        return self._resolver.overloads_of(member)

    def may_be_foreign(self, symbol: Symbol) -> bool:
        return self._resolver.may_be_foreign(symbol)

    def look_up(self, place: Place, name: str, seen_from: str) -> Meaning:
        return self._resolver.member_of(place, name, seen_from)

    def member(self, holder: Place, name: str, *, seen_from: str = "") -> list[Symbol]:
        """A file's export, or a type's own or inherited member. In a namespace it matters which file asks."""
        return self.look_up(holder, name, holder.path if isinstance(holder, Symbol) else seen_from).symbols

    def uses_in(self, user: Symbol) -> Iterator[Use]:
        """The certain uses that a definition makes, with the imports and the files that pass them on."""
        definition = self.definition(user)
        if definition is None:
            return
        references = list(definition.references)
        if definition.kind is Kind.IMPORT:
            references.append(Reference(tuple(definition.name.split(".")), definition.line))
        if Role.APART in definition.roles:
            references.append(Reference(definition.names[-2:-1], definition.line))
        for reference in references:
            trail = self.follow(user, reference)
            for used in (*trail.via, *(symbol for symbol in trail.named if symbol.names)):
                yield _use(user, used, reference, trail, certain=True)

    def files_naming(self, symbol: Symbol, definition: Definition | None = None) -> list[str]:
        """The files that `users_of` would have to parse. Finding them parses none."""
        definition = definition or self.definition(symbol)
        abroad = self._files_with_aliases(symbol, definition)
        if definition is None or definition.kind not in MEMBERS:
            exposure = self._exposure(symbol)
            return sorted({*exposure.spellings, *(edge.importer for edge in exposure.opaque_imports), *abroad})
        language = self.sources.language(symbol.path)
        kin = self._kin_with(symbol.name, symbol.path)
        return sorted({*(path for path in kin if language.may_use(path, symbol.path, definition)), *abroad})

    def _kin_with(self, word: str, like: str) -> Iterator[str]:
        """The files that hold a word, among those whose languages can call that of the file `like`."""
        family = self.sources.language(like).family
        files = (path for path in self.tree.words.files_with(word) if path in self.sources)
        return (path for path in files if self.sources.language(path).family == family)

    def _files_with_aliases(self, symbol: Symbol, definition: Definition | None) -> list[str]:
        language = self.sources.language(symbol.path)
        has_kin = any(other.family == language.family for other in self.sources.languages if other is not language)
        aliases = definition.aliases if definition and has_kin else ()
        files = {path for alias in aliases for path in self._kin_with(alias, symbol.path)}
        return sorted(path for path in files if self.sources.language(path) is not language)

    def users_of(
        self, symbol: Symbol, definition: Definition | None = None, *, among: Collection[str] | None = None
    ) -> list[Use]:
        """Every use that may be of a definition, in the files `among` if given. Pass one that is no longer there."""
        definition = definition or self.definition(symbol)
        files = [path for path in self.files_naming(symbol, definition) if among is None or path in among]
        self.scopes.load(files)
        uses = list(self._uses_by_alias(symbol, definition, set(files))) if definition else []
        if definition is None or definition.kind not in MEMBERS:
            return [*self._uses_by_scope(symbol, definition, set(files)), *uses]
        for path in files:
            uses += self._uses_of_member(symbol, definition, path)
        return uses

    def _uses_by_alias(self, symbol: Symbol, definition: Definition, files: set[str]) -> Iterator[Use]:
        for path in self._files_with_aliases(symbol, definition):
            if path in files and self.projects.are_linked(path, symbol.path):
                for user, reference in self._references_with(path, definition.aliases):
                    yield Use(user, symbol, reference.line, certain=False, reference=reference._replace(call=None))

    def _exposure(self, symbol: Symbol) -> Exposure:
        if symbol not in self._exposures:
            self._exposures[symbol] = Exposure(symbol, self.definition(symbol.outermost), self.sources, self.imports)
        return self._exposures[symbol]

    def _uses_by_scope(self, symbol: Symbol, definition: Definition | None, files: set[str]) -> Iterator[Use]:
        exposure = self._exposure(symbol)
        is_default = definition is not None and DEFAULT in definition.exported_as
        for path in sorted(files):
            for user, reference in self._references_with(path, exposure.spellings.get(path, ())):
                trail = self.follow(user, reference)
                if self._is_only_for_types(user, reference):
                    reference = reference._replace(is_annotation=True)
                if symbol in trail.named or symbol in trail.via:
                    yield _use(user, symbol, reference, trail, certain=True)
                    continue
                holds_its_module = not exposure.modules.isdisjoint(trail.end) and (is_default or not trail.unknown)
                if holds_its_module or (definition and self._may_be_hidden(definition, user, reference)):
                    yield _use(user, symbol, reference, trail, certain=False)
        for importer, link in exposure.named_imports:
            if importer in files and link.binding is not Binding.IMPLIED:
                reference = Reference(tuple(link.alias.split(".")), link.line)
                yield Use(self._importing(importer, link), symbol, link.line, True, Manner.IMPORT, reference)
        for importer, link in exposure.opaque_imports:
            if importer in files:
                yield Use(self.scopes[importer].at_line(link.line), symbol, link.line, certain=False)
        for importer, name in exposure.star_imports:  # a fixture may be asked for by a string
            if importer in files:
                yield from self._uses_by_string(symbol, name, importer)

    def _may_be_hidden(self, definition: Definition, user: Symbol, reference: Reference) -> bool:
        """Whether a reference may be of a definition that it does not resolve to, since only types decide."""
        if definition.receivers and definition.name in reference.names:
            return True
        if Role.APART in definition.roles and definition.name in self.follow(user, reference).loose:
            return True
        is_first = reference.receiver is None and reference.names[0] == definition.name
        return is_first and self.sources.language(user.path).may_mean_any_namesake(reference)

    def _importing(self, path: str, link: Link) -> Symbol:
        """The function that holds an import, or else the name that it binds."""
        holder = self.scopes[path].at_line(link.line)
        definition = self.definition(holder)
        return holder if definition and definition.kind in CALLABLES else Symbol(path, (link.alias,))

    def _is_only_for_types(self, user: Symbol, reference: Reference) -> bool:
        """Whether it starts with a name that is imported for a type checker, and not again where it runs."""
        links = self._resolver.top_level.links_by_alias(user.path).get(reference.names[0], [])
        if all(link.binding is not Binding.TYPES for link in links):
            return False
        holders = (self.scopes[user.path].at_line(link.line) for link in links if link.binding is not Binding.TYPES)
        return not any(user.names[: len(holder.names)] == holder.names for holder in holders)

    def _references_with(self, path: str, names: Collection[str]) -> Collection[tuple[Symbol, Reference]]:
        references: dict[tuple[Symbol, Reference], None] = {}
        for name in sorted(names):
            references.update(dict.fromkeys(self.scopes[path].references_with(name)))
        return references

    def _uses_by_string(self, symbol: Symbol, text: str, path: str) -> Iterator[Use]:
        scope = self.scopes[path]
        for user in scope.by_string.get(text, ()):
            yield Use(user, symbol, scope.definitions[user.names].line, False, Manner.STRING)

    def _uses_of_member(self, member: Symbol, definition: Definition, path: str) -> Iterator[Use]:
        by_name_alone = list(self._uses_by_string(member, member.name, path))
        for user, reference in self._references_with(path, [member.name]):
            trail = self.follow(user, reference)
            if member in trail.named:
                yield _use(user, member, reference, trail, certain=True)
            elif any(self._may_lead_to(other, member) for other in trail.named if other.name == member.name):
                yield _use(user, member, reference, trail, certain=False)
            elif member.name in trail.loose or self._may_be_hidden(definition, user, reference):
                by_name_alone.append(_use(user, member, reference, trail, certain=False))
        if by_name_alone and self.projects.are_linked(path, member.path):
            yield from by_name_alone

    def _may_lead_to(self, namesake: Symbol, member: Symbol) -> bool:
        """Whether a use of one member may turn out to be of another: through an interface, a mixin or an override."""
        definition = self.definition(namesake)
        if definition is None or definition.kind not in MEMBERS:
            return False
        its_owner, owner = self.owner_of(namesake), self.owner_of(member)
        holder = self.definition(its_owner)
        if Role.ABSTRACT in definition.roles or (holder and holder.kind is Kind.INTERFACE):
            return True
        if any(one and Role.MIXIN in one.roles for one in (holder, self.definition(owner))):
            return True
        return its_owner in self.ancestors(owner).types or owner in self.ancestors(its_owner).types


def _use(user: Symbol, used: Symbol, reference: Reference, trail: Trail, *, certain: bool) -> Use:
    manner = Manner.ANNOTATION if reference.is_annotation else Manner.CODE
    is_last = used in trail.end and not trail.unknown if certain else reference.names[-1] == used.name
    return Use(user, used, reference.line, certain, manner, reference if is_last else reference._replace(call=None))
