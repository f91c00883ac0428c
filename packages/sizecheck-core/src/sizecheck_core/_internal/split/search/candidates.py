"""The ways to divide a change that are worth measuring: between commits, between files, and through files."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.followers import Followers, Groups
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.parts import is_mechanical
from sizecheck_core._internal.split.search.commits import commit_runs, units_of
from sizecheck_core._internal.split.search.improving import Search
from sizecheck_core._internal.split.search.layout import Layout
from sizecheck_core._internal.split.search.room import Room
from sizecheck_core._internal.split.search.units import Unit, find_units

_CRUMB = 0.05  # of the lines
_CRUMB_OF_MEAN_PART = 0.5  # at most, since among many parts each is small


@frozen(kw_only=True)
class Candidate:
    groups: Groups
    cost: float
    may_fit: bool
    is_clean: bool  # it runs between concerns, and keeps tests with their code
    commits: Sequence[str] = ()  # that its parts end at, if they are the author's own


class Candidates:
    def __init__(
        self, groundwork: Groundwork, constraints: Constraints, limits: Limits, room: Room, *, by_commits: bool
    ) -> None:
        self._groundwork, self._constraints, self._limits, self._room = groundwork, constraints, limits, room
        self.followers = Followers(groundwork.pieces.all, constraints)
        self.units = self._units(constraints)
        self._runs = commit_runs(groundwork, constraints) if by_commits else []

    def _units(self, constraints: Constraints) -> list[Unit]:
        groundwork = self._groundwork
        return find_units(groundwork.pieces.all, constraints, groundwork.concerns, count_all=self._limits.count_all)

    @cached_property
    def _whole_files(self) -> list[Unit]:
        constraints = self._constraints.copy()
        for file in self._groundwork.pieces.files.values():
            constraints.tie_all(file.pieces, Cause.SAME_FILE)
        return self._units(constraints)

    def best_first(self) -> list[Candidate]:
        """Those that cut files come last, unless whole files do not fit or keep concerns much worse together."""
        can_cut = len(self.units) > len(self._whole_files)
        is_hopeless = can_cut and not self._each_fits(self._whole_files)
        whole = [] if is_hopeless else self._layouts(self._whole_files)
        cut = self._layouts(self.units) if can_cut else []
        first, last = (whole + cut, []) if not whole or (cut and _is_worth_cutting(cut[0], whole[0])) else (whole, cut)
        ranked = sorted([*map(self._of_layout, first), *self._of_commits()], key=lambda one: round(one.cost, 6))
        return [*ranked, *map(self._of_layout, last)]

    def any_may_fit(self) -> bool:
        """False if that can be seen without searching."""
        return bool(self._runs) or self._each_fits(self.units)

    def _each_fits(self, units: Sequence[Unit]) -> bool:
        return max(unit.lines for unit in units) <= self._room.at_best

    def parts_needed(self) -> int:
        return Search(self.units, self._limits.parts, self._room.excess).parts_needed()

    def _layouts(self, units: Sequence[Unit]) -> list[Layout]:
        if len(units) < 2 or self._limits.parts < 2:
            return []
        layouts = Search(units, self._limits.parts, self._room.excess).layouts()
        return [layout for layout in layouts if len(set(layout.part_of)) > 1]

    def _of_layout(self, layout: Layout) -> Candidate:
        groups = [group for group in self.followers.settled(self._refactoring_first(layout.groups())) if group]
        may_fit = not layout.misfit()
        if not may_fit:
            groups = self._without_crumbs(groups)
        return Candidate(groups=groups, cost=layout.cost(), may_fit=may_fit, is_clean=_is_clean(layout))

    def _refactoring_first(self, groups: Groups) -> Groups:
        """A part of mechanical edits passes the parts that it does not need. It is the likeliest to conflict."""
        ordered: Groups = []
        for group in groups:
            place = len(ordered)
            if is_mechanical(group):
                needed = set().union(*map(self._constraints.of, group))
                while place and needed.isdisjoint(ordered[place - 1]) and not is_mechanical(ordered[place - 1]):
                    place -= 1
            ordered.insert(place, group)
        return ordered

    def _without_crumbs(self, groups: Groups) -> Groups:
        """A part that only shaves a little off one that is too large anyway joins its neighbour."""
        crumb = self._room.total * min(_CRUMB, _CRUMB_OF_MEAN_PART / len(groups))
        kept: Groups = []
        lines_in_last = 0
        for group in groups:
            lines = self._room.size(group)
            if not kept or min(lines, lines_in_last) >= crumb:
                kept.append([])
                lines_in_last = 0
            kept[-1] += group
            lines_in_last += lines
        return self.followers.settled(kept)

    def _of_commits(self) -> Iterator[Candidate]:
        for layout in self._layouts(units_of(self._runs, self._limits))[:1]:
            groups = [list(dict.fromkeys(group)) for group in layout.groups()]
            last_commits = {part: run[-1].id for part, run in zip(layout.part_of, self._runs, strict=True)}
            is_tidy = sum(map(len, groups)) == len(self._groundwork.pieces.all)  # no later part edits a piece again
            yield Candidate(
                groups=groups,
                cost=layout.cost() + (weights.OWN_COMMITS if is_tidy else weights.HALF_DONE_PIECES),
                may_fit=not layout.misfit(),
                is_clean=is_tidy and _is_clean(layout),
                commits=list(last_commits.values()),
            )


def _is_clean(layout: Layout) -> bool:
    return layout.torn < weights.CLEAN_CUT and not layout.has_tests_apart()


def _is_worth_cutting(cut: Layout, whole: Layout) -> bool:
    if whole.misfit() or (whole.has_tests_apart() and not cut.has_tests_apart()):
        return True
    return cut.torn < weights.WORTH_CUTTING * whole.torn
