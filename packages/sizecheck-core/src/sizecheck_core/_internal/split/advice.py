"""What to tell the author of a change that does not fit: a plan, or why there is none."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.split.constraints import Cause, Constraints, Need
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import UNDIVIDED_SHARE, Limits
from sizecheck_core._internal.split.parts import all_fit
from sizecheck_core._internal.split.piece import Piece
from sizecheck_core._internal.split.planning import Planner
from sizecheck_core._internal.split.report import Plan, SplitReport, split_report

_MOST_BINDINGS = 10


class Adviser:
    def __init__(self, groundwork: Groundwork, limits: Limits, constraints: Constraints | None = None) -> None:
        """Other `constraints` than the groundwork's come from a step that failed, so commits are not trusted then."""
        self._groundwork, self._limits = groundwork, limits
        self._by_commits = constraints is None
        self._constraints = constraints or groundwork.constraints

    def report(self) -> SplitReport:
        between = Planner(self._groundwork, self._constraints, self._limits, by_commits=self._by_commits)
        if plans := between.clean_plans():
            return split_report("split", recommendation(plans[0], "plan A"), plans=tuple(plans))
        self._constraints = self._groundwork.with_caution(self._constraints)
        self._planner = Planner(self._groundwork, self._constraints, self._limits, by_commits=self._by_commits)
        self._largest = max(self._planner.units, key=lambda unit: unit.lines)
        plans = [plan for plan in self._planner.plans() if self._divides(plan)]
        if not plans:
            return self._indivisible()
        if all_fit(plans[0]):
            return split_report("split", recommendation(plans[0], "plan A"), plans=tuple(plans))
        if self._planner.excess(self._largest.lines, self._largest.lines_by_path):
            return self._with_a_unit_too_large(plans[0])
        return split_report("too_large", self._more_parts(), plans=(plans[0],))

    def _divides(self, plan: Plan) -> bool:
        return max(part.lines for part in plan.parts) < UNDIVIDED_SHARE * self._planner.lines

    def _indivisible(self) -> SplitReport:
        if self._limits.parts < 2 and len(self._planner.units) > 1:
            why = "--max-parts allows only one part"
        else:
            why = f"{self._what_is_bound()}, of {self._planner.lines:,} in all"
        return split_report(
            "atomic",
            f"It does not divide: {why}. Review it whole, in the order given.",
            bound_by=self._bindings(self._largest.pieces),
            reading_order=self._reading_order(self._groundwork.pieces.all),
        )

    def _with_a_unit_too_large(self, best: Plan) -> SplitReport:
        return split_report(
            "too_large",
            f"Plan A helps, but {self._what_is_bound()}. Split that part by hand, or review it in the order given.",
            plans=(best,),
            bound_by=self._bindings(self._largest.pieces),
            reading_order=self._reading_order(self._largest.pieces),
        )

    def _what_is_bound(self) -> str:
        pieces, size = self._largest.pieces, counted(self._largest.lines, "line")
        if len(pieces) == 1:
            return f"{pieces[0]} alone has {size}"
        return f"{size} in {counted(len(self._largest.lines_by_path), 'file')} only work together"

    def _more_parts(self) -> str:
        enough = self._planner.parts_needed()
        if enough > self._limits.parts:
            return f"It needs more than {self._limits.parts} parts. Try `--max-parts {enough}`."
        return f"It does not fit in {self._limits.parts} parts. Raise `--max-parts`, or `--max-lines`."

    def _needs_among(self, pieces: Sequence[Piece]) -> Iterator[Need]:
        inside = set(pieces)
        for piece in pieces:
            yield from (need for other, need in self._constraints.of(piece).items() if other in inside)

    def _bindings(self, pieces: Sequence[Piece]) -> tuple[str, ...]:
        """What a failed step showed comes first, and then what binds the largest pieces."""

        def place(need: Need) -> tuple[bool, int]:
            return need.cause is not Cause.VERIFIED, -min(need.first.to_read, need.then.to_read)

        return tuple(dict.fromkeys(map(str, sorted(self._needs_among(pieces), key=place))))[:_MOST_BINDINGS]

    def _reading_order(self, pieces: Sequence[Piece]) -> tuple[str, ...]:
        """Code before tests before prose, and within each what is most used first."""
        uses = (need for need in self._needs_among(pieces) if need.cause in (Cause.USES, Cause.IMPORTS))
        balance: Counter[str] = Counter()
        for then, first in {(need.then.path, need.first.path) for need in uses}:
            balance[then] += 1
            balance[first] -= 1
        analysis = self._groundwork.analysis

        def place(path: str) -> tuple[object, ...]:
            role = analysis.roles[path]
            return not analysis.review.to_read[path], role.bucket == "Docs", role.is_test, balance[path], path

        return tuple(sorted({piece.path for piece in pieces}, key=place))


def recommendation(plan: Plan, name: str) -> str:
    largest = counted(max(part.lines for part in plan.parts), "line")
    order = "in order" if any(part.after for part in plan.parts) else "in any order"
    return f"Use {name}: {len(plan.parts)} parts, landed {order}, the largest with {largest} to read."
