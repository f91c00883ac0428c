"""The second round of a review: what is new since an earlier state of the same change."""

import tempfile

from attrs import evolve

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.replay import replay
from sizecheck_core._internal.git.snapshot import scratch_repository
from sizecheck_core._internal.sources.local import GitSource
from sizecheck_core._internal.sources.source import Source

_MOST_NAMED = 20


def new_since(ref: str, whole: Source) -> GitSource:
    comparison = whole.code()
    if not isinstance(comparison, Comparison):
        raise type(comparison)(f"--reviewed needs the history, but {comparison.problem}", comparison.hint)
    cleanup, repository = comparison.cleanup, comparison.repository
    reviewed = repository.find_commit(ref)
    if not reviewed:
        hint = "After a force push, fetch it by its full id: `git fetch origin ID`. `git reflog` lists your own."
        raise GitError(f"{ref!r} is not a commit in this repository", hint)
    start = repository.merge_base(ref, reviewed, [comparison.tip])
    scratch = scratch_repository(repository, cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sizecheck-")))
    replayed = replay(scratch.git, start=start, end=reviewed, onto=comparison.base)

    notes = [note for note in whole.notes if note not in comparison.notes]
    if replayed.conflicts:
        files = some(replayed.conflicts, _MOST_NAMED)
        notes.append(f"What was reviewed does not replay cleanly, so these are shown from the base: {files}.")
    rest = Comparison(
        scratch, cleanup, tip=comparison.tip, base=replayed.commit, kind=comparison.kind, head=comparison.head
    )
    source = GitSource(rest, f"{whole.selector} --reviewed {ref}", f"{whole.summary}, new since {ref}", notes)
    source.base = whole.base  # the replay is gone with its folder
    source.narrowed_by.append("--reviewed")
    source.change = evolve(
        source.change, commits=_new_commits(comparison, reviewed), description=whole.change.description
    )
    return source


def _new_commits(comparison: Comparison, reviewed: str) -> int:
    """Those of which no copy was reviewed."""
    end = comparison.head or comparison.repository.head
    options = ("--count", "--right-only", "--cherry-pick")
    return int(comparison.git.line("rev-list", *options, f"{reviewed}...{end}", f"^{comparison.base}", "--"))
