"""Finding blocks that left one place and arrived in another unchanged."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice

from sizecheck_core._internal.reading.marks import MarkedEdit, Side

LEAST_LINES = 3
_CANDIDATES = 4  # trying only the first few origins of a block keeps the search linear
_LONGEST_GAP = 20  # lines without substance
_SUBSTANTIAL = re.compile(rb"(?:[^A-Za-z0-9\x80-\xff]*+.){3}", re.DOTALL)

_Place = tuple[MarkedEdit, int]


def mark_moved(edits: Sequence[MarkedEdit]) -> Counter[tuple[str, str]]:
    """Mark both sides of each move. Returns how many lines moved between each pair of files."""
    origins: defaultdict[tuple[bytes, ...], deque[_Place]] = defaultdict(deque)
    for edit in edits:
        for start, opening in _openings(edit.removed):
            origins[opening].append((edit, start))
    routes: Counter[tuple[str, str]] = Counter()
    for edit in edits if origins else ():
        for start, opening in _openings(edit.added):
            if edit.added.marks[start] or not (places := origins.get(opening)):
                continue
            while places and _is_taken(places[0]):
                places.popleft()
            blocks = [(_block(old.removed, at, edit.added, start), old) for old, at in islice(places, _CANDIDATES)]
            block, old = max(blocks, key=lambda found: len(found[0]), default=([], edit))
            if block:
                _mark(old.removed, edit.added, block)
                routes[old.path, edit.path] += len(block)
    return routes


def _openings(side: Side) -> Iterator[tuple[int, tuple[bytes, ...]]]:
    """Each place where a block could start, with its first substantial lines."""
    if len(side.lines) < LEAST_LINES:
        return
    starts = [index for index in side.unmarked() if _SUBSTANTIAL.match(side.lines[index])]
    texts = [side.lines[index].rstrip() for index in starts]
    yield from zip(starts, zip(*(texts[offset:] for offset in range(LEAST_LINES)), strict=False), strict=False)


def _is_taken(place: _Place) -> bool:
    """Whether another move has claimed a line of the opening here."""
    side, substantial = place[0].removed, 0
    for index in range(place[1], min(len(side.lines), place[1] + _LONGEST_GAP)):
        if side.marks[index] == "moved":
            return True
        substantial += bool(_SUBSTANTIAL.match(side.lines[index]))
        if substantial == LEAST_LINES:
            break
    return False


def _same(old: Side, at: int, new: Side, to: int) -> bool:
    if not (0 <= at < len(old.lines) and 0 <= to < len(new.lines)) or old.lines[at].rstrip() != new.lines[to].rstrip():
        return False
    marks = (old.marks[at], new.marks[to])
    # A lone brace is easily taken for a whitespace change, which should not end the block.
    return not any(marks) or ("moved" not in marks and not _SUBSTANTIAL.match(old.lines[at]))


def _block(old: Side, at: int, new: Side, to: int) -> list[tuple[int, int]]:
    """The pairs of lines that agree around here, passing over blank ones. Empty if too few are substantial."""
    pairs = []
    while at < len(old.lines) and to < len(new.lines):
        if _same(old, at, new, to):
            pairs.append((at, to))
            at, to = at + 1, to + 1
        elif not pairs or at + to - sum(pairs[-1]) > _LONGEST_GAP:
            break
        elif not old.lines[at].strip():
            at += 1
        elif not new.lines[to].strip():
            to += 1
        else:
            break
    if sum(bool(_SUBSTANTIAL.match(old.lines[index])) for index, _ in pairs) < LEAST_LINES:
        return []
    at, to = pairs[0]
    while _same(old, at := at - 1, new, to := to - 1):
        pairs.append((at, to))
    return pairs


def _mark(old: Side, new: Side, block: list[tuple[int, int]]) -> None:
    for side, indexes in zip((old, new), zip(*block, strict=True), strict=True):
        paired = set(indexes)
        for index in range(min(paired), max(paired) + 1):
            side.marks[index] = side.marks[index] or ("moved" if index in paired else "whitespace")
