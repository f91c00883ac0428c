"""What happened to a definition, in words that follow its name. Names and types stand in backticks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.breaks.kinds import is_now_called, is_read
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.model import (
    Definition,
    Duty,
    Kind,
    Parameter,
    Passing,
    Role,
    Signature,
    Visibility,
)

_MOST_PHRASES = 3
_LONGEST_TYPE = 40
_VISIBILITIES = {
    Visibility.PROJECT: "is now private to its project",
    Visibility.PROTECTED: "is now protected",
    Visibility.INTERNAL: "is now private to its package",
    Visibility.PRIVATE: "is now private",
}
_DUTIES = {
    Duty.AWAIT: "is now async",
    Duty.NOT_AWAIT: "is no longer async",
    Duty.UNSAFE: "is now unsafe",
    Duty.INSTANCE: "now needs an instance",
    Duty.NO_INSTANCE: "no longer takes an instance",
    Duty.MUTABLE: "now needs a mutable instance",
    Duty.OWNED: "now consumes its instance",
}
_ROLES = {
    Role.ABSTRACT: "is now abstract",
    Role.FINAL: "is now final",
    Role.PROPERTY: "is now a property",
    Role.REQUIRED: "must now be supplied",
}


def what_happened(shift: Shift, listed_in: str) -> str:
    """Empty if nothing that has words for it did. `listed_in` is the file that is printed with its name."""
    if shift.is_withdrawn:
        return f"is no longer imported from `{shift.was.path}`"
    if shift.new is None:
        return "is no longer imported" if shift.definition.kind is Kind.IMPORT else "was removed"
    if shift.old is None:
        return "is new, and must be supplied" if Role.REQUIRED in shift.new.roles else "is new"
    phrases = list(dict.fromkeys([*_whereabouts(shift, listed_in), *_changes(shift, shift.old, shift.new)]))
    if len(phrases) > _MOST_PHRASES:
        phrases[_MOST_PHRASES - 1 :] = ["changed in other ways"]
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _whereabouts(shift: Shift, listed_in: str) -> Iterator[str]:
    if shift.now.names[:-1] != shift.was.names[:-1] and len(shift.now.names) > 1:
        yield f"moved to `{shift.now.parent.dotted}`"
    elif shift.now.name != shift.was.name:
        yield f"now stands for `{shift.now.dotted}`"
    elif shift.has_moved and shift.now.path == listed_in:
        yield f"came from `{shift.was.path}`"
    elif shift.has_moved:
        yield f"moved to `{shift.now.path}`"


def _changes(shift: Shift, old: Definition, new: Definition) -> Iterator[str]:
    if shift.was.path == shift.now.path and old.exported_as and not new.exported_as:
        yield "is no longer exported"
    elif new.visibility.is_narrower_than(old.visibility) and not shift.has_moved:
        yield _VISIBILITIES[new.visibility]
    if old.kind is Kind.METHOD and new.kind is not Kind.METHOD:
        yield "is now a field"
    elif new.kind is Kind.METHOD and is_read(old) and not is_read(new):
        yield "is now a method"
    yield from (words for role, words in _ROLES.items() if shift.gains(role))
    if lost := [".".join(base) for base in old.bases if base not in new.bases]:
        yield f"no longer names {_listed(lost)} as a base"
    if lost := [name for name in old.derives if name not in new.derives]:
        yield f"no longer derives {_listed(lost)}"
    if shift.lost_entries:
        yield f"lost {_listed(sorted(shift.lost_entries))}"
    if shift.loses(Role.STATIC) and not new.signatures:
        yield "is no longer static"
    if is_now_called(old, new):
        yield "must now be called"
    if old.signatures and new.signatures:
        yield from _overloads(old.signatures, new.signatures)
    elif old.written_type and new.written_type and old.written_type != new.written_type:
        yield _retyped("is", old.written_type, new.written_type, "has another type")


def _overloads(old: Sequence[Signature], new: Sequence[Signature]) -> Iterator[str]:
    old, new = _distinct(old), _distinct(new)
    kept = {signature.parameters for signature in old} & {signature.parameters for signature in new}
    for was in old:
        for now in new:
            if was.parameters == now.parameters:
                yield from _beside_parameters(was, now)
                break
    lost = [signature for signature in old if signature.parameters not in kept]
    gained = [signature for signature in new if signature.parameters not in kept]
    if len(lost) == len(gained) == 1:
        yield from _parameters(lost[0].parameters, gained[0].parameters)
        yield from _beside_parameters(lost[0], gained[0])
    elif lost and gained:
        yield "has other overloads"
    elif lost or gained:
        count = len(lost or gained)
        yield f"{'lost' if lost else 'gained'} {'an overload' if count == 1 else f'{count} overloads'}"


def _distinct(signatures: Sequence[Signature]) -> list[Signature]:
    """A function may be written once for each platform."""
    return list({signature.parameters: signature for signature in signatures}.values())


def _beside_parameters(old: Signature, new: Signature) -> Iterator[str]:
    yield from (words for duty, words in _DUTIES.items() if duty in new.duties - old.duties)
    if raised := sorted(new.raises - old.raises):
        yield f"now throws {_listed(raised)}"
    if old.result != new.result:
        yield _retyped("returns", old.result, new.result, "has another type of result")


def _parameters(old: Sequence[Parameter], new: Sequence[Parameter]) -> Iterator[str]:
    if not all(parameter.name for parameter in (*old, *new)):
        yield "has other parameters"
        return
    before, after = {one.name: one for one in old}, {one.name: one for one in new}
    lost, gained = [name for name in before if name not in after], [name for name in after if name not in before]
    if len(lost) == len(gained) == 1 and _is_renamed(before[lost[0]], after[gained[0]], old, new):
        yield f"renamed the parameter `{lost[0]}` to `{gained[0]}`"
    else:
        yield from _named("lost the", lost)
        yield from _named("gained the required", [name for name in gained if after[name].required])
        optional = [name for name in gained if not after[name].required]
        order = _in_order(new, list(after))
        is_ahead = any(first in optional and second in before for first, second in pairwise(order))
        where = " ahead of older ones" if is_ahead else ""
        yield from (phrase + where for phrase in _named("gained the optional", optional))
    kept = [name for name in before if name in after]
    if _in_order(old, kept) != _in_order(new, kept) and all(before[one].passing is after[one].passing for one in kept):
        yield "takes its parameters in another order"
    for name in kept:
        yield from _parameter(before[name], after[name])


def _is_renamed(was: Parameter, now: Parameter, old: Sequence[Parameter], new: Sequence[Parameter]) -> bool:
    return old.index(was) == new.index(now) and was._replace(name=now.name) == now


def _in_order(parameters: Iterable[Parameter], names: Sequence[str]) -> list[str]:
    return [one.name for one in parameters if one.name in names and one.passing is not Passing.KEYWORD]


def _parameter(old: Parameter, new: Parameter) -> Iterator[str]:
    if old.required != new.required:
        yield f"{'now requires' if new.required else 'no longer requires'} `{new.name}`"
    if old.passing is not new.passing and new.passing in (Passing.KEYWORD, Passing.POSITIONAL):
        yield f"takes `{new.name}` only by {'name' if new.passing is Passing.KEYWORD else 'position'}"
    if old.type != new.type:
        yield _retyped(f"takes `{new.name}` as", old.type, new.type, f"has another type for `{new.name}`")


def _retyped(verb: str, old: str, new: str, otherwise: str) -> str:
    if old and new and max(len(old), len(new)) <= _LONGEST_TYPE:
        return f"now {verb} `{new}` in place of `{old}`".replace("now is", "is now", 1)
    return otherwise


def _named(start: str, names: Sequence[str]) -> Iterator[str]:
    if names:
        yield f"{start} {'parameter' if len(names) == 1 else 'parameters'} {_listed(names)}"


def _listed(names: Sequence[str]) -> str:
    return some([f"`{name}`" for name in names])
