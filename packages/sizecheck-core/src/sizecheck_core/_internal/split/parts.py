"""From the pieces of each part to a plan as it is reported."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.reading.review import Review
from sizecheck_core._internal.split.constraints import GUESSES, Constraints, Need
from sizecheck_core._internal.split.followers import Followers, Groups
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import Limits
from sizecheck_core._internal.split.measuring import review_of
from sizecheck_core._internal.split.pieces.piece import Piece, owners_among
from sizecheck_core._internal.split.report import Boundary, Part, Plan
from sizecheck_core._internal.split.wording.summaries import summary_of
from sizecheck_core._internal.split.wording.titles import titles_for

_MECHANICAL_SHARE = 0.5  # at most this much of such a part needs reading


class _Step(NamedTuple):
    pieces: Sequence[Piece]
    review: Review
    reasons: Mapping[int, str]  # by the earlier parts that it waits for
    commit: str | None = None


class Parts:
    def __init__(self, groundwork: Groundwork, constraints: Constraints, followers: Followers, limits: Limits) -> None:
        self._groundwork, self._constraints, self._limits = groundwork, constraints, limits
        self._followers = followers

    def plan(self, groups: Groups) -> Plan:
        steps = []
        part_of: dict[Piece, int] = {}
        for number, group in enumerate(groups):
            steps.append(_Step(group, review_of(self._groundwork, group, part_of), self._reasons(group, part_of)))
            part_of |= dict.fromkeys(group, number)
        return self._plan(self._boundary(groups), steps)

    def plan_of_commits(self, groups: Groups, ends: Sequence[str]) -> Plan:
        """Each part has the pieces that its commits wrote, and ends at one of those."""
        analysis = self._groundwork.analysis
        steps = []
        for number, (group, end) in enumerate(zip(groups, ends, strict=True)):
            review = analysis.between(ends[number - 1] if number else analysis.comparison.base, end).review
            reasons = {number - 1: "its commits build on that part's"} if number else {}
            steps.append(_Step(group, review, reasons, end))
        return self._plan("per-commit", steps)

    def _reasons(self, group: Sequence[Piece], part_of: Mapping[Piece, int]) -> dict[int, str]:
        """The best reason to wait for each earlier part. Two parts that edit one file are written one on the other."""
        best: dict[int, Need] = {}
        for piece in sorted(group, key=lambda piece: (piece.is_test, piece.is_follower, -piece.churn)):
            for other, need in self._constraints.of(piece).items():
                known = best.get(part_of.get(other, -1))
                if other in part_of and (known is None or _weakness(need) < _weakness(known)):
                    best[part_of[other]] = need
        reasons = {number: str(need) for number, need in best.items()}
        for path in dict.fromkeys(piece.path for piece in group):
            for other in self._groundwork.pieces.of(path):
                if other in part_of:
                    reasons.setdefault(part_of[other], f"both edit {path}")
        return dict(sorted(reasons.items()))

    def _boundary(self, groups: Groups) -> Boundary:
        if is_mechanical(groups[0]) and not is_mechanical(groups[-1]):
            return "per-phase"
        if sum(any(piece.is_code for piece in group) for group in groups) == 1:
            return "per-file-type"
        for below, group in pairwise(groups):
            if set().union(*map(self._constraints.of, group)).isdisjoint(below):
                return "per-domain"
        return "per-layer"

    def _plan(self, boundary: Boundary, steps: Sequence[_Step]) -> Plan:
        titles = titles_for([step.pieces for step in steps], self._groundwork)
        last_part: dict[Piece, int] = {}
        for number, step in enumerate(steps):
            last_part |= dict.fromkeys(step.pieces, number)
        parts = []
        for number, (step, title) in enumerate(zip(steps, titles, strict=True)):
            lines, tier = self._limits.measure(step.review)
            later = {piece for piece in step.pieces if last_part[piece] > number}
            files = (file.path for file in step.review.files) if step.commit else (one.path for one in step.pieces)
            part = Part(
                title=title,
                files=tuple(sorted(set(files))),
                lines=lines,
                tier=tier,
                after=tuple(step.reasons),
                reasons=tuple(step.reasons.values()),
                fits=self._limits.allow(lines, tier),
                risk=self._risk(step.pieces, later),
                commit=step.commit,
                definitions=tuple(piece.address for piece in step.pieces if self._is_listed(piece)),
                summary=summary_of(step.pieces),
                owners=owners_among(step.pieces),
            )
            parts.append(part)
        return Plan(boundary, self._overall_risk(parts), tuple(parts), self._groundwork.fingerprint)

    def _is_listed(self, piece: Piece) -> bool:
        """A follower is placed by the others, and a whole file with nothing to name is among the part's files."""
        return bool(piece.label) and piece not in self._followers

    def _risk(self, group: Sequence[Piece], later: Collection[Piece]) -> str:
        by_risk: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for piece in group:
            if risk := "edited again in a later part" if piece in later else self._constraints.risks.get(piece.path):
                by_risk[risk][piece.path] = None
        return " ".join(f"{some(list(files))}: {risk}." for risk, files in by_risk.items())

    def _overall_risk(self, parts: Sequence[Part]) -> str:
        if error := self._groundwork.analysis.why_no_code:
            return f"Made from the file list alone, because {error.problem}. The steps may not work."
        if any(part.risk for part in parts):
            return "Some files could not be followed; see the parts."
        return "Dependencies that no import or name shows are not seen."


def _weakness(need: Need) -> tuple[bool, bool]:
    return need.cause in GUESSES, need.first.is_follower and not need.name


def is_mechanical(group: Sequence[Piece]) -> bool:
    """Most of its code only moves, repeats an edit or goes."""
    code = [piece for piece in group if piece.is_code and not piece.role.set_aside_as]
    return sum(piece.to_read for piece in code) < _MECHANICAL_SHARE * sum(piece.churn for piece in code)


def all_fit(plan: Plan) -> bool:
    return all(part.fits for part in plan.parts)
