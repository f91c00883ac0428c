"""Whether a definition that comes or goes can be run by code that does not change."""

from typing import TYPE_CHECKING

from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import Kind, Role, Symbol
from sizecheck_core._internal.split.pieces.piece import Piece

if TYPE_CHECKING:
    from sizecheck_core._internal.deltas.changed_code import ChangedCode

CALLED_UNNAMED = frozenset([Role.IMPLICIT, Role.OVERRIDE, Role.ON_SUBCLASSING])


def runs_uncalled(piece: Piece, code: "ChangedCode") -> bool:
    return any(_runs_uncalled(difference, piece, code) for difference in piece.differences)


def _runs_uncalled(difference: Difference, piece: Piece, code: "ChangedCode") -> bool:
    definition, symbol = difference.definition, Symbol(piece.path, difference.names)
    if definition.decorators or definition.kind is Kind.MODULE or Role.AMBIENT in definition.roles:
        return definition.kind is not Kind.METHOD or _is_of_old_type(symbol, code)
    if definition.kind not in (Kind.METHOD, Kind.FIELD) or not _is_of_old_type(symbol, code):
        return False
    return not definition.roles.isdisjoint(CALLED_UNNAMED) or _may_override(symbol, code)


def _may_override(member: Symbol, code: "ChangedCode") -> bool:
    is_dynamic = code.after.sources.language(member.path).rules.is_dynamic
    for index in code.before, code.after:
        ancestry = index.ancestors(index.owner_of(member))
        if ancestry.goes_outside and is_dynamic:
            return True
        if any(index.member(base, member.name) for base in ancestry.types[1:]):
            return True
    return False


def _is_of_old_type(member: Symbol, code: "ChangedCode") -> bool:
    if member.path not in code.before.sources or member.path not in code.after.sources:
        return False
    return all(index.definition(index.owner_of(member)) for index in (code.before, code.after))
