"""The size score: lines, changed exports and spread, as points and a band."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

from attrs import field, frozen

from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.plain.unstructuring import OMIT_EMPTY

Band = Literal["small", "medium", "large", "huge"]

POINTS_PER_EXPORT = 25
POINTS_PER_EXTRA_DIRECTORY = 10
BAND_FLOORS: dict[Band, int] = {"small": 0, "medium": 100, "large": 400, "huge": 1000}
HOTTEST_FILES = 5


@frozen
class DirectoryChurn:
    directory: str
    files: int
    churn: int


@frozen
class FileChurn:
    path: str
    churn: int


@frozen
class ScoreReport:
    """How big a change is."""

    score: Annotated[int, "churn + 25 for each changed export + 10 for each directory after the first"]
    risk: Annotated[Band, "small under 100, medium under 400, large under 1000, else huge"]
    files_count: int
    added: int
    deleted: int
    churn: int
    exports_changed: int
    by_directory: tuple[DirectoryChurn, ...]
    hottest_files: tuple[FileChurn, ...]
    split_suggestions: tuple[DirectoryChurn, ...]
    not_evaluated: Annotated[tuple[str, ...], "Inputs that could not be counted; the score is then a lower bound"] = (
        field(default=(), metadata=OMIT_EMPTY)
    )


def score_files(files: Sequence[FileChange], exports: int, *, is_complete: bool) -> ScoreReport:
    directories = _by_directory(files)
    added, deleted = sum(file.added for file in files), sum(file.deleted for file in files)
    points = added + deleted + POINTS_PER_EXPORT * exports + POINTS_PER_EXTRA_DIRECTORY * len(directories[1:])
    hottest = heapq.nsmallest(HOTTEST_FILES, files, key=lambda file: (-file.churn, file.path))
    return ScoreReport(
        score=points,
        risk=[band for band, floor in BAND_FLOORS.items() if points >= floor][-1],
        files_count=len(files),
        added=added,
        deleted=deleted,
        churn=added + deleted,
        exports_changed=exports,
        by_directory=directories,
        hottest_files=tuple(FileChurn(file.path, file.churn) for file in hottest),
        split_suggestions=directories[1:] if points >= BAND_FLOORS["large"] else (),
        not_evaluated=() if is_complete else ("exports_changed",),
    )


def _by_directory(files: Sequence[FileChange]) -> tuple[DirectoryChurn, ...]:
    counts: Counter[str] = Counter()
    churn: Counter[str] = Counter()
    for file in files:
        top, slash, _ = file.path.partition("/")
        directory = top if slash else "(root)"
        counts[directory] += 1
        churn[directory] += file.churn
    order = sorted(counts, key=lambda directory: (-churn[directory], directory))
    return tuple(DirectoryChurn(directory, counts[directory], churn[directory]) for directory in order)
