"""The author's own commits, and which of them wrote each piece."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import Factory, define

from sizecheck_core._internal.basics.text import decode_path
from sizecheck_core._internal.change import Patch
from sizecheck_core._internal.git.comparison import DIFF_OPTIONS, Comparison
from sizecheck_core._internal.git.history import changed_paths
from sizecheck_core._internal.sources.unified import read_git_patches
from sizecheck_core._internal.split.pieces.dividing import Pieces
from sizecheck_core._internal.split.pieces.piece import Piece

MOST_COMMITS = 200  # past this, a commit is taken to have written all of each file that it touched
_MOST_PATCH_BYTES = 32 * 2**20
_COMMIT_LINE = re.compile(rb"^([0-9a-f]{40,64})\n", re.MULTILINE)


class Author(NamedTuple):
    name: str
    email: str


@define(eq=False)
class Commit:
    id: str
    parents: list[str]
    author: Author
    date: str
    subject: str
    paths: set[str]
    wrote: Counter[Piece] = Factory(Counter)  # how many of each piece's changed lines


def own_commits(comparison: Comparison) -> list[Commit]:
    """Oldest first, without merges."""
    end = comparison.head or comparison.repository.head
    if not end or end == comparison.base:
        return []
    form = ("--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%P%x00%an%x00%ae%x00%aI%x00%s")
    log = comparison.git.line("rev-list", "--no-merges", "--reverse", *form, end, f"^{comparison.base}", "--")
    rows = [row.split("\0", 5) for row in log.split("\n") if row]
    paths = changed_paths(comparison.repository, [row[0] for row in rows])
    return [
        Commit(commit, parents.split(), Author(name, email), date, subject, set(map(decode_path, paths[commit])))
        for commit, parents, name, email, date, subject in rows
    ]


def attribute(commits: Sequence[Commit], pieces: Pieces, comparison: Comparison) -> None:
    """Fill in what each commit wrote. Where several touched one file, that goes by the text of its lines."""
    touching = defaultdict(list)
    for commit in commits:
        for path in commit.paths:
            touching[path].append(commit)
    has_shared_files = any(len(own) > 1 for own in touching.values())
    patches = _patches(comparison, commits) if has_shared_files and len(commits) <= MOST_COMMITS else {}
    for path, file in pieces.files.items():
        writers = touching.get(path) or touching.get(file.pieces[0].file.path_before, [])
        lines = {commit: _lines(patches.get(commit.id, {}).get(path)) for commit in writers}
        for piece in file.pieces:
            _share_out(piece, lines)


def _share_out(piece: Piece, lines: Mapping[Commit, set[bytes]]) -> None:
    """By how many of its lines each commit has, or evenly if none has any."""
    own = [line.text for line in piece.added + piece.removed if line.is_substantial]
    counts = {commit: sum(text in written for text in own) for commit, written in lines.items()}
    shares = {commit: count for commit, count in counts.items() if count} or dict.fromkeys(lines, 1)
    total = sum(shares.values())
    for commit, share in shares.items():
        commit.wrote[piece] = max(1, (piece.churn + 1) * share // total)


def _patches(comparison: Comparison, commits: Sequence[Commit]) -> dict[str, Mapping[str, Patch]]:
    request = "".join(f"{commit.id}\n" for commit in commits).encode()
    options = ("--stdin", *DIFF_OPTIONS, "-p", "-U0", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short")
    with comparison.git.stream("diff-tree", *options, stdin=request) as output:
        text = output.read(_MOST_PATCH_BYTES)
    if len(text) == _MOST_PATCH_BYTES:
        return {}
    _, *sections = _COMMIT_LINE.split(text)
    return {commit.decode(): read_git_patches(diff) for commit, diff in zip(sections[::2], sections[1::2], strict=True)}


def _lines(patch: Patch | None) -> set[bytes]:
    return {*patch.added, *patch.removed} if patch else set()
