"""Two states of a repository: a base commit, and a commit, the index or the working tree."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import Literal

from attrs import evolve

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.change import SUBMODULE_MODE, FileChange, Status
from sizecheck_core._internal.git import objects
from sizecheck_core._internal.git.blobs import BlobReader, Downloader
from sizecheck_core._internal.git.process import Git
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.git.snapshot import snapshot

RENAME_LIMIT = 5000
DIFF_OPTIONS = (
    *("-r", "-M50%", f"-l{RENAME_LIMIT}", "--diff-algorithm=myers", "--indent-heuristic"),
    *("--ignore-submodules=dirty", "--no-ext-diff", "--no-textconv", "--no-color"),
)
_STATUSES: dict[str, Status] = {"A": "A", "D": "D", "R": "R"}

Head = Literal["commit", "index", "working tree"]


class Comparison:
    """`base` is where the change starts. `tip` is the newest commit of the branch that it is going to."""

    def __init__(
        self, repository: Repository, cleanup: ExitStack, *, tip: str, base: str, kind: Head, head: str | None
    ) -> None:
        self.repository, self.cleanup = repository, cleanup
        self.git = repository.git
        self.tip, self.base, self.kind, self.head = tip, base, kind, head
        self.notes: list[str] = []
        self.recounted: list[str] = []  # files that only the change marks `-diff`
        self.hidden: set[str] = set()  # files marked `-diff` whose lines git shows all the same
        self._on_disk: dict[str, str] = {}
        if kind != "commit" and not repository.has_working_tree:
            raise GitError(f"this repository has no {kind}", "Compare two commits: --base A --head B.")
        if kind == "working tree":
            scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sizecheck-"))
            self.git, nested = snapshot(repository, scratch)
            if nested:
                self.notes.append(f"Untracked repositories inside this one were left out: {some(nested)}.")
        self._blobs = BlobReader(self.git, cleanup)
        self._downloader = Downloader(repository.git, [base, head or base])
        self.files = self._count_hidden_text(self._changed_files())
        if kind == "commit" and not os.path.exists(repository.index):
            self._hide_marked_text()

    def diff_command(self, *options: str) -> tuple[str, ...]:
        if self.kind == "commit":
            return ("diff-tree", *DIFF_OPTIONS, *options, self.base, str(self.head), "--")
        cached = ("--cached", "--ita-invisible-in-index") if self.kind == "index" else ()
        return ("diff-index", *cached, *DIFF_OPTIONS, *options, self.base, "--")

    @cached_property
    def base_listing(self) -> dict[str, str]:
        return objects.list_tree(self.git, self.base)

    def read(self, ids: Iterable[str], most_bytes: int) -> Iterator[tuple[str, bytes]]:
        """Blobs of either side by id, each cut to `most_bytes`."""
        stored = []
        for blob in dict.fromkeys(ids):
            if blob in self._on_disk:
                with open(self._disk_path(self._on_disk[blob]), "rb") as file:
                    yield blob, file.read(most_bytes)
            else:
                stored.append(blob)
        if stored and self.repository.is_partial:
            self._downloader.fetch(stored)
        yield from self._blobs.read(stored, most_bytes)

    def read_sides(self, file: FileChange, most_bytes: int) -> tuple[bytes, bytes] | None:
        """Before and after, with a missing side empty. None if either has `most_bytes` or more."""
        blobs = dict(self.read(filter(None, (file.old_id, file.new_id)), most_bytes))
        old, new = blobs.get(file.old_id, b""), blobs.get(file.new_id, b"")
        return None if most_bytes in (len(old), len(new)) else (old, new)

    def is_only_on_disk(self, file: FileChange) -> bool:
        return not file.new_id or file.new_id in self._on_disk

    def download_all(self) -> None:
        """In a partial clone, fetch what a checkout of either side needs."""
        self._downloader.fetch(None)

    def _changed_files(self) -> list[FileChange]:
        command = self.diff_command("-z", "--raw", "--numstat", "--no-abbrev")
        output, warnings = self.git.run_with_warnings(*command)
        if b"rename detection was skipped" in warnings:
            self.notes.append(f"Over {RENAME_LIMIT:,} files may have moved, so edited moves count as new files.")
        files = parse_raw_numstat(output)
        if unmerged := [file.path for file in files if not (file.old_mode or file.new_mode)]:
            raise GitError(f"the index has conflicts in {some(unmerged)}", "Resolve them, or use --since HEAD.")
        if self.kind != "working tree":
            return files
        files = [self._identify(file) if file.new_mode and not file.new_id else file for file in files]
        return [file for file in files if not _is_unchanged(file)]

    def _identify(self, file: FileChange) -> FileChange:
        """Give a working-tree file the id that its bytes would have as a blob."""
        import hashlib

        path = self._disk_path(file.path)
        if file.new_mode == SUBMODULE_MODE or os.path.islink(path):
            return file
        digest = hashlib.new(self.repository.hash_name, b"blob %d\0" % os.path.getsize(path), usedforsecurity=False)
        with open(path, "rb") as content:
            blob = hashlib.file_digest(content, lambda: digest).hexdigest()
        self._on_disk[blob] = file.path
        return evolve(file, new_id=blob)

    def _disk_path(self, path: str) -> str:
        return os.path.join(self.repository.top, objects.native_path(path))

    def _count_hidden_text(self, files: list[FileChange]) -> list[FileChange]:
        """Git counts no lines in a file marked `-diff`. Only a mark on the base may hide them."""
        binary = [file.path for file in files if file.binary]
        marked = objects.check_attributes(self.git, binary, "diff") if binary else {}
        on_base = objects.attributes_at(self.git, self.tip, list(marked), ["diff"]) if marked else {}
        recounted = {
            file.path: counted
            for file in files
            if marked.get(file.path) != on_base.get(file.path) and (counted := self._recount(file))
        }
        self.recounted = list(recounted)
        if recounted:
            self.notes.append(f"Counted though marked -diff, since the base has no such mark: {some(self.recounted)}.")
        return [recounted.get(file.path, file) for file in files]

    def _hide_marked_text(self) -> None:
        """Git goes by the checkout's marks, so where there is none it counts what any other clone would not."""
        paths = [file.path for file in self.files if file.churn and file.is_regular]
        edits_marks = any(path.endswith(".gitattributes") for path in paths)
        for commit in (self.tip, str(self.head)) if edits_marks else (self.tip,):
            marks = objects.attributes_at(self.git, commit, paths, ["diff"])
            paths = [path for path in paths if marks.get(path) == {"diff": "unset"}]
        self.hidden = set(paths)
        self.files = [
            evolve(file, added=0, deleted=0, binary=True) if file.path in self.hidden else file for file in self.files
        ]

    def _recount(self, file: FileChange) -> FileChange | None:
        if not (file.old_id and file.new_id):
            content = b"".join(blob for _, blob in self.read([file.old_id or file.new_id], 2**29))
            lines = content.count(b"\n") + (content[-1:] not in b"\n")
            added, deleted = (lines, 0) if file.new_id else (0, lines)
            return None if b"\0" in content[:8000] else evolve(file, added=added, deleted=deleted, binary=False)
        if file.new_id in self._on_disk:
            self.git.run("hash-object", "-w", "--no-filters", "--", objects.native_path(file.path))
        with tempfile.TemporaryDirectory(prefix="sizecheck-") as empty:
            # With an empty working tree and index, git finds no attributes to apply.
            places = {"GIT_DIR": self.repository.git_dir, "GIT_WORK_TREE": empty, "GIT_INDEX_FILE": f"{empty}/index"}
            git = Git(empty, self.git.environment | places)
            counts = git.run("diff", *DIFF_OPTIONS, "--numstat", file.old_id, file.new_id, "--").split()[:2]
        if not counts or counts[0] == b"-":
            return None
        return evolve(file, added=int(counts[0]), deleted=int(counts[1]), binary=False)


def _is_unchanged(file: FileChange) -> bool:
    """An edit that was staged and then undone on disk is listed by git, with no lines."""
    same_text = file.old_id == file.new_id or not (file.churn or file.binary)
    return file.status == "M" and file.old_mode == file.new_mode and same_text


def parse_raw_numstat(output: bytes) -> list[FileChange]:
    """`-z --raw --numstat`: all raw records, then the counts. Parsed by position, since a path may start with `:`."""
    fields = iter(objects.nul_split(output))
    raw, counts = [], {}
    for record in fields:
        if record.startswith(":"):
            *sides, status = record[1:].split()
            old_path = next(fields) if status[0] == "R" else None
            raw.append((next(fields), old_path, status[0], [side if side.strip("0") else "" for side in sides]))
        else:
            added, deleted, path = record.split("\t", 2)
            if not path:
                _, path = next(fields), next(fields)
            counts[path] = added, deleted
    files = []
    for path, old_path, status, (old_mode, new_mode, old_id, new_id) in raw:
        added, deleted = counts.get(path, ("0", "0"))
        lines = (0, 0) if added == "-" else (int(added), int(deleted))
        if status == "U":
            old_mode = new_mode = ""
        sides_known = (old_id, new_id, old_mode, new_mode)
        files.append(FileChange(path, *lines, _STATUSES.get(status, "M"), old_path, added == "-", None, *sides_known))
    return files
