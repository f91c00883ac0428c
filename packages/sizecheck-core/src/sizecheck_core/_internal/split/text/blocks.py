"""One version of a file, as blocks of whole lines that can come and go without harming their neighbours."""

from collections.abc import Hashable, Sequence
from enum import Enum, auto

from attrs import frozen


class Sort(Enum):
    FILE = auto()
    DEFINITION = auto()
    IMPORT = auto()  # a statement, or a group of them
    NAME = auto()  # one of several in an import
    STATEMENT = auto()  # any other code, which belongs to the block around it
    SECTION = auto()  # a heading, with the text under it that is in no entry
    ENTRY = auto()


@frozen(kw_only=True)
class NameList:
    """An import of several names, taken apart."""

    origin: tuple[bytes, ...]  # its words outside the list
    before: bytes
    names: tuple[bytes, ...]
    separator: bytes
    after: bytes

    def with_names(self, names: Sequence[bytes]) -> bytes:
        return self.before + self.separator.join(names) + self.after if names else b""


@frozen(kw_only=True)
class Block:
    sort: Sort
    key: Hashable  # finds it in the other version
    lines: range  # numbered from 1
    name: str = ""
    inside: range | None = None  # the lines between a container's head and its tail
    children: "tuple[Block, ...]" = ()  # they hold all of those that are not blank
    name_list: NameList | None = None
    level: int = 0  # of a section, from 1 for the outermost


class Lines:
    """A text's lines, with their ends, numbered from 1."""

    def __init__(self, text: bytes) -> None:
        *ended, last = text.split(b"\n")
        self._lines = [line + b"\n" for line in ended] + ([last] if last else [])
        self.numbers = range(1, len(self._lines) + 1)

    def __getitem__(self, number: int) -> bytes:
        return self._lines[number - 1]

    def text(self, numbers: range) -> bytes:
        return b"".join(self._lines[numbers.start - 1 : numbers.stop - 1])

    def is_blank(self, number: int) -> bool:
        return not self[number].strip()

    def trimmed(self, numbers: range) -> range:
        """Without the blank lines at either end."""
        start, stop = numbers.start, numbers.stop
        while start < stop and self.is_blank(start):
            start += 1
        while start < stop and self.is_blank(stop - 1):
            stop -= 1
        return range(start, stop)

    def blanks_before(self, number: int) -> bytes:
        start = number
        while start > 1 and self.is_blank(start - 1):
            start -= 1
        return self.text(range(start, number))
