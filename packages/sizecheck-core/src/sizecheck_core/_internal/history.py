"""What the history below the base says of the changed files: the tests edited with them, and their fixes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property

from attrs import Factory, frozen

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.history import PastCommit, changed_paths, recent_commits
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
    """Git starts on those that the cache lacks at once, and reads them while other work goes on."""

    def __init__(self, comparison: Comparison, cache: Cache) -> None:
        self._cache = cache
        self._commits: list[PastCommit] = []
        self._read_unknown: Callable[[], dict[str, list[bytes]]] = dict
        repository = comparison.repository
        with suppress(GitError):  # history only ranks, so a damaged one is done without
            self._commits = recent_commits(repository, comparison.base, MOST_COMMITS) if repository.head else []
        self._keys = {commit.id: f"paths {BULK_FILES} {commit.id}" for commit in self._commits}
        self._entries = cache.get(list(self._keys.values()))
        if unknown := [commit for commit, key in self._keys.items() if key not in self._entries]:
            from concurrent.futures import ThreadPoolExecutor

            thread = comparison.cleanup.enter_context(ThreadPoolExecutor(1))
            self._read_unknown = thread.submit(changed_paths, repository, unknown).result

    def recent_fixes(self, paths: Collection[str]) -> dict[str, list[str]]:
        """For each path, the last year's commits to it whose subjects say that they fix something."""
        fixes: dict[str, list[str]] = {path: [] for path in paths}
        by_encoded = {encode_path(path): commits for path, commits in fixes.items()}
        for commit, changed in zip(self._commits, self.paths, strict=False):
            if self._commits[0].time - commit.time <= _RECENT_SECONDS and _FIX.search(commit.subject):
                for path in by_encoded.keys() & changed:
                    by_encoded[path].append(commit.id)
        return fixes

    @cached_property
    def paths(self) -> list[Commit]:
        """Newest first. A bulk commit has no paths."""
        try:
            unknown = self._read_unknown()
        except GitError:
            return []
        new = {}
        for commit, paths in unknown.items():
            new[self._keys[commit]] = b"\0".join(paths) if len(paths) <= BULK_FILES else b""
        self._cache.put(new)
        entries = self._entries | new
        return [entries[key].split(b"\0") for key in self._keys.values()]
