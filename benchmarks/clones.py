"""Scratch clones, so that a benchmark leaves the one that it is given as it was."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


def git(clone: str, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=clone, capture_output=True, errors="replace", check=True)
    return done.stdout.strip()


def mainline(clone: str, count: int) -> list[str]:
    """The latest commits on the first-parent line, newest first."""
    return git(clone, "rev-list", "--first-parent", "--min-parents=1", f"-{count}", "HEAD").split()


def commit_paths(clone: str, *, parent: str, tree: str, source: str, paths: list[str]) -> str:
    """A new commit of `tree`, with the paths as `source` has them. It overwrites the clone's index."""
    git(clone, "read-tree", tree)
    git(clone, "--literal-pathspecs", "reset", "-q", source, "--", *paths)
    return git(clone, "commit-tree", "-p", parent, "-m", "change", git(clone, "write-tree"))


@contextmanager
def scratch_clone(source: str, checked_out: str | None = None) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as clone:
        git(".", "clone", "-q", "--shared", "--no-checkout", source, clone)
        git(clone, "config", "user.name", "benchmark")
        git(clone, "config", "user.email", "benchmark@example.invalid")
        if checked_out:
            git(clone, "checkout", "-q", "--detach", checked_out)
        yield clone
