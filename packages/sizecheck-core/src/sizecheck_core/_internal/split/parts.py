"""Measuring and describing a set of files as one part of a plan."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.reading.review import Review
from sizecheck_core._internal.size.rubric import rate
from sizecheck_core._internal.split.constraints import GUESSES, Need
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.report import Boundary, Part, Plan
from sizecheck_core._internal.split.titles import title_for

if TYPE_CHECKING:
    from sizecheck_core._internal.analysis import Analysis


class Parts:
    def __init__(self, analysis: "Analysis", limits: Limits, wiring: set[str]) -> None:
        self._analysis, self._limits, self._wiring = analysis, limits, wiring
        self._files = {file.path: file for file in analysis.counted_files}
        counted = analysis.review.files if limits.count_all else analysis.review.left
        self._counted = {file.path: file for file in counted}
        self.lines = dict.fromkeys(self._files, 0) | {file.path: file.lines for file in counted}
        self._reviews: dict[tuple[str, ...], Review] = {}

    def size(self, paths: Iterable[str]) -> int:
        return sum(self.lines[path] for path in paths)

    def may_fit(self, paths: Sequence[str]) -> bool:
        """An estimate, since what is moved or repeated in the whole change may not be so in a part."""
        analysis, lines = self._analysis, self.size(paths)
        if self._limits.lines is not None:
            return lines <= self._limits.lines
        thresholds = analysis.settings.thresholds
        if lines > max(thresholds.code[-1], thresholds.infra[-1], thresholds.docs[-1]):
            return False
        context = analysis.context_of([self._files[path] for path in paths])
        rating = rate([self._counted[path] for path in paths if path in self._counted], context)
        return self._limits.allow(lines, rating.tier)

    def part(self, paths: tuple[str, ...], earlier: Sequence[Sequence[str]]) -> Part:
        files = [self._files[path] for path in paths]
        if paths not in self._reviews:
            self._reviews[paths] = self._analysis.review_of(files)
        lines, tier = self._limits.measure(self._reviews[paths])
        needs = self._needs_of(paths, earlier)
        return Part(
            title=title_for(files, self._analysis.roles, self.lines, self._wiring),
            files=paths,
            lines=lines,
            tier=tier,
            after=tuple(sorted(needs)),
            reasons=tuple(str(needs[number]) for number in sorted(needs)),
            fits=self._limits.allow(lines, tier),
            risk=self.risk_of(paths),
        )

    def _needs_of(self, paths: Sequence[str], earlier: Sequence[Sequence[str]]) -> dict[int, Need]:
        """The best reason to wait for each earlier part: the code's before a test's, and a sure one before a guess."""
        part_of: dict[str, int] = {}
        for number, group in enumerate(earlier):
            part_of |= dict.fromkeys(group, number)
        best: dict[int, Need] = {}
        for path in sorted(paths, key=lambda path: self._analysis.roles[path].is_test):
            for other, need in self._analysis.constraints.needs.get(path, {}).items():
                if other not in part_of:
                    continue
                known = best.get(part_of[other])
                if known is None or known.cause in GUESSES:
                    best[part_of[other]] = need
        return best

    def risk_of(self, paths: Sequence[str]) -> str:
        by_risk = defaultdict(list)
        for path in paths:
            if risk := self._analysis.constraints.risks.get(path):
                by_risk[risk].append(path)
        return " ".join(f"{some(files)}: {risk}." for risk, files in by_risk.items())

    def plan(self, boundary: Boundary, parts: Sequence[Part]) -> Plan:
        if error := self._analysis.why_no_code:
            risk = f"Made from the file list alone, because {error.problem}. The steps may not work."
        elif any(part.risk for part in parts):
            risk = "Some files could not be followed; see the parts."
        else:
            risk = "Dependencies that no import or name shows are not seen."
        return Plan(boundary, risk, tuple(parts))


def all_fit(plan: Plan) -> bool:
    return all(part.fits for part in plan.parts)
