"""The one walk through a graph, whatever its nodes are."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Arrival(NamedTuple, Generic[T]):
    """How a node was first reached."""

    start: T
    hops: int


def walk(
    starts: Iterable[T],
    neighbours: Callable[[T], Iterable[T]],
    *,
    prepare: Callable[[Sequence[T]], object] | None = None,
    most_hops: int | None = None,
    until: Callable[[T], bool] | None = None,
) -> dict[T, Arrival[T]]:
    """Every node that the starts lead to, themselves included, nearest first.

    `prepare` is shown each level before it is followed, so that what it needs can be loaded in one batch. The walk
    ends early at a level with a node that passes `until`.
    """
    reached = {start: Arrival(start, 0) for start in starts}
    level = list(reached)
    hops = 0
    while level and hops != most_hops and not (until and any(map(until, level))):
        if prepare:
            prepare(level)
        hops += 1
        next_level = []
        for node in level:
            for neighbour in neighbours(node):
                if neighbour not in reached:
                    reached[neighbour] = Arrival(reached[node].start, hops)
                    next_level.append(neighbour)
        level = next_level
    return reached
