"""What the history below the base says of the changed files: the tests edited with them, and their fixes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import closing

from attrs import Factory, frozen

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.history import PastCommit, changed_paths, recent_commits
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.index.cache import Cache

MOST_COMMITS = 2000
BULK_FILES = 30  # a larger commit is a reformat or a move, and says nothing about what belongs together
# The age, in commits, at which one counts half.
_HALF_TOGETHER = 500
_HALF_ACTIVE = 30
_RECENT_SECONDS = 365 * 24 * 3600  # before the newest commit, so that the answer does not change with the date
_FIX = re.compile(rb"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|regression|revert)\b", re.IGNORECASE)

Commit = Sequence[bytes]  # the paths that it changed


@frozen
class History:
    """Each by test."""

    commits: Counter[str] = Factory(Counter)  # that edited it with a changed file
    shares: dict[str, float] = Factory(dict)  # of the changed files' own commits, with recent ones counting more
    activity: dict[str, float] = Factory(dict)  # how much it was edited lately; 1 for the most


def history_of(commits: Sequence[Commit], changed: Collection[str], tests: Collection[str]) -> History:
    wanted = set(map(encode_path, changed))
    test_by_path = {encode_path(test): test for test in tests}
    activity: defaultdict[str, float] = defaultdict(float)
    totals = dict.fromkeys(wanted, 1.0)  # not 0, so that one commit is no certainty
    shared = []
    for age, paths in enumerate(commits):
        edited = [test_by_path[path] for path in paths if path in test_by_path]
        for test in edited:
            activity[test] += 1 / (1 + age / _HALF_ACTIVE)
        if edited and (touched := sorted(wanted.intersection(paths))):
            weight = 1 / (1 + age / _HALF_TOGETHER)
            shared.append((touched, edited, weight))
            for path in touched:
                totals[path] += weight

    counts: Counter[str] = Counter()
    shares: defaultdict[str, float] = defaultdict(float)
    for touched, edited, weight in shared:
        counts.update(edited)
        for test in edited:
            shares[test] += sum(weight / totals[path] for path in touched) / len(wanted)
    most_active = max([1, *activity.values()])
    return History(counts, dict(shares), {test: value / most_active for test, value in activity.items()})


class PastCommits:
    """Git starts on them at once, and reads them while other work goes on."""

    def __init__(self, comparison: Comparison) -> None:
        from concurrent.futures import ThreadPoolExecutor

        thread = comparison.cleanup.enter_context(ThreadPoolExecutor(1))
        self._reading = thread.submit(_read, comparison)

    def recent_fixes(self, paths: Collection[str]) -> dict[str, list[str]]:
        """For each path, the last year's commits to it whose subjects say that they fix something."""
        fixes: dict[str, list[str]] = {path: [] for path in paths}
        by_encoded = {encode_path(path): commits for path, commits in fixes.items()}
        commits = self._reading.result()
        newest = next(iter(commits), None)
        for commit, changed in commits.items():
            shared = by_encoded.keys() & changed
            if shared and newest and newest.time - commit.time <= _RECENT_SECONDS and _FIX.search(commit.subject):
                for path in shared:
                    by_encoded[path].append(commit.id)
        return fixes

    @property
    def paths(self) -> list[Commit]:
        """Newest first. A bulk commit has no paths."""
        return list(self._reading.result().values())


def _read(comparison: Comparison) -> dict[PastCommit, Commit]:
    repository = comparison.repository
    try:
        commits = recent_commits(repository, comparison.base, MOST_COMMITS) if repository.head else []
        with closing(Cache(repository)) as cache:  # a connection of this thread's own
            paths = _paths_of([commit.id for commit in commits], repository, cache)
    except GitError:  # history only ranks, so a damaged one is done without
        return {}
    return {commit: paths[commit.id] for commit in commits}


def _paths_of(commits: Sequence[str], repository: Repository, cache: Cache) -> dict[str, Commit]:
    keys = {commit: f"paths {BULK_FILES} {commit}" for commit in commits}
    entries = cache.get(list(keys.values()))
    new = {}
    if unknown := [commit for commit, key in keys.items() if key not in entries]:
        for commit, paths in changed_paths(repository, unknown).items():
            new[keys[commit]] = b"\0".join(paths) if len(paths) <= BULK_FILES else b""
    cache.put(new)
    entries |= new
    return {commit: entries[key].split(b"\0") for commit, key in keys.items()}
