"""New uses that never worked: calls that do not fit, and names that a module never had."""

from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Broken
from sizecheck_core._internal.code.model import Namespace, Reference, Symbol
from sizecheck_core._internal.deltas.files import Delta


def broken_in_new_code(context: Context) -> Iterator[Broken]:
    for delta in context.code.live:
        if delta.path not in context.code.after.sources or not context.may_be_blamed(delta.path):
            continue
        for user, reference in _new_references(delta):
            misfit = reference.call and context.new_misfit(user, reference)
            if misfit and misfit.is_certain:
                name = misfit.symbol.dotted
                yield Broken(user.path, reference.line, "use", name, f"`{name}` {misfit.problem}")
            elif missing := _missing_from_a_module(context, user, reference):
                yield Broken(user.path, reference.line, "use", missing, f"`{reference.names[0]}` has no `{missing}`")


def _new_references(delta: Delta) -> Iterator[tuple[Symbol, Reference]]:
    """Those that the file did not make anywhere before."""
    old: set[object] = set()
    for definition in delta.old.definitions.values():
        old.update((reference.names, reference.receiver, reference.call) for reference in definition.references)
    for definition in delta.new.definitions.values():
        for reference in definition.references:
            if (reference.names, reference.receiver, reference.call) not in old:
                yield Symbol(delta.path, definition.names), reference


def _missing_from_a_module(context: Context, user: Symbol, reference: Reference) -> str | None:
    """For `module.name`. A type's members are not judged so, since its bases and its value are less sure."""
    after, path = context.after, user.path
    if reference.receiver is not None or reference.is_annotation or len(reference.names) < 2:
        return None
    trail = after.index.follow(user, reference)
    is_of_a_module = all(isinstance(place, Namespace) or not place.names for place in trail.end)
    if not (trail.end and is_of_a_module) or trail.unknown != reference.names[1:]:
        return None
    name = trail.unknown[0]
    if not after.must_exist(path, reference):
        return None
    is_absent = all(context.absence.never_had(place, name, path) for place in trail.end)
    return name if is_absent and after.is_plain_use(path, reference.line, name) else None
