"""The smallest sets of files that can land on their own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sizecheck_core._internal.split.constraints import Constraints


class Unit(NamedTuple):
    paths: tuple[str, ...]
    needs: frozenset[int]  # other units, all earlier in the list
    covers: frozenset[int]  # those of them that this one would rather land with


def find_units(paths: Sequence[str], constraints: Constraints) -> list[Unit]:
    groups = list(_cycles(paths, {path: sorted(constraints.needs.get(path, ())) for path in paths}))
    place = {path: index for index, group in enumerate(groups) for path in group}

    def units_of(relation: Mapping[str, Iterable[str]], index: int) -> frozenset[int]:
        return frozenset(place[other] for path in groups[index] for other in relation.get(path, ())) - {index}

    return [
        Unit(tuple(sorted(group)), units_of(constraints.needs, index), units_of(constraints.covers, index))
        for index, group in enumerate(groups)
    ]


def _cycles(paths: Sequence[str], edges: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Tarjan's strongly connected components, each after those that it needs. A loop, since chains can be long."""
    order: dict[str, int] = {}
    lowest: dict[str, int] = {}
    waiting: list[str] = []
    for root in paths:
        stack = [] if root in order else [(root, iter(edges[root]), len(waiting))]
        while stack:
            path, others, start = stack[-1]
            if path not in order:
                order[path] = lowest[path] = len(order)
                waiting.append(path)
            if other := next((other for other in others if other not in order), None):
                stack.append((other, iter(edges[other]), len(waiting)))
                continue
            stack.pop()
            lowest[path] = min(lowest[other] for other in (path, *edges[path]) if other in lowest)
            if lowest[path] == order[path]:
                group, waiting[start:] = waiting[start:], []
                for member in group:
                    del lowest[member]
                yield group
