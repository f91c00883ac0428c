"""Whether a call fits what it calls."""

from collections.abc import Sequence
from typing import NamedTuple

from sizecheck_core._internal.breaks.kinds import is_constructor
from sizecheck_core._internal.breaks.side import Side
from sizecheck_core._internal.code.calls import may_take, mismatch
from sizecheck_core._internal.code.model import (
    CALLABLES,
    TYPES,
    Call,
    Definition,
    Duty,
    Kind,
    Parameter,
    Passing,
    Reference,
    Role,
    Signature,
    Symbol,
    Visibility,
)
from sizecheck_core._internal.index.resolver import Trail


class Callee(NamedTuple):
    symbol: Symbol  # what is named
    signatures: Sequence[Signature]
    sources: Sequence[Symbol]  # the definitions that those come from


class Misfit(NamedTuple):
    symbol: Symbol
    problem: str
    is_certain: bool


class Fitting:
    def __init__(self, side: Side) -> None:
        self._side, self._index = side, side.index

    def misfit(self, user: Symbol, reference: Reference) -> Misfit | None:
        """None if the call fits, or if what it calls is not known."""
        trail, call = self._index.follow(user, reference), reference.call
        if call is None or trail.unknown:
            return None
        is_alone = reference.receiver is None and len(reference.names) == 1
        if is_alone and self._may_mean_an_import(user.path, reference, trail):
            return None
        has_no_instance = is_alone or self.is_through_type(reference, trail) or _is_through_module(trail)
        callees, problems = [], []
        for place in trail.end:
            callee = self._callee(place, call) if isinstance(place, Symbol) and place.names else None
            if callee is None:
                return None
            callees.append(callee)
            problems += [self._problem(one, call, callee.symbol, has_no_instance) for one in callee.signatures]
        if not problems or not all(problems) or any(self._fits_afar(one.symbol, call) for one in callees):
            return None
        problem = problems[0] if len(set(problems)) == 1 else "has no overload that takes these arguments"
        return Misfit(callees[0].symbol, problem, self._must_fail(user, reference, call, callees))

    def _must_fail(self, user: Symbol, reference: Reference, call: Call, callees: Sequence[Callee]) -> bool:
        """For a call that fits no signature that we know of."""
        rules = self._side.rules(user.path)
        for callee in callees:
            if any(rules.tolerates(signature, call) for signature in callee.signatures):
                return False
        if not rules.checks_calls(user.path) or not all(map(self._has_no_other_signature, callees)):
            return False
        is_plain_use = self._side.is_plain_use(user.path, reference.line, reference.names[-1])
        return is_plain_use and self._is_in_plain_scope(user, reference)

    def _may_mean_an_import(self, path: str, reference: Reference, trail: Trail) -> bool:
        """Whether something nearer was found first, where the compiler would go on to an import of that name."""
        if trail.via or not self._side.rules(path).has_open_overloads:
            return False
        return any(imported.alias == reference.names[0] for imported in self._side.tree.outline(path).imports)

    def is_through_type(self, reference: Reference, trail: Trail) -> bool:
        """Whether it is written `Type.member`, with no instance."""
        if reference.receiver is not None or len(reference.names) < 2:
            return False
        holders = [symbol for symbol in trail.named if symbol.names and symbol not in trail.end]
        return bool(holders) and self._side.definition(holders[-1]).kind in TYPES

    def _problem(self, signature: Signature, call: Call, symbol: Symbol, has_no_instance: bool) -> str:
        may_pass_instance = Duty.INSTANCE in signature.duties and self._side.rules(symbol.path).passes_instance_first
        may_pass_instance = may_pass_instance or bool(self._side.definition(symbol).receivers)
        without_instance = call._replace(positional=call.positional - 1)
        if has_no_instance and may_pass_instance and call.positional and not mismatch(signature, without_instance):
            return ""
        return mismatch(signature, call)

    def _callee(self, symbol: Symbol, call: Call) -> Callee | None:
        definition, rules = self._side.definition(symbol), self._side.rules(symbol.path)
        if call.is_literal:
            return self._literal(symbol) if Role.RECORD in definition.roles else None
        if definition.kind is Kind.TYPE and rules.has_constructors:
            return self._constructor(symbol)
        if not definition.signatures or Role.PROPERTY in definition.roles:
            return None
        is_member = definition.kind is Kind.METHOD
        overloads = self._index.overloads_of(symbol) if is_member and rules.inherits_overloads else [symbol]
        return Callee(symbol, self._signatures_of(overloads), overloads)

    def _signatures_of(self, symbols: Sequence[Symbol]) -> list[Signature]:
        return [signature for symbol in symbols for signature in self._side.definition(symbol).signatures]

    def _literal(self, record: Symbol) -> Callee:
        """A key that is no field is a use of a member that is not there, and is found as that."""
        types = self._index.ancestors(record).types
        parameters = [_parameter(member, Passing.KEYWORD) for member in self._fields_of(types)]
        return Callee(record, [_made_of([*parameters, Parameter("", Passing.KEYWORD_REST, False, "")])], types)

    def _constructor(self, built: Symbol) -> Callee | None:
        ancestry = self._index.ancestors(built)
        is_inherited = self._side.rules(built.path).inherits_constructors
        classes = [one for one in ancestry.types if self._side.definition(one).kind is Kind.TYPE]
        types = classes if is_inherited else classes[:1]
        for depth, owner in enumerate(types, 1):
            definition = self._side.definition(owner)
            written = self._side.constructors_of(owner)
            if written or definition.signatures:
                return Callee(built, self._signatures_of([owner, *written]), [*types[:depth], *written])
            if len(definition.bases) > 1 and is_inherited:  # which comes first is not worked out
                return None
            if Role.RECORD in definition.roles:
                return None if ancestry.goes_outside else self._record(built, types)
        if (is_inherited and ancestry.goes_outside) or not all(map(self._side.is_all_written, types)):
            return None
        return Callee(built, [_made_of([])], types)

    def _record(self, built: Symbol, types: Sequence[Symbol]) -> Callee | None:
        records = [one for one in types if Role.RECORD in self._side.definition(one).roles]
        fields = [one for one in self._fields_of(records) if one.kind is Kind.FIELD and one.written_type]
        if any(one.visibility is Visibility.PRIVATE for one in fields):  # its parameter may have another name
            return None
        parameters = [_parameter(one, Passing.EITHER) for one in fields if "ClassVar" not in one.written_type]
        return Callee(built, [_made_of(parameters)], types)

    def _fields_of(self, types: Sequence[Symbol]) -> list[Definition]:
        """Those of the bases come first. One that is declared again keeps its place."""
        by_name = {}
        for owner in reversed(types):
            by_name.update({member.name: member for member in self._side.members_of(owner)})
        return list(by_name.values())

    def _has_no_other_signature(self, callee: Callee) -> bool:
        rules, symbol = self._side.rules(callee.symbol.path), callee.symbol
        if not all(map(self._is_as_written, callee.sources)):
            return False
        if rules.has_open_overloads and self._may_have_unseen_overloads(symbol):
            return False
        if self._side.definition(symbol).kind is not Kind.METHOD:
            return True
        owner = self._index.owner_of(symbol)
        if rules.is_dynamic:
            return is_constructor(self._side.definition(symbol)) or not self._side.an_heir_may_have(owner, symbol.name)
        if rules.inherits_overloads:
            is_closed = not self._side.has_unknown_bases(owner) and self._side.is_all_written(owner)
            return is_closed and symbol.name not in rules.always_inherited
        return Role.OVERRIDE not in self._side.definition(symbol).roles  # another trait may have its name

    def _fits_afar(self, symbol: Symbol, call: Call) -> bool:
        """Whether the call may be of a namesake that is not shut up in a type, where any of these is an overload."""
        rules = self._side.rules(symbol.path)
        if not rules.has_open_overloads:
            return False
        namesakes = self._side.definitions_named(symbol.name, like=symbol.path)
        for namesake in map(self._side.definition, namesakes or ()):
            is_free = namesake.is_top_level or namesake.receivers or Role.APART in namesake.roles
            if is_free and any(may_take(signature, call) for signature in namesake.signatures):
                return True
        return False

    def _may_have_unseen_overloads(self, symbol: Symbol) -> bool:
        """In the language's library, from a base that we cannot see, or among too many namesakes to look at."""
        rules = self._side.rules(symbol.path)
        is_built_by_name = self._side.is_class(symbol) and bool(rules.constructor_name)
        if is_built_by_name and self._side.has_unknown_bases(symbol):
            return True
        holder = self._index.definition(symbol.parent)
        if holder and holder.kind in CALLABLES and len(holder.spans) > 1:  # it is local to only one of these
            return True
        is_common = self._side.definitions_named(symbol.name, like=symbol.path) is None
        return (is_common and not self._side.is_class(symbol)) or rules.may_be_ambient(symbol.name, symbol.path)

    def _is_as_written(self, symbol: Symbol) -> bool:
        definition, rules = self._side.definition(symbol), self._side.rules(symbol.path)
        if not rules.checks_calls(symbol.path) or not self._side.was_read_whole(symbol.path):
            return False
        guards = self._side.guards(symbol.path)
        if definition.kind in TYPES:
            is_plain = not guards.has_unwritten_members(definition)
        else:
            is_plain = not guards.has_unwritten_signature(definition)
        is_bound_again = len(definition.spans) > max(1, len(definition.signatures))
        if not rules.is_dynamic:  # a function may share its name with a type
            return is_plain and not (is_bound_again and rules.has_open_overloads)
        return is_plain and not definition.decorators and not is_bound_again

    def _is_in_plain_scope(self, user: Symbol, reference: Reference) -> bool:
        """A name that stands alone in an inner type may be one that this type inherits."""
        if reference.receiver is not None:
            return True
        if self._side.may_start_elsewhere(user.path, reference):
            return False
        around = (Symbol(user.path, user.names[:depth]) for depth in range(2, len(user.names)))
        inherits_overloads = self._side.rules(user.path).inherits_overloads and len(reference.names) == 1
        return not (inherits_overloads and any(map(self._side.has_unknown_bases, around)))


def _is_through_module(trail: Trail) -> bool:
    return len(trail.named) > 1 and not trail.named[0].names


def _parameter(field: Definition, passing: Passing) -> Parameter:
    return Parameter(field.name, passing, Role.REQUIRED in field.roles, field.written_type)


def _made_of(parameters: Sequence[Parameter]) -> Signature:
    return Signature(text="", line=0, parameters=tuple(parameters), result="")
