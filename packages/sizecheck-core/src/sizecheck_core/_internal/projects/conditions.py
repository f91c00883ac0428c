"""What compilers share when they build code only on a condition: this machine, and the search for switches to set."""

import functools
import re
import sys
from collections.abc import Callable, Collection, Iterator
from itertools import chain, combinations, islice
from typing import NamedTuple

ELSEWHERE = "other-platforms"  # the suite of the tests that this machine cannot build, whose command runs none

_MOST_TRIES = 2**10  # which is every way to set ten switches
_PIECE = re.compile(r"\w*+\s*+\(|\w+|\s+|.")


class Machine(NamedTuple):
    """In Python's words, which each toolchain spells in its own way."""

    system: str
    processor: str


@functools.cache
def this_machine() -> Machine:
    import platform

    return Machine(sys.platform.rstrip("0123456789"), platform.machine().lower())


def fewest_first(switches: Collection[str]) -> Iterator[tuple[str, ...]]:
    """The ways to set some of them, from none to all. Of many, only the first ways and the last."""
    ordered = tuple(sorted(switches))
    ways = chain.from_iterable(combinations(ordered, size) for size in range(len(ordered)))
    yield from islice(ways, _MOST_TRIES)
    yield ordered


def inside_out(expression: str, value_of: Callable[[str, str], str]) -> str:
    """Puts a value in place of each pair of brackets. `value_of` gets the name before them, and what they hold."""
    levels: list[list[str]] = [[]]
    for piece in _PIECE.findall(expression):
        if piece.endswith("("):
            levels.append([piece])
        elif piece == ")" and len(levels) > 1:
            opening, *inside = levels.pop()
            levels[-1].append(value_of(opening[:-1].strip(), "".join(inside)))
        else:
            levels[-1].append(piece)
    return "".join(chain.from_iterable(levels))
