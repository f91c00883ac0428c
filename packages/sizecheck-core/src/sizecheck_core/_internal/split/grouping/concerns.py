"""Gathering pieces into ever larger groups, the largest of which are the change's concerns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.grouping.closeness import Links
from sizecheck_core._internal.split.pieces.piece import Piece

T = TypeVar("T")


class Concerns:
    """Pieces are known by their numbers here."""

    def __init__(self, pieces: Sequence[Piece], closeness: Links) -> None:
        self._number_of = {piece: number for number, piece in enumerate(pieces)}
        self._pieces, self._closeness = pieces, closeness
        self.masses = list(map(mass_of, pieces))
        self.company = [_company(piece, links, pieces) for piece, links in zip(pieces, closeness, strict=True)]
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

    def families(self, least: float) -> dict[Piece, Piece]:
        """For each piece, one that stands for all the code that links of at least this closeness lead to."""
        linked = defaultdict(list)
        for one, other in self.close_pairs(least):
            if one.is_code and other.is_code:
                linked[one].append(other)
                linked[other].append(one)
        return _first_of_each_group(self._pieces, linked)

    def close_pairs(self, least: float) -> Iterator[tuple[Piece, Piece]]:
        for number, links in enumerate(self._closeness):
            for other, link in links.items():
                if number < other and link >= least:
                    yield self._pieces[number], self._pieces[other]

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
        merged = _first_of_each_group(masses, joined)
        return [merged[group] for group in groups]


def _first_of_each_group(nodes: Iterable[T], links: defaultdict[T, list[T]]) -> dict[T, T]:
    """For each node, the first of all that it is connected to."""
    firsts: dict[T, T] = {}
    for node in nodes:
        if node not in firsts:
            firsts |= dict.fromkeys(walk([node], links.__getitem__), node)
    return firsts


def mass_of(piece: Piece) -> float:
    """How much it matters where it goes."""
    return 1.0 + (0 if piece.role.set_aside_as else piece.churn)


def _company(piece: Piece, links: Mapping[int, float], pieces: Sequence[Piece]) -> dict[int, float]:
    """Its lines, shared out among the others by how close they are.

    Tests are much like each other, and so are pages. So a share of their lines is kept for the code that they are for.
    """
    to_code = {other: link for other, link in links.items() if pieces[other].is_code}
    share_for_code = weights.CODE_WITH_CODE if piece.is_code else weights.WITH_ITS_CODE
    company: defaultdict[int, float] = defaultdict(float)
    for share, chosen in (share_for_code, to_code), (1 - share_for_code, links):
        pulls = {other: link**weights.SHARPNESS for other, link in chosen.items()}
        total = weights.ALOOF**weights.SHARPNESS + sum(pulls.values())
        for other, pull in pulls.items():
            company[other] += mass_of(piece) * share * pull / total
    return company
