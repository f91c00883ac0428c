"""Changed exports, with the unchanged files that still use those that were removed or re-signed."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.change import Place
from sizecheck_core._internal.code.comparing import Difference, How
from sizecheck_core._internal.code.model import DEFAULT, Role, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.exports import Export
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.index.imports import NO_NEWS
from sizecheck_core._internal.index.index import Manner, Use
from sizecheck_core._internal.risk.left_behind import LeftBehind, misfits

_BY_URGENCY = ("removed", "signature", "body", "added")


@frozen
class ChangedSymbol:
    name: str
    file_path: str
    change: How
    used_by: Annotated[tuple[str, ...], "Unchanged files that still use a removed or re-signed symbol"]
    used_at: Annotated[tuple[Place, ...], "The first use in each of them"]
    breaking: Annotated[bool, "Whether a use that was right before may now be wrong"]
    old_signature: str | None
    new_signature: str | None


def find_symbols(code: ChangedCode) -> list[ChangedSymbol]:
    """Those that leave users behind come first. A test file's are listed only if they do."""
    left_behind = LeftBehind(code)
    symbols: list[ChangedSymbol] = []
    for path, delta in code.deltas.items():
        exports = code.exports[path]
        if code.is_test(path):
            helpers = [export for export in exports if _may_break_another_file(export.difference)]
            symbols += filter(_leaves_users, (_symbol(left_behind, delta, export) for export in helpers))
        else:
            symbols += (_symbol(left_behind, delta, export) for export in exports)
        symbols += _left_by_move(code, delta)
    return sorted(symbols, key=_urgency)


def _may_break_another_file(difference: Difference) -> bool:
    can_be_lost = difference.old is not None and Role.TEST not in difference.old.roles
    return can_be_lost and (difference.breaks_callers or difference.how == "body")


def _leaves_users(symbol: ChangedSymbol) -> bool:
    return symbol.breaking and bool(symbol.used_by)


def _urgency(symbol: ChangedSymbol) -> tuple[object, ...]:
    order = _BY_URGENCY.index(symbol.change)
    return not _leaves_users(symbol), -len(symbol.used_by), order, symbol.file_path, symbol.name


def _symbol(left_behind: LeftBehind, delta: Delta, export: Export) -> ChangedSymbol:
    difference = export.difference
    uses: list[Use] = []
    is_breaking = export.how == "removed"
    old_signature = new_signature = None
    if export.how == "removed":
        uses = left_behind.by_removal(delta, export)
    elif export.how == "signature":
        uses = left_behind.by_signature(delta, export)
        unfit = misfits(uses, difference)
        is_breaking = bool(unfit) if uses else difference.breaks_callers
        uses = unfit or uses
        old_signature, new_signature = _changed_signature(difference)
    places = _first_in_each_file(uses)
    return ChangedSymbol(
        name=".".join(export.local_names if export.names == (DEFAULT,) else export.names),
        file_path=delta.path,
        change=export.how,
        used_by=tuple(place.path for place in places),
        used_at=places,
        breaking=is_breaking,
        old_signature=old_signature,
        new_signature=new_signature,
    )


def _changed_signature(difference: Difference) -> tuple[str | None, str | None]:
    """Of several overloads, the first on each side that the other lacks."""
    assert difference.old
    assert difference.new
    was = [signature.text for signature in difference.old.signatures]
    now = [signature.text for signature in difference.new.signatures]
    return next((text for text in was if text not in now), None), next((text for text in now if text not in was), None)


def _first_in_each_file(uses: Iterable[Use]) -> tuple[Place, ...]:
    """An import counts only where there is nothing else."""
    first: dict[str, int] = {}
    for use in sorted(uses, key=lambda use: (use.user.path, use.manner is Manner.IMPORT, use.line)):
        first.setdefault(use.user.path, use.line)
    return tuple(Place(path, line) for path, line in first.items())


def _left_by_move(code: ChangedCode, delta: Delta) -> Iterator[ChangedSymbol]:
    old_path = delta.file.old_path
    if not old_path or code.touched.issuperset(code.before.imports.importers_of(old_path, ignoring=NO_NEWS)):
        return
    for definition in delta.old.definitions.values():
        if not definition.exported_as:
            continue
        if places := _first_in_each_file(LeftBehind(code).by_move(Symbol(old_path, definition.names))):
            yield ChangedSymbol(
                name=definition.name,
                file_path=old_path,
                change="removed",
                used_by=tuple(place.path for place in places),
                used_at=places,
                breaking=True,
                old_signature=None,
                new_signature=None,
            )
