"""What patterns can tell of a file without a parser. Each errs towards saying that spacing matters."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.languages import catalog

LONGEST_LINE = 5000  # a longer line is never taken apart, so it counts unless it moved

# A quote that is never closed takes the rest of the line, and so does one that may be an apostrophe or a lifetime.
_QUOTED = rb""""(?:[^"\\]|\\.)*+"?|'[^'"]*+".*|'(?:[^'\\]|\\.)*+'?|`[^`]*`?"""
_WORDS = re.compile(rb"(?:%s|\\.|\S)+" % _QUOTED)
_TOKENS = re.compile(
    b"|".join(
        (
            rb"//.*|#.*",
            rb"\w*(?:%s)" % _QUOTED,
            rb"""/(?!\*)(?:[^"'`]*+["'`].*|[^/]*/)""",  # what may be a regular expression
            rb"\d[\w.]*|[\w$\x80-\xff]+",
            rb"[-+*/%&|^<>=!:?]=+|\+\+|--|&&|\|\||<<|>>|->|=>|<-|::|\*\*|\?[?.]|\.\.+|/\*|\*/",
            rb"\S",
        )
    )
)
_LINE = re.compile(rb".+")
_PIECES = (
    (catalog.SPACED_BY_TOKENS, _TOKENS),
    (catalog.SPACED_BY_WORDS, _WORDS),
    (catalog.SPACED_BY_KEYS, re.compile(rb"-(?!\S)|[\w.-]+:(?!\S)|\S.*")),
    (catalog.SPACED_BY_LINES, _LINE),
)
_COMMENT = (b"//", b"#")
_NESTING = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
_BREAK_AFTER = frozenset([b"(", b"[", b"{", b",", b"&&", b"||", b"=", b"=>", b"."])
_BREAK_BEFORE = frozenset([b")", b"]", b"}", b".", b"?.", b"&&", b"||"])


class Dialect(NamedTuple):
    pieces: re.Pattern[bytes] | None  # the spacing between these means nothing; None: all of it may matter
    breaks_matter: bool
    indentation_matters: bool
    line_ends_matter: bool
    breaks_by_spaces: bool  # two at the end of a line break it
    asides: re.Pattern[bytes]  # each match is a `comment` or a `string`

    def without_asides(self, text: bytes) -> bytes:
        """All else stays on its line."""
        return self.asides.sub(lambda aside: b" " + b"\n" * aside[0].count(b"\n"), text)


def dialect_of(path: str) -> Dialect:
    return _dialect(extension(path))


@functools.cache
def _dialect(ending: str) -> Dialect:
    pieces = next((pattern for endings, pattern in _PIECES if ending in endings), None)
    is_known = pieces is not None
    if not is_known and ending in (*catalog.PROGRAM_EXTENSIONS, "txt"):
        pieces = _LINE
    comments = "|".join(pattern for pattern, endings in catalog.COMMENTS.items() if ending in endings.split())
    strings = "|".join(pattern for pattern, endings in catalog.STRINGS.items() if ending in endings.split())
    asides = rf"(?P<comment>{comments or '(?!)'})|(?P<string>{strings or '(?!)'})"
    return Dialect(
        pieces=pieces,
        breaks_matter=ending not in catalog.BROKEN_ANYWHERE,
        indentation_matters=not is_known or ending in catalog.INDENTATION_MATTERS,
        line_ends_matter=ending in catalog.LINE_ENDS_MATTER,
        breaks_by_spaces=ending in catalog.BROKEN_BY_SPACES,
        asides=re.compile(asides.encode(), re.DOTALL | re.MULTILINE),
    )


def pieces_of(lines: Iterable[bytes], dialect: Dialect) -> list[bytes]:
    """All pieces in a row, with only the line breaks and indentation that could mean something."""
    pieces: list[bytes] = []
    open_brackets = 0
    for line in lines:
        if not line.strip():
            continue
        own = _pieces_of_line(line, dialect)
        if not (pieces and _break_is_idle(pieces[-1], own[0], dialect, in_brackets=open_brackets > 0)):
            pieces.append(b"\n" + indentation_of(line) if dialect.indentation_matters else b"\n")
        pieces += own
        open_brackets += sum(_NESTING.get(piece, 0) for piece in own)
    return pieces


def _break_is_idle(before: bytes, after: bytes, dialect: Dialect, *, in_brackets: bool) -> bool:
    if dialect.pieces is not _TOKENS or before.startswith(_COMMENT) or after.startswith(b"#"):
        return False
    if dialect.indentation_matters:
        return in_brackets
    return not dialect.breaks_matter or before in _BREAK_AFTER or after in _BREAK_BEFORE


def _pieces_of_line(line: bytes, dialect: Dialect) -> list[bytes]:
    line = line.removesuffix(b"\r")
    if dialect.pieces is None or len(line) > LONGEST_LINE or line.rstrip().endswith(b"\\"):
        return [line.lstrip()]
    pieces = dialect.pieces.findall(line.strip())
    if dialect.pieces is not _LINE and pieces[-1].startswith(_COMMENT):
        pieces[-1] = b" ".join(_WORDS.findall(pieces[-1]))
    if dialect.breaks_by_spaces and line.endswith(b"  "):
        pieces.append(b"  ")
    return pieces


def indentation_of(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip())]
