"""Finding a repository, and asking it about refs and history."""

import os
import re
from collections.abc import Sequence
from functools import cached_property

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.text import decode_path
from sizecheck_core._internal.git.process import REPOSITORY_VARIABLES, Git, environment_outside_hooks

_UNSHALLOW = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` in GitHub Actions."
_DESCRIBE = (
    *("rev-parse", "--is-inside-work-tree", "--show-object-format", "--absolute-git-dir", "--path-format=absolute"),
    *("--git-path", "index", "--git-path", "objects", "--git-path", "shallow", "--show-cdup"),
)


class Repository:
    def __init__(self, git: Git) -> None:
        answers = decode_path(git.run(*_DESCRIBE)).split("\n")
        if len(answers) < 7 or not os.path.isabs(answers[3]):
            raise GitError("git's description of the repository is unreadable", "Install git 2.34 or later.")
        inside, self.hash_name, self.git_dir, self.index, self.objects, self.shallow_file, up = answers[:7]
        self.has_working_tree = inside == "true"
        self.top = os.path.realpath(os.path.join(git.folder, up))
        self.git = Git(self.top, git.environment)

    @classmethod
    def find(cls, root: str | None) -> "Repository":
        """The repository that holds `root`, or the current folder. A hook's variables apply only to its own."""
        folder = os.path.abspath(root or ".")
        if not os.path.isdir(folder):
            raise GitError(f"{root} is not a folder", "Give --root the folder of a git repository.")
        plain = Git(folder, environment_outside_hooks())
        if not any(name in os.environ for name in REPOSITORY_VARIABLES):
            return cls(plain)
        own, found = cls._try(Git(os.getcwd(), os.environ)), cls._try(plain)
        if own and found and own.git_dir == found.git_dir:
            # During `git commit -a` the staged change is in a temporary index.
            kept = {name: os.environ[name] for name in ("GIT_ALTERNATE_OBJECT_DIRECTORIES",) if name in os.environ}
            return cls(plain.using(GIT_INDEX_FILE=own.index, GIT_OBJECT_DIRECTORY=own.objects, **kept))
        if own and root is None:
            tree = {"GIT_WORK_TREE": own.top} if own.has_working_tree else {}
            return cls(own.git.using(GIT_DIR=own.git_dir, GIT_INDEX_FILE=own.index, **tree))
        return found or cls(plain)

    @classmethod
    def _try(cls, git: Git) -> "Repository | None":
        try:
            return cls(git)
        except GitError:
            return None

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self.find_commit("HEAD")

    @cached_property
    def empty_tree(self) -> str:
        return self.git.line("hash-object", "-t", "tree", "--stdin")

    @cached_property
    def shallow_commits(self) -> frozenset[str]:
        """The commits at which a shallow clone's history is cut."""
        return frozenset(_words_in(self.shallow_file))

    @cached_property
    def merging(self) -> list[str]:
        """The incoming commits of a merge in progress."""
        return _words_in(os.path.join(self.git_dir, "MERGE_HEAD"))

    @cached_property
    def is_partial(self) -> bool:
        packs = os.path.join(self.objects, "pack")
        return os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))

    def find_commit(self, ref: str) -> str | None:
        if "\0" in ref:
            return None
        try:
            answer = self.git.lookup("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
        except GitError:  # `@{upstream}` on a branch without one is fatal
            return None
        # `^main` and `a..b` pass --verify, but are not one id.
        return answer if answer and re.fullmatch("[0-9a-f]+", answer) else None

    def commit(self, ref: str) -> str:
        commit = self.head if ref == "HEAD" else self.find_commit(ref)
        if commit:
            return commit
        hint = "Check the name with `git branch -a`, or fetch it first."
        if ".." in ref:
            hint = "Give the two ends of a range apart: --base A --head B."
        elif self.shallow_commits:
            hint = f"This clone is shallow, so it may not have been fetched. {_UNSHALLOW}"
        raise GitError(f"{ref!r} is not a commit in this repository", hint)

    def branches(self, refs: Sequence[str]) -> dict[str, tuple[str, str]]:
        """For each full ref name that exists: its commit, and the short name of what it points at."""
        rows = self.git.line("for-each-ref", "--format=%(refname) %(objectname) %(symref)", "--", *refs)
        found = {}
        for ref, commit, *target in map(str.split, rows.splitlines()):
            found[ref] = commit, (target[0] if target else ref).split("/", 2)[-1]
        return found

    def merge_base(self, name: str, tip: str, heads: Sequence[str]) -> str:
        if tip in heads:
            return tip
        base = self.git.lookup("merge-base", tip, *heads)
        if self.shallow_commits and base != tip:
            # Across a cut, git may offer an older common ancestor, and so too large a change.
            walked = self.git.line("rev-list", tip, *heads, f"^{base}", "--").split() if base else []
            if not base or self.shallow_commits.intersection(walked):
                raise GitError(f"this shallow clone lacks the history back to where {name} branched", _UNSHALLOW)
        if not base:
            raise GitError(f"{name} shares no history with the change", "Name the right branch with --base.")
        return base

    def count_commits(self, base: str, head: str) -> int:
        return 0 if base == head else int(self.git.line("rev-list", "--count", head, f"^{base}", "--"))


def _words_in(path: str) -> list[str]:
    try:
        with open(path, encoding="ascii") as file:
            return file.read().split()
    except FileNotFoundError:
        return []
