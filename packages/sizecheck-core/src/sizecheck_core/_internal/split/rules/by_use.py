"""The constraints between changed definitions: which uses which, on each side of the change.

New code needs every change that it meets. A change needs the edits of the old code that it would break. So a function
that changes shape is bound to the callers that stay, whether or not its name is on their changed lines.
"""

from collections import defaultdict
from collections.abc import Mapping

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import CALLABLES, Kind
from sizecheck_core._internal.languages.catalog import CATCHING, RAISING
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.dividing import Pieces
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.effects import Change, Changed, Effect, Effects, Side
from sizecheck_core._internal.split.rules.meetings import Meetings


def follow_uses(constraints: Constraints, effects: Effects, pieces: Pieces) -> None:
    deferred: defaultdict[Piece, list[Change]] = defaultdict(list)
    for side in effects.new, effects.old:
        meetings = Meetings(effects, side)
        for user in side.changed:
            ignores_behaviour = user.difference.is_types_only or user.definition.kind is Kind.IMPORT
            for change in meetings.of(user):
                if change.effect is not Effect.ALTERS:
                    _follow(constraints, side, user.piece, change)
                elif side.is_new and _is_idle(user):
                    deferred[user.piece].append(change)
                elif not ignores_behaviour:
                    _follow(constraints, side, user.piece, change)
        for piece in pieces.all:
            for change in meetings.by_words(piece):
                _follow(constraints, side, piece, change)
    _pass_on_to_callers(constraints, deferred)


def _is_idle(user: Changed) -> bool:
    """A new function does nothing until it is called."""
    piece = user.piece
    return piece.is_new and not (piece.is_test or piece.runs_uncalled) and user.definition.kind in CALLABLES


def _pass_on_to_callers(constraints: Constraints, deferred: Mapping[Piece, list[Change]]) -> None:
    """The behaviour that a new function relies on is needed by the old code, or the test, that comes to call it."""
    users = defaultdict(list)
    for need in constraints:
        if need.cause in (Cause.USES, Cause.COMPLETES):
            users[need.first].append(need.then)

    def is_running(piece: Piece) -> bool:
        return piece.is_test or piece.runs_uncalled or not piece.is_new

    for function, changes in deferred.items():
        above = walk([function], lambda piece: () if is_running(piece) else users[piece])
        for caller in [piece for piece in above if is_running(piece) or not users[piece]] or [function]:
            for change in changes:
                constraints.need(caller, change.piece, Cause.RELIES_ON, change.name)


def _follow(constraints: Constraints, side: Side, user: Piece, change: Change) -> None:
    used, effect, name = change
    if side.is_new:
        is_own_import = used.is_import and used.path == user.path
        constraints.need(user, used, Cause.USES_IMPORT if is_own_import else Cause.USES, name)
    elif effect in (Effect.RESHAPES, Effect.DEMANDS):
        constraints.need(used, user, Cause.USED, name)
    elif effect is Effect.ALTERS and (user.may_remove(name) or _is_for_its_errors(user, used)):
        constraints.need(used, user, Cause.EDITED_FOR_USE, name)
    if effect is Effect.DEMANDS and not (user.is_new or user.is_gone):
        constraints.tie(used, user, Cause.EDITED_FOR_USE, name)


def _is_for_its_errors(user: Piece, used: Piece) -> bool:
    """One edits what it raises, and the other what it catches."""
    raises = not RAISING.isdisjoint(used.added_words | used.removed_words)
    return raises and not CATCHING.isdisjoint(user.added_words | user.removed_words)
