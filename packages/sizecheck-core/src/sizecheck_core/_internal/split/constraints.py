"""What a split has to respect."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sizecheck_core._internal.change import Patch

_WORD = re.compile(rb"[\w$]+")


class Constraints:
    def __init__(self) -> None:
        # needs[a][b] is why b must land no later than a.
        self.needs: defaultdict[str, dict[str, str]] = defaultdict(dict)
        # What a test, a fixture or a page covers. It should land with the last of those, but may land later.
        self.covers: defaultdict[str, set[str]] = defaultdict(set)
        self.risks: dict[str, str] = {}

    def need(self, path: str, other: str, why: str) -> None:
        if path != other:
            self.needs[path].setdefault(other, why)

    def tie(self, path: str, other: str, why: str) -> None:
        self.need(path, other, why)
        self.need(other, path, why)

    def cover(self, path: str, other: str, why: str) -> None:
        if path != other:
            self.need(path, other, why)
            self.covers[path].add(other)


class EditedWords(NamedTuple):
    added: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()

    def changed(self) -> frozenset[str]:
        return self.added ^ self.removed

    def hold(self, word: str) -> bool:
        return word in self.added or word in self.removed


def edited_words(patches: Mapping[str, Patch], paths: Iterable[str]) -> dict[str, EditedWords]:
    """The words on each file's added and removed lines, for the files whose lines are known."""
    found = {}
    for path in paths:
        if path in patches:
            sides = map(b"\n".join, (patches[path].added, patches[path].removed))
            found[path] = EditedWords(*(frozenset(map(bytes.decode, set(_WORD.findall(text)))) for text in sides))
    return found
