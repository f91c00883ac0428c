"""Getting both versions of the file that a hunk is in. Most edits are never asked about, so this is done late."""

import functools
from collections.abc import Callable
from importlib.util import find_spec

from sizecheck_core._internal.change import FileChange, Hunk
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.reading.versions import Version

Contents = Callable[[FileChange], tuple[bytes, bytes] | None]

_MOST_KEPT = 1000  # files, whose trees are many times their size


class Texts:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._whole = functools.lru_cache(_MOST_KEPT)(self._read)
        self._by_hunk: dict[int, tuple[Version, Version] | None] = {}  # by its id; None where the whole will do

    def versions(self, file: FileChange, hunk: Hunk) -> tuple[Version, Version]:
        """Before and after. They are the hunk's own lines if the file is not at hand, or a filter rewrote it."""
        whole = self._whole(file)
        if id(hunk) not in self._by_hunk:
            self._by_hunk[id(hunk)] = None if whole and _agree(whole, hunk) else _excerpts(file, hunk)
        versions = self._by_hunk[id(hunk)] or whole
        assert versions
        return versions

    def _read(self, file: FileChange) -> tuple[Version, Version] | None:
        contents = self._contents(file)
        if contents is None:
            return None
        return _whole_version(file.path_before, contents[0]), _whole_version(file.path, contents[1])


def _whole_version(path: str, content: bytes) -> Version:
    lines = content.split(b"\n")
    if not (language_of(path) and _has_parsers()):
        return Version(path, lines)
    from sizecheck_core._internal.reading.parsed_versions import ParsedVersion

    return ParsedVersion(path, lines)


@functools.cache
def _has_parsers() -> bool:
    return find_spec("tree_sitter") is not None


def _excerpts(file: FileChange, hunk: Hunk) -> tuple[Version, Version]:
    old = Version(file.path_before, hunk.side(b"-"), hunk.old_start)
    new = Version(file.path, hunk.side(b"+"), hunk.new_start)
    return old, new


def _agree(versions: tuple[Version, Version], hunk: Hunk) -> bool:
    old, new = versions
    return old.holds(hunk.side(b"-"), hunk.old_start) and new.holds(hunk.side(b"+"), hunk.new_start)
