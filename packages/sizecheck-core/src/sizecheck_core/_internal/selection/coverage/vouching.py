"""Which of a change's seeds a recording can answer for, and with what tests."""

from collections.abc import Collection

from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import CALLABLES, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.selection.coverage.additions import Additions
from sizecheck_core._internal.selection.coverage.bodies import Bodies
from sizecheck_core._internal.selection.coverage.doubts import Doubt
from sizecheck_core._internal.selection.coverage.gaps import Gaps
from sizecheck_core._internal.selection.coverage.names import TestNames
from sizecheck_core._internal.selection.coverage.recording import Context
from sizecheck_core._internal.selection.coverage.runs import Runs
from sizecheck_core._internal.selection.seeds import Seeds


class Vouching:
    """`changed_since` has the definitions that changed between the recording and the start of this change."""

    def __init__(
        self, runs: Runs, names: TestNames, code: ChangedCode, seeds: Seeds, changed_since: Collection[Symbol] = ()
    ) -> None:
        self._runs, self._names, self._seeds, self._changed_since = runs, names, seeds, changed_since
        self._gaps = Gaps(runs)
        self._before = runs.bodies if code.before is runs.index else Bodies(code.before.sources)
        self._after = Bodies(code.after.sources)
        self._differences: dict[Symbol, Difference] = {}
        for delta in code.live:
            self._differences.update({Symbol(delta.path, one.names): one for one in delta.differences})
        added = {symbol: one.definition for symbol, one in self._differences.items() if one.how == "added"}
        self.added = added.keys()
        self._additions = Additions(code.after, added, seeds.symbols)

    def tests_running(self, seed: Symbol) -> set[Symbol]:
        """Those that were seen to run its body. If there is a doubt, others may too."""
        tests: set[Symbol] = set()
        for context in self._contexts(seed):
            tests.update(self._names.meanings.get(context.name, ()))
        return tests

    def _contexts(self, seed: Symbol) -> set[Context]:
        definition = self._runs.index.definition(seed)
        if definition is None or definition.kind not in CALLABLES:
            return set()
        return set().union(*self._runs.calling(seed))

    def doubt_about(self, seed: Symbol) -> Doubt | None:
        difference = self._differences.get(seed)
        if self._seeds.symbols[seed] != seed.path:
            return Doubt.DATA
        if seed in self.added:
            return None if self._additions.is_only_for_the_change(seed) else Doubt.NEW
        if difference is None or not self._is_in_a_body(seed, difference):
            return Doubt.NO_BODY
        if seed in self._changed_since:
            return Doubt.CHANGED_SINCE
        if seed.path not in self._runs.files:
            return Doubt.NOT_MEASURED
        contexts = self._contexts(seed)
        return self._doubt_about_runs(contexts) or self._gaps.of(seed, contexts)

    def _is_in_a_body(self, seed: Symbol, difference: Difference) -> bool:
        old, new = difference.old, difference.new
        if not (old and new and old.kind in CALLABLES and difference.how == "body"):
            return False
        if old.exported_as != new.exported_as or old.visibility != new.visibility:
            return False
        before, after = self._before.of(seed), self._after.of(seed)
        if any(now.lines and not was.lines for was, now in zip(before, after, strict=False)):
            return False  # an empty body has no line that could show a call
        return self._before.headings(seed) == self._after.headings(seed)

    def _doubt_about_runs(self, contexts: Collection[Context]) -> Doubt | None:
        if not contexts:
            return Doubt.NEVER_RAN
        if not all(context.name for context in contexts):
            return Doubt.OUTSIDE_TESTS
        if not all(self._names.meanings[context.name] for context in contexts):
            return Doubt.UNKNOWN_NAME
        set_up = {test.path for context in contexts if context.is_set_up for test in self._names.meanings[context.name]}
        return Doubt.SHARED_SET_UP if any(map(self._gaps.shares_set_up, set_up)) else None
