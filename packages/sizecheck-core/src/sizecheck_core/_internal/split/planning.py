"""From a change to its plans."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.basics.text import counted, some
from sizecheck_core._internal.impact.deltas import find_codebase, find_deltas, find_exports
from sizecheck_core._internal.reading.review import Review, context_of
from sizecheck_core._internal.size.rubric import rate
from sizecheck_core._internal.split.commits import commit_runs, step_between
from sizecheck_core._internal.split.constraints import Constraints, edited_words
from sizecheck_core._internal.split.cutting import cut
from sizecheck_core._internal.split.file_rules import FileRules
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.orders import Lineup, Orders
from sizecheck_core._internal.split.report import Boundary, Part, Plan, SplitReport, split_report
from sizecheck_core._internal.split.symbol_rules import SymbolRules
from sizecheck_core._internal.split.test_rules import apply_test_rules
from sizecheck_core._internal.split.titles import title_for
from sizecheck_core._internal.split.units import find_units

_REALLY_DIFFERENT = 0.2  # of the lines, in another part
_MOST_BINDINGS = 10
_MORE_PARTS = 30  # tried, to say how many would be enough
_MISFIT = 10  # the cost of a part that does not fit and holds the whole change
_OWN_COMMITS, _HALF_DONE_FILES = -0.5, 6  # added to a per-commit plan's cost


def find_constraints(subject: Subject) -> Constraints:
    constraints = Constraints()
    words = edited_words(subject.source.patches(), (path for path, role in subject.roles.items() if not role.origin))
    parsed: set[str] = set()
    homes = {}
    if not isinstance(subject.shared(find_codebase), SizecheckError):
        SymbolRules(constraints, subject, words).apply()
        apply_test_rules(constraints, subject, words)
        parsed = {path for path, delta in subject.shared(find_deltas).items() if delta.state == "compared"}
        exports = subject.shared(find_exports).items()
        homes = {export.name: path for path, found in exports for export in found}
    FileRules(constraints, subject.files, subject.roles, words).apply(subject.review.sifted.moves, parsed, homes)
    return constraints


class Planner:
    def __init__(self, subject: Subject, limits: Limits) -> None:
        self._subject, self._limits = subject, limits
        self._files = {file.path: file for file in subject.files}
        review = subject.review
        self._counted = {file.path: file for file in (review.files if limits.count_all else review.sifted.left)}
        self._lines = dict.fromkeys(self._files, 0) | {path: file.lines for path, file in self._counted.items()}
        self._constraints = subject.shared(find_constraints)
        self._units = find_units(list(self._files), self._constraints)
        churn = {path: file.churn for path, file in self._files.items()}
        orders = Orders(self._units, subject.roles, review.to_read, churn)
        self._lineups, self._wiring = list(orders.lineups()), orders.wiring
        self._reviews: dict[tuple[str, ...], Review] = {}

    def report(self) -> SplitReport:
        ranked = self._ranked()
        largest = max(self._units, key=lambda unit: sum(map(self._lines.__getitem__, unit.paths))).paths
        if not ranked:
            why = "these files only work together" if len(largest) > 1 else "whole files are the unit, and it is one"
            why = why if len(self._units) == 1 else "--max-parts allows only one part"
            return split_report(
                "atomic",
                f"It cannot be divided: {why}. Review it whole, in the order given.",
                bound_by=self._bindings(largest),
                reading_order=self._reading_order(list(self._files)),
            )
        best = ranked[0]
        others = [plan for plan in ranked if _all_fit(plan) and self._differ(best, plan)]
        if _all_fit(best):
            return split_report("split", _advice(best), plans=(best, *others[:1]))
        if self._fits(largest):
            return split_report("too_large", self._more_parts(), plans=(best,))
        size = counted(sum(map(self._lines.__getitem__, largest)), "line")
        what = (
            f"{counted(len(largest), 'file')} with {size} only work together"
            if len(largest) > 1
            else f"{largest[0]} alone has {size}"
        )
        advice = f"Plan A helps, but {what}. That part has to be split by hand, or reviewed in the order given."
        return split_report(
            "too_large",
            advice,
            plans=(best,),
            bound_by=self._bindings(largest),
            reading_order=self._reading_order(largest),
        )

    def _fits(self, paths: Sequence[str]) -> bool:
        """An estimate, since what is moved or repeated in the whole change may not be so in a part."""
        lines, thresholds = sum(map(self._lines.__getitem__, paths)), self._subject.settings.thresholds
        if self._limits.lines is not None:
            return lines <= self._limits.lines
        if lines > max(thresholds.code[-1], thresholds.infra[-1], thresholds.docs[-1]):
            return False
        files = [self._files[path] for path in paths]
        context = context_of(files, self._subject.roles, self._subject.source.patches(), thresholds)
        return self._limits.allow(
            lines, rate([self._counted[path] for path in paths if path in self._counted], context).tier
        )

    def _ranked(self) -> list[Plan]:
        """Plans whose parts all fit come first."""
        total = sum(self._lines.values()) or 1

        def badness(candidate: tuple[float, Plan]) -> tuple[bool, float]:
            cost, plan = candidate
            return not _all_fit(plan), cost + _MISFIT * sum(
                (part.lines / total) ** 2 for part in plan.parts if not part.fits
            )

        candidates = [*self._by_commits(), *(found for lineup in self._lineups for found in self._by_files(lineup))]
        return [plan for _, plan in sorted(candidates, key=badness)]

    def _by_files(self, lineup: Lineup) -> Iterator[tuple[float, Plan]]:
        misjudged: set[tuple[str, ...]] = set()

        def fits(paths: Sequence[str]) -> bool:
            return self._fits(paths) and not (misjudged and tuple(sorted(paths)) in misjudged)

        for _ in range(3):
            if not (cutting := cut(lineup.blocks, self._lines, fits, self._limits.parts)):
                return
            spans = pairwise((0, *cutting.ends))
            groups = [
                tuple(sorted(path for block in lineup.blocks[start:end] for path in block.paths))
                for start, end in spans
            ]
            plan = self._plan(lineup.boundary, [self._part(group, groups[:at]) for at, group in enumerate(groups)])
            yield cutting.cost + lineup.drawback, plan
            if cutting.misfits or _all_fit(plan):
                return
            misjudged.update(part.files for part in plan.parts if not part.fits)

    def _part(self, paths: tuple[str, ...], earlier: Sequence[Sequence[str]]) -> Part:
        files = [self._files[path] for path in paths]
        if paths not in self._reviews:
            self._reviews[paths] = self._subject.review_of(files)
        lines, tier = self._limits.measure(self._reviews[paths])
        place = {path: index for index, group in enumerate(earlier) for path in group}
        reasons: dict[int, str] = {}
        for path in sorted(paths, key=lambda path: self._subject.roles[path].is_test):
            for other, why in self._constraints.needs.get(path, {}).items():
                if other in place and " may " in reasons.get(place[other], " may "):  # a sure reason is better
                    reasons[place[other]] = why
        title, after = title_for(files, self._subject.roles, self._lines, self._wiring), tuple(sorted(reasons))
        return Part(
            title,
            paths,
            lines,
            tier,
            after,
            tuple(map(reasons.__getitem__, after)),
            self._limits.allow(lines, tier),
            self._risk(paths),
        )

    def _risk(self, paths: Sequence[str]) -> str:
        by_cause: dict[str, list[str]] = {}
        for path in paths:
            if cause := self._constraints.risks.get(path):
                by_cause.setdefault(cause, []).append(path)
        return " ".join(f"{some(files)}: {cause}." for cause, files in by_cause.items())

    def _plan(self, boundary: Boundary, parts: Sequence[Part]) -> Plan:
        code = self._subject.shared(find_codebase)
        if isinstance(code, SizecheckError):
            risk = f"Made from the file list alone, because {code.problem}. The steps may not work."
        elif any(part.risk for part in parts):
            risk = "Some files could not be followed; see the parts."
        else:
            risk = "Dependencies that no import or name shows are not seen."
        return Plan(boundary, risk, tuple(parts))

    def _by_commits(self) -> Iterator[tuple[float, Plan]]:
        comparison = self._subject.source.code()
        if isinstance(comparison, SizecheckError):
            return
        runs = commit_runs(self._subject, comparison, self._constraints)
        cutting = cut(
            [run.block for run in runs],
            self._lines,
            lambda paths: self._fits(list(dict.fromkeys(paths))),
            self._limits.parts,
        )
        if not cutting:
            return
        parts, below = [], comparison.base
        for at, (start, end) in enumerate(pairwise((0, *cutting.ends))):
            step = step_between(self._subject, comparison, below, below := runs[end - 1].last)
            lines, tier = self._limits.measure(step.review)
            first, *others = (title for run in runs[start:end] for title in run.titles)
            paths = tuple(file.path for file in step.files)
            unfinished = sorted({path for run in runs[end:] for path in run.block.paths}.intersection(paths))
            risk = f"{some(unfinished)}: edited again in a later part." if unfinished else self._risk(paths)
            title = f"{first} (and {counted(len(others), 'more commit')})" if others else first
            after, why = ((at - 1,), ("its commits build on that part's",)) if at else ((), ())
            parts.append(Part(title, paths, lines, tier, after, why, self._limits.allow(lines, tier), risk, below))
        listed = [path for part in parts for path in part.files]
        if set(listed) == self._files.keys() and all(part.files for part in parts):
            yield (
                cutting.cost + (_OWN_COMMITS if len(listed) == len(self._files) else _HALF_DONE_FILES),
                self._plan("per-commit", parts),
            )

    def _differ(self, first: Plan, second: Plan) -> bool:
        """Whether enough lines have other company in the two plans."""
        shared = sum(
            max(sum(self._lines[path] for path in set(part.files).intersection(other.files)) for other in second.parts)
            for part in first.parts
        )
        return shared < (1 - _REALLY_DIFFERENT) * sum(self._lines.values())

    def _more_parts(self) -> str:
        for lineup in self._lineups:
            cutting = cut(lineup.blocks, self._lines, self._fits, max(_MORE_PARTS, 2 * self._limits.parts))
            if cutting and not cutting.misfits and len(cutting.ends) > self._limits.parts:
                return f"It needs more than {self._limits.parts} parts. Try `--max-parts {len(cutting.ends)}`."
        return f"It does not fit in {self._limits.parts} parts. Raise `--max-parts`, or `--max-lines`."

    def _bindings(self, paths: Sequence[str]) -> tuple[str, ...]:
        needs, inside = self._constraints.needs, set(paths)
        pairs = [(path, other) for path in paths for other in needs.get(path, ()) if other in inside]
        pairs.sort(key=lambda pair: -min(self._lines[pair[0]], self._lines[pair[1]]))
        return tuple(dict.fromkeys(needs[path][other] for path, other in pairs))[:_MOST_BINDINGS]

    def _reading_order(self, paths: Sequence[str]) -> tuple[str, ...]:
        """Code before tests before prose, and within each what is most used first."""
        roles, needs = self._subject.roles, self._constraints.needs
        balance = dict.fromkeys(paths, 0)
        for path in paths:
            for other, why in needs.get(path, {}).items():
                if other in balance and why.startswith((f"{path} uses", f"{path} imports")):
                    balance[path], balance[other] = balance[path] + 1, balance[other] - 1
        return tuple(
            sorted(
                paths,
                key=lambda path: (
                    not self._lines[path],
                    roles[path].bucket == "Docs",
                    roles[path].is_test,
                    balance[path],
                    path,
                ),
            )
        )


def _all_fit(plan: Plan) -> bool:
    return all(part.fits for part in plan.parts)


def _advice(plan: Plan) -> str:
    largest = counted(max(part.lines for part in plan.parts), "line")
    order = "in order" if any(part.after for part in plan.parts) else "in any order"
    return f"Use plan A: {len(plan.parts)} parts, landed {order}, the largest with {largest} to read."
