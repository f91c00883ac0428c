"""Keeping changed tests with the changed code whose behaviour they check, whether or not they name it.

Most tests reach far more code than they are about. So a test is bound to the code that it reaches and is closest to.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sizecheck_core._internal.code.model import Kind, Symbol
from sizecheck_core._internal.selection.reach import EVERY_TEST, Reach
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.grouping.concerns import Concerns
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.modules import TestedModules
from sizecheck_core._internal.split.weights import Caution

_SHORTEST_TELLING_WORD = 4
_FEW_SOURCES = 32
_TOKEN = re.compile(rb"\w+|[^\w\s,;()\[\]{}]")


class _Test(NamedTuple):
    piece: Piece
    reached: list[Piece]


class _Sources:
    """Each with the mask of its tests. They are halved again and again, so that a test passes over most at once."""

    def __init__(self, masks: Sequence[tuple[Piece, int]]) -> None:
        middle = len(masks) // 2
        self._halves = [_Sources(masks[:middle]), _Sources(masks[middle:])] if len(masks) > _FEW_SOURCES else []
        self._own = () if self._halves else masks
        self._tests = 0
        for tests in (*(half._tests for half in self._halves), *(tests for _, tests in self._own)):
            self._tests |= tests

    def run_by(self, tests: int) -> list[Piece]:
        if not tests & self._tests:
            return []
        sources = [source for source, its_tests in self._own if its_tests & tests]
        for half in self._halves:
            sources += half.run_by(tests)
        return sources


class TestRules:
    def __init__(self, pieces: Sequence[Piece], concerns: Concerns, reach: Reach, modules: TestedModules) -> None:
        self._concerns, self._reach = concerns, reach
        self._code = [piece for piece in pieces if piece.is_code]
        sources = _Sources([(piece, self._tests_of(piece)) for piece in pieces if piece.acts and not piece.is_test])
        self._tests = []
        for piece in pieces:
            if piece.is_test and piece.differences and not piece.is_import:
                # One that is gone may have been like any other in its file.
                own = self._tests_of(piece) or reach.file_masks.get(piece.path) or EVERY_TEST
                reached = sources.run_by(own)
                self._tests.append(_Test(piece, [one for one in reached if modules.may_be_for(piece.path, one.path)]))

    def _tests_of(self, piece: Piece) -> int:
        """A mask of the tests that run it."""
        if self._reach.search.was_cut_short:
            return EVERY_TEST
        mask = 0
        for difference in piece.differences:
            mask |= self._reach.masks.get(Symbol(piece.path, difference.names), 0)
        return mask

    def apply(self, constraints: Constraints, caution: Caution) -> None:
        families = self._concerns.families(caution.kinship)
        for test, reached in self._tests:
            running = [one for one in reached if one.alters_what_runs]
            if not test.is_gone:
                present = [source for source in reached if not source.is_gone or source.alters_what_runs]
                needed = present if caution.follows_all else self._likely(test, present, caution, families)
                constraints.need_all([test], needed, Cause.EXERCISES)
            if _was_rewritten(test):
                constraints.need_all(self._likely(test, running, caution, families), [test], Cause.EDITED_FOR_CHANGE)
            self._follow_tables(constraints, test)

    def _likely(
        self, test: Piece, sources: Sequence[Piece], caution: Caution, families: Mapping[Piece, Piece]
    ) -> list[Piece]:
        """Those that it is closest to, with their kin. All of them, if it is close to none."""
        closeness = {source: self._concerns.closeness(test, source) for source in sources}
        most = max(closeness.values(), default=0)
        if most < caution.telling:
            return list(sources)
        kin = {families[source] for source in sources if closeness[source] >= caution.nearly_as_close * most}
        return [source for source in sources if families[source] in kin]

    def _follow_tables(self, constraints: Constraints, test: Piece) -> None:
        """A test may look at the code without using it, as by listing what it is allowed to import."""
        words: set[str] = set()
        for difference in test.differences:
            if difference.old and difference.new and difference.new.kind in (Kind.VARIABLE, Kind.CONSTANT):
                words |= set(difference.old.strings) ^ set(difference.new.strings)
        telling = {word for word in words if len(word) >= _SHORTEST_TELLING_WORD}
        for source in self._code if telling else ():
            if telling & (source.added_words ^ source.removed_words):
                constraints.tie(source, test, Cause.MAY_BE_EDITED_FOR)


def _was_rewritten(test: Piece) -> bool:
    """It lost something, unlike a test that only gained lines or was laid out anew."""
    if not test.has_lines:
        return bool(test.file.deleted)
    remaining = iter(_TOKEN.findall(b" ".join(line.text for line in test.added)))
    lost = _TOKEN.findall(b" ".join(line.text for line in test.removed if line.mark != "whitespace"))
    return not all(token in remaining for token in lost)
