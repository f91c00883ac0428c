"""Which tests some definitions reach, and by what chain.

The search goes outwards from the definitions, one `Step` at a time. A method is followed by its name, which would
soon reach everything; so a test only counts if it also reaches the method's class. Sets of tests are bit masks.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.graph.loaders import loaders_of
from sizecheck_core._internal.impact.steps import BUDGET, Node, Step, budget_for, step_from
from sizecheck_core._internal.languages.facts import MODULE, Definition

K = TypeVar("K")
Chain = tuple[Node, ...]

_FEW_WIDENINGS = 20
_DOUBT_PER_IMPORT = 0.7
_NEARLY_ALL = 0.8
_EVERY_TEST = -1
_GIVEN_UP = Step(widens=True)


class Hit(NamedTuple):
    chain: Chain  # from a changed definition to the test, or as far as definitions could be followed
    imports: int | None  # hops by imports from there on, if any were needed
    chance: float  # roughly, that the chain is ever run
    chances: float  # the same, summed over the test file's definitions


class Reach:
    def __init__(self, graph: Graph, seeds: Iterable[Node], removed: Mapping[Node, Definition]) -> None:
        self._graph, self._removed = graph, removed
        self._seeds = sorted(set(seeds))
        self._steps: dict[Node, Step] = {}
        # A change of many files gets the usual budget to start from.
        self._most_files = min(BUDGET.files, budget_for(graph).files + len({seed.path for seed in self._seeds}))
        self._files: set[str] = set()
        self._explore(self._seeds, is_first=True)
        self.was_cut_short = any(step is _GIVEN_UP for step in self._steps.values())
        groups = self._groups(sorted({node.path for node, step in self._steps.items() if step.widens}))
        self._loaders = {
            group: {path: way for path, way in loaders_of(graph, group).items() if path in graph.tests}
            for group in groups
        }
        if self.was_cut_short:  # so the classes could not be followed to their ends either
            self._steps |= {
                step.owner: _GIVEN_UP for step in self._steps.values() if step.owner and step.owner not in self._steps
            }
        while owners := {step.owner for step in self._steps.values() if step.owner and step.owner not in self._steps}:
            self._explore(owners)
        cases = {_case_of(node) for node in self._steps if node.path in graph.tests}
        cases.update(Node(path, MODULE) for tests in self._loaders.values() for path in tests)
        self._bits = {case: 1 << place for place, case in enumerate(cases)}
        self._file_masks: defaultdict[str, int] = defaultdict(int)
        for case, bit in self._bits.items():
            self._file_masks[case.path] |= bit
        self._masks = self._solve()

    def _explore(self, nodes: Iterable[Node], *, is_first: bool = False) -> None:
        level = sorted(nodes)
        widened: list[str] = []
        while level:
            files = {node.path for node in level}
            if len(self._files | files) > self._most_files or self._reaches_most(widened):
                self._steps.update(dict.fromkeys(level, _GIVEN_UP))
                return
            self._files |= files
            self._graph.tree.load_facts(path for path in files if path in self._graph.sources)
            self._graph.search(files)
            steps = {node: step_from(self._graph, node, self._removed.get(node)) for node in level}
            self._steps.update(steps)
            widened = sorted({node.path for node, step in steps.items() if step.widens}) if is_first else []
            found = {other for step in steps.values() for other in (*step.users, *step.callers)}
            level = sorted(found.difference(self._steps))

    def _groups(self, widened: Sequence[str]) -> list[tuple[str, ...]]:
        """Each widened file gets its own search by imports, unless too many would be long ones."""
        if self.was_cut_short:
            return [tuple(widened)]
        imported = {path for path, dependents in self._graph.dependents_of(widened).items() if dependents}
        shared = imported if len(imported) > _FEW_WIDENINGS else set()
        return [tuple(sorted(shared)), *((path,) for path in widened if path not in shared)]

    def _reaches_most(self, widened: Sequence[str]) -> bool:
        """In a large project, there is no point in going on once nearly every test is selected."""
        if not widened or budget_for(self._graph) is BUDGET:
            return False
        return len(self._graph.tests.intersection(loaders_of(self._graph, widened))) > _NEARLY_ALL * len(
            self._graph.tests
        )

    def _solve(self) -> dict[Node, int]:
        """For each node, the tests that it reaches."""
        loaded: dict[str, int] = {}
        for group, tests in self._loaders.items():
            loaded |= dict.fromkeys(group, _union(self._file_masks, tests))
        masks, feeds = {}, defaultdict(list)
        for node, step in self._steps.items():
            # A class that only vouches for a method is not worth following by imports.
            masks[node] = self._own_tests(node) | (loaded.get(node.path, _EVERY_TEST) if step.widens else 0)
            for other in (*step.users, *step.callers, step.owner):
                feeds[other].append(node)
        pending = list(self._steps)
        while pending:
            grown = []
            for node in reversed(pending):
                users, callers, owner, *_ = self._steps[node]
                mask = masks[node] | _union(masks, users)
                if owner:  # a class that nothing names is made in some way that cannot be seen
                    mask |= _union(masks, callers) & (masks[owner] if self._is_named(owner) else _EVERY_TEST)
                if mask != masks[node]:
                    masks[node] = mask
                    grown += feeds[node]
            pending = list(dict.fromkeys(grown))
        return masks

    def _is_named(self, owner: Node) -> bool:
        return bool(self._steps[owner].users) or (owner.path in self._graph.tests and "test" in owner.name.lower())

    def _own_tests(self, node: Node) -> int:
        return self._file_masks.get(node.path, 0) if node.name == MODULE else self._bits.get(_case_of(node), 0)

    def reaches_a_test(self, seed: Node) -> bool:
        return bool(self._masks[seed])

    def chances_from(self, seeds: Sequence[Node], tests: Container[str]) -> dict[Node, float]:
        """For each test in these files that the seeds reach, a rough chance that it runs them. MODULE is any test."""
        found: dict[Node, float] = {}
        wanted = {bit: case for case, bit in self._bits.items() if case.path in tests}
        any_wanted = sum(wanted)
        for doubt, chain, mask in self._likeliest_chains([seed for seed in seeds if seed in self._masks], any_wanted):
            own = mask & self._own_tests(chain[-1])
            for bits, more in (own, 0), (mask if self._steps[chain[-1]].widens else 0, _DOUBT_PER_IMPORT):
                while bits:
                    case, bits = wanted[bits & -bits], bits & (bits - 1)  # the lowest bit, and the rest
                    for place in (case, Node(case.path, MODULE)):
                        found[place] = max(found.get(place, 0), math.exp(-doubt - more))
        return found

    def hits(self) -> dict[str, Hit]:
        hits: dict[str, Hit] = {}
        ways: dict[str, tuple[Chain, float]] = {}
        arrived: defaultdict[str, int] = defaultdict(int)
        for doubt, chain, mask in self._likeliest_chains(self._seeds):
            node, chance = chain[-1], math.exp(-doubt)
            if mask & self._own_tests(node):
                first = hits.get(node.path) or Hit(chain, None, chance, 0)
                hits[node.path] = first._replace(chances=first.chances + chance)
            if self._steps[node].widens:
                ways.setdefault(node.path, (chain, doubt))
                arrived[node.path] |= mask
        for group, tests in self._loaders.items():
            mask, reached = _union(arrived, group), [path for path in group if path in ways]
            for path, (start, hops) in tests.items():
                if mask & self._file_masks[path]:
                    chain, doubt = ways.get(start) or ways[reached[0]]
                    chance = math.exp(-doubt - _DOUBT_PER_IMPORT * (hops + 1))
                    if path not in hits or hits[path].chance < chance:
                        hits[path] = Hit(chain, hops, chance, chance + (hits[path].chances if path in hits else 0))
        return hits

    def _likeliest_chains(self, seeds: Sequence[Node], tests: int = _EVERY_TEST) -> Iterator[tuple[float, Chain, int]]:
        """Least doubtful first, each chain with the tests for which it is the first to get to its last node."""
        pending: list[tuple[float, int, Chain, int]] = [
            (0, at, (seed,), self._masks[seed] & tests) for at, seed in enumerate(seeds)
        ]
        seen: defaultdict[Node, int] = defaultdict(int)
        order = len(pending)
        while pending:
            doubt, _, chain, mask = heapq.heappop(pending)
            if not (mask := mask & ~seen[chain[-1]]):
                continue
            seen[chain[-1]] |= mask
            yield doubt, chain, mask
            step = self._steps[chain[-1]]
            for nodes, more in zip((step.users, step.callers), step.doubts, strict=True):
                for node in nodes:
                    if new := mask & self._masks[node] & ~seen[node]:
                        heapq.heappush(pending, (doubt + more, order := order + 1, (*chain, node), new))


def _case_of(node: Node) -> Node:
    """The methods of a test class share what their set-up made."""
    return Node(node.path, node.name.partition(".")[0])


def _union(masks: Mapping[K, int], keys: Iterable[K]) -> int:
    union = 0
    for key in keys:
        union |= masks[key]
    return union
