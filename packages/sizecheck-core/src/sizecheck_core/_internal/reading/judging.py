"""Whether moved lines still do what they did. The same statements may mean something else in their new place."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.languages.catalog import DEFINITION_START
from sizecheck_core._internal.reading.blocks import Block, Pair
from sizecheck_core._internal.reading.marks import Line, Side
from sizecheck_core._internal.reading.versions import Ground

if TYPE_CHECKING:
    from sizecheck_core._internal.code.places import Heading

_EVERYWHERE = range(2**62)


class Verdict(Enum):
    HARMLESS = auto()
    IN_DOUBT = auto()  # its first statement is read at both ends, which takes a reviewer to each
    REORDERED = auto()  # all of it is read
    IN_PLACE = auto()  # it did not move at all


class Passage(NamedTuple):
    """Lines of a block that have one holder: the innermost function, type or table around them."""

    block: Block
    pairs: list[Pair]
    statement: Pair | None  # the first, if it is not all comments and braces
    opens_block: bool  # no statement of the block comes before it
    old_holder: "Heading | None"  # None at the top of a file, and without a parser
    new_holder: "Heading | None"


def passages_of(block: Block) -> Iterator[Passage]:
    """They leave out lines that are no longer the same in their new place."""

    def holders(pair: Pair) -> "tuple[Heading | None, Heading | None]":
        old, new = pair
        return _holder(block.origin, old.old), _holder(block.target, new.new)

    changed = [(old, new) for old, new in block.pairs if "read" in (old.mark, new.mark)]
    opens_block = True
    for (old_holder, new_holder), run in groupby([pair for pair in changed if _stand_alike(block, *pair)], holders):
        pairs = list(run)
        statement = next((pair for pair in pairs if _is_statement(block, pair[1])), None)
        yield Passage(block, pairs, statement, opens_block, old_holder, new_holder)
        opens_block = opens_block and not statement


def _holder(side: Side, number: int) -> "Heading | None":
    headings = side.version.headings(number)
    return headings[-1] if headings and not headings[-1].runs_in_order else None


def _stand_alike(block: Block, old: Line, new: Line) -> bool:
    """A line that leaves a comment or a string starts to run, and within a string its spacing counts."""
    before, after = block.origin.version, block.target.version
    if before.ground(old.old) is not after.ground(new.new):
        return False
    is_exact = old.text.removesuffix(b"\r") == new.text.removesuffix(b"\r")
    return is_exact or not after.starts_in_string(new.new)


def _is_statement(block: Block, line: Line) -> bool:
    """Not a comment, a lone brace, or an import that goes to another file with its users."""
    if not line.is_substantial:
        return False
    ground = block.target.version.ground(line.new)
    if ground is Ground.IMPORT:
        return block.origin.file is block.target.file
    return ground is not Ground.COMMENT


class Judge:
    """Give it passages in the order of their new places."""

    def __init__(self) -> None:
        self._last_taken: dict[object, int] = {}  # from one holder to another, the old line that last went that way

    def verdict_on(self, passage: Passage) -> Verdict:
        file = passage.block.origin.file
        is_one_file = file is passage.block.target.file
        old, new = passage.statement or passage.pairs[0]
        if is_one_file and not file.passes_kept_line(old.old, new.new):
            return Verdict.IN_PLACE
        if not passage.statement or file.role.bucket == "Docs":
            return Verdict.HARMLESS
        has_same_level = bool(passage.old_holder) == bool(passage.new_holder)
        spans = _span(passage.old_holder), _span(passage.new_holder)
        is_out_of_order = self._is_out_of_order(passage, old)
        if is_one_file and has_same_level and file.passes_kept_line(old.old, new.new, within=spans):
            return Verdict.IN_DOUBT if _may_be_top_level_definitions(passage, new) else Verdict.REORDERED
        if is_out_of_order:
            return Verdict.REORDERED if passage.old_holder or passage.new_holder else Verdict.IN_DOUBT
        if _changes_hands(passage) or _enters_or_leaves_a_branch(passage, old, new):
            return Verdict.IN_DOUBT
        return Verdict.HARMLESS

    def _is_out_of_order(self, passage: Passage, old: Line) -> bool:
        route = passage.block.origin.path, passage.old_holder, passage.block.target.path, passage.new_holder
        self._last_taken[route] = max(old.old, self._last_taken.get(route, 0))
        return old.old < self._last_taken[route]


def _span(holder: "Heading | None") -> range:
    return range(holder.line, holder.end_line + 1) if holder else _EVERYWHERE


def _may_be_top_level_definitions(passage: Passage, first: Line) -> bool:
    version = passage.block.target.version
    if passage.new_holder or (any(passage.block.shift) and version.dialect.indentation_matters):
        return False
    return version.headings(first.new) is not None or bool(DEFINITION_START.match(first.text))


def _changes_hands(passage: Passage) -> bool:
    """Whether one holder loses statements to another, and nothing else will take a reviewer to either."""
    old, new = passage.old_holder, passage.new_holder
    origin, target = passage.block.origin.file, passage.block.target.file
    if old is None and (new is None or origin.change.status == "D"):
        return False
    if new is None and target.change.status == "A":
        return False
    headings = [origin.removed.get(old.line) if old else None, target.added.get(new.line) if new else None]
    changed_headings = [line for line in headings if line]
    if changed_headings and old and new and old.names[-1] == new.names[-1]:
        return False  # the holder itself moved
    return all(line.mark for line in changed_headings)  # one with no mark by now is going to be read


def _enters_or_leaves_a_branch(passage: Passage, old: Line, new: Line) -> bool:
    """Whether the block is re-indented with the same definitions around it, and so by an `if` or the like."""
    block = passage.block
    if not (passage.opens_block and any(block.shift)):
        return False
    before, after = block.origin.version.headings(old.old), block.target.version.headings(new.new)
    if before is None or after is None:
        return False
    return [heading.names for heading in before] == [heading.names for heading in after]
