"""Which changed members a changed definition uses, or has to keep in step with."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import MEMBERS, Binding, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Index

_HOPS_TO_A_TYPE = 3  # how far through imports a file may be from a type whose member it only seems to use
_MOST_NAMESAKES = 20


class MemberUses:
    """On one side of the change. `changed` has the definitions there that differ on the other."""

    def __init__(self, index: Index, changed: Mapping[Symbol, Difference]) -> None:
        self._index = index
        self._changed = changed
        self._near: dict[str, set[str]] = {}
        self._by_name: defaultdict[str, list[Symbol]] = defaultdict(list)
        for symbol, difference in changed.items():
            if self._stands_alone(symbol, difference) and len(self._by_name[symbol.name]) < _MOST_NAMESAKES:
                self._by_name[symbol.name].append(symbol)
        self._used: defaultdict[Symbol, list[Symbol]] = defaultdict(list)
        files = {symbol.path for symbol in changed}
        for members in self._by_name.values():
            for member in members:
                self._note_users(member, among=files - {member.path})

    def _stands_alone(self, symbol: Symbol, difference: Difference) -> bool:
        """A member that is used by its name, and does not just go with its type."""
        definition, owner = difference.definition, self._changed.get(symbol.parent)
        if definition.kind not in MEMBERS or not definition.roles.isdisjoint({Role.IMPLICIT, Role.TEST}):
            return False
        is_local = self._index.scopes[symbol.path].holder_of_local(symbol.names)
        return not is_local and symbol.path in self._index.sources and not (owner and owner.how == "removed")

    def _note_users(self, member: Symbol, among: set[str]) -> None:
        for use in self._index.users_of(member, among=among):
            if use.user in self._changed and (use.certain or member.path in self._files_near(use.user.path)):
                self._used[use.user].append(member)

    def used_by(self, user: Symbol) -> Iterator[tuple[Symbol, Difference]]:
        for member in dict.fromkeys((*self._used.get(user, ()), *self._counterparts(user))):
            yield member, self._changed[member]

    def _counterparts(self, method: Symbol) -> Iterator[Symbol]:
        """The methods that one overrides or is overridden by, where they gained or lost a signature."""
        if self._changed[method].definition.kind is not Kind.METHOD:
            return
        for other in self._by_name.get(method.name, ()):
            if other.path == method.path or self._changed[other].how == "body":
                continue
            if self._derives(method, other) or self._derives(other, method) or self._may_demand(method, other):
                yield other

    def _derives(self, method: Symbol, other: Symbol) -> bool:
        ancestors = (*self._index.ancestors(self._index.owner_of(method)).types, *self._index.ancestors(method).types)
        return self._index.owner_of(other) in ancestors

    def _may_demand(self, method: Symbol, other: Symbol) -> bool:
        """An interface can demand a method of a type that knows nothing of it."""
        language = self._index.sources.language(method.path)
        is_abstract = Role.ABSTRACT in self._changed[method].definition.roles
        return is_abstract and language.implements_unawares() and self._index.sources.language(other.path) is language

    def _files_near(self, path: str) -> set[str]:
        if path not in self._near:
            imports = self._index.imports
            self._near[path] = set(walk([path], self._imported_by, prepare=imports.link, most_hops=_HOPS_TO_A_TYPE))
        return self._near[path]

    def _imported_by(self, path: str) -> Iterator[str]:
        for link in self._index.imports.links(path):
            if link.binding is not Binding.PARENT:
                yield from self._index.imports.files_of(link, path)
