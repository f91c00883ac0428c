"""The users of a type that has lost a base."""

from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.breaks.side import CLASSES, Side
from sizecheck_core._internal.code.model import Reference, Symbol


def users_of_lost_bases(context: Context, shift: Shift) -> Iterator[Finding]:
    """Code that uses a member which came from the base, or that names both and so may take one for the other."""
    if not (shift.old and shift.new) or shift.new.kind not in CLASSES or set(shift.old.bases) <= set(shift.new.bases):
        return
    before, after = context.before, context.after
    lost = _names_of_bases(before, shift.was) - _names_of_bases(after, shift.now)
    if not lost:
        return
    is_checked = not after.index.sources.language(shift.now.path).implements_unawares()
    for user in dict.fromkeys(use.user for use in after.users_of(shift.now, leaving_out=context.code.touched)):
        definition = after.index.definition(user)
        for reference in definition.references if definition else ():
            takes_it_for_one = is_checked and not after.rules(user.path).is_dynamic and reference.names[-1] in lost
            if takes_it_for_one or _used_what_it_inherited(context, shift, user, reference):
                yield Finding(user.path, reference.line)


def _names_of_bases(side: Side, heir: Symbol) -> set[str]:
    """At any height, those from outside the repository too."""
    types = side.index.ancestors(heir).types
    return {names[-1] for its_type in types for names in side.definition(its_type).bases}


def _used_what_it_inherited(context: Context, shift: Shift, user: Symbol, reference: Reference) -> bool:
    now = context.after.index.follow(user, reference)
    if not now.unknown or shift.now not in now.end or context.after.index.ancestors(shift.now).goes_outside:
        return False
    return bool(context.before.index.member(shift.was, now.unknown[0]))
