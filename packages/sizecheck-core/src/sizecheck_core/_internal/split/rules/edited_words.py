"""The words on each file's changed lines, which show what it was edited for."""

import re
from collections.abc import Iterable, Mapping

from sizecheck_core._internal.change import Patch

_WORD = re.compile(rb"[\w$]+")


class EditedWords:
    def __init__(self, patches: Mapping[str, Patch], paths: Iterable[str]) -> None:
        known = [path for path in paths if path in patches]
        self._added = {path: _words_in(patches[path].added) for path in known}
        self._removed = {path: _words_in(patches[path].removed) for path in known}

    def added(self, path: str) -> frozenset[str]:
        return self._added.get(path, frozenset())

    def removed(self, path: str) -> frozenset[str]:
        return self._removed.get(path, frozenset())

    def on_one_side(self, path: str) -> frozenset[str]:
        return self.added(path) ^ self.removed(path)

    def may_hold(self, path: str, word: str) -> bool:
        """A file whose lines are not known may have been edited for anything."""
        return path not in self._added or word in self._added[path] or word in self._removed[path]


def _words_in(lines: Iterable[bytes]) -> frozenset[str]:
    return frozenset(word.decode() for word in set(_WORD.findall(b"\n".join(lines))))
