"""What a split has to respect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from sizecheck_core._internal.split.pieces.piece import Piece


class Cause(Enum):
    """Why one piece needs another. Each value is how that is worded."""

    IMPORTS = "{then.path} imports {first.path}"
    USED_TO_IMPORT = "{first.path} used to import {name}"
    DECLARES = "{then.path} makes {first.path} part of the build"
    USES = "{then} uses {name} from {first.path}"
    RELIES_ON = "{then} relies on the change to {name} in {first.path}"
    USED = "{first} used the old {name} from {then.path}"
    USES_IMPORT = "{then} uses {first.label}"
    USED_IMPORT = "{first} used {then.label}"
    KEEPS_IN_USE = "{name} would be left unused in {then.path}"
    EDITED_FOR_USE = "{first} was edited for the change to {name} in {then.path}"
    SAME_DEFINITION = "{then} is defined in several places"
    EXPORTED = "{name} lands with the statement that exports it from {then.path}"
    CHANGES_PLACE = "{name} changes its place in {then.path}"
    SAME_TYPE = "{then} and {first} change to the same type"
    SAME_STATE = "{then} and {first} both start to use {name}"
    COMPLETES = "{first} is incomplete without {then}"
    IN_STEP = "{then} has to match {first}"
    INSIDE = "{then} is inside {first.label}"
    WAS_INSIDE = "{first} was inside {then.label}"
    LEAVES_EMPTY = "without {first}, the block around it would be empty"
    SAME_FILE = "{then.path} stays whole"
    NAMES = "{then} names {first}"
    NAMED = "{first} named the old {then}"
    USED_TO_NAME = "{first} used to name {then}"
    DEFINITION_MOVES = "{name} moves from {first.path} to {then.path}"
    CODE_MOVES = "code moves from {then} to {first}"
    FILE_AND_FOLDER = "{name} is a file on one side and a folder on the other"
    GOES_WITH = "{then} goes with {first}"
    GENERATED_FROM = "{then} is generated from {first.path}"
    DESCRIBES = "{then} describes {first}"
    TESTS = "{then} tests {first}"
    EXERCISES = "{then} exercises {first}"
    EDITED_FOR = "{then} was edited for {first}"
    EDITED_FOR_CHANGE = "{first} was edited for the change to {then}"
    EDITED_FOR_VERSION = "{then} was edited for the new version of {name}"
    USED_REQUIREMENT = "{first.path} used what {then} removes"
    MAY_USE_REQUIREMENT = "{then.path} may use what {first} adds"
    MAY_HOLD = "{then} may hold a {name}, from {first.path}"
    MAY_READ = "{then} may read {first}"
    MAY_BE_EDITED_FOR = "{first} may have been edited for {then}"
    MAY_WORK_WITH = "{then} may only work with {first}"
    VERIFIED = "the command fails with {then} and without {first}"


GUESSES = frozenset(
    [Cause.MAY_HOLD, Cause.MAY_USE_REQUIREMENT, Cause.MAY_READ, Cause.MAY_BE_EDITED_FOR, Cause.MAY_WORK_WITH]
)


class Need(NamedTuple):
    """The piece `first` lands no later than the piece `then`."""

    first: Piece
    then: Piece
    cause: Cause
    name: str = ""
    is_other_half: bool = False  # of a tie, whose cause is worded for the first half

    def __str__(self) -> str:
        first, then = (self.then, self.first) if self.is_other_half else (self.first, self.then)
        return self.cause.value.format(first=first, then=then, name=self.name)


class Constraints:
    def __init__(self) -> None:
        # For each piece, those that must land no later, each with the first reason that was found.
        self.needs: defaultdict[Piece, dict[Piece, Need]] = defaultdict(dict)
        self.risks: dict[str, str] = {}  # by path

    def __iter__(self) -> Iterator[Need]:
        for needs in self.needs.values():
            yield from needs.values()

    def copy(self) -> "Constraints":
        copy = Constraints()
        copy.needs.update({piece: dict(needs) for piece, needs in self.needs.items()})
        copy.risks = self.risks
        return copy

    def of(self, piece: Piece) -> dict[Piece, Need]:
        return self.needs.get(piece, {})

    def need(self, then: Piece, first: Piece, cause: Cause, name: str = "") -> None:
        if then is not first and first not in self.needs[then]:
            self.needs[then][first] = Need(first, then, cause, name)

    def need_all(self, thens: Iterable[Piece], firsts: Iterable[Piece], cause: Cause, name: str = "") -> None:
        needed = list(firsts)
        for then in thens:
            for first in needed:
                self.need(then, first, cause, name)

    def tie(self, then: Piece, first: Piece, cause: Cause, name: str = "") -> None:
        """The two land together, for one reason."""
        if then is not first:
            self.need(then, first, cause, name)
            self.needs[first].setdefault(then, Need(then, first, cause, name, is_other_half=True))

    def tie_all(self, pieces: Iterable[Piece], cause: Cause, name: str = "") -> None:
        for first, then in pairwise(pieces):
            self.tie(then, first, cause, name)
