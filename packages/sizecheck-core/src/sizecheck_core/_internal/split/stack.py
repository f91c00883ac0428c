"""Making a plan's steps as commits, through plumbing alone."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from sizecheck_core._internal.basics.errors import GitError, InputError
from sizecheck_core._internal.basics.text import decode_path, encode_path, some
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.history import changed_paths
from sizecheck_core._internal.git.objects import nul_joined
from sizecheck_core._internal.git.process import Git
from sizecheck_core._internal.git.staging import Entry, stage
from sizecheck_core._internal.split.report import Part, Plan


class Author(NamedTuple):
    name: str
    email: str


class _OwnCommit(NamedTuple):
    author: Author
    date: str
    paths: set[str]


_NOBODY = Author("sizecheck", "")


def make_steps(git: Git, comparison: Comparison, plan: Plan) -> list[str]:
    """One commit for each part, stacked on the base. Objects go wherever `git` writes them."""
    files = {file.path: file for file in comparison.files}
    if set(chain.from_iterable(part.files for part in plan.parts)) != files.keys():
        raise InputError("the plan is not for this change", "Plan the change again.")
    if all(part.commit for part in plan.parts):
        return [comparison.repository.commit(str(part.commit)) for part in plan.parts]
    history = _history(comparison)
    steps: list[str] = []
    below = comparison.base if comparison.repository.head else None
    with tempfile.TemporaryDirectory(prefix="sizecheck-") as scratch:
        git = git.with_index_in(scratch)
        git.run("read-tree", comparison.base)
        for number, part in enumerate(plan.parts, 1):
            _stage(git, comparison, [files[path] for path in part.files])
            below = _commit(git, part, f"Part {number} of {len(plan.parts)}.", below, history)
            steps.append(below)
    return steps


def _stage(git: Git, comparison: Comparison, files: Sequence[FileChange]) -> None:
    gone = [Entry(file.path_before) for file in files if file.status in ("D", "R")]
    kept = [Entry(file.path, file.new_mode, file.new_id) for file in files if file.new_mode]
    stage(git, gone + kept, id_length=len(comparison.base))
    if comparison.kind == "working tree":  # whose content is in no object yet
        on_disk = [file.path for file in files if file.new_mode and comparison.is_only_on_disk(file)]
        git.run("update-index", "--add", "--replace", "-z", "--stdin", stdin=nul_joined(on_disk))


def _history(comparison: Comparison) -> list[_OwnCommit]:
    """The change's own commits, newest first."""
    end = comparison.head or comparison.repository.head
    if not end or end == comparison.base:
        return []
    options = ("--no-merges", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%an%x00%ae%x00%aI")
    log = comparison.git.line("rev-list", *options, end, f"^{comparison.base}", "--")
    rows = [row.split("\0") for row in log.split("\n") if row]
    paths = changed_paths(comparison.repository, [row[0] for row in rows])
    return [
        _OwnCommit(Author(name, email), date, set(map(decode_path, paths[commit])))
        for commit, name, email, date in rows
    ]


def _commit(git: Git, part: Part, body: str, parent: str | None, history: Sequence[_OwnCommit]) -> str:
    """Whoever changed most of the part's files is its author, and the others are its co-authors."""
    shares: Counter[Author] = Counter()
    dates: dict[Author, str] = {}
    for commit in history:
        if shared := len(commit.paths.intersection(part.files)):
            shares[commit.author] += shared
            dates.setdefault(commit.author, commit.date)
    author, *co_authors = [author for author, _ in shares.most_common()] or [_NOBODY]
    as_author = {"GIT_AUTHOR_NAME": author.name, "GIT_AUTHOR_EMAIL": author.email}
    if author in dates:
        git = git.using(**as_author, GIT_AUTHOR_DATE=dates[author])
    if not _knows_committer(git):
        git = git.using(**as_author, GIT_COMMITTER_NAME=author.name, GIT_COMMITTER_EMAIL=author.email)
    trailers = "".join(f"\nCo-authored-by: {name} <{email}>" for name, email in co_authors)
    message = f"{' '.join(part.title.split())}\n\n{body}\n{trailers}".rstrip() + "\n"
    parents = ("-p", parent) if parent else ()
    return git.line("commit-tree", *parents, git.line("write-tree", "--missing-ok"), stdin=encode_path(message))


def _knows_committer(git: Git) -> bool:
    try:
        return bool(git.line("var", "GIT_COMMITTER_IDENT"))
    except GitError:
        return False


def make_branches(comparison: Comparison, plan: Plan, prefix: str) -> tuple[str, ...]:
    """All of them or none."""
    git = comparison.repository.git
    names = tuple(f"{prefix.rstrip('/')}/{number}" for number in range(1, len(plan.parts) + 1))
    if prefix.startswith("-") or "\0" in prefix or git.lookup("check-ref-format", f"refs/heads/{names[0]}") is None:
        raise InputError(f"{names[0]!r} cannot be a branch's name", "Give --apply another prefix.")
    wanted = [f"refs/heads/{name}" for name in (*names, prefix.rstrip("/"))]
    if taken := [name for ref, (_, name) in comparison.repository.branches(wanted).items() if ref in wanted]:
        raise GitError(f"no branch was made, because {some(taken)} is in the way", "Give --apply another prefix.")
    steps = make_steps(git, comparison, plan)
    orders = "".join(f"create refs/heads/{name} {step}\n" for name, step in zip(names, steps, strict=True))
    git.run("update-ref", "-m", "sizecheck split", "--no-deref", "--stdin", stdin=encode_path(orders))
    return names
