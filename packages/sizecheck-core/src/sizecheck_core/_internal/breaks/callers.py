"""The uses of a definition that is still there, and now asks something else of them."""

from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.kinds import is_constructor, is_now_called, is_read
from sizecheck_core._internal.breaks.namesakes import likely_uses
from sizecheck_core._internal.breaks.shifts import Shift, contract_of
from sizecheck_core._internal.breaks.types import Types
from sizecheck_core._internal.code.calls import arguments_still_fit, may_take, takes_every_old_call
from sizecheck_core._internal.code.guards import Setting
from sizecheck_core._internal.code.model import Call, Definition, Duty, Kind, Role, Signature, Symbol, Visibility
from sizecheck_core._internal.index.index import Manner, Use

_CATCH_ALL = frozenset(["Exception", "Throwable"])
_NO_RESULT = ("", "void", "None")


class Callers:
    """Of one shift."""

    def __init__(self, context: Context, shift: Shift) -> None:
        self._context, self._shift = context, shift
        self._after, self._index = context.after, context.after.index
        signatures = shift.definition.signatures
        is_strict = signatures[0].is_strict if signatures else not self._after.rules(shift.now.path).is_dynamic
        self._types = Types(context, shift, is_strict=is_strict)

    def _lost_signatures(self) -> list[Signature]:
        """The ways in which it could be called, and may not be now."""
        old, new = self._shift.old, self._shift.new
        if not (old and new and new.signatures):
            return []
        lost = []
        for was in old.signatures:
            if not any(takes_every_old_call(was, now, self._types.takes) for now in new.signatures):
                lost.append(was)
        return lost

    def _has_lost_its_type(self) -> bool:
        old, new = self._shift.old, self._shift.new
        if not (old and new and old.written_type and new.written_type) or new.kind is Kind.ALIAS:
            return False
        return not new.signatures and not self._types.takes(old.written_type, new.written_type)

    def findings(self) -> Iterator[Finding]:
        shift = self._shift
        if shift.old and shift.new and contract_of(shift.old) == contract_of(shift.new):
            return
        for use in self._constructions():
            yield from self._judge(use)
        if self.asks_more():
            uses = self._after.users_of(shift.now, as_it_was=shift.old)
            for use in uses:
                if use.certain:
                    yield from self._judge(use)
            if self._lost_signatures():
                yield from (Finding(use.user.path, use.line) for use in likely_uses(self._context, uses, shift))

    def asks_more(self) -> bool:
        """Whether a use that was right may now be wrong."""
        old, new = self._shift.old, self._shift.new
        if not (old and new):
            return False
        is_restricted = self._shift.loses(Role.STATIC) or (self._shift.gains(Role.FINAL) and is_read(new))
        is_reshaped = is_read(old) != is_read(new) or is_now_called(old, new) or is_restricted
        return is_reshaped or self._is_narrowed(old, new) or bool(self._lost_signatures()) or self._has_lost_its_type()

    def _is_narrowed(self, old: Definition, new: Definition) -> bool:
        by_parameters = {signature.parameters: signature.visibility for signature in old.signatures}
        for signature in new.signatures:
            if signature.visibility.is_narrower_than(by_parameters.get(signature.parameters, Visibility.PRIVATE)):
                return True
        return new.visibility.is_narrower_than(old.visibility)

    def _constructions(self) -> Iterator[Use]:
        """The calls of its type and of that type's heirs, if it has a part in building them."""
        shift = self._shift
        owner = self._index.definition(shift.now.parent) if len(shift.now.names) > 1 else None
        if owner is None:
            return
        is_part_of_record = Role.RECORD in owner.roles and shift.definition.kind is Kind.FIELD
        if not (is_constructor(shift.definition) or is_part_of_record):
            return
        for built in (shift.now.parent, *self._after.heirs_of(shift.now.parent)):
            for use in self._after.users_of(built):
                if use.certain and use.call:
                    yield use

    def _judge(self, use: Use) -> Iterator[Finding]:
        assert use.reference
        path, is_import = use.user.path, use.manner is Manner.IMPORT
        misfit = self._context.new_misfit(use.user, use.reference)
        if misfit:
            yield Finding(path, use.line, misfit.problem if misfit.is_certain else "")
        elif problem := self._refusal(use):
            is_certain = self._after.is_plain_use(path, use.line, use.used.name) and self._context.may_be_blamed(path)
            yield Finding(path, use.line, problem if is_certain else "", is_import)
        elif use.manner is Manner.CODE and path not in self._context.code.touched and self._may_not_fit(use):
            yield Finding(path, use.line)

    def _refusal(self, use: Use) -> str:
        """Why a compiler refuses a use whose arguments are right, if it does."""
        shift, new = self._shift, self._shift.new
        if new is None or not self._is_of_it(use):
            return ""
        rules = self._after.rules(shift.now.path)
        fitting = [one for one in new.signatures if use.call is None or may_take(one, use.call)]
        visibilities = {signature.visibility for signature in fitting} or {new.visibility}
        if all(rules.denies_access(use.user.path, shift.now.path, one) for one in visibilities):
            return "is no longer visible from here"
        needs_instance = use.call and fitting and all(Duty.INSTANCE in signature.duties for signature in fitting)
        if needs_instance and not rules.passes_instance_first and self._is_through_type(use):
            return "now needs an instance"
        return ""

    def _is_of_it(self, use: Use) -> bool:
        """Not of an heir that has a constructor of its own, or of a name that has other meanings too."""
        assert use.reference
        if is_constructor(self._shift.new):
            return use.used == self._shift.now.parent
        trail = self._index.follow(use.user, use.reference)
        namesakes = {symbol for symbol in trail.named if symbol.name == self._shift.now.name}
        return use.used == self._shift.now and len(namesakes) <= 1 and not self._has_other_overloads()

    def _has_other_overloads(self) -> bool:
        now = self._shift.now
        if not self._after.rules(now.path).inherits_overloads or len(now.names) < 2:
            return False
        return len(self._index.overloads_of(now)) > 1

    def _is_through_type(self, use: Use) -> bool:
        assert use.reference
        return self._context.fitting.is_through_type(use.reference, self._index.follow(use.user, use.reference))

    def _may_not_fit(self, use: Use) -> bool:
        old, new = self._shift.old, self._shift.new
        if not (old and new):
            return False
        if use.used != self._shift.now and not (is_constructor(new) and self._builds_with_it(use.used)):
            return False
        if is_read(old) != is_read(new):
            return is_read(new) == bool(use.call)
        if is_now_called(old, new):
            return use.call is None
        if not new.signatures:
            return self._has_lost_its_type() or self._is_restricted(use)
        lost = self._lost_signatures()
        if use.call is None:
            return bool(lost) and new.kind is not Kind.TYPE and len(old.signatures) == 1
        if self._is_of_another_overload(use.call, new):
            return False
        called = [signature for signature in old.signatures if may_take(signature, use.call)]
        return bool(called) and all(was in lost and not self._still_fits(use, use.call, was, new) for was in called)

    def _is_of_another_overload(self, call: Call, new: Definition) -> bool:
        """For a call that was found to fit something."""
        is_open = self._after.rules(self._shift.now.path).has_open_overloads
        return is_open and not any(may_take(signature, call) for signature in new.signatures)

    def _is_restricted(self, use: Use) -> bool:
        """For a field."""
        if self._shift.loses(Role.STATIC) and self._is_through_type(use):
            return True
        return self._shift.gains(Role.FINAL) and self._after.stands_in(Setting.ASSIGNED, use)

    def _builds_with_it(self, built: Symbol) -> bool:
        if built == self._shift.now.parent:
            return True
        is_inherited = self._after.rules(built.path).inherits_constructors
        return is_inherited and self._index.member(built, self._shift.now.name) == [self._shift.now]

    def _still_fits(self, use: Use, call: Call, old: Signature, new: Definition) -> bool:
        for now in new.signatures:
            if arguments_still_fit(call, old, now, self._types.takes) and self._is_met(use, old, now):
                return True
        return False

    def _is_met(self, use: Use, old: Signature, new: Signature) -> bool:
        """Whether a call does all that the new signature asks, beside giving its arguments."""
        duties = set(new.duties - old.duties)
        duties.discard(Duty.NO_INSTANCE if self._is_through_type(use) else Duty.INSTANCE)
        if Duty.OWNED in old.duties:
            duties.discard(Duty.MUTABLE)
        if duties or not self._catches(use.user, new.raises - old.raises):
            return False
        if old.result in _NO_RESULT or self._types.still_gives(old.result, new.result):
            return True
        return self._after.stands_in(Setting.DROPPED, use)

    def _catches(self, user: Symbol, raised: frozenset[str]) -> bool:
        """Whether its code names each exception, as it must to catch or declare it."""
        named = {reference.names[-1] for reference in self._after.definition(user).references}
        return not named.isdisjoint(_CATCH_ALL) or all(name.rpartition(".")[2] in named for name in raised)
