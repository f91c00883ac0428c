"""The smallest sets of files that can land on their own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import frozen

from sizecheck_core._internal.split.constraints import Constraints


@frozen
class Unit:
    paths: tuple[str, ...]
    needs: frozenset[int]  # other units, all earlier in the list
    covers: frozenset[int]  # those of them that this one would rather land with


def find_units(paths: Sequence[str], constraints: Constraints) -> list[Unit]:
    groups = _Cycles({path: sorted(constraints.needs.get(path, ())) for path in paths}).groups
    unit_of: dict[str, int] = {}
    for number, group in enumerate(groups):
        unit_of |= dict.fromkeys(group, number)

    def related(number: int, relation: Mapping[str, Iterable[str]]) -> frozenset[int]:
        others: set[int] = set()
        for path in groups[number]:
            others.update(unit_of[other] for other in relation.get(path, ()))
        return frozenset(others - {number})

    return [
        Unit(tuple(sorted(group)), related(number, constraints.needs), related(number, constraints.covers))
        for number, group in enumerate(groups)
    ]


class _Cycles:
    """Tarjan's strongly connected components, each after those that it needs. A loop, since chains can be long."""

    def __init__(self, edges: Mapping[str, Sequence[str]]) -> None:
        self._edges = edges
        self._order: dict[str, int] = {}
        self._lowest: dict[str, int] = {}  # only of the paths that are in no group yet
        self._waiting: list[str] = []
        self.groups: list[list[str]] = []
        for root in edges:
            if root not in self._order:
                self._visit(root)

    def _visit(self, root: str) -> None:
        stack = [self._enter(root)]
        while stack:
            path, others, place = stack[-1]
            if unvisited := next((other for other in others if other not in self._order), None):
                stack.append(self._enter(unvisited))
            else:
                stack.pop()
                self._leave(path, place)

    def _enter(self, path: str) -> tuple[str, Iterator[str], int]:
        self._order[path] = self._lowest[path] = len(self._order)
        self._waiting.append(path)
        return path, iter(self._edges[path]), len(self._waiting) - 1

    def _leave(self, path: str, place: int) -> None:
        self._lowest[path] = min(self._lowest[other] for other in (path, *self._edges[path]) if other in self._lowest)
        if self._lowest[path] == self._order[path]:
            self.groups.append(self._waiting[place:])
            del self._waiting[place:]
            for member in self.groups[-1]:
                del self._lowest[member]
