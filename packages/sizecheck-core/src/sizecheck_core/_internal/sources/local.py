"""A change in a local repository: two commits, the index or the working tree."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.errors import GitError, SizecheckError
from sizecheck_core._internal.basics.text import as_utf8, counted
from sizecheck_core._internal.change import TOP_LINES, Change, FileChange, Patch, Tops
from sizecheck_core._internal.git import objects
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.sources.base import Base, detect_base
from sizecheck_core._internal.sources.source import Source

if TYPE_CHECKING:
    from sizecheck_core._internal.sources.hidden_text import HiddenText

MOST_PATCH_BYTES = 128 * 2**20
_MOST_CONTENT_BYTES = 2 * 2**20
_TOP_BYTES = 4096
_FEW_PATHS = 50
PARTIAL = "This is a partial clone, so git may download the objects that it lacks."


class GitSource(Source):
    def __init__(
        self, comparison: Comparison, selector: str, summary: str, notes: Sequence[str], commits: int | None = None
    ) -> None:
        repository = comparison.repository
        end = comparison.head or repository.head
        if commits is None:
            commits = repository.count_commits(comparison.base, end) if end else 0
        notes = [*notes, *comparison.notes, *([PARTIAL] if repository.is_partial else [])]
        super().__init__(Change(comparison.files, commits, notes=tuple(dict.fromkeys(notes))), selector, summary)
        self.comparison = comparison
        self.base, self.head = comparison.base, comparison.head

    def code(self) -> Comparison:
        return self.comparison

    def target_branch(self) -> str | None:
        name, repository = self.since, self.comparison.repository
        if repository.branches([f"refs/heads/{name}"]).get(f"refs/heads/{name}"):
            return name
        remote = repository.branches([f"refs/remotes/{name}"]).get(f"refs/remotes/{name}")
        return remote[1].partition("/")[2] if remote else None

    def base_files(self, paths: Sequence[str]) -> Mapping[str, bytes]:
        return objects.read_files(self.comparison.repository.git, self.comparison.tip, paths)

    def is_set_up_for_gitlab(self) -> bool:
        git, tip = self.comparison.repository.git, self.comparison.tip
        return git.line("ls-tree", "--name-only", tip, "--", ".github", ".gitlab-ci.yml") == ".gitlab-ci.yml"

    def attributes(self, names: Sequence[str]) -> Mapping[str, Mapping[str, str]]:
        return objects.attributes_at(self.comparison.repository.git, self.comparison.tip, self._all_paths(), names)

    def _known_paths(self) -> Iterable[str]:
        return [*self._all_paths(), *self.comparison.base_listing]

    def files_as_text(self) -> Sequence[FileChange]:
        hidden = self._hidden_text
        return [hidden[file.path].file if file.path in hidden else file for file in self._all_files]

    def contents(self, file: FileChange) -> tuple[bytes, bytes] | None:
        sides = self.comparison.read_sides(file, _MOST_CONTENT_BYTES) if file.is_regular else None
        if sides and file.path in self._hidden_text:
            old, new = sides
            return as_utf8(old), as_utf8(new)
        return sides

    def tops(self) -> Mapping[str, Tops]:
        files = [file for file in self.files_as_text() if file.churn and file.is_regular]
        ids = [blob for file in files for blob in (file.old_id, file.new_id) if blob]
        top = {blob: as_utf8(text).split(b"\n")[:TOP_LINES] for blob, text in self.comparison.read(ids, _TOP_BYTES)}
        return {file.path: Tops(top.get(file.old_id, []), top.get(file.new_id, [])) for file in files}

    def patches(self) -> Mapping[str, Patch]:
        return self._all_patches

    @cached_property
    def _all_patches(self) -> Mapping[str, Patch]:
        return self._git_patches() | {path: text.patch for path, text in self._hidden_text.items()}

    @cached_property
    def _hidden_text(self) -> "dict[str, HiddenText]":
        if not (self.comparison.recounted or any(file.binary for file in self._all_files)):
            return {}
        from sizecheck_core._internal.sources.hidden_text import find_hidden_text

        return find_hidden_text(self.comparison)

    def _git_patches(self) -> dict[str, Patch]:
        from sizecheck_core._internal.sources.unified import read_git_patches

        # With no context, git would trim the files' common end first, and could find other lines than it counted.
        options = ("-p", "-U3", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short")
        with self.comparison.git.stream(*self.comparison.diff_command(*options), *self._paths_if_few()) as output:
            text = output.read(MOST_PATCH_BYTES)
        if len(text) == MOST_PATCH_BYTES:
            text = text[: text.rfind(b"\ndiff --git ") + 1]
        return {path: patch for path, patch in read_git_patches(text).items() if path not in self.comparison.hidden}

    def _paths_if_few(self) -> list[str]:
        """Given these, git need not look at every other file in the working tree again."""
        paths = self._all_paths()
        is_worth_it = self.comparison.kind == "working tree" and len(paths) <= _FEW_PATHS
        return list(map(objects.native_path, paths)) if is_worth_it else []


class LocalChanges:
    """The changes that one repository offers. `given` settings stand in for the default branch's."""

    def __init__(
        self, repository: Repository, cleanup: ExitStack, given: Settings | None, found: Base | None = None
    ) -> None:
        self._repository, self._cleanup, self._given, self._found = repository, cleanup, given, found

    def _target(self, name: str | None, head: str | None = None) -> Base:
        """The base that the caller has `found` already, or else the one of that name, or else the usual one."""
        if self._found:
            return self._found
        if name is None:
            return detect_base(self._repository, self._given, head)
        return Base(name, self._repository.commit(name))

    def between_commits(self, base: str | None, head: str | None) -> GitSource:
        repository = self._repository
        if not repository.head and base is None and head is None and repository.has_working_tree:
            return self.up_to_working_tree(None)
        end = repository.commit(head or "HEAD")
        return self._commits(self._target(base, head), head, end, is_default=base is None and head is None)

    def being_pushed(self, base: str | None) -> GitSource:
        """It need not be the branch that is checked out. pre-commit says which, and what the remote has of it."""
        head = os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or os.environ.get("PRE_COMMIT_TO_REF")
        on_remote = os.environ.get("PRE_COMMIT_FROM_REF")
        if not head:
            source = self.between_commits(base, "HEAD")
            source.notes.append("pre-commit named no branch that is being pushed, so HEAD was measured.")
            return source
        if base is not None or not on_remote:
            return self.between_commits(base, head)
        end = self._repository.commit(head)
        target = self._base_to_go_by(head, end) or Base(on_remote, self._repository.commit(on_remote))
        return self._commits(target, head, end, is_default=False)

    def _base_to_go_by(self, head: str, end: str) -> Base | None:
        """A local branch that holds the pushed commits already does not tell which of them the remote lacks."""
        repository = self._repository
        try:
            base = detect_base(repository, self._given, head)
        except GitError:
            return None
        is_local = bool(repository.branches([f"refs/heads/{base.name}"]))
        return None if is_local and not repository.count_commits(base.commit, end) else base

    def _commits(self, target: Base, head: str | None, end: str, *, is_default: bool) -> GitSource:
        repository = self._repository
        start = repository.merge_base(target.name, target.commit, [end])
        comparison = Comparison(repository, self._cleanup, tip=target.commit, base=start, kind="commit", head=end)
        notes = []
        if is_default:
            if repository.has_working_tree and _has_uncommitted_files(repository):
                notes.append(f"Uncommitted files were left out. `--since {target.name}` includes them.")
            elif start == end:
                notes.append(_nothing_ahead(target))
        selector = f"--base {target.name}" + (f" --head {head}" if head else "")
        return GitSource(comparison, selector, f"{_label(target.name, start)} to {_label(head or 'HEAD', end)}", notes)

    def up_to_working_tree(self, since: str | None, *, mention_branch: bool = False) -> GitSource:
        repository = self._repository
        notes = []
        if not repository.head and since in (None, "HEAD"):
            target = Base("HEAD", repository.empty_tree)
            start, summary = target.commit, "the empty tree to the working tree"
        else:
            head = repository.commit("HEAD")
            target = self._target(since)
            start = repository.merge_base(target.name, target.commit, [head, *repository.merging])
            summary = f"{_label(target.name, start)} to the working tree"
        comparison = Comparison(
            repository, self._cleanup, tip=target.commit, base=start, kind="working tree", head=None
        )
        if repository.merging:
            notes.append("A merge is in progress, so any conflict markers count as changed lines.")
        if mention_branch and (left_out := self._commits_left_out()):
            notes.append(left_out)
        elif (since is None or mention_branch) and start == repository.head and not comparison.files:
            notes.append(_nothing_ahead(target))
        return GitSource(comparison, f"--since {target.name}", summary, notes)

    def up_to_index(self) -> GitSource:
        repository = self._repository
        start = repository.head or repository.empty_tree
        comparison = Comparison(repository, self._cleanup, tip=start, base=start, kind="index", head=None)
        origin = _label("HEAD", start) if repository.head else "the empty tree"
        notes = ["A merge is in progress, so the incoming changes count too."] if repository.merging else []
        return GitSource(comparison, "--staged", f"{origin} to the index", notes)

    def _commits_left_out(self) -> str | None:
        repository = self._repository
        try:
            target = detect_base(repository, self._given)
        except SizecheckError:
            return None
        if repository.head and (ahead := repository.count_commits(target.commit, repository.head)):
            return f"This leaves out the branch's {counted(ahead, 'commit')}. `--since {target.name}` includes them."
        return None


def _label(name: str, commit: str) -> str:
    return commit[:10] if commit.startswith(name) and len(name) > 6 else f"{name} ({commit[:10]})"


def _has_uncommitted_files(repository: Repository) -> bool:
    # With optional locks off, `status` leaves the index alone.
    options = ("--porcelain", "-z", "--untracked-files=normal", "--ignore-submodules=dirty", "--no-renames")
    return bool(repository.git.run("status", *options))


def _nothing_ahead(target: Base) -> str:
    return f"Nothing here is ahead of {target.name}. `--base HEAD~1` sizes the last commit."
