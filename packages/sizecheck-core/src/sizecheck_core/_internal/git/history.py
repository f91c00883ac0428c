"""Which files past commits changed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sizecheck_core._internal.git.repository import Repository


class PastCommit(NamedTuple):
    id: str
    time: int  # when it was committed, in seconds
    subject: bytes


def recent_commits(repository: Repository, start: str, most: int) -> list[PastCommit]:
    """Newest first, without merges and first commits. A treeless clone has none, since each would be a download."""
    if repository.is_partial and repository.git.lookup("config", "--get-regexp", "partialclonefilter", "tree"):
        return []
    choice = (f"-{most}", "--min-parents=1", "--max-parents=1")
    form = ("--no-commit-header", "--encoding=UTF-8", "--format=%H %ct %s")
    commits = []
    for line in filter(None, repository.git.run("rev-list", *choice, *form, start, "--").split(b"\n")):
        commit, time, subject = line.split(b" ", 2)
        commits.append(PastCommit(commit.decode(), int(time or 0), subject))
    return commits


def changed_paths(repository: Repository, commits: Sequence[str]) -> dict[str, list[bytes]]:
    request = "".join(f"{commit}\n" for commit in commits).encode()
    output = repository.git.run("diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-renames", stdin=request)
    found: dict[str, list[bytes]] = {commit: [] for commit in commits}
    paths: list[bytes] = []
    fields = iter(output.split(b"\0"))
    for field in fields:
        if field.startswith(b":"):
            paths.append(next(fields))
        elif re.fullmatch(rb"[0-9a-f]+", field):
            paths = found[field.decode()]
    return found
