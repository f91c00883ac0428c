"""The `check` report: all five answers, and what to do about them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.analysis import Analysis
from sizecheck_core._internal.basics.paths import folder_of, shared_folder
from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.breaks.findings import Broken
from sizecheck_core._internal.reading.review import ReviewReport
from sizecheck_core._internal.risk.points import LEVEL_FLOORS
from sizecheck_core._internal.risk.report import RiskReport
from sizecheck_core._internal.selection.report import TestsReport
from sizecheck_core._internal.size.rubric import TIERS, Tier
from sizecheck_core._internal.size.score import BAND_FLOORS, ScoreReport
from sizecheck_core._internal.split.report import SplitReport

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
_ENOUGH_AREAS = 4


@frozen
class ChangeId:
    selector: Annotated[str, "The flags, or the pull request, that choose this change"]
    base: str | None
    head: Annotated[str | None, "Null for the index and the working tree"]


@frozen
class Area:
    folder: str
    files: int
    lines: int
    to_read: int


@frozen
class FileToRead:
    path: str
    to_read: int
    reason: str


@frozen
class CheckReport:
    """Everything about one change."""

    schema_version: int
    verdict: Annotated[str, "One sentence that says what to do"]
    broken: Annotated[tuple[Broken, ...] | None, "Null without the code"]
    gate: Annotated[tuple[str, ...], "The fail-on limits that were reached"]
    change: ChangeId
    notes: tuple[str, ...]
    score: ScoreReport
    review: ReviewReport
    risk: Annotated[RiskReport | None, "Null without the code"]
    tests: Annotated[TestsReport | None, "Null without the code"]
    split: Annotated[SplitReport | None, "Null when the change fits"]
    areas: Annotated[tuple[Area, ...], "Where the change lies"]
    read_first: Annotated[tuple[FileToRead, ...], "The files with lines to read, riskiest first"]


def verdict_on(files: int, tier: Tier, risk: RiskReport | None, split: SplitReport | None) -> str:
    symbols = risk.impacted.symbols if risk else ()
    if not files:
        return "Nothing to size."
    if left_behind := {path for symbol in symbols if symbol.breaking for path in symbol.used_by}:
        then = ", then split" if split and split.plans else ""
        users = counted(len(left_behind), "unchanged file")
        return f"Check {users} first{then}: an export in use has changed."
    if split and split.outcome == "split":
        parts = len(split.plans[0].parts)
        return f"Split first: {_NUMBERS[parts - 2] if parts - 2 < len(_NUMBERS) else parts} parts."
    if split and split.outcome == "too_large":
        return "Split first, though the best plan still has a part that is too large."
    if split:
        return "Too large for one review, and it cannot be split by files."
    if risk is None:
        return "Ready for review, going by its size alone."
    if risk.risk.level == "high":
        return "Ready for review, with care: the risk is high."
    return "Ready for review, though it is large enough for gaps." if tier == "Orange" else "Ready for review."


def limits_reached(limits: Sequence[str], tier: Tier, score: ScoreReport, risk: RiskReport | None) -> tuple[str, ...]:
    reached = {name.lower() for name in TIERS[: TIERS.index(tier) + 1]}
    reached |= {f"size:{band}" for band, floor in BAND_FLOORS.items() if score.score >= floor}
    reached |= {f"risk:{level}" for level, floor in LEVEL_FLOORS.items() if risk and risk.risk.score >= floor}
    if risk and risk.broken:
        reached.add("broken")
    return tuple(limit for limit in dict.fromkeys(map(str.lower, limits)) if limit in reached)


def areas_of(analysis: Analysis) -> tuple[Area, ...]:
    """Top-level folders, with one that holds most of the change opened up until there is something to compare."""
    to_read = analysis.review.to_read
    area = {file.path: _one_deeper("", file.path) for file in analysis.counted_files}
    opened = {""}
    while area:
        lines: Counter[str] = Counter()
        for file in analysis.counted_files:
            lines[area[file.path]] += 1 + file.churn
        folder, size = lines.most_common(1)[0]
        inside = {path: _one_deeper(folder, path) for path, home in area.items() if home == folder}
        is_one_way = len(set(inside.values())) == 1
        if folder in opened or not (is_one_way or len(lines) < _ENOUGH_AREAS or 2 * size > lines.total()):
            break
        opened.add(folder)
        area |= inside
    groups = defaultdict(list)
    for file in analysis.counted_files:
        groups[area[file.path]].append(file)
    found = (
        Area(
            folder=shared_folder([file.path for file in files]) or "(root)",
            files=len(files),
            lines=sum(file.churn for file in files),
            to_read=sum(to_read[file.path] for file in files),
        )
        for files in groups.values()
    )
    return tuple(sorted(found, key=lambda one: (-one.to_read, -one.lines, one.folder)))


def _one_deeper(folder: str, path: str) -> str:
    return folder_of(path[: path.find("/", len(folder)) + 1]) or folder


def files_to_read(analysis: Analysis, risk: RiskReport | None) -> Iterator[FileToRead]:
    to_read, roles = analysis.review.to_read, analysis.roles
    scored = {file.path: file for file in risk.changed_files} if risk else {}
    dependents = analysis.impact.direct if risk else {}

    def weight(path: str) -> float:
        points = scored[path].score if path in scored else None
        return math.sqrt(to_read[path]) * (1 + (points.total - points.weight if points else 0) / 4)

    paths = [path for path, lines in to_read.items() if lines]
    for path in sorted(paths, key=lambda path: (roles[path].is_test or roles[path].bucket == "Docs", -weight(path))):
        exports, users = scored[path].exports_changed if risk else 0, len(dependents.get(path, ()))
        counts = {"line": to_read[path], "export": exports, "dependent": users}
        facts = (counted(count, noun) for noun, count in counts.items() if count)
        yield FileToRead(path, to_read[path], ", ".join(facts))
