"""How often each test was edited together with the changed files, in the history below the base."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.git.history import changed_paths, recent_commits
from sizecheck_core._internal.graph.codebase import Codebase

MOST_COMMITS = 2000
BULK_FILES = 30  # a larger commit is a reformat or a move, and says nothing about what belongs together
# The age, in commits, at which one counts half.
_HALF_TOGETHER, _HALF_ACTIVE = 500, 30


class History(NamedTuple):
    """Each by test."""

    commits: Counter[str]  # that edited it with a changed file
    shares: dict[str, float]  # of the changed files' own commits, with recent ones counting more
    activity: dict[str, float]  # how much it was edited lately; 1 for the most


def history_of(code: Codebase, changed: Collection[str], tests: Collection[str]) -> History:
    wanted, known = set(map(encode_path, changed)), {encode_path(test): test for test in tests}
    totals: defaultdict[bytes, float] = defaultdict(lambda: 1.0)  # so that one commit is no certainty
    activity: defaultdict[str, float] = defaultdict(float)
    shared = []
    for age, paths in enumerate(_history(code) if tests else ()):
        edited = [known[path] for path in paths if path in known]
        for test in edited:
            activity[test] += 1 / (1 + age / _HALF_ACTIVE)
        if edited and (touched := sorted(wanted.intersection(paths))):
            weight = 1 / (1 + age / _HALF_TOGETHER)
            shared.append((touched, edited, weight))
            for path in touched:
                totals[path] += weight
    most = max([1, *activity.values()])
    history = History(Counter(), defaultdict(float), {test: value / most for test, value in activity.items()})
    for touched, edited, weight in shared:
        history.commits.update(edited)
        for test in edited:
            history.shares[test] += sum(weight / totals[path] for path in touched) / len(wanted)
    return history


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
