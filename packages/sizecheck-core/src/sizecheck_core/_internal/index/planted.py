"""Whether a commit may have put a file in place. A cache that a change brings along could say anything of it."""

import os
from collections.abc import Iterator

from sizecheck_core._internal.git.objects import nul_split
from sizecheck_core._internal.git.repository import Repository

_COMPANIONS = ("-journal", "-wal")  # SQLite replays these into the database


def is_planted(database: str, repository: Repository) -> bool:
    """Git tracks it, or a link or a submodule on the way to it."""
    if not repository.has_working_tree:
        return False
    real = os.path.realpath(database)
    places = [*_steps_to(os.path.abspath(database)), *_steps_to(real), *(real + ending for ending in _COMPANIONS)]
    top = os.path.join(repository.top, "")
    inside = [place.removeprefix(top).replace(os.sep, "/") for place in places if place.startswith(top)]
    if not inside:
        return False
    # Many file systems take no notice of case.
    tracked = {name.casefold() for name in nul_split(repository.git.run("ls-files", "-z"))}
    return any(place.casefold() in tracked for place in inside)


def _steps_to(path: str) -> Iterator[str]:
    """The path and each folder above it, with every link but its own last name resolved."""
    while name := os.path.basename(path):
        path = os.path.dirname(path)
        yield os.path.join(os.path.realpath(path), name)
