"""Gathering pieces into ever larger groups, the largest of which are the change's concerns."""

from collections import defaultdict
from collections.abc import Sequence

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.closeness import Links
from sizecheck_core._internal.split.piece import Piece


class Concerns:
    """Pieces are known by their numbers here."""

    def __init__(self, pieces: Sequence[Piece], closeness: Links) -> None:
        self._number_of = {piece: number for number, piece in enumerate(pieces)}
        self._closeness = closeness
        self.masses = list(map(mass_of, pieces))
        self.company = _company(closeness, self.masses)
        # For each round of gathering, the group that each piece is then in.
        self.levels = [list(range(len(pieces)))]
        while (level := self._gather(self.levels[-1])) != self.levels[-1]:
            self.levels.append(level)

    def closeness(self, one: Piece, other: Piece) -> float:
        return self._closeness[self._number_of[one]].get(self._number_of[other], 0)

    def of(self, piece: Piece) -> int:
        return self.levels[-1][self._number_of[piece]]

    def are_together(self, one: Piece, other: Piece) -> bool:
        return self.of(one) == self.of(other)

    def _gather(self, groups: Sequence[int]) -> list[int]:
        """Each group joins the one that has most of its company, if that has enough. A group's number is its first."""
        masses: defaultdict[int, float] = defaultdict(float)
        outside: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        for number, group in enumerate(groups):
            masses[group] += self.masses[number]
            for other, lines in self.company[number].items():
                if groups[other] != group:
                    outside[group][groups[other]] += lines
        joined = defaultdict(list)
        for group, company in outside.items():
            closest = max(company, key=company.__getitem__)
            if company[closest] >= weights.SAME_CONCERN * masses[group]:
                joined[group].append(closest)
                joined[closest].append(group)
        merged: dict[int, int] = {}
        for group in masses:
            if group not in merged:
                merged |= dict.fromkeys(walk([group], joined.__getitem__), group)
        return [merged[group] for group in groups]


def mass_of(piece: Piece) -> float:
    """How much it matters where it goes."""
    return 1.0 + (0 if piece.role.set_aside_as else piece.churn)


def _company(closeness: Links, masses: Sequence[float]) -> Links:
    """Each piece's lines, shared out among the others by how close they are."""
    company: Links = []
    for links, mass in zip(closeness, masses, strict=True):
        total = weights.ALOOF + sum(links.values())
        company.append({other: mass * link / total for other, link in links.items()})
    return company
