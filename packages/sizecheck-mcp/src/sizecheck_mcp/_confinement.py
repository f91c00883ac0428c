"""Where a call may read: its repository, all that git would follow from there, and the files that it names."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import attrs

from sizecheck_core import InputError

_ALTERNATE = "alternate: "
_NETWORK_PROTOCOLS = "git:http:https:ssh"
_REPOSITORY_VARIABLES = ("GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE")


class Confinement:
    """With no allowed folders, a call may read anywhere."""

    def __init__(self, allowed: Sequence[str]) -> None:
        self._allowed = [Path(folder) for folder in allowed]

    def enter(self, arguments: Any) -> Any:
        """Confine this process, and return a tool's arguments with their paths found."""
        if self._allowed:
            arguments = attrs.evolve(arguments, root=self._enter_root(arguments.root))
        root = arguments.root or "."
        if timings := getattr(arguments, "timings", None):
            arguments = attrs.evolve(arguments, timings=tuple(self._file(root, name) for name in timings))
        if (coverage := getattr(arguments, "coverage", None)) is not None:
            arguments = attrs.evolve(arguments, coverage=self._file(root, coverage))
        return arguments

    def _enter_root(self, asked: str | None) -> str:
        root = _real(asked or ".")
        if asked:
            self._require("root", [root])
        elif not self._holds(root):
            root = self._allowed[0]
        home = min(folder for folder in self._allowed if root.is_relative_to(folder))
        # Without a ceiling, git would go on up to a repository that holds the allowed folder.
        os.environ["GIT_CEILING_DIRECTORIES"] = str(home.parent)
        # These would have git answer here for another repository than the one that core finds at the root.
        for name in _REPOSITORY_VARIABLES:
            os.environ.pop(name, None)
        # A partial clone would fetch what it lacks from any folder that it calls its remote.
        os.environ.setdefault("GIT_ALLOW_PROTOCOL", _NETWORK_PROTOCOLS)
        if not all(map(self._holds, _places_of_repository(root))):
            raise InputError(
                "this repository keeps some of its data outside the folders that this server may read",
                "If it is a linked worktree or borrows objects, start the server with `--allow` for that folder too.",
            )
        return str(root)

    def _file(self, root: str, name: str) -> str:
        """An agent names a file from `root`."""
        path = _real(root, name)
        self._require(name, [path, *map(_real, path.glob("*.xml"))] if path.is_dir() else [path])
        return str(path)

    def _require(self, name: str, places: Iterable[Path]) -> None:
        if self._allowed and not all(map(self._holds, places)):
            hint = f"Use one below {', '.join(map(str, self._allowed))}."
            raise InputError(f"{name} is outside the folders that this server may read", hint)

    def _holds(self, place: Path) -> bool:
        return any(place.is_relative_to(folder) for folder in self._allowed)


def _real(*parts: str | Path) -> Path:
    path = os.path.join(*parts)
    if "\0" in path:
        raise InputError("a path holds a NUL character", "Leave it out.")
    return Path(os.path.realpath(path))


def _places_of_repository(root: Path) -> Iterator[Path]:
    """Its working tree, its git folders, the object stores that it borrows from, and where their links lead.

    Each is given before anything in it is looked at. A folder that is in no repository has none.
    """
    own, common, top = (
        _ask_git(root, "rev-parse", "--path-format=absolute", question)
        for question in ("--git-dir", "--git-common-dir", "--show-toplevel")
    )
    if top:
        yield _real(top)
    for folder in {own, common} - {""}:
        yield from _with_link_targets(_real(folder))
    for row in _ask_git(root, "-c", "core.quotePath=false", "count-objects", "-v").split("\n"):
        if row.startswith(f'{_ALTERNATE}"'):
            raise InputError("this repository borrows objects from a folder with a strange name", "Rename that folder.")
        if row.startswith(_ALTERNATE):
            yield from _with_link_targets(_real(root, row.removeprefix(_ALTERNATE)))


def _with_link_targets(top: Path) -> Iterator[Path]:
    """But for hooks, which are often links and are never read."""
    places = [top]
    for place in places:
        yield place
        for folder, folders, files in os.walk(place):
            folders[:] = [name for name in folders if name != "hooks"]
            paths = (os.path.join(folder, name) for name in (*folders, *files) if name != "hooks")
            places += {_real(path) for path in paths if os.path.islink(path)}.difference(places)


def _ask_git(root: Path, *arguments: str) -> str:
    """Empty if git has no answer, which core then explains."""
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # or Windows would look for git in the current folder first
    try:
        done = subprocess.run(["git", *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return ""
    return os.fsdecode(done.stdout).removesuffix("\n")
