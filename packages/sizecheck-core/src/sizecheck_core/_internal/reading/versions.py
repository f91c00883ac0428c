"""One side of a changed file, and what its lines mean as far as patterns can tell."""

import bisect
import codecs
import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from sizecheck_core._internal.languages.catalog import IMPORT_LINE
from sizecheck_core._internal.reading.lexing import dialect_of, indentation_of, pieces_of

if TYPE_CHECKING:
    from sizecheck_core._internal.code.import_runs import Statement
    from sizecheck_core._internal.code.places import Heading

_NOISE = codecs.BOM_UTF8 + b"\r"
_OPENER = re.compile(rb"""\w*(?:"{3}|'{3}|#*["'`])|/\*|<!--""")


class Ground(Enum):
    """What a place in a file is part of."""

    CODE = auto()
    COMMENT = auto()
    STRING = auto()
    IMPORT = auto()


class Version:
    """The whole file, or the excerpt of it that starts at line `first`. `ParsedVersion` knows more."""

    def __init__(self, path: str, lines: Sequence[bytes], first: int = 1) -> None:
        self.dialect = dialect_of(path)
        self._lines, self._first = list(lines), first
        self._byte_order_mark = codecs.BOM_UTF8 if self.line(1).startswith(codecs.BOM_UTF8) else b""
        if self._byte_order_mark:
            self._lines[0] = lines[0].removeprefix(codecs.BOM_UTF8)

    def line(self, number: int) -> bytes:
        """Empty if it is not known."""
        index = number - self._first
        return self._lines[index] if 0 <= index < len(self._lines) else b""

    def holds(self, lines: Sequence[bytes], first: int) -> bool:
        """Whether these are its lines from that number on, but for their ends and a byte-order mark."""
        return all(self.line(number).strip(_NOISE) == line.strip(_NOISE) for number, line in enumerate(lines, first))

    def tokens(self, numbers: range) -> list[bytes] | None:
        """These lines' tokens in their place in the tree. None without a tree."""
        return None

    def pieces(self, numbers: range) -> list[bytes]:
        """What stands in for the tokens. Lines whose spacing may matter are added as they are."""
        exact = [self.line(number).removesuffix(b"\r") for number in numbers if self._is_exact(number)]
        return pieces_of(map(self.line, numbers), self.dialect) + exact

    def _is_exact(self, number: int) -> bool:
        if not self.line(number).strip():
            return not self.is_loose(number)
        return self.starts_in_string(number) or self.starts_in_string(number + 1)

    def hazards(self, numbers: range) -> list[bytes]:
        """Those of these lines whose CR would reach a shell, less their spacing, and what spoils a `#!` or a `<?`."""
        found = []
        if self.dialect.line_ends_matter:
            found += [b"".join(line.split()) for line in map(self.line, numbers) if line.endswith(b"\r")]
        if 1 in numbers and self.line(1).startswith(b"#!"):
            found += [self._byte_order_mark, self.line(1)[-1:]]
        if 1 in numbers and self.line(1).lstrip().startswith(b"<?"):
            found.append(indentation_of(self.line(1)))
        return found

    def is_loose(self, blank: int) -> bool:
        """Whether this blank line could as well be missing."""
        if self.dialect.pieces is None:
            return False
        is_continuation = self.line(blank - 1).rstrip().endswith(b"\\")
        is_harmful = self.hazards(range(blank, blank + 1)) or self.line(blank + 1).startswith(b"#!")
        return not (is_continuation or is_harmful or self.starts_in_string(blank + 1))

    def starts_in_string(self, number: int) -> bool:
        return self._ground(self._offset(number) - 1)[0] is Ground.STRING

    def ground(self, number: int, column: int | None = None) -> Ground:
        """By default, of the line's first character."""
        column = len(indentation_of(self.line(number))) if column is None else column
        return self._ground(self._offset(number) + column)[0]

    def opening(self, number: int) -> bytes:
        """The quote or the like that is still open where this line starts."""
        ground, start = self._ground(self._offset(number) - 1)
        opener = _OPENER.match(self._source, start) if ground in (Ground.STRING, Ground.COMMENT) else None
        return opener[0] if opener else b""

    def headings(self, number: int) -> "list[Heading] | None":
        """The definitions around a line, outermost first. None without a tree."""
        return None

    def imports_around(self, number: int) -> "list[Statement]":
        """The run of imports, free to change places, that holds this line."""
        return []

    @cached_property
    def _source(self) -> bytes:
        return b"".join(line.removesuffix(b"\r") + b"\n" for line in self._lines)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + (not line.endswith(b"\r")) for line in self._lines), initial=0))

    def _offset(self, number: int) -> int:
        return self._starts[min(max(number - self._first, 0), len(self._lines))]

    def _ground(self, offset: int) -> tuple[Ground, int]:
        """With the offset at which it starts."""
        if offset < 0:
            return Ground.CODE, 0
        line_start = self._starts[bisect.bisect_right(self._starts, offset) - 1]
        index = bisect.bisect_right(self._asides, offset, key=lambda aside: aside[0]) - 1
        start, end, ground = self._asides[index] if index >= 0 else (0, 0, Ground.CODE)
        is_inside = start <= offset < end
        if (not is_inside or start >= line_start) and IMPORT_LINE.match(self._source, line_start):
            return Ground.IMPORT, line_start
        return (ground, start) if is_inside else (Ground.CODE, offset)

    @cached_property
    def _asides(self) -> list[tuple[int, int, Ground]]:
        asides = []
        for match in self.dialect.asides.finditer(self._source):
            is_string = match["string"] is not None
            is_open = is_string and match.end() == len(self._source)
            if is_open and self._first > 1 and _OPENER.match(match[0]):
                return [(0, match.end(), Ground.STRING)]  # that quote may as well have closed a string
            asides.append((*match.span(), Ground.STRING if is_string else Ground.COMMENT))
        return asides
