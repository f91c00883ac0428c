"""Setting aside what is harmless of each moved block."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from sizecheck_core._internal.reading.blocks import LEAST_LINES, Block, Pair, find_blocks
from sizecheck_core._internal.reading.judging import Judge, Verdict, passages_of
from sizecheck_core._internal.reading.marks import Mark, MarkedEdit, Side

_LEAST_LEFT = LEAST_LINES - 1  # of a block, to be worth setting aside


class MovedBlock(NamedTuple):
    origin: Side
    target: Side
    pairs: list[Pair]  # those that are set aside

    def edits(self) -> Iterator[tuple[Pair, MarkedEdit]]:
        """What lies between two pairs, with the pair before it."""
        for (old, new), (next_old, next_new) in pairwise(self.pairs):
            if next_old.old - old.old > 1 or next_new.new - new.new > 1:
                yield (old, new), MarkedEdit(self.origin.between(old, next_old), self.target.between(new, next_new))


def mark_moved(edits: Sequence[MarkedEdit]) -> list[MovedBlock]:
    judge = Judge()
    moves = []
    for block in find_blocks(edits):
        pairs = _harmless_pairs(block, judge)
        if sum(old.is_substantial for old, _ in pairs) >= _LEAST_LEFT:
            _mark_again(pairs, "moved")
            moves.append(MovedBlock(block.origin, block.target, pairs))
    return moves


def _harmless_pairs(block: Block, judge: Judge) -> list[Pair]:
    """Lines that turn out not to have moved lose their marks, so that another rule may explain them."""
    harmless = []
    for passage in passages_of(block):
        verdict = judge.verdict_on(passage)
        if verdict is Verdict.HARMLESS:
            harmless += passage.pairs
        elif verdict is Verdict.IN_DOUBT:
            harmless += [pair for pair in passage.pairs if pair != passage.statement]
        elif verdict is Verdict.IN_PLACE:
            _mark_again(passage.pairs, None)
    return harmless


def _mark_again(pairs: Sequence[Pair], mark: Mark | None) -> None:
    for line in chain.from_iterable(pairs):
        if line.mark == "read":
            line.mark = mark
