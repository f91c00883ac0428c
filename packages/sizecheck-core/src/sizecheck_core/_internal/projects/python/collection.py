"""Which files pytest comes to, as it walks a project's folders."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import translate

from sizecheck_core._internal.basics import globs
from sizecheck_core._internal.basics.paths import file_name, folder_of, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.command_lines import values_of
from sizecheck_core._internal.projects.python.conftests import Conftests, Ignored

_NOTHING = "(?!)"


class Patterns:
    """As pytest matches paths: by name, or if a pattern has a slash, by their ends."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._names = _any_of(pattern for pattern in patterns if "/" not in pattern)
        self._ends = _any_of(f"*/{pattern}" for pattern in patterns if "/" in pattern)

    def match(self, path: str) -> bool:
        return bool(self._names.match(file_name(path)) or self._ends.match(f"/{path}"))


class Collection:
    """A place is a file, or a folder without its slash. The paths in `options` start from `folder`."""

    def __init__(
        self, conftests: Conftests, *, starts: Sequence[str], not_entered: Patterns, options: Sequence[str], folder: str
    ) -> None:
        self._conftests = conftests
        self._starts = re.compile("|".join(map(_pattern_of_start, starts)))
        self._not_entered = not_entered
        self._ignored = set(_in_repository(folder, values_of(options, "--ignore")))
        self._ignored_globs = _any_of(_in_repository(folder, values_of(options, "--ignore-glob")))
        self._verdicts: dict[str, Ignored] = {}

    def starts_at(self, place: str) -> bool:
        return self._starts.fullmatch(place) is not None

    def ignored(self, place: str) -> Ignored:
        if place not in self._verdicts:
            self._verdicts[place] = self._judge(place)
        return self._verdicts[place]

    def _judge(self, place: str) -> Ignored:
        if self.starts_at(place):
            return Ignored.NEVER
        if not place or place in self._ignored or self._ignored_globs.match(place):
            return Ignored.ALWAYS
        parent = folder_of(place)[:-1]
        if self._not_entered.match(parent) and not self.starts_at(parent):
            return Ignored.ALWAYS
        return max(self.ignored(parent), self._conftests.ignored(place))


def existing(tree: Tree, folder: str, starts: Iterable[str]) -> list[str]:
    """Those of some paths or globs that lead to anything, from the top of the repository."""
    found = []
    for start in _in_repository(folder, starts):
        below = re.compile(f"{_pattern_of_start(start)}(?:/|$)")
        plain_part = re.split(r"[*?\[]", start)[0]
        if not start or any(map(below.match, tree.below(plain_part))):
            found.append(start)
    return found


def _pattern_of_start(start: str) -> str:
    return globs.translate(start.removesuffix("/**"))


def _in_repository(folder: str, relatives: Iterable[str]) -> list[str]:
    return [path for relative in relatives if (path := join(folder, relative)) is not None]


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or _NOTHING)
