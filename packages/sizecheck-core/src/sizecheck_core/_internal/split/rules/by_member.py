"""The constraints between a type's members, and between members that stand for each other in several types."""

from collections import defaultdict
from collections.abc import Sequence

from sizecheck_core._internal.code.model import MEMBERS, Definition, Kind, Role, Symbol, Visibility
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.implicit import CALLED_UNNAMED
from sizecheck_core._internal.split.rules.effects import Changed, Effect, Effects, Side

_ESSENTIAL = CALLED_UNNAMED | {Role.CONSTRUCTOR, Role.REQUIRED, Role.ABSTRACT, Role.AMBIENT}
_MOST_NAMESAKES = 100


def follow_members(constraints: Constraints, effects: Effects) -> None:
    for side in effects.new, effects.old:
        _TypeRules(constraints, side).apply()
    for name in dict.fromkeys([*effects.new.members, *effects.old.members]):
        namesakes = [(effects.new, member) for member in effects.new.members.get(name, ())]
        namesakes += [(effects.old, member) for member in effects.old.members.get(name, ())]
        _keep_in_step(constraints, namesakes)


class _TypeRules:
    """For the members that only one side has."""

    def __init__(self, constraints: Constraints, side: Side) -> None:
        self._constraints, self._side, self._index = constraints, side, side.index
        self._unpaired = {one.symbol: one for one in side.changed if not one.other_side}
        self._members: defaultdict[Symbol, list[Changed]] = defaultdict(list)
        for changed in side.changed:
            if changed.definition.kind in MEMBERS and not side.is_local(changed.symbol):
                self._members[self._index.owner_of(changed.symbol)].append(changed)

    def apply(self) -> None:
        for owner, members in self._members.items():
            constructors = [member for member in members if Role.CONSTRUCTOR in member.definition.roles]
            for member in members:
                if not member.other_side:
                    self._complete(owner, member, constructors)
        for user in self._side.changed:
            for used in dict.fromkeys(use.used for use in self._index.uses_in(user.symbol)):
                if used in self._members and user not in self._members[used]:
                    self._follow_use(user, used)

    def _complete(self, owner: Symbol, member: Changed, constructors: Sequence[Changed]) -> None:
        whole = self._unpaired.get(owner)
        if whole and _is_essential(member, whole.definition):
            self._constraints.tie(member.piece, whole.piece, Cause.COMPLETES)
        if member.definition.kind is Kind.FIELD:
            name = member.definition.name
            for constructor in constructors:
                if constructor.piece.may_add(name) or constructor.piece.may_remove(name):
                    self._constraints.tie(constructor.piece, member.piece, Cause.COMPLETES)
        if Role.OVERRIDE in member.definition.roles and member.piece.parent and Role.APART in member.definition.roles:
            block = member.piece.parent  # that says which interface it is for
            if block.is_new or block.is_gone:
                self._constraints.tie(member.piece, block, Cause.COMPLETES)

    def _follow_use(self, user: Changed, owner: Symbol) -> None:
        """A value may be handed to anything that calls its methods, with no sign of which."""
        is_checked = self._index.sources.language(owner.path).implements_unawares()
        if user.definition.kind is Kind.IMPORT or not (is_checked or (owner in self._unpaired and user.piece.is_code)):
            return
        if not self._side.says(user.piece, owner.name):
            return
        for member in self._members[owner]:
            is_offered = member.definition.visibility is not Visibility.PRIVATE or is_checked
            if member.other_side or member.definition.kind is not Kind.METHOD or not is_offered:
                continue
            if self._side.is_new:
                self._constraints.need(user.piece, member.piece, Cause.USES, owner.name)
            else:
                self._constraints.need(member.piece, user.piece, Cause.USED, owner.name)


def _is_essential(member: Changed, its_type: Definition) -> bool:
    """A base may demand any method that is not private. A group of tests can do without a test, but not its set-up."""
    definition = member.definition
    if definition.roles & _ESSENTIAL or (Role.RECORD in its_type.roles and definition.kind is Kind.FIELD):
        return True
    if Role.TEST in its_type.roles:
        return not _is_a_test(definition)
    return bool(its_type.bases) and definition.visibility is not Visibility.PRIVATE


def _is_a_test(method: Definition) -> bool:
    marks = (names[-1] for names in method.decorators)
    return Role.TEST in method.roles or any(mark.endswith("Test") for mark in marks)


def _keep_in_step(constraints: Constraints, namesakes: Sequence[tuple[Side, Changed]]) -> None:
    """A method comes, goes or changes shape together with those that it overrides, or that override it."""
    shifting = [(side, one) for side, one in namesakes if one.effect is not Effect.ALTERS][:_MOST_NAMESAKES]
    for side, member in shifting:
        for other_side, other in shifting:
            if member.piece is not other.piece and _stands_for(side, member, other_side, other):
                constraints.tie(member.piece, other.piece, Cause.IN_STEP)


def _stands_for(side: Side, member: Changed, other_side: Side, other: Changed) -> bool:
    index = side.index
    language = index.sources.language(member.symbol.path)
    if other_side.index.sources.language(other.symbol.path).family != language.family:
        return False
    if language.implements_unawares():  # an interface can demand a method of a type that knows nothing of it
        return Role.ABSTRACT in other.definition.roles and member.definition.kind is Kind.METHOD
    owner, other_owner = index.owner_of(member.symbol), other_side.index.owner_of(other.symbol)
    return other_owner in (*index.ancestors(owner).types, *index.ancestors(member.symbol).types)
