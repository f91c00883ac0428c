"""The blank lines between a file's rows, including rows that are neighbours in neither version."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sizecheck_core._internal.split.text.blocks import Lines


class Chunk(NamedTuple):
    """A row's lines in one version. The first and the last are not blank."""

    lines: range
    text: bytes
    gap: bytes  # the blank lines before it

    @classmethod
    def of(cls, version: Lines, numbers: range) -> "Chunk | None":
        lines = version.trimmed(numbers)
        return cls(lines, version.text(lines), version.blanks_before(lines.start)) if lines else None

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


class _Version:
    def __init__(self, chunks: Sequence[Chunk | None]) -> None:
        self.chunks = {row: chunk for row, chunk in enumerate(chunks) if chunk}
        self.next = dict(pairwise(self.chunks))
        self.previous = {second: first for first, second in self.next.items()}


class Spacing:
    """Rows are known by their numbers."""

    def __init__(
        self, old: Lines, new: Lines, old_chunks: Sequence[Chunk | None], new_chunks: Sequence[Chunk | None]
    ) -> None:
        self._old, self._new = _Version(old_chunks), _Version(new_chunks)
        self._chunks = self._old.chunks | self._new.chunks
        either = new if new.numbers else old
        self._line_end = b"\r\n" if either.numbers and either[1].endswith(b"\r\n") else b"\n"

    def was_respaced(self, row: int) -> bool:
        old, new = self._old, self._new
        return old.previous.get(row) == new.previous.get(row) and old.chunks[row].gap != new.chunks[row].gap

    def join(self, texts: Mapping[int, bytes], is_applied: Callable[[int], bool]) -> bytes:
        written: list[bytes] = []
        previous = None
        for row, text in texts.items():
            if written and not written[-1].endswith(b"\n"):
                written.append(self._line_end)
            written += (self._gap(previous, row, is_applied=is_applied(row)), text)
            previous = row
        return b"".join(written)

    def _gap(self, first: int | None, second: int, *, is_applied: bool) -> bytes:
        for version in (self._new, self._old) if is_applied else (self._old, self._new):
            if second in version.chunks and version.previous.get(second) == first:
                return version.chunks[second].gap
        return b"" if first is None else self._likeliest_gap(first, second)

    def _likeliest_gap(self, first: int, second: int) -> bytes:
        """The widest that either row has towards a neighbour that is indented like the other."""
        gaps = []
        with_both = [one for one in (self._old, self._new) if first in one.chunks and second in one.chunks]
        for version in with_both or (self._old, self._new):
            after, before = version.next.get(first), version.previous.get(second)
            if after is not None and self._chunks[after].indent == self._chunks[second].indent:
                gaps.append(version.chunks[after].gap)
            if before is not None and self._chunks[before].indent == self._chunks[first].indent:
                gaps.append(version.chunks[second].gap)
        return max(gaps, key=len, default=self._chunks[second].gap)
