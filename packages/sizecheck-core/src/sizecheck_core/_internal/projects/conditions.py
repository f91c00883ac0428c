"""What compilers share when they build code only on a condition: this machine, and the search for switches to set."""

import functools
import sys
from collections.abc import Collection, Iterator
from itertools import combinations
from typing import NamedTuple

ELSEWHERE = "other-platforms"  # the suite of the tests that this machine cannot build, whose command runs none

_MOST_SWITCHES = 10  # beyond which there are too many combinations to try


class Machine(NamedTuple):
    """In Python's words, which each toolchain spells in its own way."""

    system: str
    processor: str


@functools.cache
def this_machine() -> Machine:
    import platform

    return Machine(sys.platform.rstrip("0123456789"), platform.machine().lower())


def fewest_first(switches: Collection[str]) -> Iterator[tuple[str, ...]]:
    """The ways to set some of them, from none to all."""
    ordered = sorted(switches)
    count = len(ordered)
    for size in range(count + 1) if count <= _MOST_SWITCHES else (0, 1, 2, count):
        yield from combinations(ordered, size)
