"""What a split has to respect."""

from collections import defaultdict
from enum import Enum

from attrs import frozen


class Cause(Enum):
    """Why one file needs another. Each value is how that is worded."""

    IMPORTS = "{then} imports {first}"
    USED_TO_IMPORT = "{first} used to import {name}"
    USES = "{then} uses {name} from {first}"
    USED = "{first} used the old {name} from {then}"
    EDITED_FOR_USE = "{then} was edited for the change to {name} in {first}"
    NAMES = "{then} names {first}"
    NAMED = "{first} named the old {then}"
    USED_TO_NAME = "{first} used to name {then}"
    DEFINITION_MOVES = "{name} moves from {first} to {then}"
    CODE_MOVES = "code moves from {then} to {first}"
    FILE_AND_FOLDER = "{name} is a file on one side and a folder on the other"
    GOES_WITH = "{then} goes with {first}"
    GENERATED_FROM = "{then} is generated from {first}"
    DESCRIBES = "{then} describes {first}"
    TESTS = "{then} tests {first}"
    EXERCISES = "{then} exercises {first}"
    EDITED_FOR = "{then} was edited for {first}"
    EDITED_FOR_CHANGE = "{then} was edited for the change to {first}"
    EDITED_FOR_VERSION = "{then} was edited for the new version of {name}"
    USED_REQUIREMENT = "{first} used what {then} removes"
    MAY_USE_REQUIREMENT = "{then} may use what {first} adds"
    MAY_READ = "{then} may read {first}"
    MAY_BE_EDITED_FOR = "{first} may have been edited for {then}"


GUESSES = frozenset([Cause.MAY_USE_REQUIREMENT, Cause.MAY_READ, Cause.MAY_BE_EDITED_FOR])


@frozen(kw_only=True)
class Need:
    """The file `first` lands no later than the file `then`."""

    first: str
    then: str
    cause: Cause
    name: str = ""

    def __str__(self) -> str:
        return self.cause.value.format(first=self.first, then=self.then, name=self.name)


class Constraints:
    def __init__(self) -> None:
        # For each file, those that must land no later, each with the first reason that was found.
        self.needs: defaultdict[str, dict[str, Need]] = defaultdict(dict)
        # What a test, a fixture or a page covers. It should land with the last of those, but may land later.
        self.covers: defaultdict[str, set[str]] = defaultdict(set)
        self.risks: dict[str, str] = {}

    def need(self, then: str, first: str, cause: Cause, name: str = "") -> None:
        if then != first:
            self.needs[then].setdefault(first, Need(first=first, then=then, cause=cause, name=name))

    def tie(self, then: str, first: str, cause: Cause, name: str = "") -> None:
        """The two land together, for one reason."""
        if then != first:
            self.need(then, first, cause, name)
            self.needs[first].setdefault(then, Need(first=first, then=then, cause=cause, name=name))

    def cover(self, then: str, first: str, cause: Cause) -> None:
        if then != first:
            self.need(then, first, cause)
            self.covers[then].add(first)

    def has_need(self, then: str, first: str) -> bool:
        return first in self.needs.get(then, ())
