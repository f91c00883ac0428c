"""A quick estimate of whether a part fits. What is moved or repeated in the whole change may not be so in a part."""

import math
from collections.abc import Iterable, Mapping

from sizecheck_core._internal.size.rubric import Counted
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.limits import UNDIVIDED_SHARE, Limits, most_for_orange
from sizecheck_core._internal.split.pieces.piece import Piece

_FEW_FILES = 10
_SHRINKING = 0.9  # what is left of the room after a part's tier was misjudged


class Room:
    def __init__(self, groundwork: Groundwork, limits: Limits) -> None:
        self._groundwork, self._limits = groundwork, limits
        self.total = self.size(groundwork.pieces.all)
        self._most = min(limits.lines or self.total, math.ceil(UNDIVIDED_SHARE * self.total) - 1)
        thresholds = groundwork.analysis.settings.thresholds
        self._known: dict[tuple[int, int], int] = {}
        self._always_orange = min(thresholds.code[0], thresholds.infra[0], thresholds.docs[0])

    @property
    def at_best(self) -> int:
        """The most lines that any part can have, as one of pure deletions may."""
        thresholds = self._groundwork.analysis.settings.thresholds
        if self._limits.lines:
            return self._most
        return min(self._most, max(thresholds.code[-1], thresholds.infra[-1], thresholds.docs[-1]))

    def size(self, pieces: Iterable[Piece]) -> int:
        return sum(piece.size(self._limits.count_all) for piece in pieces)

    def excess(self, lines: int, lines_by_path: Mapping[str, int]) -> int:
        """How many lines too many a part would have."""
        if self._limits.lines or lines <= self._always_orange:
            return max(0, lines - self._most)
        return max(0, lines - min(self._most, self._ceiling(lines, lines_by_path)))

    def _ceiling(self, lines: int, lines_by_path: Mapping[str, int]) -> int:
        """Rating many files is slow, and parts with about as many lines and files are nearly always rated alike."""
        if len(lines_by_path) <= _FEW_FILES:
            return self._rated_ceiling(lines_by_path)
        likeness = lines // 200, (len(lines_by_path) - 1) // 5
        if lines > self.at_best:  # it fits under no rating, so any of about its magnitude will do
            likeness = -lines.bit_length(), len(lines_by_path).bit_length()
        if likeness not in self._known:
            self._known[likeness] = self._rated_ceiling(lines_by_path)
        return self._known[likeness]

    def _rated_ceiling(self, lines_by_path: Mapping[str, int]) -> int:
        firsts = [self._groundwork.pieces.of(path)[0] for path in lines_by_path]
        files = [Counted(one.path, lines_by_path[one.path], 0, one.role) for one in firsts if lines_by_path[one.path]]
        context = self._groundwork.analysis.context_of([one.file for one in firsts])
        return most_for_orange(files, context)

    def shrink(self, *, estimated: int, measured: int) -> None:
        """For a part that was thought to fit, and does not."""
        share = self._limits.lines / measured if self._limits.lines else _SHRINKING
        self._most = min(self._most - 1, int(share * estimated))
