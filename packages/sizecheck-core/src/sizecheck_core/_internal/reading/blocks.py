"""Finding blocks of removed lines that were added elsewhere, perhaps re-indented and with a few edits inside."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from sizecheck_core._internal.files import names
from sizecheck_core._internal.reading.lexing import indentation_of
from sizecheck_core._internal.reading.marks import Line, MarkedEdit, Side

LEAST_LINES = 3
_LONG = 12  # lines; blocks of this length are found first
_CANDIDATES = 4  # trying only the first few origins of a block keeps the search linear
_LONGEST_EDIT = 10  # lines on either side
_SURE_AGAIN = 2  # substantial lines that agree after an edit
_IN_PLACE = {None, "whitespace", "context"}

Shift = tuple[bytes, bytes]  # the indentation that a line lost, and that which it gained
Pair = tuple[Line, Line]
_Opening = tuple[str | bytes, ...]


class Block(NamedTuple):
    origin: Side
    target: Side
    pairs: list[Pair]  # in order, without blank lines
    shift: Shift


class _Start(NamedTuple):
    """A place among the lines of a side that are not blank."""

    side: Side
    lines: list[Line]
    at: int

    @property
    def line(self) -> Line:
        return self.lines[self.at]


def shift_between(old: bytes, new: bytes) -> Shift:
    lost, gained = indentation_of(old), indentation_of(new)
    if lost.startswith(gained):
        return lost[len(gained) :], b""
    return (b"", gained[len(lost) :]) if gained.startswith(lost) else (lost, gained)


def find_blocks(edits: Sequence[MarkedEdit]) -> list[Block]:
    """In the order of their new places. Their changed lines are marked to be read, so that none is in two."""
    origins: defaultdict[_Opening, deque[_Start]] = defaultdict(deque)
    for edit in edits:
        for opening, start in _openings(edit.removed):
            origins[opening].append(start)
    if not origins:
        return []
    targets = []
    for edit in edits:
        targets += [(origins[opening], start) for opening, start in _openings(edit.added) if opening in origins]
    blocks = {}
    for least in (_LONG, LEAST_LINES):  # or a few common lines would be taken out of the middle of a long block
        for place, (starts, target) in enumerate(targets):
            block = _longest(starts, target)
            if block and len(block.pairs) >= least:
                blocks[place] = block
                for line in chain.from_iterable(block.pairs):
                    line.mark = line.mark or "read"
    return [blocks[place] for place in sorted(blocks)]


def _longest(origins: deque[_Start], target: _Start) -> Block | None:
    if target.line.mark:
        return None
    while origins and origins[0].line.mark:
        origins.popleft()
    blocks = [_Growth(origin, target).block() for origin in islice(origins, _CANDIDATES)]
    return max(blocks, key=lambda block: len(block.pairs), default=None)


def _openings(side: Side) -> Iterator[tuple[_Opening, _Start]]:
    """Each place where a block could start, with its language and its first substantial lines."""
    if len(side.lines) < LEAST_LINES:
        return
    language = names.language(side.path)
    lines = [line for line in side.lines if not line.is_blank]
    starts = [at for at, line in enumerate(lines) if not line.mark and line.is_substantial]
    texts = [lines[at].text.strip() for at in starts]
    for index in range(len(starts) - LEAST_LINES + 1):
        yield (language, *texts[index : index + LEAST_LINES]), _Start(side, lines, starts[index])


class _Growth:
    """Grows one block in both directions from a pair of lines."""

    def __init__(self, origin: _Start, target: _Start) -> None:
        self._origin, self._target = origin, target
        self._old, self._new = origin.lines, target.lines
        self._shift = shift_between(origin.line.text, target.line.text)

    def block(self) -> Block:
        at, to = self._origin.at, self._target.at
        pairs: list[Pair] = []
        if self._is_sure(at, to, step=1, least=LEAST_LINES):
            pairs = [*reversed(list(self._pairs(at - 1, to - 1, step=-1))), *self._pairs(at, to, step=1)]
        return Block(self._origin.side, self._target.side, pairs, self._shift)

    def _pairs(self, at: int, to: int, step: int) -> Iterator[Pair]:
        while place := self._next_agreement(at, to, step):
            at, to = place
            yield self._old[at], self._new[to]
            at, to = at + step, to + step

    def _next_agreement(self, at: int, to: int, step: int) -> tuple[int, int] | None:
        """Here, or past the smallest edit."""
        if self._agree(at, to):
            return at, to
        for size in range(1, 2 * _LONGEST_EDIT):
            for removed in range(max(0, size - _LONGEST_EDIT), min(size, _LONGEST_EDIT) + 1):
                place = at + step * removed, to + step * (size - removed)
                if self._is_sure(*place, step=step, least=_SURE_AGAIN):
                    return place
        return None

    def _is_sure(self, at: int, to: int, *, step: int, least: int) -> bool:
        while least and self._agree(at, to):
            least -= self._old[at].is_substantial
            at, to = at + step, to + step
        return not least

    def _agree(self, at: int, to: int) -> bool:
        if not (0 <= at < len(self._old) and 0 <= to < len(self._new)):
            return False
        old, new = self._old[at], self._new[to]
        if old.text.strip() != new.text.strip() or shift_between(old.text, new.text) != self._shift:
            return False
        # A lone brace is easily paired with another that is no kin of it, which should not end the block.
        marks = {old.mark, new.mark}
        return marks == {None} or (old is not new and marks <= _IN_PLACE and not old.is_substantial)
