"""How often each test was edited together with the changed files, in the history below the base."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sizecheck_core._internal.errors import GitError
from sizecheck_core._internal.git.history import changed_paths, recent_commits
from sizecheck_core._internal.graph.codebase import Codebase
from sizecheck_core._internal.text import decode_path, encode_path

MOST_COMMITS = 2000
BULK_FILES = 30  # a larger commit is a reformat or a move, and says nothing about what belongs together
_HALF_WEIGHT_AGE = 500  # commits


class Together(NamedTuple):
    commits: int
    share: float  # of the changed files' own commits, with recent ones counting more


def cochanges(code: Codebase, changed: Collection[str], tests: Collection[str]) -> dict[str, Together]:
    wanted = set(map(encode_path, changed))
    totals: defaultdict[bytes, float] = defaultdict(lambda: 1.0)  # so that one commit is no certainty
    commits = []
    for age, paths in enumerate(_history(code) if wanted and tests else ()):
        if touched := sorted(wanted.intersection(paths)):
            weight = 1 / (1 + age / _HALF_WEIGHT_AGE)
            edited = [test for test in map(decode_path, paths) if test in tests]
            commits.append((touched, edited, weight))
            for path in touched if edited else ():
                totals[path] += weight
    found: dict[str, Together] = {}
    for touched, edited, weight in commits:
        for test in edited:
            count, share = found.get(test, (0, 0.0))
            found[test] = Together(count + 1, share + sum(weight / totals[path] for path in touched) / len(wanted))
    return found


def _history(code: Codebase) -> list[list[bytes]]:
    repository, cache = code.comparison.repository, code.store.cache
    try:
        commits = recent_commits(repository, code.comparison.base, MOST_COMMITS) if repository.head else []
        keys = {commit: f"paths {BULK_FILES} {commit}" for commit in commits}
        known = cache.get(list(keys.values()))
        if unknown := [commit for commit in commits if keys[commit] not in known]:
            read = changed_paths(repository, unknown)
            new = {keys[commit]: b"\0".join(paths) * (len(paths) <= BULK_FILES) for commit, paths in read.items()}
            cache.put(new)
            known |= new
    except GitError:  # history only orders the tests, so a damaged one is done without
        return []
    return [known[key].split(b"\0") for key in keys.values()]
