"""`history`: the base's own changes, which need no change of yours."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from attrs import evolve

from sizecheck_core._internal.analysis import Analysis
from sizecheck_core._internal.api.opening import os_errors_explained
from sizecheck_core._internal.basics.errors import GitError, InputError
from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.git.history import landings_below
from sizecheck_core._internal.git.objects import read_files
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.index.cache import Cache
from sizecheck_core._internal.mainline.landed import LandedSizes
from sizecheck_core._internal.mainline.report import HistoryReport, history_report
from sizecheck_core._internal.reading.review import Reading
from sizecheck_core._internal.settings.parsing import FILES, settings_among
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.sources.base import Base, detect_base
from sizecheck_core._internal.sources.local import PARTIAL, LocalChanges
from sizecheck_core._internal.sources.selecting import read_config

_MOST_CHANGES = 100_000


@os_errors_explained()
def history(
    *,
    root: str | os.PathLike[str] | None = None,
    base: str | None = None,
    head: str | None = None,
    last: int = 200,
    config: Settings | str | os.PathLike[str] | None = None,
    exclude: Sequence[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> HistoryReport:
    """Size the base's `last` first-parent changes, and place among them the change that `check` would take.

    When there are many to measure, `progress` is called with the changes done and their total.
    """
    if not 1 <= last <= _MOST_CHANGES:
        raise InputError(f"last is {last:,}", f"Give a number of changes from 1 to {_MOST_CHANGES:,}.")
    folder = None if root is None else os.fspath(root)
    repository = Repository.find(folder)
    given = read_config(os.fspath(config)) if isinstance(config, str | os.PathLike) else config
    target = detect_base(repository, given, head) if base is None else Base(base, repository.commit(base))
    settings = given or settings_among(read_files(repository.git, target.commit, FILES), "on the base")
    if exclude is not None:
        settings = evolve(settings, exclude=tuple(exclude))
    if head is not None:
        repository.commit(head)  # a wrong name is an error, where a branch that cannot be placed is only a note

    branch, notes = _own_change(repository, target, base, head, settings)
    if repository.is_partial:
        notes.append(PARTIAL)
    landings, is_cut_short = landings_below(repository, target.commit, last)
    if is_cut_short:
        notes.append(
            f"This clone is shallow, so only {len(landings):,} of the last {counted(last, 'change')} could be sized. "
            "`git fetch --unshallow` brings the rest."
        )
    with closing(Cache(repository)) as cache:
        sizes = LandedSizes(folder, repository, target.commit, settings).of(landings, cache, progress)
    notes += cache.notes
    return history_report(target.name, dict(zip(landings, sizes, strict=True)), branch, settings, notes)


def _own_change(
    repository: Repository, target: Base, base: str | None, head: str | None, settings: Settings
) -> tuple[Reading | None, list[str]]:
    """With the notes on it."""
    try:
        with ExitStack() as cleanup:
            changes = LocalChanges(repository, cleanup, settings, found=target)
            if base or head or not repository.has_working_tree:
                source = changes.between_commits(base, head)
            else:
                source = changes.up_to_working_tree(None)
            if not source.change.files:
                return None, []
            return Analysis(source, settings, None).review.report(None, explain=False).reading, source.notes
    except GitError as error:
        return None, [f"This branch could not be placed among them, because {error}"]
