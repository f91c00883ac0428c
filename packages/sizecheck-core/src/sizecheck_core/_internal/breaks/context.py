"""What the searches for breakage share."""

from functools import cached_property

from sizecheck_core._internal.breaks.absence import Absence
from sizecheck_core._internal.breaks.fitting import Fitting, Misfit
from sizecheck_core._internal.breaks.side import Side
from sizecheck_core._internal.breaks.supply import Supply, may_be_meant_to_fail
from sizecheck_core._internal.change import REGULAR_MODES
from sizecheck_core._internal.code.model import Reference, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.files import names
from sizecheck_core._internal.languages import is_source


class Context:
    def __init__(self, code: ChangedCode) -> None:
        self.code = code
        self.after = Side(code.after, code.touched)
        self.supply = Supply(code)
        self.fitting = Fitting(self.after)

    @cached_property
    def before(self) -> Side:
        return Side(self.code.before, self.code.touched)

    @cached_property
    def absence(self) -> Absence:
        return Absence(self.before, self.after, self.supply)

    @cached_property
    def changed_sources(self) -> dict[str, str | None]:
        """Each changed file of code, reported on or not, with its path before the change if it had one."""
        sources: dict[str, str | None] = {}
        for file in self.code.sides.comparison.files:
            if file.path in self.code.after.sources:
                was_code = file.old_mode in REGULAR_MODES and is_source(file.path_before)
                sources[file.path] = file.path_before if was_code else None
        return sources

    def path_before(self, path: str) -> str | None:
        return self.changed_sources.get(path, path)

    def may_be_blamed(self, path: str) -> bool:
        if may_be_meant_to_fail(path) or names.is_vendored(path):
            return False
        return path not in self.code.after.sources or self.after.rules(path).is_built(path)

    def new_misfit(self, user: Symbol, reference: Reference) -> Misfit | None:
        """Unless its file made the same call before the change, and it did not fit then either."""
        misfit = self.fitting.misfit(user, reference)
        if misfit is None or self._never_fitted(user.path, reference):
            return None
        return misfit._replace(is_certain=misfit.is_certain and self.may_be_blamed(user.path))

    def _never_fitted(self, path: str, reference: Reference) -> bool:
        old_path = self.path_before(path)
        if not old_path:
            return False
        fitting = Fitting(self.before)
        call = (reference.names, reference.receiver, reference.call)
        for old_user, old in self.before.index.scopes[old_path].references_with(reference.names[-1]):
            if (old.names, old.receiver, old.call) == call and fitting.misfit(old_user, old):
                return True
        return False
