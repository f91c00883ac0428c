"""Editing an index by blob ids alone, with no file on disk."""

from collections.abc import Iterable
from typing import NamedTuple

from sizecheck_core._internal.git.objects import nul_joined
from sizecheck_core._internal.git.process import Git


class Entry(NamedTuple):
    """A change to the index. With no mode, the path is removed."""

    path: str
    mode: str = ""
    blob: str = ""


def stage(git: Git, entries: Iterable[Entry], *, id_length: int) -> None:
    """Removals go first, since another file may take the place."""
    placeholder = "1" * id_length  # git wants an id in every row
    in_order = sorted(entries, key=lambda entry: bool(entry.mode))
    rows = (f"{entry.mode or 0} {entry.blob or placeholder}\t{entry.path}" for entry in in_order)
    git.run("update-index", "-z", "--index-info", stdin=nul_joined(rows))
