"""Finding the branch that a change is going to, offline."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.text import decode
from sizecheck_core._internal.git.objects import read_files
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.settings.parsing import FILES, settings_among
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.sources.stacked import part_below

_CI_TARGETS = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
_DEFAULT_BRANCHES = (
    *("refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master"),
    *("refs/heads/main", "refs/heads/master"),
)
_GUIDES = ("CLAUDE.md", "AGENTS.md")
_GUIDE_PHRASE = re.compile(r"(?:base|primary)[ _-]branch(?:es)?", re.IGNORECASE)
_BRANCH_WORD = re.compile(r"[^\W_](?:[\w./+-]*[^\W_])?")


class Base(NamedTuple):
    name: str
    commit: str


def detect_base(repository: Repository, given: Settings | None, head: str | None = None) -> Base:
    if base := _ci_target(repository):
        return base
    below = _first_existing(repository, list(filter(None, [part_below(repository, head)])))
    if below is None:
        return _usual_base(repository, given)
    try:
        usual = _usual_base(repository, given)
    except GitError:
        return below
    # Once the part below has landed, and this one has been rebased, that says nothing any more.
    shared = repository.git.lookup("merge-base", below.commit, repository.commit(head or "HEAD"))
    return below if shared and repository.count_commits(usual.commit, shared) else usual


def _usual_base(repository: Repository, given: Settings | None) -> Base:
    default = _first_existing(repository, list(_DEFAULT_BRANCHES))
    files = read_files(repository.git, default.commit, (*FILES, *_GUIDES)) if default else {}
    if name := (given or settings_among(files, "on the default branch")).base:
        return _first_existing(repository, _refs_for(name)) or Base(name, repository.commit(name))
    if not default:
        raise GitError("no base branch was found: there is no main, master or origin/HEAD", "Name one with --base.")
    words = [word for guide in _GUIDES for word in _words_for_base(decode(files.get(guide, b"")))]
    return _first_existing(repository, [ref for word in words[:50] for ref in _refs_for(word)]) or default


def _ci_target(repository: Repository) -> Base | None:
    name = next(filter(None, map(os.environ.get, _CI_TARGETS)), None)
    if not name:
        return None
    if base := _first_existing(repository, _refs_for(name)):
        return base
    # Neither service fetches the target branch by default, but each leaves a way to its commit.
    on_merge = os.environ.get("GITHUB_REF", "").endswith("/merge") and os.environ.get("GITHUB_SHA") == repository.head
    stand_in = "HEAD^1" if on_merge else os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")
    if stand_in and (commit := repository.find_commit(stand_in)):
        return Base(name, commit)
    deepen = "--unshallow " if repository.shallow_commits else ""
    raise GitError(
        f"this CI job targets {name}, which the clone lacks",
        f"Run `git fetch {deepen}origin {name}:refs/remotes/origin/{name}`, or name a base with --base.",
    )


def _words_for_base(guide: str) -> Iterator[str]:
    """Words that may name the branch: those after the phrase first, as in "Base branch: `develop`"."""
    for line in guide.splitlines():
        if phrase := _GUIDE_PHRASE.search(line):
            yield from _BRANCH_WORD.findall(line[phrase.end() :])
            yield from reversed(_BRANCH_WORD.findall(line[: phrase.start()]))


def _refs_for(branch: str) -> list[str]:
    # Full names, or a tag of the same name would win.
    return [f"refs/remotes/origin/{branch}", f"refs/heads/{branch}", f"refs/remotes/{branch}"]


def _first_existing(repository: Repository, refs: list[str]) -> Base | None:
    found = repository.branches(refs) if refs else {}
    return next((Base(found[ref][1], found[ref][0]) for ref in refs if ref in found), None)
