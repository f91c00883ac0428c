"""`open_change`: from a choice of change to a value that every analysis can read."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, Literal

from sizecheck_core._internal.errors import InputError, SizecheckError
from sizecheck_core._internal.sources.source import Source

DefaultChange = Literal["commits", "branch", "uncommitted"]


class OpenChange:
    """A change that is ready for questions. It is valid inside its `with open_change(...)` block."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @property
    def summary(self) -> str:
        """Which change this is, in words."""
        return self._source.summary

    @property
    def is_empty(self) -> bool:
        return not self._source.change.files

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know about how the change was measured."""
        return self._source.change.notes


@contextmanager
def open_change(
    *,
    root: str | os.PathLike[str] | None = None,
    base: str | None = None,
    head: str | None = None,
    since: str | None = None,
    staged: bool = False,
    input: bytes | str | Mapping[str, Any] | None = None,
    default: DefaultChange = "commits",
) -> Iterator[OpenChange]:
    """Choose a change, as the command's flags of the same names do.

    `input` is the content itself, not a file name. With no selector, `default` decides: the branch's `commits`, the
    whole `branch` with its uncommitted files, or only what is `uncommitted`.
    """
    chosen = {"base": base or head, "since": since, "staged": staged or None, "input": input}
    if len(given := [name for name, value in chosen.items() if value is not None]) > 1:
        raise InputError(f"{' and '.join(given)} each choose a change", "Give only one of them.")
    for name, value in {"base": base, "head": head, "since": since}.items():
        if value == "":
            raise InputError(f"{name} is empty", "Name a branch or a commit, or leave it out.")
    with ExitStack() as cleanup:
        try:
            if input is not None:
                from sizecheck_core._internal.sources.pasted import read_pasted

                source = read_pasted(input)
            else:
                from sizecheck_core._internal.git.repository import Repository
                from sizecheck_core._internal.sources import local

                repository = Repository.find(None if root is None else os.fspath(root))
                if staged:
                    source = local.up_to_index(repository, cleanup)
                elif since or (default == "branch" and not given):
                    source = local.up_to_working_tree(repository, cleanup, since)
                elif default == "uncommitted" and not given:
                    source = local.up_to_working_tree(repository, cleanup, "HEAD", mention_branch=True)
                else:
                    source = local.between_commits(repository, cleanup, base, head)
        except OSError as error:
            raise SizecheckError(
                f"a file could not be used: {error}", "Check its permissions and free space."
            ) from None
        yield OpenChange(source)
