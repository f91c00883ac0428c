"""Code that spells out all the parts of something, and so has to follow when it gains or loses one."""

from collections import defaultdict
from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.guards import Setting
from sizecheck_core._internal.code.model import Kind, Role, Symbol
from sizecheck_core._internal.index.index import Use


class Shapes:
    """Of one shift."""

    def __init__(self, context: Context, shift: Shift) -> None:
        self._context, self._shift = context, shift
        self._after, self._owner = context.after, shift.now.parent

    def findings(self) -> Iterator[Finding]:
        shift, kind = self._shift, self._shift.definition.kind
        if shift.lost_entries:
            yield from self._readers_of_lost_entries()
        if not self._after.is_class(self._owner):
            return
        if kind is Kind.VARIANT and shift.old is None:
            yield from self._incomplete_matches()
        if kind is Kind.FIELD and not (shift.old and shift.new):
            yield from self._literals_by_position()
        if shift.gains(Role.REQUIRED) and Role.RECORD in self._after.definition(self._owner).roles:
            yield from self._literals_as_arguments()

    def _unchanged_users_of(self, symbol: Symbol) -> list[Use]:
        return self._after.users_of(symbol, leaving_out=self._context.code.touched)

    def _readers_of_lost_entries(self) -> Iterator[Finding]:
        for use in self._unchanged_users_of(self._shift.now):
            trail = use.reference and self._after.index.follow(use.user, use.reference)
            if trail and self._shift.now in trail.end and self._shift.lost_entries.intersection(trail.unknown[:1]):
                yield Finding(use.user.path, use.line)

    def _incomplete_matches(self) -> Iterator[Finding]:
        """Those that named every variant, with no case for any other, before there was this one."""
        old_members = self._context.before.members_of(self._shift.was.parent)
        variants = [self._owner.child(member.name) for member in old_members if member.kind is Kind.VARIANT]
        kept = list(filter(self._after.index.definition, variants))
        cases: defaultdict[Symbol, dict[Symbol, int]] = defaultdict(dict)
        for variant in kept:
            for use in self._unchanged_users_of(variant):
                if self._after.stands_in(Setting.EXHAUSTIVE, use):
                    cases[use.user][variant] = use.line
            if not cases:
                return
        for user, lines in cases.items():
            if len(lines) == len(kept):
                yield Finding(user.path, min(lines.values()))

    def _literals_by_position(self) -> Iterator[Finding]:
        """Where a literal's fields may go unnamed, it then has to give every one."""
        if not self._after.rules(self._owner.path).has_literals_by_position:
            return
        for use in self._unchanged_users_of(self._owner):
            if use.certain and use.call and use.call.is_literal and use.call.spread and not use.call.keywords:
                yield Finding(use.user.path, use.line)

    def _literals_as_arguments(self) -> Iterator[Finding]:
        """An object that is written out in a call of a function that takes the type, in a file without the new name."""
        if self._after.definition(self._owner).kind is not Kind.INTERFACE:
            return
        for taker in dict.fromkeys(use.user for use in self._after.users_of(self._owner)):
            if not self._takes_it(taker):
                continue
            is_constructor = Role.CONSTRUCTOR in self._after.definition(taker).roles
            for use in self._unchanged_users_of(taker.parent if is_constructor else taker):
                lacks_the_name = not self._after.tree.words.has(use.user.path, self._shift.now.name)
                if use.certain and lacks_the_name and self._after.stands_in(Setting.FILLED_IN, use):
                    yield Finding(use.user.path, use.line)

    def _takes_it(self, function: Symbol) -> bool:
        definition = self._after.index.definition(function)
        for signature in definition.signatures if definition else ():
            if any(parameter.type.partition("<")[0] == self._owner.name for parameter in signature.parameters):
                return True
        return False
