"""Going outwards from the changed definitions, one step at a time, for as long as the budget lasts."""

from collections.abc import Iterable, Mapping, Sequence

from sizecheck_core._internal.basics.walk import Arrival, walk
from sizecheck_core._internal.code.model import Definition, Signature, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.selection import weights
from sizecheck_core._internal.selection.steps import Step, Stepper

_GIVEN_UP = Step(widens=True)
_FEW_WIDENINGS = 20


class Search:
    """`removed` has the definitions that the change took away; `overloads`, the edited ones among a seed's own."""

    def __init__(
        self,
        index: Index,
        seeds: Sequence[Symbol],
        removed: Mapping[Symbol, Definition],
        overloads: Mapping[Symbol, Sequence[Signature]],
    ) -> None:
        self._index = index
        self._overloads = dict(overloads)
        budget = weights.budget_for(len(index.sources.paths))
        self.stepper = Stepper(index, removed, budget.common_word)
        self._parsed = {seed.path for seed in seeds}
        self._most_parsed = budget.files + len(self._parsed)
        self._is_spent = False

        self.steps: dict[Symbol, Step] = {}
        self._explore(seeds)
        self.affected = list(self.steps)  # nearest first
        self.was_cut_short = self._is_spent
        # For each group of files that widen, the tests that load one of them.
        self.loaders = {group: self._tests_loading(group) for group in self._widened_groups()}
        # A method counts only for tests that also reach its type, so the types are followed too.
        while owners := {step.owner for step in self.steps.values() if step.owner}.difference(self.steps):
            self._explore(sorted(owners))

    def _explore(self, starts: Iterable[Symbol]) -> None:
        walk(starts, self._take_step, prepare=self._afford)

    def _afford(self, level: Sequence[Symbol]) -> None:
        """Parse what a level needs in one batch, unless that is more than is left."""
        if self._is_spent:
            return
        needed: set[str] = set()
        for symbol in level:
            needed.update(path for path in self.stepper.files_needed(symbol) if path not in self._parsed)
            if len(self._parsed) + len(needed) > self._most_parsed:
                self._is_spent = True
                return
        self._parsed |= needed
        self._index.scopes.load(sorted(needed))

    def _take_step(self, symbol: Symbol) -> list[Symbol]:
        step = _GIVEN_UP if self._is_spent else self.stepper.step_from(symbol)
        if symbol in self._overloads:
            step = self.stepper.to_callers_of(self._overloads[symbol], symbol, step)
        self.steps[symbol] = step
        onward = [*step.users, *step.callers]
        for other in (*step.users, *step.callers):
            # Any of a user's overloads may be the one, so they no longer count apart.
            if self._overloads.pop(other, None) and other in self.steps:
                onward += self._take_step(other)
        return [other for other in onward if other not in self.steps]

    def _widened_groups(self) -> list[tuple[str, ...]]:
        """Each widened file gets its own search by imports, unless too many would be long ones."""
        widened = sorted({symbol.path for symbol, step in self.steps.items() if step.widens})
        if self.was_cut_short:
            return [tuple(widened)]
        self._index.far_imports.search(widened)
        imported = [path for path in widened if self._index.far_imports.importers_of(path)]
        if len(imported) <= _FEW_WIDENINGS:
            return [(path,) for path in widened]
        return [tuple(imported), *((path,) for path in sorted(set(widened) - set(imported)))]

    def _tests_loading(self, paths: Sequence[str]) -> dict[str, Arrival[str]]:
        loaders = self._index.far_imports.loaders_of(paths)
        return {path: arrival for path, arrival in loaders.items() if path in self._index.sources.tests}
