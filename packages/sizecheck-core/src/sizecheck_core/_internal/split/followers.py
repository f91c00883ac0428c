"""Placing the pieces that are there for others: an import lands with its first user, and goes with its last."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.pieces.piece import Piece

Groups = list[list[Piece]]  # the pieces of each part


class Followers:
    def __init__(self, pieces: Sequence[Piece], constraints: Constraints) -> None:
        self._pieces, self._constraints = pieces, constraints
        self._needed_by = defaultdict(list)
        for need in constraints:
            self._needed_by[need.first].append(need.then)
        # One that has nothing to follow is placed like any other piece.
        followers = [piece for piece in pieces if piece.is_follower]
        self._leaving = dict.fromkeys(one for one in followers if one.is_gone and _has_leader(one, constraints.of))
        self._coming = dict.fromkeys(one for one in followers if not one.is_gone and _has_leader(one, self._users_of))

    def _users_of(self, piece: Piece) -> Sequence[Piece]:
        return self._needed_by.get(piece, ())

    def __contains__(self, piece: object) -> bool:
        return piece in self._leaving or piece in self._coming

    def settled(self, groups: Sequence[Iterable[Piece]]) -> Groups:
        """The groups need not hold the followers. A part that is left with nothing stays, empty."""
        part_of: dict[Piece, int] = {}
        for number, group in enumerate(groups):
            part_of |= dict.fromkeys((piece for piece in group if piece not in self), number)
        for piece in self._leaving:
            part_of[piece] = max(part_of[other] for other in self._placed(piece, self._constraints.of, part_of))
        for piece in self._coming:
            part_of[piece] = min(part_of[other] for other in self._placed(piece, self._users_of, part_of))
        settled: Groups = [[] for _ in groups]
        for piece in self._pieces:
            settled[part_of[piece]].append(piece)
        return settled

    def _placed(
        self, piece: Piece, related: Callable[[Piece], Iterable[Piece]], part_of: Mapping[Piece, int]
    ) -> list[Piece]:
        """The nearest related pieces that have their parts."""
        reached = walk([piece], lambda other: () if other in part_of else related(other))
        return [other for other in reached if other in part_of]


def _has_leader(follower: Piece, related: Callable[[Piece], Iterable[Piece]]) -> bool:
    reached = walk([follower], lambda piece: related(piece) if piece.is_follower else ())
    return not all(piece.is_follower for piece in reached)
