"""From a change to its plans, best first."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.basics.text import counted, some
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.commits import MOST_COMMITS, Run, commit_runs
from sizecheck_core._internal.split.cutting import cut
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.orders import Block, Lineup, Orders
from sizecheck_core._internal.split.parts import Parts, all_fit
from sizecheck_core._internal.split.profiles import profiles_of
from sizecheck_core._internal.split.report import Part, Plan
from sizecheck_core._internal.split.units import find_units

if TYPE_CHECKING:
    from sizecheck_core._internal.analysis import Analysis

_ATTEMPTS = 3  # at cutting one line, when a part that was thought to fit does not
_MORE_PARTS = 30  # tried, to say how many would be enough


class _Candidate(NamedTuple):
    cost: float
    plan: Plan


class Planner:
    def __init__(self, analysis: "Analysis", limits: Limits) -> None:
        self._analysis, self._limits = analysis, limits
        churn = {file.path: file.churn for file in analysis.files}
        self.units = find_units(list(churn), analysis.constraints)
        orders = Orders(self.units, profiles_of(self.units, analysis.roles, analysis.review.to_read, churn))
        self._lineups = list(orders.lineups())
        self.parts = Parts(analysis, limits, orders.wiring)

    def plans(self) -> list[Plan]:
        """Those whose parts all fit come first."""
        candidates = list(self._by_commits())
        for lineup in self._lineups:
            candidates += self._by_files(lineup)
        return [candidate.plan for candidate in sorted(candidates, key=self._badness)]

    def _badness(self, candidate: _Candidate) -> tuple[bool, float]:
        total = sum(self.parts.lines.values()) or 1
        misfits = sum((part.lines / total) ** 2 for part in candidate.plan.parts if not part.fits)
        return not all_fit(candidate.plan), candidate.cost + weights.MISFIT * misfits

    def enough_parts(self) -> int | None:
        """How many would fit, if that is more than are allowed."""
        for lineup in self._lineups:
            cutting = cut(lineup.blocks, self.parts.lines, self.parts.may_fit, max(_MORE_PARTS, 2 * self._limits.parts))
            if cutting and not cutting.misfits and len(cutting.ends) > self._limits.parts:
                return len(cutting.ends)
        return None

    def _by_files(self, lineup: Lineup) -> Iterator[_Candidate]:
        misjudged: set[tuple[str, ...]] = set()

        def fits(paths: Sequence[str]) -> bool:
            return self.parts.may_fit(paths) and not (misjudged and tuple(sorted(paths)) in misjudged)

        for _ in range(_ATTEMPTS):
            cutting = cut(lineup.blocks, self.parts.lines, fits, self._limits.parts)
            if cutting is None:
                return
            groups = [_paths_in(lineup.blocks[start:end]) for start, end in cutting.spans()]
            parts = [self.parts.part(group, earlier=groups[:number]) for number, group in enumerate(groups)]
            plan = self.parts.plan(lineup.boundary, parts)
            yield _Candidate(cutting.cost + lineup.drawback, plan)
            if cutting.misfits or all_fit(plan):
                return
            misjudged.update(part.files for part in parts if not part.fits)

    def _by_commits(self) -> Iterator[_Candidate]:
        source = self._analysis.source
        comparison = source.code()
        if isinstance(comparison, SizecheckError) or source.narrowed_by:
            return
        if not 2 <= (source.change.commits or 0) <= MOST_COMMITS:
            return
        runs = commit_runs(comparison, self._analysis.constraints)

        def fits(paths: Sequence[str]) -> bool:
            return self.parts.may_fit(list(dict.fromkeys(paths)))

        cutting = cut([run.block for run in runs], self.parts.lines, fits, self._limits.parts)
        if cutting is None:
            return
        parts: list[Part] = []
        for start, end in cutting.spans():
            below = runs[start - 1].commits[-1].id if start else comparison.base
            parts.append(self._part_of_commits(runs[start:end], below, number=len(parts), later=runs[end:]))
        listed = list(chain.from_iterable(part.files for part in parts))
        if set(listed) == self.parts.lines.keys() and all(part.files for part in parts):
            drawback = weights.OWN_COMMITS if len(listed) == len(self.parts.lines) else weights.HALF_DONE_FILES
            yield _Candidate(cutting.cost + drawback, self.parts.plan("per-commit", parts))

    def _part_of_commits(self, runs: Sequence[Run], below: str, *, number: int, later: Sequence[Run]) -> Part:
        first, *others = commits = list(chain.from_iterable(run.commits for run in runs))
        step = self._analysis.between(below, commits[-1].id)
        paths = tuple(file.path for file in step.files)
        lines, tier = self._limits.measure(step.review)
        unfinished = [path for path in _paths_in([run.block for run in later]) if path in paths]
        return Part(
            title=f"{first.title} (and {counted(len(others), 'more commit')})" if others else first.title,
            files=paths,
            lines=lines,
            tier=tier,
            after=(number - 1,) if number else (),
            reasons=("its commits build on that part's",) if number else (),
            fits=self._limits.allow(lines, tier),
            risk=f"{some(unfinished)}: edited again in a later part." if unfinished else self.parts.risk_of(paths),
            commit=commits[-1].id,
        )


def _paths_in(blocks: Sequence[Block]) -> tuple[str, ...]:
    return tuple(sorted(set(chain.from_iterable(block.paths for block in blocks))))
