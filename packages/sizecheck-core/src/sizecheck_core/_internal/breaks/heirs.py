"""The types that a change to their base has left behind."""

from collections.abc import Iterator, Sequence

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.kinds import CLASSES, is_constructor
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.calls import may_take
from sizecheck_core._internal.code.guards import Setting
from sizecheck_core._internal.code.model import Call, Definition, Kind, Role, Signature, Symbol


class Heirs:
    """Of one shift."""

    def __init__(self, context: Context, shift: Shift) -> None:
        self._context, self._shift = context, shift
        self._after, self._index = context.after, context.after.index
        self._rules = self._after.rules(shift.now.path)
        self._owner = shift.now.parent

    def findings(self) -> Iterator[Finding]:
        shift = self._shift
        if shift.definition.kind in CLASSES:
            yield from self._of_type()
        elif not self._after.is_class(self._owner):
            return
        elif is_constructor(shift.definition):
            yield from self._without_constructors()
        else:
            yield from self._of_member()

    def _of_type(self) -> Iterator[Finding]:
        if self._shift.old and self._shift.gains(Role.FINAL):
            for heir in self._after.heirs_of(self._shift.now):
                yield self._finding(heir, "is now final", is_certain=True)
        if self._shift.old and self._shift.gains(Role.ABSTRACT):
            for use in self._after.users_of(self._shift.now):
                if use.certain and use.call and self._shift.now not in self._ancestors_around(use.user):
                    yield Finding(use.user.path, use.line)

    def _ancestors_around(self, user: Symbol) -> Sequence[Symbol]:
        return self._index.ancestors(user.parent).types if len(user.names) > 1 else ()

    def _without_constructors(self) -> Iterator[Finding]:
        """An heir that has none calls its base's with no arguments."""
        old, new = self._shift.old, self._shift.new
        if self._rules.inherits_constructors or new is None or _takes_nothing(new) or (old and not _takes_nothing(old)):
            return
        for heir in self._after.heirs_of(self._owner):
            is_direct = self._index.ancestors(heir).types[1:2] == (self._owner,)
            if is_direct and not any(map(is_constructor, self._after.members_of(heir))):
                yield self._finding(heir, "needs arguments", is_certain=self._after.is_all_written(heir))

    def _of_member(self) -> Iterator[Finding]:
        shift = self._shift
        old_forms, new_forms = _forms(shift.old), _forms(shift.new)
        asks_more = shift.gains(Role.REQUIRED) or (Role.REQUIRED in shift.definition.roles and new_forms - old_forms)
        if not (asks_more or old_forms - new_forms or (shift.old and shift.gains(Role.FINAL))):
            return
        for heir in self._after.heirs_of(self._owner):
            own = self._own_member(heir)
            if own:
                yield from self._outdated(heir, own, lost=old_forms - new_forms)
            if asks_more:
                yield from self._lacking(heir, own)
        if asks_more and self._rules.has_nameless_heirs:
            yield from self._nameless_heirs()

    def _own_member(self, heir: Symbol) -> Definition | None:
        holder = heir.parent if self._after.definition(heir).kind is Kind.EXTENSION else heir
        return self._index.definition(holder.child(self._shift.now.name))

    def _outdated(self, heir: Symbol, own: Definition, lost: set[object]) -> Iterator[Finding]:
        """An override that still has a form which its base has given up."""
        shift = self._shift
        is_up_to_date = bool(_forms(own) & _forms(shift.new))
        if is_up_to_date and shift.gains(Role.FINAL):
            yield Finding(heir.path, own.line)
        if is_up_to_date or own.name in self._rules.always_inherited:
            return
        for signature in own.signatures:
            says_so = Role.OVERRIDE in signature.roles
            if _form(signature) not in lost or (shift.new is None and not says_so):
                continue
            if self._has_another_base_for(heir, signature) or self._is_lenient_with(signature):
                continue
            is_certain = says_so and not _has_as_many(shift.new, signature) and not self._goes_outside(heir)
            problem = "has no form that this overrides" if shift.new else "was removed, so this overrides nothing"
            yield self._finding(heir, problem, is_certain=is_certain, line=signature.line)

    def _is_lenient_with(self, override: Signature) -> bool:
        """Where types are not checked, an override need only take the arguments that it is given."""
        new = self._shift.new
        if override.is_strict or new is None:
            return False
        counts = [len(signature.parameters) for signature in new.signatures]
        if not self._rules.refuses_extra_arguments:
            counts = [min(count, len(override.parameters)) for count in counts]
        return all(may_take(override, Call(count)) for count in counts)

    def _has_another_base_for(self, heir: Symbol, override: Signature) -> bool:
        others = (base for base in self._index.ancestors(heir).types[1:] if base != self._owner)
        return any(_has_as_many(self._index.definition(base.child(self._shift.now.name)), override) for base in others)

    def _goes_outside(self, heir: Symbol) -> bool:
        return self._after.definition(heir).kind is not Kind.EXTENSION and self._after.has_unknown_bases(heir)

    def _lacking(self, heir: Symbol, own: Definition | None) -> Iterator[Finding]:
        definition, new = self._after.definition(heir), self._shift.new
        if new is None or definition.kind is Kind.INTERFACE or Role.ABSTRACT in definition.roles:
            return
        if definition.kind is Kind.EXTENSION and not self._lines_naming_owner(definition):
            return  # it implements an heir of the owner, and another block implements the owner
        if not self._rules.requires_of_heirs(new) or self._is_abstract_by_its_members(heir):
            return
        supplied = [member for member in (own, *self._suppliers(heir, new)) if member and _has_a_body(member)]
        if supplied and not self._rules.inherits_overloads:
            return
        forms = (one for member in supplied for one in member.signatures if Role.REQUIRED not in one.roles)
        counts = {len(form.parameters) for form in forms}
        required = {len(one.parameters) for one in new.signatures if Role.REQUIRED in one.roles}
        if not supplied or required - counts:
            is_closed = not self._goes_outside(heir) and self._is_all_written(heir)
            problem = f"is not implemented by `{_name_of(heir, definition)}`"
            line = min(self._lines_naming_owner(definition), default=definition.line)
            yield self._finding(heir, problem, is_certain=is_closed, line=line)

    def _suppliers(self, heir: Symbol, required: Definition) -> Iterator[Definition | None]:
        """What may stand for a required member in an heir. Any block that extends a type may hold one."""
        for base in self._index.ancestors(heir).types:
            yield from (self._index.definition(base.child(name)) for name in (required.name, *required.aliases))
        if self._rules.has_open_overloads:
            holder = heir.parent if self._after.definition(heir).kind is Kind.EXTENSION else heir
            yield from map(self._index.definition, self._index.overloads_of(holder.child(required.name)))
            yield from map(self._index.definition, self._index.overloads_of(self._shift.now))

    def _lines_naming_owner(self, heir: Definition) -> list[int]:
        return [reference.line for reference in heir.references if reference.names[-1] == self._owner.name]

    def _is_abstract_by_its_members(self, heir: Symbol) -> bool:
        methods = (member for member in self._after.members_of(heir) if member.kind is Kind.METHOD)
        return any(Role.REQUIRED in method.roles for method in methods)

    def _is_all_written(self, heir: Symbol) -> bool:
        definition = self._after.definition(heir)
        if definition.kind is Kind.EXTENSION:
            return not self._after.guards(heir.path).has_unwritten_members(definition)
        has_own_bodies = any(member.kind is Kind.VARIANT for member in self._after.members_of(heir))
        is_plain = all(map(self._after.is_all_written, self._index.ancestors(heir).types))
        return is_plain and not has_own_bodies and self._shift.now.name not in self._rules.always_inherited

    def _nameless_heirs(self) -> Iterator[Finding]:
        """An interface or an abstract class can only be built together with a body of its own."""
        for use in self._after.users_of(self._owner, leaving_out=self._context.code.touched):
            is_built = use.call and self._owner not in self._ancestors_around(use.user)
            if use.certain and (is_built or self._after.stands_in(Setting.FILLED_IN, use)):
                yield Finding(use.user.path, use.line)

    def _finding(self, heir: Symbol, problem: str, *, is_certain: bool, line: int = 0) -> Finding:
        path, line = heir.path, line or self._after.definition(heir).line
        is_checked = self._after.rules(path).checks_heirs(path) and self._context.may_be_blamed(path)
        is_certain = is_certain and is_checked and self._after.is_plain_use(path, line, self._owner.name)
        return Finding(path, line, problem if is_certain else "")


def _forms(method: Definition | None) -> set[object]:
    return set(map(_form, method.signatures)) if method else set()


def _form(signature: Signature) -> object:
    """What an override has to repeat."""
    if signature.is_strict:
        return tuple(parameter.type for parameter in signature.parameters), signature.result
    return tuple(parameter.name for parameter in signature.parameters)


def _has_as_many(method: Definition | None, override: Signature) -> bool:
    """Whether it has an overload that this may override, for all that a count of parameters shows."""
    return method is not None and any(len(one.parameters) == len(override.parameters) for one in method.signatures)


def _takes_nothing(constructor: Definition) -> bool:
    return any(may_take(signature, Call(0)) for signature in constructor.signatures)


def _has_a_body(member: Definition) -> bool:
    return Role.REQUIRED not in member.roles or any(Role.REQUIRED not in one.roles for one in member.signatures)


def _name_of(heir: Symbol, definition: Definition) -> str:
    return heir.parent.name if definition.kind is Kind.EXTENSION else heir.name
