"""The users of a type that has lost a base."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.kinds import CLASSES
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.model import Definition, Reference, Symbol


class LostBases:
    """Of one shift."""

    def __init__(self, context: Context, shift: Shift) -> None:
        self._context, self._shift = context, shift
        self._before, self._after = context.before, context.after
        self._lost: set[str] = set()
        if shift.old and shift.new and shift.new.kind in CLASSES:
            self._lost = self._before.names_of_bases(shift.was) - self._after.names_of_bases(shift.now)
            self._lost = {base for base in self._lost if not self._after.implements(shift.now, base, shift.now.path)}

    def findings(self) -> Iterator[Finding]:
        uses = self._after.users_of(self._shift.now, leaving_out=self._context.code.touched) if self._lost else []
        for user, line in {use.user: use.line for use in uses}.items():
            definition = self._after.index.definition(user)
            if definition is None:
                continue
            for reference in definition.references:
                if self._names_one(reference, user.path) or self._used_what_it_gave(user, reference):
                    yield Finding(user.path, reference.line)
            if self._shows_a_sign(definition, user.path):
                yield Finding(user.path, line)

    def _names_one(self, reference: Reference, path: str) -> bool:
        """Code that names both may take one for the other, where it is the name of a base that counts."""
        language = self._after.index.sources.language(path)
        is_by_name = not (language.implements_unawares() or language.rules.is_dynamic)
        return is_by_name and reference.names[-1] in self._lost

    def _used_what_it_gave(self, user: Symbol, reference: Reference) -> bool:
        """A base from outside is taken to have had a method that is named after it."""
        shift, now = self._shift, self._after.index.follow(user, reference)
        values = [place for place in now.end if isinstance(place, Symbol) and place.names]
        if not now.unknown or not any(shift.now in self._after.types_of(value) for value in values):
            return False
        if now.unknown[0] in map(str.lower, self._lost):
            return True
        was_inherited = bool(self._before.index.member(shift.was, now.unknown[0]))
        return was_inherited and not self._after.has_unknown_bases(shift.now)

    def _shows_a_sign(self, user: Definition, path: str) -> bool:
        signs = self._after.rules(path).signs_of_use
        patterns = [signs[base] for base in self._lost if base in signs]
        if not patterns:
            return False
        lines = self._after.tree.text(path).split("\n")[user.line - 1 : user.spans[0].end_line]
        return any(re.search(pattern, line) for pattern in patterns for line in lines)
