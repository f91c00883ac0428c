"""Replaying an earlier state of a change on today's base, in a scratch store, as a rebase would."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.paths import folders_above
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.git.comparison import DIFF_OPTIONS, parse_raw_numstat
from sizecheck_core._internal.git.process import Git
from sizecheck_core._internal.git.staging import Entry, stage

# Fixed, so that the same replay is always the same commit.
_IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in {"NAME": "sizecheck", "EMAIL": "sizecheck@invalid", "DATE": "@86400 +0000"}.items()
}


class Replay(NamedTuple):
    commit: str
    conflicts: list[str]  # files that were left as the base has them


class _Newcomers:
    """The files that the base has added or moved. Git would replace one in the index without a word."""

    def __init__(self, upstream: Iterable[FileChange]) -> None:
        self._paths = {file.path for file in upstream if file.status in ("A", "R")}
        self._folders: set[str] = set()
        for path in self._paths:
            self._folders.update(folders_above(path))

    def are_in_the_way(self, ours: FileChange, theirs: FileChange | None) -> bool:
        """`theirs` is what the base did to the same file."""
        if ours.status not in ("A", "R") or (theirs and theirs.path == ours.path):
            return False
        if ours.path in self._paths or f"{ours.path}/" in self._folders:
            return True
        return any(folder[:-1] in self._paths for folder in folders_above(ours.path))


def replay(git: Git, *, start: str, end: str, onto: str) -> Replay:
    """The change from `start` to `end`, as one commit on `onto`. No merge driver runs."""
    upstream = _changed(git, start, onto)
    by_old_path = {file.path_before: file for file in upstream}
    newcomers = _Newcomers(upstream)
    entries: list[Entry] = []
    conflicts = []
    with tempfile.TemporaryDirectory(prefix="sizecheck-") as folder:
        for ours in _changed(git, start, end):
            theirs = by_old_path.get(ours.path_before)
            merged = _merged(git, ours, theirs, folder) if theirs else list(_entries(ours))
            if merged is None or newcomers.are_in_the_way(ours, theirs):
                conflicts.append(ours.path)
            else:
                entries += merged
        git = git.with_index_in(folder).using(**_IDENTITY)
        git.run("read-tree", onto)
        stage(git, entries, id_length=len(onto))
        tree = git.line("write-tree", "--missing-ok")
    return Replay(git.line("commit-tree", "--no-gpg-sign", "-p", onto, "-m", "Reviewed", tree), conflicts)


def _changed(git: Git, start: str, end: str) -> list[FileChange]:
    return parse_raw_numstat(git.run("diff-tree", *DIFF_OPTIONS, "-z", "--raw", "--no-abbrev", start, end, "--"))


def _entries(file: FileChange) -> Iterator[Entry]:
    if file.old_path:
        yield Entry(file.old_path)
    yield Entry(file.path, file.new_mode, file.new_id)


def _merged(git: Git, ours: FileChange, theirs: FileChange, folder: str) -> list[Entry] | None:
    """For a file that both changed. None for a conflict."""
    if (ours.path, ours.new_mode, ours.new_id) == (theirs.path, theirs.new_mode, theirs.new_id):
        return []
    is_renamed_apart = ours.old_path and theirs.old_path and ours.path != theirs.path
    if is_renamed_apart or not (ours.old_id and ours.new_id and theirs.new_id):
        return None
    blob = _merged_blob(git, ours, theirs, folder)
    if blob is None:
        return None
    mode = theirs.new_mode if ours.new_mode == ours.old_mode else ours.new_mode
    return [Entry(theirs.path), Entry(ours.path if ours.old_path else theirs.path, mode, blob)]


def _merged_blob(git: Git, ours: FileChange, theirs: FileChange, folder: str) -> str | None:
    if ours.old_id in (ours.new_id, theirs.new_id):
        return theirs.new_id if ours.new_id == ours.old_id else ours.new_id
    if not (ours.is_regular and theirs.is_regular):
        return None
    paths = []
    for name, blob in {"ours": ours.new_id, "base": ours.old_id, "theirs": theirs.new_id}.items():
        paths.append(os.path.join(folder, name))
        with open(paths[-1], "wb") as file:
            file.write(git.run("cat-file", "blob", blob))
    try:
        merged = git.run("merge-file", "--stdout", "--quiet", *paths)
    except GitError:  # a conflict, or a binary file
        return None
    return git.line("hash-object", "-w", "--stdin", stdin=merged)
