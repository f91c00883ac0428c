"""Which uses of a member's name, on a value of unknown type, are likely to be of that member."""

from collections.abc import Iterable

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.calls import may_take
from sizecheck_core._internal.code.model import CALLABLES, Definition, Role, Symbol
from sizecheck_core._internal.index.index import Manner, Use


def likely_uses(context: Context, uses: Iterable[Use], shift: Shift) -> list[Use]:
    """Those that fitted the old member, and that no member of any type in the repository takes now."""
    old = shift.old
    assert old
    possible = [use for use in uses if not use.certain and use.manner is Manner.CODE and _could_be_of(old, use)]
    possible = [use for use in possible if use.user.path not in context.code.touched and _is_unresolved(context, use)]
    if not possible:
        return []
    naming_its_type = _files_naming(context, context.before.index.owner_of(shift.was), possible)
    namesakes = context.after.members_named(old.name, like=shift.was.path)
    likely = []
    for use in possible:
        if namesakes is None:
            rivals = _members_in_file(context, use.user.path, old.name)
        else:
            rivals = [context.after.definition(namesake) for namesake in namesakes]
        if any(_could_be_of(rival, use) for rival in rivals):
            continue
        is_likely_by_name = namesakes is not None and (_is_distinctive(old.name) or bool(old.receivers))
        if is_likely_by_name or (use.user.path in naming_its_type and not _has_a_written_type(context, use)):
            likely.append(use)
    return likely


def _could_be_of(member: Definition, use: Use) -> bool:
    """What is not called is more likely a field."""
    if member.kind not in CALLABLES or Role.PROPERTY in member.roles:
        return not use.call or bool(member.signatures)
    return use.call is not None and any(may_take(signature, use.call) for signature in member.signatures)


def _is_unresolved(context: Context, use: Use) -> bool:
    assert use.reference
    return use.used.name in context.after.index.follow(use.user, use.reference).unknown


def _has_a_written_type(context: Context, use: Use) -> bool:
    """Since the use is unresolved, that type is not the member's."""
    assert use.reference
    trail = context.after.index.follow(use.user, use.reference)
    if trail.unknown[0] != use.used.name:
        return False
    values = [place for place in trail.end if isinstance(place, Symbol) and place.names]
    types = [context.after.definition(value).type for value in values] or [use.reference.receiver or ()]
    return all(names and names[-1][0].isupper() and len(names[-1]) > 1 for names in types)


def _files_naming(context: Context, owner: Symbol, uses: Iterable[Use]) -> set[str]:
    files = {use.user.path for use in uses}
    return {use.user.path for use in context.before.index.users_of(owner, among=files)}


def _members_in_file(context: Context, path: str, name: str) -> list[Definition]:
    return [one for one in context.after.index.scopes[path].definitions.values() if one.name == name]


def _is_distinctive(name: str) -> bool:
    """A name of one word is as likely to be a library's."""
    return "_" in name.strip("_") or not name[1:].islower()
