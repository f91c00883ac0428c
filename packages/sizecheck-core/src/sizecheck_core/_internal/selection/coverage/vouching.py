"""Which of a change's seeds a recording can answer for."""

from collections.abc import Collection

from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import CALLABLES, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.selection.coverage.additions import Additions
from sizecheck_core._internal.selection.coverage.bodies import Bodies
from sizecheck_core._internal.selection.coverage.doubts import Doubt
from sizecheck_core._internal.selection.coverage.evidence import Evidence, Finding
from sizecheck_core._internal.selection.seeds import Seeds


class Vouching:
    """`changed_since` has the definitions that changed between the recording and the start of this change."""

    def __init__(
        self, evidence: Evidence, code: ChangedCode, seeds: Seeds, changed_since: Collection[Symbol] = ()
    ) -> None:
        self._evidence, self._seeds, self._changed_since = evidence, seeds, changed_since
        self._before, self._after = Bodies(code.before.sources), Bodies(code.after.sources)
        self._differences: dict[Symbol, Difference] = {}
        for delta in code.live:
            self._differences.update({Symbol(delta.path, one.names): one for one in delta.differences})
        self.added = {symbol: one.definition for symbol, one in self._differences.items() if one.how == "added"}
        self._additions = Additions(code.after, self.added, seeds.symbols)

    def for_seed(self, seed: Symbol) -> Finding:
        if seed in self.added and self._additions.is_only_for_the_change(seed):
            return Finding(set())
        if doubt := self._doubt_about(seed):
            return Finding(self._evidence.tests_running(seed), doubt)
        return self._evidence.about(seed)

    def _doubt_about(self, seed: Symbol) -> Doubt | None:
        if self._seeds.symbols[seed] != seed.path:
            return Doubt.DATA
        if seed in self.added:
            return Doubt.NEW
        if not self._changed_only_in_its_body(seed):
            return Doubt.NO_BODY
        return Doubt.CHANGED_SINCE if seed in self._changed_since else None

    def _changed_only_in_its_body(self, seed: Symbol) -> bool:
        difference = self._differences.get(seed)
        if not (difference and difference.old and difference.new and difference.old.kind in CALLABLES):
            return False
        if difference.old.exported_as != difference.new.exported_as:
            return False
        if self._before.headings(seed) != self._after.headings(seed):
            return False
        # An empty body has no line that could show a call.
        overloads = zip(self._before.of(seed), self._after.of(seed), strict=True)
        return all(was.lines or not now.lines for was, now in overloads)
