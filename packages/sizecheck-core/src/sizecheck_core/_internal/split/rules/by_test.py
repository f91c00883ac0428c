"""Keeping changed tests with the changed code whose behaviour they check, whether or not they name it.

Most tests reach far more code than they are about. So a test is bound to what it reaches within its own concern.
"""

import re
from collections.abc import Sequence

from sizecheck_core._internal.code.model import Kind, Symbol
from sizecheck_core._internal.selection.reach import EVERY_TEST, Reach
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.concerns import Concerns
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.piece import Piece

_SHORTEST_TELLING_WORD = 4
_TOKEN = re.compile(rb"\w+|[^\w\s,;()\[\]{}]")


class TestRules:
    def __init__(self, constraints: Constraints, pieces: Sequence[Piece], concerns: Concerns, reach: Reach) -> None:
        self._constraints, self._concerns, self._reach = constraints, concerns, reach
        live = [piece for piece in pieces if piece.differences and not piece.is_import]
        self._tests = [piece for piece in live if piece.is_test]
        self._sources = {piece: self._tests_of(piece) for piece in pieces if self._acts(piece)}

    def _acts(self, piece: Piece) -> bool:
        return not piece.is_test and any(not difference.is_types_only for difference in piece.differences)

    def _tests_of(self, piece: Piece) -> int:
        """A mask of the tests that run it."""
        if self._reach.search.was_cut_short:
            return EVERY_TEST
        mask = 0
        for difference in piece.differences:
            mask |= self._reach.masks.get(Symbol(piece.path, difference.names), 0)
        return mask

    def apply(self) -> None:
        for test in self._tests:
            # One that is gone may have been like any other in its file.
            own = self._tests_of(test) or self._reach.file_masks.get(test.path) or EVERY_TEST
            reached = [source for source, tests in self._sources.items() if tests & own]
            if not test.is_gone:
                self._constraints.need_all([test], self._likely(test, reached), Cause.EXERCISES)
            if _was_rewritten(test):
                altering = [source for source in reached if not source.is_import]
                self._constraints.need_all(self._likely_causes(test, altering), [test], Cause.EDITED_FOR_CHANGE)
            self._follow_tables(test)

    def _likely(self, test: Piece, reached: Sequence[Piece]) -> list[Piece]:
        """The code that it is closest to, with that code's kin."""
        kin = self._concerns.kin_of(self._closest(test, reached))
        return [source for source in reached if source in kin]

    def _closest(self, test: Piece, sources: Sequence[Piece]) -> list[Piece]:
        """All of them, if it is close to none."""
        least = weights.NEARLY_AS_CLOSE * max((self._concerns.closeness(test, one) for one in sources), default=0)
        return [source for source in sources if self._concerns.closeness(test, source) >= least]

    def _likely_causes(self, test: Piece, reached: Sequence[Piece]) -> list[Piece]:
        """Of an expectation that no longer holds. New code is not run until old code is edited to call it."""
        return self._closest(test, [source for source in reached if not (source.is_new and self._has_users(source))])

    def _has_users(self, source: Piece) -> bool:
        return any(source in self._constraints.of(other) for other in self._sources)

    def _follow_tables(self, test: Piece) -> None:
        """A test may look at the code without using it, as by listing what it is allowed to import."""
        words: set[str] = set()
        for difference in test.differences:
            if difference.old and difference.new and difference.new.kind in (Kind.VARIABLE, Kind.CONSTANT):
                words |= set(difference.old.strings) ^ set(difference.new.strings)
        telling = {word for word in words if len(word) >= _SHORTEST_TELLING_WORD}
        for source in self._sources if telling else ():
            if telling & (source.added_words ^ source.removed_words):
                self._constraints.tie(source, test, Cause.MAY_BE_EDITED_FOR)


def _was_rewritten(test: Piece) -> bool:
    """It lost something, unlike a test that only gained lines or was laid out anew."""
    if not test.has_lines:
        return bool(test.file.deleted)
    remaining = iter(_TOKEN.findall(b" ".join(line.text for line in test.added)))
    lost = _TOKEN.findall(b" ".join(line.text for line in test.removed if line.mark != "whitespace"))
    return not all(token in remaining for token in lost)
