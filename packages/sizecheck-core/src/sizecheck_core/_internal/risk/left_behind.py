"""The uses, in unchanged files, of an export that was removed or re-signed."""

from collections.abc import Iterable

from sizecheck_core._internal.code.calls import may_take, still_fits
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import MEMBERS, Definition, Kind, Role, Signature, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.exports import Export
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.index.index import Index, Manner, Use

_COMMON_WORD = 60  # files; past this, only those that also spell a member's type are parsed


class LeftBehind:
    def __init__(self, code: ChangedCode) -> None:
        self._code = code

    def by_removal(self, delta: Delta, export: Export) -> list[Use]:
        symbol = Symbol(delta.file.path_before, export.local_names)
        old, new = (facts.definitions.get(symbol.names) for facts in (delta.old, delta.new))
        if old is None or (new and self._is_still_offered(delta.path, old, new)):
            return []
        if old.kind in MEMBERS and self._may_be_inherited(Symbol(delta.path, symbol.names), old):
            return []
        uses = [use for use in self._uses(self._code.before, symbol) if use.certain or _could_call(use, old)]
        is_hidden = new is not None and new.visibility is not old.visibility
        return [use for use in uses if is_hidden or not use.certain or not self._still_resolves(use)]

    def by_move(self, symbol: Symbol) -> list[Use]:
        """A renamed file's exports are unchanged, but they are gone for anyone who still imports the old path."""
        return [use for use in self._uses(self._code.before, symbol) if not self._still_resolves(use)]

    def by_signature(self, delta: Delta, export: Export) -> list[Use]:
        """Naming a type is not calling its constructor, and a call may be to an overload that is still there."""
        difference, old = export.difference, export.difference.old
        assert old
        symbol = Symbol(delta.path, export.local_names)
        uses = [use for use in self._uses(self._code.after, symbol) if use.manner is Manner.CODE]
        uses = [use for use in uses if use.certain or _could_call(use, old)]
        is_overloaded = len(old.signatures) > 1
        if symbol.names != difference.names or old.kind is Kind.TYPE:
            uses = [use for use in uses if use.call or (not is_overloaded and self._inherits_constructor(use))]
        if is_overloaded:
            lost = difference.lost_signatures
            uses = [use for use in uses if any(use.call is None or may_take(one, use.call) for one in lost)]
        return uses

    def _uses(self, index: Index, symbol: Symbol) -> list[Use]:
        definition = index.definition(symbol)
        if definition is None or symbol.path not in index.sources:
            return []
        files = set(index.files_naming(symbol)) - self._code.touched
        if definition.kind not in MEMBERS:
            return [use for use in index.users_of(symbol, among=files) if use.certain]
        owner = index.owner_of(symbol)
        if len(files) > _COMMON_WORD:
            files &= index.tree.words.files_with(owner.name)
        uses = [use for use in index.users_of(symbol, among=files) if use.manner is Manner.CODE]
        certain = [use for use in uses if use.certain]
        if definition.kind is not Kind.METHOD:
            return certain
        return certain + _likely([use for use in uses if not use.certain], index, owner, definition)

    def _is_still_offered(self, path: str, old: Definition, new: Definition) -> bool:
        """It may only have left a list of exports, or be imported now where it was defined."""
        if new.kind is Kind.IMPORT:
            return any(link.passes_on and link.alias == new.name for link in self._code.after.imports.links(path))
        return new.visibility is old.visibility and not new.exported_as

    def _may_be_inherited(self, member: Symbol, old: Definition) -> bool:
        """From a base, from the language itself, or from an interface that it was written for."""
        if old.bases or Role.IMPLICIT in old.roles:
            return True
        after = self._code.after
        if member.path not in after.sources:
            return False
        owner = after.owner_of(member)
        return bool(after.member(owner, member.name)) or after.ancestors(owner).goes_outside

    def _still_resolves(self, use: Use) -> bool:
        """Whether the name has only moved, and its user finds it in its new place."""
        assert use.reference  # as every certain use has
        before, after = (index.follow(use.user, use.reference) for index in (self._code.before, self._code.after))
        return bool(after.end) and len(after.unknown) <= len(before.unknown)

    def _inherits_constructor(self, use: Use) -> bool:
        after = self._code.after
        is_heir = use.used in after.ancestors(use.user).types[1:]
        return is_heir and not after.members(use.user, role=Role.CONSTRUCTOR)


def _could_call(use: Use, method: Definition) -> bool:
    """What is not called is more likely a field, unless the method is one that may be read like a field."""
    if use.call:
        return any(may_take(signature, use.call) for signature in method.signatures)
    return any(not signature.parameters and not signature.is_strict for signature in method.signatures)


def _likely(possible: list[Use], index: Index, owner: Symbol, method: Definition) -> list[Use]:
    """Those in files that also name the method's type, and have no member of its name themselves."""
    files = {use.user.path for use in possible if not index.scopes[use.user.path].count_named(method.name)}
    naming_the_type = {use.user.path for use in index.users_of(owner, among=files)} if files else set()
    return [use for use in possible if use.user.path in naming_the_type]


def misfits(uses: Iterable[Use], difference: Difference) -> list[Use]:
    """Those that cannot be shown to fit the new signature."""
    if not difference.breaks_callers or difference.new is None:
        return []
    lost = difference.lost_signatures
    return [use for use in uses if not _fits(use, lost, difference.new)]


def _fits(use: Use, lost: list[Signature], new: Definition) -> bool:
    if use.call is None:
        return False
    for old in [signature for signature in lost if may_take(signature, use.call)] or lost:
        if not any(still_fits(use.call, old, signature) for signature in new.signatures):
            return False
    return True
