"""The constraints that go by closeness: what may rely on an edit to old code in ways that no name shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, combinations, pairwise

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.grouping.concerns import Concerns
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.modules import TestedModules

_MOST_FILES = 20


def tie_cooperating_edits(
    constraints: Constraints, pieces: Sequence[Piece], concerns: Concerns, modules: TestedModules
) -> None:
    """They are very close; or they take up the same new code, or give up the same old code."""
    edits = dict.fromkeys(piece for piece in pieces if piece.is_code and piece.alters_what_runs and not piece.is_import)
    used = defaultdict(list)
    for need in constraints:
        if need.cause is Cause.USES and need.first.is_new:
            used[need.then].append(need.first)
        elif need.cause is Cause.USED and need.then.is_gone:
            used[need.first].append(need.then)
    users = defaultdict(list)
    for edit in edits:
        for piece in walk([edit], used.__getitem__):
            if piece is not edit and not piece.is_import:
                users[piece].append(edit)
    pairs = chain(concerns.close_pairs(weights.WORKING_TOGETHER), *map(_near_pairs, users.values()))
    for one, other in pairs:
        if one in edits and other in edits and not modules.stand_apart(one.path, other.path):
            constraints.tie(one, other, Cause.MAY_WORK_WITH)


def announce_last(constraints: Constraints, pieces: Sequence[Piece], concerns: Concerns) -> None:
    """An entry of the changelog waits for the edit that it is closest to. New code alone does not make it true."""
    edits = [piece for piece in pieces if piece.is_code and piece.alters_what_runs]
    for entry in pieces:
        if entry.is_entry and edits:
            closest = max(edits, key=partial(concerns.closeness, entry))
            if concerns.closeness(entry, closest) >= weights.BETWEEN_CONCERNS.telling:
                constraints.need(entry, closest, Cause.DESCRIBES)


def _near_pairs(group: Sequence[Piece]) -> Iterator[tuple[Piece, Piece]]:
    """Enough to join it: each with the next, and the files with each other."""
    yield from pairwise(group)
    yield from combinations(list({piece.path: piece for piece in group}.values())[:_MOST_FILES], 2)
