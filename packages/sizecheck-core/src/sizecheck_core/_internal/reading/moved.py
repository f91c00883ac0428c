"""Deciding how much of each moved block is harmless. The same lines may do something else in their new place."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import chain, groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.languages.catalog import DEFINITION_START
from sizecheck_core._internal.reading.blocks import LEAST_LINES, Block, Pair, find_blocks
from sizecheck_core._internal.reading.marks import Line, Mark, MarkedEdit, Side
from sizecheck_core._internal.reading.versions import Ground

if TYPE_CHECKING:
    from sizecheck_core._internal.code.places import Heading

_LEAST_LEFT = LEAST_LINES - 1  # of a block, to be worth setting aside
_EVERYWHERE = range(2**62)


class MovedBlock(NamedTuple):
    origin: Side
    target: Side
    pairs: list[Pair]  # those that are set aside

    def edits(self) -> Iterator[tuple[Pair, MarkedEdit]]:
        """What lies between two pairs, with the pair before it."""
        for (old, new), (next_old, next_new) in pairwise(self.pairs):
            if next_old.old - old.old > 1 or next_new.new - new.new > 1:
                yield (old, new), MarkedEdit(self.origin.between(old, next_old), self.target.between(new, next_new))


class _Verdict(Enum):
    HARMLESS = auto()
    IN_DOUBT = auto()  # its first line is read at both ends, which takes a reviewer to each
    REORDERED = auto()  # all of it is read
    IN_PLACE = auto()  # it did not move, so whatever made git show it is still to be explained


class _Holders(NamedTuple):
    """The innermost function, type or table around a line before and after. None at the top, or without a parser."""

    old: "Heading | None"
    new: "Heading | None"


def mark_moved(edits: Sequence[MarkedEdit]) -> list[MovedBlock]:
    judge = _Judge()
    moves = []
    for block in find_blocks(edits):
        pairs = list(judge.harmless_pairs(block))
        if sum(old.is_substantial for old, _ in pairs) >= _LEAST_LEFT:
            _remark(pairs, "moved")
            moves.append(MovedBlock(block.origin, block.target, pairs))
    return moves


class _Judge:
    def __init__(self) -> None:
        self._last_taken: dict[tuple[str, str, _Holders], int] = {}  # the old line that last went this way

    def harmless_pairs(self, block: Block) -> Iterator[Pair]:
        """Lines that turn out not to have moved lose their marks."""
        changed = [(old, new) for old, new in block.pairs if "read" in (old.mark, new.mark)]
        alike = [pair for pair in changed if _stand_alike(block, *pair)]
        for holders, run in groupby(alike, key=lambda pair: _holders(block, *pair)):
            pairs = list(run)
            code = [pair for pair in pairs if _is_statement(block, pair[1])]
            verdict = self._verdict(block, holders, pairs, code)
            if verdict is _Verdict.IN_PLACE:
                _remark(pairs, None)
            elif verdict is not _Verdict.REORDERED:
                if verdict is _Verdict.IN_DOUBT:
                    pairs.remove(code[0])
                yield from pairs

    def _verdict(self, block: Block, holders: _Holders, pairs: Sequence[Pair], code: Sequence[Pair]) -> _Verdict:
        file = block.origin.file
        is_one_file = file is block.target.file
        old, new = (code or pairs)[0]
        if is_one_file and not file.passes_kept_line(old.old, new.new):
            return _Verdict.IN_PLACE
        if not code or file.role.bucket == "Docs":
            return _Verdict.HARMLESS
        route = (block.origin.path, block.target.path, holders)
        is_out_of_order = old.old < self._last_taken.get(route, 0)
        if not is_out_of_order:
            self._last_taken[route] = old.old
        if is_one_file and file.passes_kept_line(old.old, new.new, within=(_span(holders.old), _span(holders.new))):
            return _within_one_holder(block, holders, new)
        if is_out_of_order:
            return _Verdict.REORDERED if holders.old or holders.new else _Verdict.IN_DOUBT
        return _Verdict.IN_DOUBT if _changes_hands(block, holders) else _Verdict.HARMLESS


def _remark(pairs: Sequence[Pair], mark: Mark | None) -> None:
    for line in chain.from_iterable(pairs):
        if line.mark == "read":
            line.mark = mark


def _within_one_holder(block: Block, holders: _Holders, first: Line) -> _Verdict:
    """For statements that pass others, which stay in the same function or at the top of the same file."""
    if bool(holders.old) != bool(holders.new):
        return _Verdict.IN_DOUBT if _changes_hands(block, holders) else _Verdict.HARMLESS
    version = block.target.version
    if holders.old or (any(block.shift) and version.dialect.indentation_matters):
        return _Verdict.REORDERED
    may_be_definitions = version.headings(first.new) is not None or DEFINITION_START.match(first.text)
    return _Verdict.IN_DOUBT if may_be_definitions else _Verdict.REORDERED


def _stand_alike(block: Block, old: Line, new: Line) -> bool:
    """A line that leaves a comment or a string starts to run, and within a string its spacing counts."""
    before, after = block.origin.version, block.target.version
    if before.ground(old.old) is not after.ground(new.new):
        return False
    is_exact = old.text.removesuffix(b"\r") == new.text.removesuffix(b"\r")
    return is_exact or not after.starts_in_string(new.new)


def _is_statement(block: Block, line: Line) -> bool:
    """Not a comment, a lone brace, or an import that goes to another file with its users."""
    ground = block.target.version.ground(line.new) if line.is_substantial else Ground.COMMENT
    if ground is Ground.IMPORT:
        return block.origin.file is block.target.file
    return ground is not Ground.COMMENT


def _holders(block: Block, old: Line, new: Line) -> _Holders:
    return _Holders(_holder(block.origin, old.old), _holder(block.target, new.new))


def _holder(side: Side, number: int) -> "Heading | None":
    headings = side.version.headings(number)
    return headings[-1] if headings and not headings[-1].runs_in_order else None


def _span(holder: "Heading | None") -> range:
    return range(holder.line, holder.end_line + 1) if holder else _EVERYWHERE


def _changes_hands(block: Block, holders: _Holders) -> bool:
    """Whether one definition loses statements to another, and neither's heading has to be read."""
    old, new = holders
    origin, target = block.origin.file, block.target.file
    if old is None and new is None:
        return False
    if (old is None and origin.change.status == "D") or (new is None and target.change.status == "A"):
        return False
    changed = [line for line in (old and origin.removed.get(old.line), new and target.added.get(new.line)) if line]
    moves_whole = changed and old and new and old.names[-1] == new.names[-1]
    return not moves_whole and all(line.mark for line in changed)
