"""Finding lines that changed only in spacing that means nothing in their language."""

import re
from collections import defaultdict, deque
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.languages.catalog import INDENTATION_MATTERS, SPACED_BY_TOKENS, SPACED_BY_WORDS
from sizecheck_core._internal.reading.marks import LONGEST_LINE, MarkedEdit

# A quote that is never closed takes the rest of the line, which errs towards counting it.
_QUOTED = rb""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|`[^`]*`?"""
_WORDS = re.compile(rb"(?:%s|\\.|\S)+" % _QUOTED)
_COMMENT = (b"//", b"#")
_TOKENS = re.compile(
    # Comments, prefixed strings, what may be a regular expression, words, and operators that a space would split.
    rb"//.*|#.*|\w*(?:%s)|/(?!\*)[^/]*/|\d[\w.]*|[\w$\x80-\xff]+|[-+*/%%&|^<>=!:?]=+|\+\+|--|&&|\|\||<<|>>|->|=>|<-|::|\*\*"
    rb"|\?[?.]|\.\.+|/\*|\*/|\S" % _QUOTED
)
_BREAK_AFTER = frozenset([b"(", b"[", b"{", b",", b"&&", b"||", b"=", b"=>", b"."])
_BREAK_BEFORE = frozenset([b")", b"]", b"}", b".", b"?.", b"&&", b"||"])


class Spacing(NamedTuple):
    pieces: re.Pattern[bytes] | None  # the spacing between these means nothing; None: all of it may matter
    indentation_matters: bool


def spacing_of(path: str) -> Spacing:
    ending = extension(path)
    if ending in SPACED_BY_TOKENS:
        return Spacing(_TOKENS, ending in INDENTATION_MATTERS)
    if ending in SPACED_BY_WORDS:
        return Spacing(_WORDS, ending in INDENTATION_MATTERS)
    return Spacing(None, indentation_matters=True)


def mark_whitespace(edit: MarkedEdit) -> None:
    removed, added = edit.removed, edit.added
    if not (removed.lines and added.lines) and any(line.strip() for line in removed.lines or added.lines):
        return
    spacing = spacing_of(edit.path)
    old, new = ([_essence(line, spacing) for line in side.lines] for side in (removed, added))
    if _unwrapped(old, spacing) == _unwrapped(new, spacing):
        removed.marks, added.marks = ["whitespace"] * len(old), ["whitespace"] * len(new)
        return
    places: defaultdict[tuple[bytes, ...], deque[int]] = defaultdict(deque)
    for index, essence in enumerate(new):
        places[essence].append(index)
    last = -1
    for index, essence in enumerate(old):
        # Pairs must keep their order, or two lines that swapped places would be set aside.
        later = places[essence]
        while later and later[0] <= last:
            later.popleft()
        if later and essence:
            last = later.popleft()
            removed.marks[index] = added.marks[last] = "whitespace"


def _essence(line: bytes, spacing: Spacing) -> tuple[bytes, ...]:
    """The indentation if it matters, then the line's pieces. Nothing for a blank line."""
    text = line.strip()
    if not text:
        return ()
    if spacing.pieces is None or len(line) > LONGEST_LINE:
        return b"", line.rstrip(b"\r ")
    pieces = spacing.pieces.findall(text)
    if pieces[-1].startswith(_COMMENT):
        pieces[-1] = b" ".join(_WORDS.findall(pieces[-1]))
    return line[: len(line) - len(line.lstrip())] if spacing.indentation_matters else b"", *pieces


def _unwrapped(lines: list[tuple[bytes, ...]], spacing: Spacing) -> list[bytes]:
    """All pieces in a row, with only the line breaks that could mean something."""
    pieces: list[bytes] = []
    for indentation, *line in filter(None, lines):
        continues = pieces and spacing.pieces is _TOKENS and not pieces[-1].startswith(_COMMENT)
        if not (continues and (pieces[-1] in _BREAK_AFTER or line[0] in _BREAK_BEFORE)):
            pieces.append(b"\n" + indentation)
        pieces += line
    return pieces
