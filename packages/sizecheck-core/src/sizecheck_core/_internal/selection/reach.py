"""Which tests each definition of a search reaches.

A method is followed by its name where its receiver is unknown, which would soon reach everything. So a caller counts
only for the tests that also reach the method's type. Sets of tests are bit masks, with a bit for each case:
a test, a group of tests or a file. A group's own bit stands for those of its tests that the search did not come to.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from sizecheck_core._internal.code.model import Role, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.selection.cases import case_around
from sizecheck_core._internal.selection.search import Search

K = TypeVar("K")

EVERY_TEST = -1


class Reach:
    def __init__(self, index: Index, search: Search) -> None:
        self._index = index
        self.search = search
        self._steps = search.steps
        self._own_cases = {symbol: case for symbol in search.steps if (case := self._case_that_runs(symbol))}
        cases = set(self._own_cases.values())
        for tests in search.loaders.values():
            cases.update(map(Symbol, tests))
        self._cases = sorted(cases)
        self._within: defaultdict[Symbol, int] = defaultdict(int)
        for place, (path, names) in enumerate(self._cases):
            for depth in range(len(names) + 1):
                self._within[Symbol(path, names[:depth])] |= 1 << place
        self.file_masks = defaultdict(int, {case.path: self._within[Symbol(case.path)] for case in self._cases})
        self._able_to_reach: dict[tuple[str, str], int] = {}
        self.masks = self._solve()

    def _case_that_runs(self, symbol: Symbol) -> Symbol | None:
        """A helper is run by its users. What has none is run by the runner, for the tests around it."""
        if not self.search.stepper.is_test_code(symbol):
            return None
        case, step = case_around(self._index, symbol), self._steps[symbol]
        return case if case == symbol or not (step.users or step.callers) else None

    def own_tests(self, symbol: Symbol) -> int:
        """The tests that it is, or that the runner runs it for."""
        return self._within[self._own_cases[symbol]] if symbol in self._own_cases else 0

    def cases_in(self, mask: int) -> Iterator[Symbol]:
        while mask:
            lowest = mask & -mask
            yield self._cases[lowest.bit_length() - 1]
            mask -= lowest

    def _solve(self) -> dict[Symbol, int]:
        """Each definition takes on the tests of its users, until none gains any more."""
        masks = self._first_masks()
        feeds = defaultdict(list)
        for symbol, step in self._steps.items():
            for other in (*step.users, *step.callers, step.owner):
                feeds[other].append(symbol)
        pending = list(self._steps)
        while pending:
            stale: list[Symbol] = []
            for symbol in reversed(pending):
                step = self._steps[symbol]
                mask = masks[symbol] | union(masks, step.users)
                if step.owner:
                    mask |= union(masks, step.callers) & self._holding(step.owner, masks)
                if mask != masks[symbol]:
                    masks[symbol] = mask
                    stale += feeds[symbol]
            pending = list(dict.fromkeys(stale))
        return masks

    def _first_masks(self) -> dict[Symbol, int]:
        loading: dict[str, int] = {}
        for group, tests in self.search.loaders.items():
            loading |= dict.fromkeys(group, union(self.file_masks, tests))
        masks = {}
        for symbol, step in self._steps.items():
            masks[symbol] = self.own_tests(symbol)
            if step.widens:  # a type that only vouches for a method was not worth following by imports
                masks[symbol] |= loading.get(symbol.path, EVERY_TEST) & self._any_test_for(symbol.path)
        return masks

    def _holding(self, owner: Symbol, masks: Mapping[Symbol, int]) -> int:
        """The tests that may hold a value of a type. One that nothing names is made in a way that cannot be seen."""
        definition = self._index.definition(owner)
        is_run_by_name = definition and Role.TEST in definition.roles and owner.path in self._index.sources.tests
        return masks[owner] if self._steps[owner].users or is_run_by_name else self._any_test_for(owner.path)

    def _any_test_for(self, path: str) -> int:
        """Those of every project that depends on the file's."""
        sources = self._index.sources
        if path not in sources:
            return EVERY_TEST
        key = (sources.language(path).family, sources.root_of(path))
        if key not in self._able_to_reach:
            able = (test for test in list(self.file_masks) if self._index.projects.can_reach(test, path))
            self._able_to_reach[key] = union(self.file_masks, able)
        return self._able_to_reach[key]


def union(masks: Mapping[K, int], keys: Iterable[K]) -> int:
    mask = 0
    for key in keys:
        mask |= masks[key]
    return mask
