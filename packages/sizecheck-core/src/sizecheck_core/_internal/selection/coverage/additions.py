"""New definitions that only changed code uses. Whatever runs one of them has run that code first."""

from collections.abc import Collection, Mapping

from sizecheck_core._internal.code.model import MEMBERS, Definition, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Index

_RUN_BY_A_TOOL = frozenset([Role.TEST, Role.AMBIENT, Role.ENTRY_POINT])
_CALLED_UNNAMED = frozenset([Role.IMPLICIT, Role.CONSTRUCTOR, Role.ON_SUBCLASSING, Role.OVERRIDE, Role.REQUIRED])


class Additions:
    """`index` is of the code after the change, and `changed` has all of its seeds."""

    def __init__(self, index: Index, added: Mapping[Symbol, Definition], changed: Collection[Symbol]) -> None:
        self._index, self._added, self._changed = index, added, changed

    def is_only_for_the_change(self, symbol: Symbol) -> bool:
        index, definition = self._index, self._added[symbol]
        if definition.kind is Kind.TEST or not definition.roles.isdisjoint(_RUN_BY_A_TOOL):
            return False
        if holder := index.scopes[symbol.path].holder_of_local(symbol.names):
            return Symbol(symbol.path, holder) in self._changed
        if definition.decorators:
            return False
        if symbol.parent in self._added:
            return self.is_only_for_the_change(symbol.parent)
        if definition.bases or (definition.kind in MEMBERS and self._may_be_called_unnamed(symbol, definition)):
            return False
        users = {use.user for use in index.users_of(symbol) if use.user != symbol}
        return bool(users) and all(user in self._changed for user in users)

    def _may_be_called_unnamed(self, member: Symbol, definition: Definition) -> bool:
        """As an override is, or a method whose name is put together as the program runs. A field changes its type."""
        index = self._index
        if definition.kind is not Kind.METHOD or not definition.roles.isdisjoint(_CALLED_UNNAMED):
            return True
        ancestry = index.ancestors(index.owner_of(member))
        if ancestry.goes_outside or index.sources.language(member.path).implements_unawares():
            return True
        if any(index.definition(base.child(member.name)) for base in ancestry.types[1:]):
            return True
        return any(index.tree.words.has(owner.path, "getattr") for owner in ancestry.types)
