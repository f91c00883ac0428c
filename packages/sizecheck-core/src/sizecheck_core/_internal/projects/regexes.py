"""The regular expressions in a project's settings. One that could take for ever to match is not tried."""

import functools
import re
import warnings
from itertools import pairwise

from attrs import Factory, define

_TOKEN = re.compile(
    r"(?P<opening>\((?:\?(?:[:=!>]|<[=!]|P?<\w+>))?)"
    r"|(?P<repeat>[*+]|\{\d*+,?\d*+\})[?+]?|(?P<option>\?)[?+]?"
    r"|\[\^?\]?(?:[^\]\\]|\\.)*+\]?|\\?.",
    re.DOTALL,
)
_PLAIN = re.compile(r"(?:[\w/@ -]|\\\W)+")
_WAYS_OF_A_REPEAT = 10
_MOST_WAYS = 10**7


@functools.lru_cache(maxsize=1024)
def compiled(source: str) -> re.Pattern[str] | None:
    """None for an expression that Python cannot read, or cannot be trusted with."""
    try:
        with warnings.catch_warnings(action="error"):
            pattern = re.compile(source)
    except (re.error, Warning, RecursionError, OverflowError, ValueError):
        return None
    return pattern if _ways_to_match(source) < _MOST_WAYS else None


@define
class _Group:
    """As much of one as has been read."""

    start: int
    of_earlier_choices: int = 0
    of_this_choice: int = 1
    of_last_item: int = 1
    choices: list[str] = Factory(list)

    def add(self, ways: int) -> None:
        self.of_this_choice = min(self.of_this_choice * self.of_last_item, _MOST_WAYS)
        self.of_last_item = ways

    def end_choice(self, source: str, end: int) -> None:
        self.add(1)
        self.choices.append(source[self.start : end])
        self.of_earlier_choices += self.of_this_choice
        self.start, self.of_this_choice = end + 1, 1

    @property
    def is_decided(self) -> bool:
        """Whether its choices are plain words, of which only one can match."""
        words = sorted(self.choices)
        return all(map(_PLAIN.fullmatch, words)) and not any(b.startswith(a) for a, b in pairwise(words))

    @property
    def ways(self) -> int:
        return 1 if self.is_decided else self.of_earlier_choices

    @property
    def can_be_repeated(self) -> bool:
        """A path has too few separators for the ways to share them out to matter."""
        return self.ways == 1 or all(choice.endswith(("/", r"\.")) for choice in self.choices)


def _ways_to_match(source: str) -> int:
    """Roughly how many there are to try before it fails."""
    groups = [_Group(0)]
    can_be_repeated = True
    for token in _TOKEN.finditer(source):
        group = groups[-1]
        if token["repeat"]:
            group.of_last_item *= _WAYS_OF_A_REPEAT if can_be_repeated else _MOST_WAYS
        elif token["option"]:
            group.of_last_item += 1
        elif token["opening"]:
            groups.append(_Group(token.end()))
        elif token[0] == "|":
            group.end_choice(source, token.start())
        elif token[0] == ")" and len(groups) > 1:
            groups.pop().end_choice(source, token.start())
            groups[-1].add(group.ways)
            can_be_repeated = group.can_be_repeated
        else:
            group.add(1)
            can_be_repeated = True
    groups[0].end_choice(source, len(source))
    return groups[0].ways
