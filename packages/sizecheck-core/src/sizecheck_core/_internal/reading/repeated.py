"""Finding the same token replacement made in many places."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from sizecheck_core._internal.basics.text import shared_length
from sizecheck_core._internal.change import Place
from sizecheck_core._internal.files import names
from sizecheck_core._internal.reading.blocks import shift_between
from sizecheck_core._internal.reading.lexing import LONGEST_LINE, dialect_of
from sizecheck_core._internal.reading.marks import Line, MarkedEdit, Side
from sizecheck_core._internal.reading.versions import Ground

LEAST_PLACES = 5
_LONGEST_REPLACEMENT = 8  # tokens
_LOOK_AHEAD = 6  # lines
_TOKEN = re.compile(rb"[\w\x80-\xff]+|\s+|.")
_MAY_HOLD_TEXT = re.compile(rb"""["'`/]""")
_LITERAL_OR_OPERATOR = re.compile(
    rb"""[-+*/%&|^<>=!~?"'`]|(?<!\w)(?:\d|(?:true|false|none|null|nil|undefined|not|and|or|is|in)\b)""", re.IGNORECASE
)

_Tokens = list[bytes]


class Swap(NamedTuple):
    old: bytes
    new: bytes
    is_indentation: bool = False


class Repetition(NamedTuple):
    swap: Swap
    places: int
    first: Place


class _Pair(NamedTuple):
    edit: MarkedEdit
    removed: Line
    added: Line
    swaps: tuple[Swap, ...]


def mark_repeated(edits: Sequence[MarkedEdit]) -> list[Repetition]:
    """A line is marked only when each of its differences is one that a line to read already shows."""
    pairs = list(_distinct_pairs(edits))
    places = Counter(chain.from_iterable(pair.swaps for pair in pairs))
    shown: dict[tuple[Swap, object], Place] = {}
    repetitions: dict[Swap, Repetition] = {}
    for pair in pairs:
        common = [(swap, _scope(swap, pair)) for swap in pair.swaps if places[swap] >= LEAST_PLACES]
        if len(common) == len(pair.swaps) and all(key in shown for key in common) and _keeps_its_spacing(pair):
            pair.removed.mark = pair.added.mark = "repeated"
            pair.removed.twin, pair.added.twin = pair.added, pair.removed
            for swap, scope in common:
                repetitions.setdefault(swap, Repetition(swap, places[swap], shown[swap, scope]))
        for key in common:
            shown.setdefault(key, Place(pair.edit.added.path, pair.added.new))
    return list(repetitions.values())


def _scope(swap: Swap, pair: _Pair) -> object:
    """How far reading it once vouches for it: a new name everywhere, a new value in one file, an indent in one edit."""
    side = pair.edit.added
    if swap.is_indentation:
        return id(side.lines)
    if side.file.role.bucket == "Docs":
        return "prose"
    if not names.is_program(side.path):
        return side.file
    columns = [match.start() for match in re.finditer(re.escape(swap.new), pair.added.text)] if swap.new else []
    grounds = {side.version.ground(pair.added.new, column) for column in columns or [0]}
    if grounds <= {Ground.COMMENT}:
        return "prose"
    is_value = Ground.STRING in grounds or (Ground.CODE in grounds and _LITERAL_OR_OPERATOR.search(b" ".join(swap[:2])))
    return side.file if is_value else "code"


def _keeps_its_spacing(pair: _Pair) -> bool:
    """Within a string, that is: elsewhere it has been compared as far as it matters."""
    is_shifted = any(shift_between(pair.removed.text, pair.added.text))
    return not (is_shifted and pair.edit.added.version.starts_in_string(pair.added.new))


def _distinct_pairs(edits: Sequence[MarkedEdit]) -> Iterator[_Pair]:
    """An edit inside a move shares its lines with those of its files, and no line may vouch for itself."""
    paired: set[Line] = set()
    for pair in chain.from_iterable(map(_pairs, edits)):
        if paired.isdisjoint((pair.removed, pair.added)):
            paired.update((pair.removed, pair.added))
            yield pair


def _pairs(edit: MarkedEdit) -> Iterator[_Pair]:
    """Each removed line with the nearby added line that is most like it, keeping their order."""
    if not (edit.removed.lines and edit.added.lines):
        return
    old, new = _tokenised(edit.removed), _tokenised(edit.added)
    indentation_matters = dialect_of(edit.added.path).indentation_matters
    in_step, next_new = len(old) == len(new), 0
    for position, (removed, before) in enumerate(old):
        options = []
        for at in [position] if in_step else range(next_new, min(next_new + _LOOK_AHEAD, len(new))):
            added, after = new[at]
            swaps = _swaps(before, after)
            if swaps is not None:
                options.append((len(swaps), at, swaps))
        if not options:
            continue
        _, at, swaps = min(options)
        next_new, added = at + 1, new[at][0]
        shift = shift_between(removed.text, added.text)
        if indentation_matters and any(shift):
            swaps = (*swaps, Swap(*shift, is_indentation=True))
        if swaps:
            yield _Pair(edit, removed, added, swaps)


def _tokenised(side: Side) -> list[tuple[Line, _Tokens]]:
    is_free_form = not dialect_of(side.path).indentation_matters
    found = []
    for line in side.unmarked():
        text = line.text.strip()
        if is_free_form and not _MAY_HOLD_TEXT.search(text):
            text = b" ".join(text.split())  # a longer name makes a formatter realign the columns after it
        if text and len(text) <= LONGEST_LINE:
            found.append((line, _TOKEN.findall(text)))
    return found


def _swaps(old: _Tokens, new: _Tokens) -> tuple[Swap, ...] | None:
    """What turns one line into the other. None if they are too unlike."""
    if len(old) == len(new):
        swaps = [Swap(before, after) for before, after in zip(old, new, strict=True) if before != after]
        return tuple(dict.fromkeys(swaps)) if 2 * len(swaps) <= len(old) + 1 else None
    start = shared_length(old, new)
    end = shared_length(old[start:][::-1], new[start:][::-1])
    if max(len(old), len(new)) - start - end > _LONGEST_REPLACEMENT or not (start or end):
        return None
    if start + end == min(len(old), len(new)):
        # Tokens were only put in or taken out. That is the same edit only after the same name.
        start = next((at for at in reversed(range(start)) if old[at].replace(b"_", b"").isalnum()), 0)
    return (Swap(b"".join(old[start : len(old) - end]), b"".join(new[start : len(new) - end])),)
