"""Making a plan's steps as commits, through plumbing alone."""

import tempfile
import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from sizecheck_core._internal.basics.errors import GitError, InputError
from sizecheck_core._internal.basics.text import encode_path, some
from sizecheck_core._internal.git.objects import nul_joined
from sizecheck_core._internal.git.process import Git
from sizecheck_core._internal.git.staging import Entry, stage
from sizecheck_core._internal.sources.stacked import MADE_BY_SPLIT
from sizecheck_core._internal.split.editing.placing import groups_of
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.pieces.dividing import by_path
from sizecheck_core._internal.split.pieces.history import Author
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.report import Plan

_NOBODY = Author("sizecheck", "")
_MESSAGE_WIDTH = 72


class Steps:
    """Objects go wherever `git` writes them."""

    def __init__(self, git: Git, groundwork: Groundwork) -> None:
        self._git, self._groundwork = git, groundwork
        self._comparison = groundwork.analysis.comparison
        self._base = self._comparison.base if self._comparison.repository.head else None

    def of(self, plan: Plan) -> list[str]:
        """One commit for each part, stacked on the base."""
        groups = groups_of(plan, self._groundwork)
        if all(part.commit for part in plan.parts):
            return [self._comparison.repository.commit(str(part.commit)) for part in plan.parts]
        steps: list[str] = []
        landed: list[Piece] = []
        for number, group in enumerate(groups):
            landed += group
            steps.append(self._commit(landed, group, _message(plan, number), steps[-1] if steps else self._base))
        return steps

    def trial(self, landed: Sequence[Piece]) -> str:
        """A commit on the base with just these pieces."""
        return self._commit(landed, landed, "Try some of the change", self._base)

    def _tree(self, landed: Sequence[Piece]) -> str:
        entries, on_disk = [], []
        for path, pieces in by_path(landed).items():
            divided, file = self._groundwork.pieces.files[path], pieces[0].file
            if file.status in ("D", "R"):
                entries.append(Entry(file.path_before))
            if len(pieces) < len(divided.pieces):
                blob = self._git.line("hash-object", "-w", "--no-filters", "--stdin", stdin=divided.text(pieces))
                entries.append(Entry(path, file.new_mode, blob))
            elif file.new_mode:
                entries.append(Entry(path, file.new_mode, file.new_id))
                if self._comparison.kind == "working tree" and self._comparison.is_only_on_disk(file):
                    on_disk.append(path)
        with tempfile.TemporaryDirectory(prefix="sizecheck-") as scratch:
            git = self._git.with_index_in(scratch)
            git.run("read-tree", self._comparison.base)
            stage(git, entries, id_length=len(self._comparison.base))
            if on_disk:  # whose content is in no object yet
                git.run("update-index", "--add", "--replace", "-z", "--stdin", stdin=nul_joined(on_disk))
            return git.line("write-tree", "--missing-ok")

    def _commit(self, landed: Sequence[Piece], own: Collection[Piece], message: str, parent: str | None) -> str:
        """Whoever wrote most of its `own` pieces is its author, and the others are its co-authors."""
        shares: Counter[Author] = Counter()
        dates: dict[Author, str] = {}
        for commit in self._groundwork.commits:
            if lines := sum(commit.wrote[piece] for piece in own):
                shares[commit.author] += lines
                dates[commit.author] = commit.date
        author, *co_authors = [author for author, _ in shares.most_common()] or [_NOBODY]
        git, as_author = self._git, {"GIT_AUTHOR_NAME": author.name, "GIT_AUTHOR_EMAIL": author.email}
        if author in dates:
            git = git.using(**as_author, GIT_AUTHOR_DATE=dates[author])
        if not _knows_committer(git):
            git = git.using(**as_author, GIT_COMMITTER_NAME=author.name, GIT_COMMITTER_EMAIL=author.email)
        trailers = "".join(f"\nCo-authored-by: {name} <{email}>" for name, email in co_authors)
        parents = ("-p", parent) if parent else ()
        text = f"{message}\n{trailers}".rstrip() + "\n"
        return git.line("commit-tree", *parents, self._tree(landed), stdin=encode_path(text))


def _message(plan: Plan, number: int) -> str:
    part = plan.parts[number]
    place = [f"Part {number + 1} of {len(plan.parts)}."]
    for other, reason in zip(part.after, part.reasons, strict=False):
        place.append(f'It follows "{plan.parts[other].title}", because {reason}.')
    if number and not part.after:
        place.append("It needs none of the parts before it.")
    return "\n\n".join([_one_line(part.title), *_wrapped([part.summary, " ".join(place)])])


def _one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _wrapped(paragraphs: Iterable[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(_MESSAGE_WIDTH, break_long_words=False, break_on_hyphens=False)
    return [wrapper.fill(_one_line(paragraph)) for paragraph in paragraphs if paragraph.strip()]


def _knows_committer(git: Git) -> bool:
    try:
        return bool(git.line("var", "GIT_COMMITTER_IDENT"))
    except GitError:
        return False


def make_branches(groundwork: Groundwork, plan: Plan, prefix: str) -> tuple[str, ...]:
    """All of them or none."""
    repository = groundwork.analysis.comparison.repository
    git = repository.git
    names = tuple(f"{prefix.rstrip('/')}/{number}" for number in range(1, len(plan.parts) + 1))
    if prefix.startswith("-") or "\0" in prefix or git.lookup("check-ref-format", f"refs/heads/{names[0]}") is None:
        raise InputError(f"{names[0]!r} cannot be a branch's name", "Give --apply another prefix.")
    wanted = [f"refs/heads/{name}" for name in (*names, prefix.rstrip("/"))]
    if taken := [name for ref, (_, name) in repository.branches(wanted).items() if ref in wanted]:
        raise GitError(f"no branch was made, because {some(taken)} is in the way", "Give --apply another prefix.")
    steps = Steps(git, groundwork).of(plan)
    orders = "".join(f"create refs/heads/{name} {step}\n" for name, step in zip(names, steps, strict=True))
    git.run("update-ref", "--create-reflog", "-m", MADE_BY_SPLIT, "--no-deref", "--stdin", stdin=encode_path(orders))
    return names
