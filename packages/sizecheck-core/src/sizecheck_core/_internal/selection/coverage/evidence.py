"""Which tests depend on a function's body, by a recording, and whether those can be all."""

from functools import cache
from typing import NamedTuple

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import CALLABLES, Symbol
from sizecheck_core._internal.selection.coverage.callers import Callers
from sizecheck_core._internal.selection.coverage.doubts import Doubt
from sizecheck_core._internal.selection.coverage.fitting import definitions_fit
from sizecheck_core._internal.selection.coverage.habits import Habits
from sizecheck_core._internal.selection.coverage.names import TestNames
from sizecheck_core._internal.selection.coverage.recording import Context
from sizecheck_core._internal.selection.coverage.runs import Runs


class Finding(NamedTuple):
    tests: set[Symbol]
    doubt: Doubt | None = None  # why there may be others


class _Trace(NamedTuple):
    """Of one function's own runs."""

    doubt: Doubt | None
    served: tuple[Symbol, ...] = ()  # the functions that a cache may give its result to, without running it


class Evidence:
    def __init__(self, runs: Runs, names: TestNames) -> None:
        self._runs, self._names = runs, names
        self._callers = Callers(runs)
        self._habits = Habits(runs.index, runs.bodies)
        self._trace = cache(self._find_trace)

    def about(self, function: Symbol) -> Finding:
        if function.path not in self._runs.files:
            return Finding(set(), Doubt.NOT_MEASURED)
        if not definitions_fit(self._runs, function.path):
            return Finding(set(), Doubt.MISFIT)
        if not self._runs.calling(function):
            return Finding(set(), Doubt.NEVER_RAN)
        dependents = walk([function], lambda one: self._trace(one).served)
        tests = {test for one in dependents for test in self.tests_running(one)}
        doubts = (self._trace(one).doubt for one in dependents)
        return Finding(tests, next(filter(None, doubts), None))

    def tests_running(self, function: Symbol) -> set[Symbol]:
        return {test for context in self._runs.calling(function) for test in self._names.meaning(context.name)}

    def _find_trace(self, function: Symbol) -> _Trace:
        contexts = self._runs.calling(function)
        doubt = self._doubt_about(contexts)
        if doubt or not contexts:
            return _Trace(doubt)
        return self._through_callers(function, contexts)

    def _doubt_about(self, contexts: set[Context]) -> Doubt | None:
        if not all(context.name for context in contexts):
            return Doubt.OUTSIDE_TESTS
        if not all(self._names.meaning(context.name) for context in contexts):
            return Doubt.UNKNOWN_NAME
        set_up = {test.path for context in contexts if context.is_set_up for test in self._names.meaning(context.name)}
        return Doubt.SHARED_SET_UP if any(map(self._habits.has_shared_set_up, set_up)) else None

    def _through_callers(self, function: Symbol, contexts: set[Context]) -> _Trace:
        uses = self._callers.leading_to(function, contexts)
        if any(self._callers.is_made_on_loading(use, contexts) for use in uses):
            return _Trace(Doubt.OUTSIDE_TESTS)
        served = []
        for caller in sorted({function, *(use.user for use in uses)}):
            if self._habits.is_shared_set_up(caller):
                return _Trace(Doubt.SHARED_SET_UP)
            if self._habits.starts_workers(caller):
                return _Trace(Doubt.OTHER_PROCESS)
            if self._habits.keeps_a_value(caller):
                served.append(caller)
            if self._habits.is_wrapped_in_cache(caller):
                users = [self._outermost_function(use.user) for use in self._callers.uses_of(caller)]
                if not users:
                    return _Trace(Doubt.CACHED)
                served += users
        return _Trace(None, tuple(served)) if all(map(self._shows_its_calls, served)) else _Trace(Doubt.CACHED)

    def _outermost_function(self, symbol: Symbol) -> Symbol:
        return Symbol(symbol.path, self._runs.index.scopes[symbol.path].holder_of_local(symbol.names) or symbol.names)

    def _shows_its_calls(self, symbol: Symbol) -> bool:
        definition = self._runs.index.definition(symbol)
        return definition is not None and definition.kind in CALLABLES and symbol.path in self._runs.files
