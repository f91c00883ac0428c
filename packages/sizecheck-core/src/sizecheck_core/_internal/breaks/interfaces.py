"""Where a type has an interface just by having its methods, a change to either can part them."""

from collections.abc import Iterator, Mapping

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.breaks.side import Side
from sizecheck_core._internal.code.model import Kind, Symbol
from sizecheck_core._internal.languages.catalog import QUALIFIER

Methods = Mapping[str, object]  # the types of each one's parameters and results, by its name


def parted(context: Context, shift: Shift) -> Iterator[Finding]:
    """The unchanged types that no longer have a changed interface, or the interfaces that a changed type has lost."""
    before, after, name = context.before, context.after, shift.was.name
    language = after.index.sources.language(shift.was.path)
    if shift.definition.kind is not Kind.METHOD or not language.implements_unawares():
        return
    if shift.old and shift.new and _form(before, shift.was) == _form(after, shift.now):
        return
    was, now = before.index.owner_of(shift.was), after.index.owner_of(shift.now)
    if before.index.definition(was) is None or after.index.definition(now) is None:
        return
    is_interface = after.definition(now).kind is Kind.INTERFACE
    if is_interface and shift.new is None:  # it asks for less
        return
    if not is_interface and shift.old is None:  # it offers more
        return
    # Whatever had the interface has all of its old methods, and the longest name is likely to be the rarest.
    known = name if shift.old else max(_methods(before, was), key=len, default=name)
    for member in before.members_named(known, like=shift.was.path) or ():
        other = before.index.owner_of(member)
        if member.path in context.code.touched or before.index.definition(other) is None:
            continue
        if (before.definition(other).kind is Kind.INTERFACE) == is_interface or after.index.definition(other) is None:
            continue
        old_pair, new_pair = ((other, was), (other, now)) if is_interface else ((was, other), (now, other))
        if _has(before, *old_pair) and not _has(after, *new_pair) and _are_brought_together(after, *new_pair):
            yield Finding(member.path, before.definition(member).line)


def _has(side: Side, its_type: Symbol, interface: Symbol) -> bool:
    for name, form in _methods(side, interface).items():
        if form not in [_form(side, member) for member in side.index.member(its_type, name)]:
            return False
    return True


def _methods(side: Side, interface: Symbol) -> Methods:
    methods = {}
    for holder in side.index.ancestors(interface).types:
        methods.update({one.name: _form(side, holder.child(one.name)) for one in side.members_of(holder)})
    return methods


def _form(side: Side, method: Symbol) -> object:
    types = []
    for signature in side.definition(method).signatures:
        types += [*(parameter.type for parameter in signature.parameters), "->", signature.result]
    return [QUALIFIER.sub("", written) for written in types]


def _are_brought_together(side: Side, its_type: Symbol, interface: Symbol) -> bool:
    """A type may have one method by chance. Then some file has to name them both."""
    return len(_methods(side, interface)) > 1 or bool(side.tree.words.files_with(f"{its_type.name} {interface.name}"))
