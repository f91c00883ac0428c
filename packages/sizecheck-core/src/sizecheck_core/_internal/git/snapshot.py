"""A private copy of the index that also knows the untracked files, so that nothing in `.git` is written."""

import copy
import os
import shutil

from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.git.objects import nul_joined, nul_split
from sizecheck_core._internal.git.process import Git
from sizecheck_core._internal.git.repository import Repository


def borrow_objects(borrower: str, lender: str) -> None:
    os.makedirs(os.path.join(borrower, "info"), exist_ok=True)
    with open(os.path.join(borrower, "info", "alternates"), "wb") as alternates:
        alternates.write(encode_path(lender) + b"\n")


def scratch_git(repository: Repository, scratch: str) -> Git:
    """Git that reads the repository's objects, and writes new ones under `scratch`."""
    objects = os.path.join(scratch, "objects")
    borrow_objects(objects, repository.objects)
    # Git LFS's clean filter stores each file that it is shown.
    return repository.git.using("-c", f"lfs.storage={os.path.join(scratch, 'lfs')}", GIT_OBJECT_DIRECTORY=objects)


def scratch_repository(repository: Repository, scratch: str) -> Repository:
    """The same, for all that is asked of a repository."""
    borrower = copy.copy(repository)
    borrower.is_partial = repository.is_partial
    borrower.git, borrower.objects = scratch_git(repository, scratch), os.path.join(scratch, "objects")
    return borrower


def snapshot(repository: Repository, scratch: str) -> tuple[Git, list[str]]:
    """Git on the copy, and the untracked folders that it leaves out because they are repositories."""
    index = os.path.join(scratch, "index")
    if os.path.exists(repository.index):
        shutil.copy2(repository.index, index)  # the time stamp tells git which entries to distrust
    git = scratch_git(repository, scratch).using(GIT_INDEX_FILE=index)
    with repository.git.stream("ls-files", "-z", "--others", "--exclude-standard") as listing:
        # Without a refresh, a file that was only touched would show as modified.
        git.run("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
        untracked = nul_split(listing.read())
    if files := [path for path in untracked if not path.endswith("/")]:
        _intend_to_add(git, files)
    return git, [path for path in untracked if path.endswith("/")]


def _intend_to_add(git: Git, paths: list[str]) -> None:
    """`git add -N` takes quadratic time in its paths. An entry with no stat data has the same effect on a diff."""
    empty = git.line("hash-object", "-w", "--stdin")
    git.run("update-index", "-z", "--index-info", stdin=nul_joined(f"100644 {empty}\t{path}" for path in paths))
