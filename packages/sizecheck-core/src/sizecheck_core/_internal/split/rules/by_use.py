"""The constraints between changed definitions: which uses which, on each side of the change.

New code needs every change that it meets. A change needs the edits of the old code that it would break. So a function
that changes shape is bound to the callers that stay, whether or not its name is on their changed lines.
"""

from sizecheck_core._internal.code.model import Kind
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.piece import Piece
from sizecheck_core._internal.split.pieces import Pieces
from sizecheck_core._internal.split.rules.effects import Change, Effect, Effects, Side
from sizecheck_core._internal.split.rules.meetings import Meetings


def follow_uses(constraints: Constraints, effects: Effects, pieces: Pieces) -> None:
    for side in effects.new, effects.old:
        meetings = Meetings(effects, side)
        for user in side.changed:
            ignores_behaviour = user.difference.is_types_only or user.definition.kind is Kind.IMPORT
            for change in meetings.of(user):
                if not (ignores_behaviour and change.effect is Effect.ALTERS):
                    _follow(constraints, side, user.piece, change)
        for piece in pieces.all:
            for change in meetings.by_words(piece):
                _follow(constraints, side, piece, change)


def _follow(constraints: Constraints, side: Side, user: Piece, change: Change) -> None:
    used, effect, name = change
    if side.is_new:
        constraints.need(user, used, Cause.USES, name)
    elif effect in (Effect.RESHAPES, Effect.DEMANDS):
        constraints.need(used, user, Cause.USED, name)
    elif effect is Effect.ALTERS and user.may_remove(name):
        constraints.need(used, user, Cause.EDITED_FOR_USE, name)
    if effect is Effect.DEMANDS and not (user.is_new or user.is_gone):
        constraints.tie(used, user, Cause.EDITED_FOR_USE, name)
