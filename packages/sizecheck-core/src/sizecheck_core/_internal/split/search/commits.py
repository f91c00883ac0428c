"""Splitting between the author's own commits, where their order keeps the constraints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.pieces.history import MOST_COMMITS, Commit
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.search.units import Unit, unit_of

Run = Sequence[Commit]  # commits that have to land together


def commit_runs(groundwork: Groundwork, constraints: Constraints) -> list[Run]:
    """Nothing unless the history is a straight line that touches only what the change does."""
    commits = groundwork.commits
    if not 2 <= len(commits) <= MOST_COMMITS:
        return []
    comparison = groundwork.analysis.comparison
    line = [comparison.base, *(commit.id for commit in commits)]
    if line[-1] != comparison.head or [commit.parents for commit in commits] != [[one] for one in line[:-1]]:
        return []
    paths = {file.path for file in comparison.files} | {file.path_before for file in comparison.files}
    if not all(commit.paths <= paths for commit in commits):
        return []
    return list(_runs(commits, constraints))


def _runs(commits: Sequence[Commit], constraints: Constraints) -> Iterator[Run]:
    """A commit that wrote nothing of the change is never a run by itself."""
    last_writer: dict[Piece, int] = {}
    for number, commit in enumerate(commits):
        last_writer |= dict.fromkeys(commit.wrote, number)
    last_with_pieces = max(last_writer.values(), default=-1)
    start = open_until = 0
    for number, commit in enumerate(commits):
        for piece in commit.wrote:  # once it has landed in any state, all that it needs must be whole
            open_until = max(open_until, number, *(last_writer.get(other, 0) for other in constraints.of(piece)))
        if number == last_with_pieces:
            open_until = len(commits) - 1
        if number == open_until and any(one.wrote for one in commits[start : number + 1]):
            yield commits[start : number + 1]
            start = number + 1


def units_of(runs: Sequence[Run], limits: Limits) -> list[Unit]:
    """One for each run, needing the one before. A piece's lines are shared among the runs that wrote it."""
    written = [sum((commit.wrote for commit in run), Counter[Piece]()) for run in runs]
    totals = sum(written, Counter[Piece]())
    units = []
    for number, own in enumerate(written):
        lines = {piece: piece.size(limits.count_all) * count // totals[piece] for piece, count in own.items()}
        units.append(unit_of(lines, groups=(number,)))
    for (number, unit), (next_number, next_unit) in pairwise(enumerate(units)):
        unit.needed_by.append(next_number)
        next_unit.needs.append(number)
    return units
