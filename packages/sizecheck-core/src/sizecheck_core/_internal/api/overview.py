"""The `check` report: all five answers, where the change lies, and what to read first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated

from attrs import field, frozen

from sizecheck_core._internal.analysis import Analysis
from sizecheck_core._internal.basics.paths import folder_of, is_fixture, shared_folder
from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.breaks.findings import Broken
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.plain.unstructuring import OMIT_EMPTY
from sizecheck_core._internal.reading.review import ReviewReport
from sizecheck_core._internal.risk.points import points_for
from sizecheck_core._internal.risk.report import RiskReport
from sizecheck_core._internal.selection.report import TestsReport
from sizecheck_core._internal.size.score import ScoreReport
from sizecheck_core._internal.split.report import SplitReport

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
class Owner:
    name: str
    files: tuple[str, ...]
    to_read: int
    optional: Annotated[bool, "Only GitLab's optional sections name this owner"] = field(
        default=False, metadata=OMIT_EMPTY
    )


@frozen
class CheckReport:
    """Everything about one change."""

    schema_version: int
    next: Annotated[str, "The one thing to do now, with the place"]
    verdict: Annotated[str, "One sentence that says what to do"]
    broken: Annotated[tuple[Broken, ...] | None, "What is certainly broken. Null without the code"]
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
    sensitive: Annotated[tuple[str, ...], "The changed files that the `sensitive` setting matches"] = ()
    owners: Annotated[tuple[Owner, ...] | None, "By the base's CODEOWNERS. Null without the base"] = None


def areas_of(analysis: Analysis) -> tuple[Area, ...]:
    to_read = analysis.review.to_read
    area = _areas_by_path(analysis.counted_files)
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


def _areas_by_path(files: Sequence[FileChange]) -> dict[str, str]:
    """Top-level folders, with one that holds most of the change opened up until there is something to compare."""
    area = {file.path: _one_deeper("", file.path) for file in files}
    opened = {""}
    while area:
        lines: Counter[str] = Counter()
        for file in files:
            lines[area[file.path]] += 1 + file.churn
        folder, size = lines.most_common(1)[0]
        inside = {path: _one_deeper(folder, path) for path, home in area.items() if home == folder}
        is_one_way = len(set(inside.values())) == 1
        if folder in opened or not (is_one_way or len(lines) < _ENOUGH_AREAS or 2 * size > lines.total()):
            break
        opened.add(folder)
        area |= inside
    return area


def _one_deeper(folder: str, path: str) -> str:
    return folder_of(path[: path.find("/", len(folder)) + 1]) or folder


def owners_of(analysis: Analysis) -> tuple[Owner, ...] | None:
    """Those with the most to read come first."""
    if analysis.owners is None:
        return None
    paths_by_owner = defaultdict(list)
    for path, names in analysis.owners.items():
        for name in names:
            paths_by_owner[name].append(path)
    owners = []
    for name, paths in paths_by_owner.items():
        to_read = sum(analysis.review.to_read[path] for path in paths)
        is_required = any(analysis.owners[path][name] for path in paths)
        owners.append(Owner(name, tuple(paths), to_read, optional=not is_required))
    return tuple(sorted(owners, key=lambda owner: (-owner.to_read, owner.name)))


def files_to_read(analysis: Analysis, risk: RiskReport | None) -> Iterator[FileToRead]:
    """Sensitive files, then the rest by their own risk. Deletions, prose, and what only serves tests come last."""
    to_read, roles = analysis.review.to_read, analysis.roles
    points = {file.path: file.score.total for file in risk.changed_files} if risk else {}

    def turn(file: FileChange) -> tuple[bool, bool, bool, int, int]:
        role = roles[file.path]
        is_secondary = role.is_test or is_fixture(file.path) or role.bucket in ("Docs", "Other")
        return not role.is_sensitive, file.status == "D", is_secondary, -points.get(file.path, 0), -to_read[file.path]

    files = [file for file in analysis.counted_files if to_read[file.path] or roles[file.path].is_sensitive]
    for file in sorted(files, key=turn):
        facts = ["sensitive"] if roles[file.path].is_sensitive else []
        facts.append(_what_to_read(file, to_read[file.path]))
        if risk:
            facts += _why_risky(analysis, file.path)
        yield FileToRead(file.path, to_read[file.path], ", ".join(facts))


def _what_to_read(file: FileChange, lines: int) -> str:
    if file.status == "D":
        return "deleted"
    if lines:
        return counted(lines, "line")
    if file.binary:
        return "binary"
    return "renamed" if file.old_path else "no line changed"


def _why_risky(analysis: Analysis, path: str) -> list[str]:
    """The two terms that earn it the most, beside its lines."""
    counts = analysis.impact.of_file(path)
    points = points_for(counts)
    facts = [
        (points.branches, counted(round(counts.branches), "branch point")),
        (points.fixes, f"{counts.fixes:,.0f} recent {'fix' if counts.fixes == 1 else 'fixes'}"),
        (points.fan_out, counted(len(analysis.impact.direct.get(path, ())), "dependent")),
    ]
    if analysis.impact.unread([path]):
        facts[-1] = (points.fan_out, "dependents unknown")
    return [words for earned, words in sorted(facts, key=lambda fact: -fact[0])[:2] if earned]
