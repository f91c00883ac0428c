"""From a change to its plans, best first."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sizecheck_core._internal.size.rubric import Counted
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.commits import commit_runs, units_of
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.followers import Groups
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.layout import Layout
from sizecheck_core._internal.split.limits import UNDIVIDED_SHARE, Limits, lines_past_orange
from sizecheck_core._internal.split.parts import Parts, all_fit, is_mechanical
from sizecheck_core._internal.split.piece import Piece
from sizecheck_core._internal.split.report import Plan
from sizecheck_core._internal.split.search import Search
from sizecheck_core._internal.split.units import Unit, find_units

_ATTEMPTS = 3  # at planning, when a part that was thought to fit does not
_CAUTION = 0.9  # what is then left of the room, at most
_CRUMB = 0.05  # of the lines
_REALLY_DIFFERENT = 0.2  # of the lines, in another part


class _Candidate(NamedTuple):
    cost: float
    is_fit: bool  # by an estimate, since what is moved or repeated in the whole change may not be so in a part
    is_clean: bool  # it runs between concerns, and keeps tests with their code
    groups: Groups
    measure: Callable[[], Plan]


class Planner:
    def __init__(self, groundwork: Groundwork, constraints: Constraints, limits: Limits, *, by_commits: bool) -> None:
        self._groundwork, self.constraints, self._limits = groundwork, constraints, limits
        self._parts = Parts(groundwork, constraints, limits)
        self._runs = commit_runs(groundwork, constraints) if by_commits else []
        self.units = self._units(constraints)
        self.lines = sum(unit.lines for unit in self.units)
        self.largest_unit = max(self.units, key=lambda unit: unit.lines)
        self._whole_files = self._units(_with_files_whole(groundwork, constraints))
        self._room = min(limits.lines or self.lines, math.ceil(UNDIVIDED_SHARE * self.lines) - 1)

    def _units(self, constraints: Constraints) -> list[Unit]:
        groundwork = self._groundwork
        return find_units(groundwork.pieces.all, constraints, groundwork.concerns, count_all=self._limits.count_all)

    def size(self, pieces: Sequence[Piece]) -> int:
        return sum(piece.size(self._limits.count_all) for piece in pieces)

    def excess(self, lines: int, lines_by_path: Mapping[str, int]) -> int:
        """How many lines too many a part would have."""
        analysis, thresholds = self._groundwork.analysis, self._groundwork.analysis.settings.thresholds
        past_room = max(0, lines - self._room)
        if self._limits.lines or lines <= min(thresholds.code[0], thresholds.infra[0], thresholds.docs[0]):
            return past_room
        firsts = [self._groundwork.pieces.of(path)[0] for path in lines_by_path]
        files = [Counted(one.path, lines_by_path[one.path], 0, one.role) for one in firsts if lines_by_path[one.path]]
        return max(past_room, lines_past_orange(files, analysis.context_of([one.file for one in firsts])))

    def parts_needed(self) -> int:
        return Search(self.units, self._limits.parts, self.excess).parts_needed()

    def clean_plans(self) -> list[Plan]:
        """Those that fit and only part one concern from another."""
        return [plan for plan in self.plans(only_clean=True) if all_fit(plan)]

    def plans(self, *, only_clean: bool = False) -> list[Plan]:
        """Two if they fit and really differ. If none fits, the one that comes nearest, if any."""
        misfits: list[Plan] = []
        for _ in range(_ATTEMPTS):
            candidates = [one for one in self._candidates() if not only_clean or (one.is_clean and one.is_fit)]
            fitting: list[tuple[_Candidate, Plan]] = []
            misjudged: list[int] = []
            for candidate in candidates:
                if (
                    not candidate.is_fit
                    or len(fitting) == 2
                    or (fitting and not self._differ(fitting[0][0], candidate))
                ):
                    continue
                plan = candidate.measure()
                if all_fit(plan):
                    fitting.append((candidate, plan))
                else:
                    misfits.append(plan)
                    misjudged += self._safer_rooms(candidate, plan)
            if fitting:
                return [plan for _, plan in fitting]
            if not misjudged:
                misfits += [candidate.measure() for candidate in candidates[:1]]
                break
            self._room = max(misjudged)
        return sorted(misfits, key=lambda plan: sum(part.lines for part in plan.parts if not part.fits))[:1]

    def _safer_rooms(self, candidate: _Candidate, plan: Plan) -> Iterator[int]:
        for group, part in zip(candidate.groups, plan.parts, strict=True):
            if not part.fits:
                share = self._limits.lines / part.lines if self._limits.lines else _CAUTION
                yield min(self._room - 1, int(share * self.size(group)))

    def _candidates(self) -> list[_Candidate]:
        """The cheapest first. Files are cut only where whole ones do not fit, or keep concerns much worse together."""
        layouts = self._layouts(self._whole_files)
        if len(self.units) > len(self._whole_files):
            whole = layouts[0] if layouts and not layouts[0].misfit() else None
            cut = self._layouts(self.units)
            if whole is None or (cut and _is_worth_cutting(cut[0], whole)):
                layouts += cut
            else:
                return [*self._ranked(layouts), *map(self._candidate, cut)]
        return self._ranked(layouts)

    def _ranked(self, layouts: Sequence[Layout]) -> list[_Candidate]:
        return sorted([*map(self._candidate, layouts), *self._by_commits()], key=lambda one: round(one.cost, 6))

    def _layouts(self, units: Sequence[Unit]) -> list[Layout]:
        if len(units) < 2 or self._limits.parts < 2:
            return []
        return [one for one in Search(units, self._limits.parts, self.excess).layouts() if len(set(one.part_of)) > 1]

    def _candidate(self, layout: Layout) -> _Candidate:
        settled = self._parts.followers.settled(self._refactoring_first(layout.groups()))
        groups = [group for group in settled if group]
        if layout.misfit():
            groups = self._without_crumbs(groups)
        return _Candidate(
            layout.cost(), not layout.misfit(), _is_clean(layout), groups, partial(self._parts.plan, groups)
        )

    def _without_crumbs(self, groups: Groups) -> Groups:
        """A part that only shaves a little off one that is too large anyway joins its neighbour."""
        kept = groups[:1]
        for group in groups[1:]:
            if min(self.size(group), self.size(kept[-1])) < _CRUMB * self.lines:
                kept[-1] = kept[-1] + group
            else:
                kept.append(group)
        return self._parts.followers.settled(kept)

    def _refactoring_first(self, groups: Groups) -> Groups:
        """A part of mechanical edits passes the parts that it does not need, which would otherwise soon conflict."""
        ordered: Groups = []
        for group in groups:
            place = len(ordered)
            if is_mechanical(group):
                needed = {other for piece in group for other in self.constraints.of(piece)}
                while place and needed.isdisjoint(ordered[place - 1]) and not is_mechanical(ordered[place - 1]):
                    place -= 1
            ordered.insert(place, group)
        return ordered

    def _by_commits(self) -> Iterator[_Candidate]:
        for layout in self._layouts(units_of(self._runs, self._limits))[:1]:
            groups = [list(dict.fromkeys(group)) for group in layout.groups()]
            ends = list({part: run[-1].id for part, run in zip(layout.part_of, self._runs, strict=True)}.values())
            is_tidy = sum(map(len, groups)) == len(self._groundwork.pieces.all)
            cost = layout.cost() + (weights.OWN_COMMITS if is_tidy else weights.HALF_DONE_PIECES)
            yield _Candidate(
                cost,
                not layout.misfit(),
                is_tidy and _is_clean(layout),
                groups,
                partial(self._parts.plan_of_commits, groups, ends),
            )

    def _differ(self, first: _Candidate, second: _Candidate) -> bool:
        """Whether enough lines have other company in the two plans."""
        others = [set(group) for group in second.groups]
        shared = 0
        for group in first.groups:
            shared += max(self.size([piece for piece in group if piece in other]) for other in others)
        return shared < (1 - _REALLY_DIFFERENT) * self.lines


def _with_files_whole(groundwork: Groundwork, constraints: Constraints) -> Constraints:
    whole = constraints.copy()
    for file in groundwork.pieces.files.values():
        whole.tie_all(file.pieces, Cause.SAME_FILE)
    return whole


def _is_clean(layout: Layout) -> bool:
    return layout.torn < weights.CLEAN_CUT and not layout.has_tests_apart()


def _is_worth_cutting(cut: Layout, whole: Layout) -> bool:
    return cut.torn < weights.WORTH_CUTTING * whole.torn or whole.has_tests_apart() > cut.has_tests_apart()
