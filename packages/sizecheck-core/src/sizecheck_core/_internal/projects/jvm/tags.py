"""JUnit's tags and categories and TestNG's groups, by which a build gives tests to one run or another."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum, auto
from typing import TypeVar

from attrs import frozen

T = TypeVar("T")

_ON_A_TEST = (
    re.compile(r"@Tag\(([^)]*)"),
    re.compile(r"@Tags\(((?:[^()]|\([^()]*\))*)"),
    re.compile(r"@Category\(([^)]*)"),
    re.compile(r'groups ?= ?([\[{"A-Z][^)=;]*)'),
)
_IN_A_FILTER = re.compile(r"(?:(!)\s*)?([\w.$-]+)")
_WORD = re.compile(r"[^\W_]+")


class Share(IntEnum):
    """How many of a file's tests a run takes, from the most to the fewest."""

    ALL = auto()
    TAGGED = auto()  # those with a tag that it asks for
    UNSURE = auto()  # it leaves some out, which may be all
    NONE = auto()  # no tag that it asks for is to be seen


def tag_words(source: str) -> Iterator[str]:
    """They are in lower case, since a constant is mostly named after its tag."""
    for pattern in _ON_A_TEST:
        for written in pattern.findall(source):
            yield from _WORD.findall(written.lower())


@frozen
class Tags:
    wanted: frozenset[str] = frozenset()
    unwanted: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, included: Iterable[str], excluded: Iterable[str]) -> "Tags":
        """From lists or expressions of tags, or of the classes that are categories."""
        wanted: set[str] = set()
        unwanted = {tag for _, tag in _IN_A_FILTER.findall(" ".join(excluded))}
        for is_negated, tag in _IN_A_FILTER.findall(" ".join(included)):
            (unwanted if is_negated else wanted).add(tag)
        return cls(frozenset(wanted), frozenset(unwanted))

    def share_of(self, words: set[str]) -> Share:
        """For a file with these `tag_words`."""
        if self.wanted and not _any_among(self.wanted, words):
            return Share.NONE
        if _any_among(self.unwanted, words):
            return Share.UNSURE
        return Share.TAGGED if self.wanted else Share.ALL


def _any_among(tags: Iterable[str], words: set[str]) -> bool:
    return any(words.issuperset(_WORD.findall(tag.rpartition(".")[2].lower())) for tag in tags)


def runs_for(usual: Mapping[T, Share], others: Callable[[], Mapping[T, Share]]) -> list[T]:
    """The runs that it takes to cover a file: the usual ones, and further ones for what those leave out."""
    runs = [run for run, share in usual.items() if share is not Share.NONE]
    if Share.ALL in usual.values() or Share.TAGGED in usual.values():
        return runs
    on_request = others()
    tagged = [run for run, share in on_request.items() if share is Share.TAGGED]
    complete = [run for run, share in on_request.items() if share is Share.ALL]
    return runs + (tagged or complete[:1]) or [*usual, *on_request][:1]
