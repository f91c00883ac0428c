"""All that a change breaks, or may."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from sizecheck_core._internal.breaks.bases import LostBases
from sizecheck_core._internal.breaks.bereft import bereft_files
from sizecheck_core._internal.breaks.callers import Callers
from sizecheck_core._internal.breaks.conflicts import conflict_in
from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Broken, Finding
from sizecheck_core._internal.breaks.heirs import Heirs
from sizecheck_core._internal.breaks.imports import Imports
from sizecheck_core._internal.breaks.interfaces import parted
from sizecheck_core._internal.breaks.kinds import is_constructor
from sizecheck_core._internal.breaks.losses import Losses
from sizecheck_core._internal.breaks.new_code import broken_in_new_code
from sizecheck_core._internal.breaks.shapes import Shapes
from sizecheck_core._internal.breaks.shifts import Shift, Shifts
from sizecheck_core._internal.breaks.syntax_errors import syntax_error_in
from sizecheck_core._internal.change import Patch
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta


class Breakage:
    def __init__(self, code: ChangedCode, patches: Mapping[str, Patch]) -> None:
        self.context = Context(code)
        self._code, self._patches = code, patches

    @cached_property
    def findings(self) -> dict[Shift, list[Finding]]:
        return {shift: list(self._left_behind_by(shift)) for shift in Shifts(self._code)}

    def _left_behind_by(self, shift: Shift) -> Iterator[Finding]:
        context = self.context
        yield from Losses(context).of(shift)
        if shift.now.path in self._code.after.sources:
            yield from Callers(context, shift).findings()
            yield from Heirs(context, shift).findings()
            yield from Shapes(context, shift).findings()
            yield from LostBases(context, shift).findings()
            yield from parted(context, shift)

    @cached_property
    def broken(self) -> tuple[Broken, ...]:
        """A file that cannot be parsed comes first, since nothing more is known of it."""
        texts = [broken for broken in map(self._in_text, self._code.deltas.values()) if broken]
        uses: dict[tuple[str, int, str], Broken] = {}
        for broken in (*self._left_behind(), *self._imports(), *broken_in_new_code(self.context)):
            uses.setdefault((broken.path, broken.line, broken.symbol.rpartition(".")[2]), broken)
        return (*texts, *(uses[place] for place in sorted(uses)))

    def _in_text(self, delta: Delta) -> Broken | None:
        patch = self._patches.get(delta.path)
        conflict = patch and conflict_in(delta.path, patch, self._code.after.tree)
        return conflict or syntax_error_in(self.context, delta)

    def _left_behind(self) -> Iterator[Broken]:
        for shift, findings in self.findings.items():
            name = (shift.was.parent if is_constructor(shift.definition) else shift.was).dotted
            for path, line, problem, _ in findings:
                if problem:
                    yield Broken(path, line, "use", name, f"`{name}` {problem}")

    def _imports(self) -> Iterator[Broken]:
        shifted = {shift.was.name for shift in self.findings if shift.old and shift.old.is_top_level}
        return Imports(self.context).broken(bereft_files(self.context, self.findings), shifted)
