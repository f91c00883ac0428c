"""Splitting between the author's own commits, where their order keeps the constraints."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.text import decode_path
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.history import changed_paths
from sizecheck_core._internal.sources.local import GitSource
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.orders import Block

MOST_COMMITS = 200


class Run(NamedTuple):
    """Commits that have to land together."""

    block: Block
    titles: list[str]
    last: str


def commit_runs(subject: Subject, comparison: Comparison, constraints: Constraints) -> list[Run]:
    """Nothing unless the history is a straight line that touches only what the change does."""
    if not comparison.head or not 2 <= (subject.source.change.commits or 0) <= MOST_COMMITS:
        return []
    options = ("--reverse", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%P%x00%s")
    rows = [
        row.split("\0")
        for row in comparison.git.line("rev-list", *options, comparison.head, f"^{comparison.base}", "--").split("\n")
    ]
    commits = [row[0] for row in rows]
    if [row[1] for row in rows] != [comparison.base, *commits[:-1]]:
        return []
    homes = {place: file.path for file in subject.files for place in (file.path_before, file.path)}
    touched = [list(map(decode_path, paths)) for paths in changed_paths(comparison.repository, commits).values()]
    if not all(path in homes for paths in touched for path in paths):
        return []
    return list(_runs([sorted({homes[path] for path in paths}) for paths in touched], rows, constraints))


def _runs(touched: Sequence[Sequence[str]], rows: Sequence[Sequence[str]], constraints: Constraints) -> Iterator[Run]:
    last_touch = {path: at for at, paths in enumerate(touched) for path in paths}
    start = open_until = 0
    for at, paths in enumerate(touched):
        # Once a file has landed in any state, all that it needs must be whole.
        needed = (other for path in paths for other in constraints.needs.get(path, ()))
        open_until = max(open_until, at, *(last_touch.get(other, 0) for other in needed))
        if at == open_until and any(touched[start : at + 1]) and (at == len(touched) - 1 or any(touched[at + 1 :])):
            files = tuple(sorted({path for paths in touched[start : at + 1] for path in paths}))
            yield Run(Block(files, (rows[at][0],)), [row[2] for row in rows[start : at + 1]], rows[at][0])
            start = at + 1


def step_between(subject: Subject, comparison: Comparison, start: str, end: str) -> Subject:
    step = Comparison(
        comparison.repository, comparison.cleanup, tip=comparison.tip, base=start, kind="commit", head=end
    )
    return Subject(GitSource(step, "", "", ()), subject.settings, None)
