"""The users of a type that has lost a base."""

from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.breaks.side import CLASSES
from sizecheck_core._internal.code.model import Reference, Symbol


def users_of_lost_bases(context: Context, shift: Shift) -> Iterator[Finding]:
    """Code that uses a member which came from the base, or that names both and so may take one for the other."""
    if not (shift.old and shift.new) or shift.new.kind not in CLASSES:
        return
    before, after = context.before, context.after
    lost = before.names_of_bases(shift.was) - after.names_of_bases(shift.now)
    if not lost:
        return
    is_checked = not after.index.sources.language(shift.now.path).implements_unawares()
    for user in dict.fromkeys(use.user for use in after.users_of(shift.now, leaving_out=context.code.touched)):
        definition = after.index.definition(user)
        for reference in definition.references if definition else ():
            takes_it_for_one = is_checked and not after.rules(user.path).is_dynamic and reference.names[-1] in lost
            takes_it_for_one = takes_it_for_one and reference.names[-1] not in shift.old.derives
            if takes_it_for_one or _used_what_it_inherited(context, shift, user, reference, lost):
                yield Finding(user.path, reference.line)


def _used_what_it_inherited(context: Context, shift: Shift, user: Symbol, reference: Reference, lost: set[str]) -> bool:
    """A base from outside is taken to have had a method that is named after it."""
    now = context.after.index.follow(user, reference)
    types = [place for place in now.end if isinstance(place, Symbol) and place.names]
    if not now.unknown or not any(shift.now in context.after.types_of(place) for place in types):
        return False
    if now.unknown[0] in map(str.lower, lost):
        return True
    return bool(context.before.index.member(shift.was, now.unknown[0])) and not context.after.has_unknown_bases(
        shift.now
    )
