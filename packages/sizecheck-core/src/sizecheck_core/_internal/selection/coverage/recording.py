"""What a coverage file says, whatever its format, in the names of the machine that wrote it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import Factory, define

from sizecheck_core._internal.basics.errors import InputError

Lines = int  # a set of line numbers, with a bit for each, since a file holds millions of such sets

MOST_LINES = 2**20

_HOW_TO_RECORD = (
    "Record one with `COVERAGE_CORE=ctrace pytest --cov=. --cov-context=test`, which writes .coverage, "
    "or give an LCOV file with a `TN:` line for each test."
)


class Context(NamedTuple):
    """What was running. The name is empty outside any test."""

    name: str
    is_set_up: bool = False  # or tear-down


@define
class Measured:
    """One source file."""

    runs: dict[Context, Lines] = Factory(dict)
    listed: Lines = 0  # those that were taken for code, whether they ran or not
    functions: set[tuple[str, int]] = Factory(set)  # each name with its line, where the format has them

    def add(self, context: Context, lines: Lines) -> None:
        if lines:
            self.runs[context] = self.runs.get(context, 0) | lines
            self.listed |= lines

    def merge(self, other: "Measured") -> None:
        for context, lines in other.runs.items():
            self.add(context, lines)
        self.listed |= other.listed
        self.functions |= other.functions


OUTSIDE_TESTS = Context("")

Recording = dict[str, Measured]  # by path


def unusable(file: str, problem: str) -> InputError:
    return InputError(f"the coverage file {file} {problem}", _HOW_TO_RECORD)


def lines_of(numbers: Iterable[int]) -> Lines:
    lines = 0
    for number in numbers:
        if 0 < number < MOST_LINES:
            lines |= 1 << number
    return lines


def lines_from(first: int, last: int) -> Lines:
    """Both ends count."""
    return (2 << last) - (1 << first)


def numbers_in(lines: Lines) -> Iterator[int]:
    return (number for number, bit in enumerate(reversed(bin(lines))) if bit == "1")
