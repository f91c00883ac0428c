"""Splitting between the author's own commits, where their order keeps the constraints."""

from collections.abc import Iterator, Sequence
from itertools import chain

from attrs import frozen

from sizecheck_core._internal.basics.text import decode_path
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.history import changed_paths
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.orders import Block

MOST_COMMITS = 200


@frozen
class Commit:
    id: str
    title: str
    paths: frozenset[str]  # as they are at the head


@frozen
class Run:
    """Commits that have to land together."""

    commits: Sequence[Commit]

    @property
    def block(self) -> Block:
        paths = set(chain.from_iterable(commit.paths for commit in self.commits))
        return Block(tuple(sorted(paths)), theme=(self.commits[-1].id,))


def commit_runs(comparison: Comparison, constraints: Constraints) -> list[Run]:
    """Nothing unless the history is a straight line that touches only what the change does."""
    if not comparison.head:
        return []
    options = ("--reverse", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%P%x00%s")
    log = comparison.git.line("rev-list", *options, comparison.head, f"^{comparison.base}", "--")
    ids, parents, titles = zip(*(row.split("\0") for row in log.split("\n")), strict=True)
    if parents != (comparison.base, *ids[:-1]):
        return []
    now_at = {}
    for file in comparison.files:
        now_at[file.path_before] = now_at[file.path] = file.path
    commits = []
    for title, (commit, names) in zip(titles, changed_paths(comparison.repository, ids).items(), strict=True):
        paths = set(map(decode_path, names))
        if not paths <= now_at.keys():
            return []
        commits.append(Commit(commit, title, frozenset(now_at[path] for path in paths)))
    return list(_runs(commits, constraints))


def _runs(commits: Sequence[Commit], constraints: Constraints) -> Iterator[Run]:
    """An empty commit is never a run by itself."""
    last_touch: dict[str, int] = {}
    for number, commit in enumerate(commits):
        last_touch |= dict.fromkeys(commit.paths, number)
    last_with_files = max(last_touch.values(), default=-1)
    start = open_until = 0
    for number, commit in enumerate(commits):
        # Once a file has landed in any state, all that it needs must be whole.
        needed = chain.from_iterable(constraints.needs.get(path, ()) for path in commit.paths)
        open_until = max(open_until, number, *(last_touch.get(other, 0) for other in needed))
        if number == last_with_files:
            open_until = len(commits) - 1
        run = Run(commits[start : number + 1])
        if number == open_until and run.block.paths:
            yield run
            start = number + 1
