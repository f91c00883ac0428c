"""Changed exports: what happened to each, and which unchanged files it has left behind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from attrs import field, frozen

from sizecheck_core._internal.breaks.breakage import Breakage
from sizecheck_core._internal.breaks.callers import Callers
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.kinds import is_constructor
from sizecheck_core._internal.breaks.losses import Losses
from sizecheck_core._internal.breaks.shifts import Shift, contract_of
from sizecheck_core._internal.breaks.wording import what_happened
from sizecheck_core._internal.change import Place
from sizecheck_core._internal.code.comparing import How
from sizecheck_core._internal.code.model import DEFAULT, Definition, Kind, Names, Role, Visibility
from sizecheck_core._internal.deltas.exports import Export
from sizecheck_core._internal.index.index import Manner
from sizecheck_core._internal.plain.unstructuring import NOT_IN_BRIEF

_BY_URGENCY = ("removed", "signature", "body", "added")
_PLAIN_WORDS = {"removed": "was removed", "signature": "has a new signature", "body": "changed", "added": "is new"}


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
    summary: Annotated[str, "What happened to it, in words that follow its name"] = ""
    public_change: Annotated[bool, "Whether it is public, and code elsewhere may have to follow"] = False
    module_id: str | None = field(default=None, metadata=NOT_IN_BRIEF)
    start_line: Annotated[int | None, "Null if the file no longer defines it"] = field(
        default=None, metadata=NOT_IN_BRIEF
    )
    end_line: int | None = field(default=None, metadata=NOT_IN_BRIEF)


class Symbols:
    def __init__(self, breakage: Breakage) -> None:
        self._context, self._findings = breakage.context, breakage.findings
        self._code = breakage.context.code
        self._shifts: defaultdict[str, dict[Names, list[Shift]]] = defaultdict(dict)
        for shift in self._findings:
            names = shift.was.names[:-1] if is_constructor(shift.definition) else shift.was.names
            self._shifts[shift.path].setdefault(names, []).append(shift)

    def all(self) -> list[ChangedSymbol]:
        """Those that leave users behind come first. A private name, or a test's, is listed only if it does."""
        symbols: list[ChangedSymbol] = []
        for path in self._code.deltas:
            symbols += self._in_file(path)
        return sorted(symbols, key=_urgency)

    def _in_file(self, path: str) -> Iterator[ChangedSymbol]:
        shifts = self._shifts[path]
        exports = [] if self._code.is_test(path) else self._code.exports[path]
        for export in exports:
            yield self._of_export(export, path, [] if export.how == "added" else shifts.get(export.local_names, []))
        listed = {export.local_names for export in exports if export.how != "added"}
        for names, its_shifts in shifts.items():
            if names in listed:
                continue
            symbol = self._symbol(".".join(names), names, its_shifts[0].old_home, "body", its_shifts)
            if (symbol.used_by and symbol.breaking) or (symbol.public_change and len(names) > 1):
                yield symbol

    def _of_export(self, export: Export, path: str, shifts: Sequence[Shift]) -> ChangedSymbol:
        name = ".".join(export.local_names if export.names == (DEFAULT,) else export.names)
        return self._symbol(name, export.local_names, path, export.how, shifts)

    def _symbol(self, name: str, local_names: Names, path: str, how: How, shifts: Sequence[Shift]) -> ChangedSymbol:
        findings = [finding for shift in shifts for finding in self._findings[shift]]
        places = self._first_in_each_file(findings)
        asks_more = [shift for shift in shifts if self._asks_more(shift)]
        how = self._how(how, shifts, is_felt=bool(places or asks_more))
        is_simply_gone = how == "removed" and not shifts
        is_breaking = bool(places or asks_more) or is_simply_gone
        if how == "signature" and not places:
            places = self._first_in_each_file(self._fitting_uses(shifts))
            is_breaking = is_breaking and not places
        old_signature, new_signature = _changed_signature(shifts) if how == "signature" else (None, None)
        definition = self._code.deltas[path].new.definitions.get(local_names) if path in self._code.deltas else None
        return ChangedSymbol(
            name=name,
            file_path=path,
            change=how,
            used_by=tuple(place.path for place in places),
            used_at=places,
            breaking=is_breaking,
            old_signature=old_signature,
            new_signature=new_signature,
            summary=" and ".join(filter(None, (_words(shift, path) for shift in shifts))) or _PLAIN_WORDS[how],
            public_change=any(map(self._was_public, asks_more)) or is_simply_gone,
            start_line=definition.line if definition else None,
            end_line=definition.spans[-1].end_line if definition else None,
        )

    def _how(self, how: How, shifts: Sequence[Shift], *, is_felt: bool) -> How:
        """A name that is still found where it was is not removed, wherever its code has gone."""
        if not shifts:
            return how
        shift = shifts[0]
        if not is_constructor(shift.definition):
            if shift.old is None:
                return "added"
            if self._is_gone(shift):
                return "removed"
        is_resigned = any(_signatures(one.old) != _signatures(one.new) for one in shifts)
        return "signature" if is_resigned or is_felt or how == "signature" else "body"

    def _is_gone(self, shift: Shift) -> bool:
        """From where importers looked for it."""
        after, old, new = self._code.after, shift.old, shift.new
        if old is None or new is None:
            return old is not None and not Losses(self._context).may_be_inherited(shift)
        if not shift.has_moved:
            return bool(shift.lost_exports)
        if not old.is_top_level:
            return False
        namespace = self._code.before.sources.language(shift.was.path).namespace_of(shift.was.path)
        return not after.member(namespace or shift.was.parent, shift.was.name, seen_from=shift.now.path)

    def _asks_more(self, shift: Shift) -> bool:
        """Whether code that was right may have to change."""
        old, new = shift.old, shift.new
        if old is None:
            return shift.gains(Role.REQUIRED) and shift.definition.visibility is Visibility.PUBLIC
        if new is None or self._is_gone(shift):
            return self._is_gone(shift)
        if contract_of(old) == contract_of(new):
            return False
        gains_a_duty = any(map(shift.gains, (Role.ABSTRACT, Role.FINAL, Role.REQUIRED)))
        return gains_a_duty or bool(shift.lost_entries) or Callers(self._context, shift).asks_more()

    def _was_public(self, shift: Shift) -> bool:
        was, definition = shift.was, shift.old or shift.definition
        rules = self._context.before.rules(was.path)
        if self._code.is_test(shift.path) or not rules.is_public(was.path, was.names[0]):
            return False
        outermost = self._code.before.definition(was.outermost)  # None if its type is in another file
        if outermost and not _is_exported(outermost):
            return False
        if definition.is_top_level or (is_constructor(definition) and rules.is_dynamic):
            return True
        is_visible = definition.visibility in (Visibility.PUBLIC, Visibility.PROTECTED)
        return is_visible and definition.kind is not Kind.ATTRIBUTE

    def _fitting_uses(self, shifts: Sequence[Shift]) -> Iterator[Finding]:
        for shift in shifts:
            used = shift.now.parent if is_constructor(shift.definition) else shift.now
            if self._code.after.definition(used) is None:
                continue
            for use in self._context.after.users_of(used, leaving_out=self._code.touched):
                if use.certain and use.manner is Manner.CODE and use.call:
                    yield Finding(use.user.path, use.line)

    def _first_in_each_file(self, findings: Iterable[Finding]) -> tuple[Place, ...]:
        """Of the unchanged ones. An import counts only where there is nothing else."""
        first: dict[str, int] = {}
        for finding in sorted(findings, key=lambda finding: (finding.path, finding.is_import, finding.line)):
            if finding.path not in self._code.touched:
                first.setdefault(finding.path, finding.line)
        return tuple(Place(path, line) for path, line in first.items())


def _is_exported(definition: Definition) -> bool:
    """A package may pass on what it imports without saying so."""
    if definition.kind is Kind.IMPORT:
        return True
    return bool(definition.exported_as) and definition.visibility is not Visibility.PROJECT


def _words(shift: Shift, listed_in: str) -> str:
    if is_constructor(shift.definition) and not (shift.old and shift.new):
        return "has a constructor of its own now" if shift.new else "lost its own constructor"
    return what_happened(shift, listed_in)


def _urgency(symbol: ChangedSymbol) -> tuple[object, ...]:
    left_behind = len(symbol.used_by) if symbol.breaking else 0
    return -left_behind, not symbol.public_change, _BY_URGENCY.index(symbol.change), symbol.file_path, symbol.name


def _signatures(definition: Definition | None) -> list[str]:
    return [signature.text for signature in definition.signatures] if definition else []


def _changed_signature(shifts: Sequence[Shift]) -> tuple[str | None, str | None]:
    """Of several overloads, the first on each side that the other lacks."""
    for shift in shifts:
        was, now = _signatures(shift.old), _signatures(shift.new)
        if was != now:
            lost, gained = [text for text in was if text not in now], [text for text in now if text not in was]
            return next(iter(lost), None), next(iter(gained), None)
    return None, None
