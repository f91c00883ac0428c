"""A quick estimate of whether a part fits. What is moved or repeated in the whole change may not be so in a part."""

import math
from collections.abc import Iterable, Mapping

from sizecheck_core._internal.size.rubric import Counted
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import UNDIVIDED_SHARE, Limits, lines_past_orange
from sizecheck_core._internal.split.pieces.piece import Piece

_SHRINKING = 0.9  # what is left of the room after a part's tier was misjudged


class Room:
    def __init__(self, groundwork: Groundwork, limits: Limits) -> None:
        self._groundwork, self._limits = groundwork, limits
        self.total = self.size(groundwork.pieces.all)
        self._most = min(limits.lines or self.total, math.ceil(UNDIVIDED_SHARE * self.total) - 1)
        thresholds = groundwork.analysis.settings.thresholds
        self._always_orange = min(thresholds.code[0], thresholds.infra[0], thresholds.docs[0])

    def size(self, pieces: Iterable[Piece]) -> int:
        return sum(piece.size(self._limits.count_all) for piece in pieces)

    def excess(self, lines: int, lines_by_path: Mapping[str, int]) -> int:
        """How many lines too many a part would have."""
        past_most = max(0, lines - self._most)
        if self._limits.lines or lines <= self._always_orange:
            return past_most
        firsts = [self._groundwork.pieces.of(path)[0] for path in lines_by_path]
        files = [Counted(one.path, lines_by_path[one.path], 0, one.role) for one in firsts if lines_by_path[one.path]]
        context = self._groundwork.analysis.context_of([one.file for one in firsts])
        return max(past_most, lines_past_orange(files, context))

    def shrink(self, *, estimated: int, measured: int) -> None:
        """For a part that was thought to fit, and does not."""
        share = self._limits.lines / measured if self._limits.lines else _SHRINKING
        self._most = min(self._most - 1, int(share * estimated))
