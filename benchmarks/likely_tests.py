"""The baseline for ranking tests, which reads no code: likeness of names, plus co-change."""

import re
from collections import Counter
from pathlib import PurePosixPath

from clones import git

HISTORY = 1000  # commits
TEST_WORDS = {"spec", "test", "tests"}


def words_of(path: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", PurePosixPath(path).stem)}


def likeness(test: str, source: str) -> float:
    """The share of their names' words that both have."""
    ours, theirs = words_of(test) - TEST_WORDS, words_of(source)
    return len(ours & theirs) / max(1, len(ours | theirs))


def co_change(clone: str, commit: str, sources: list[str]) -> dict[str, float]:
    """For each file, the share of the recent commits to any of the sources that changed it too."""
    log = git(clone, "log", f"-{HISTORY}", "--no-merges", "--no-renames", "--name-only", "--format=%x00", commit)
    changes = [set(entry.splitlines()) for entry in log.split("\0")]
    related = [paths for paths in changes if paths.intersection(sources)]
    counts = Counter(path for paths in related for path in paths)
    return {path: count / len(related) for path, count in counts.items()}


def likely_tests(clone: str, base: str, sources: list[str]) -> list[str]:
    """The files at the base that are named as tests, likeliest first."""
    paths = git(clone, "ls-tree", "-r", "--name-only", base).splitlines()
    tests = [path for path in paths if words_of(path) & TEST_WORDS]
    shares = co_change(clone, base, sources)
    scores = {test: shares.get(test, 0) + max(likeness(test, source) for source in sources) for test in tests}
    return sorted(tests, key=scores.__getitem__, reverse=True)
