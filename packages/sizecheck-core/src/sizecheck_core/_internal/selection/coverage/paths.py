"""Finding the repository's files among paths that were written somewhere else."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from sizecheck_core._internal.basics.paths import file_name

_INSTALLED = ("site-packages/", "dist-packages/", "node_modules/")
_MOST_PARTS = 100  # of a path, to compare


class _Match(NamedTuple):
    path: str
    move: tuple[str, str]  # the folder there, and the folder here that it stands for


def local_paths(recorded: Iterable[str], files: Collection[str]) -> dict[str, str]:
    """The file here for each recorded path that has one.

    Where several end alike, it is the one whose folder most other paths agree on.
    """
    tidy = {path: _tidied(path) for path in recorded}
    by_ending = _by_ending(files, set(map(file_name, tidy.values())))
    matches = {path: list(_matches(tidy[path], by_ending)) for path in tidy}
    votes = Counter(match.move for its_matches in matches.values() for match in its_matches)

    def support(match: _Match) -> tuple[int, int, bool]:
        there, here = match.move
        return votes[match.move], -len(there), not here

    local = {}
    for path, its_matches in matches.items():
        most = max(map(support, its_matches), default=None)
        best = [match.path for match in its_matches if support(match) == most]
        if len(best) == 1:
            local[path] = best[0]
    return local


def _tidied(path: str) -> str:
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
    return posixpath.normpath(path.replace("\\", "/"))


def _endings(path: str) -> list[str]:
    """From the whole path down to the file's name."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))[-_MOST_PARTS:]]


def _by_ending(files: Collection[str], names: Collection[str]) -> dict[str, list[str]]:
    by_ending: dict[str, list[str]] = {}
    for path in files:
        if file_name(path) in names:
            for ending in _endings(path):
                by_ending.setdefault(ending, []).append(path)
    return by_ending


def _matches(recorded: str, by_ending: Mapping[str, list[str]]) -> Iterator[_Match]:
    seen: set[str] = set()
    for ending in _endings(recorded):
        there = recorded.removesuffix(ending)
        is_whole = not there.strip("./") or there.endswith(_INSTALLED)
        for path in by_ending.get(ending, ()):
            # A bare name in another folder, such as `utils.py`, is no evidence.
            if path not in seen and (is_whole or path == ending or "/" in ending):
                seen.add(path)
                yield _Match(path, (there, path.removesuffix(ending)))
        if there.endswith(_INSTALLED):  # what is shorter would match a part of someone else's package
            return
