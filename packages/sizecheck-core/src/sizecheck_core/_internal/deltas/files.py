"""How each changed file differs between the two sides."""

from collections.abc import Sequence
from enum import Enum, auto

from attrs import frozen

from sizecheck_core._internal.change import REGULAR_MODES, FileChange
from sizecheck_core._internal.code.comparing import Difference, compare
from sizecheck_core._internal.code.model import NO_CODE, Facts
from sizecheck_core._internal.files import names
from sizecheck_core._internal.index.keys import Versions
from sizecheck_core._internal.index.store import Store
from sizecheck_core._internal.languages import language_of


class State(Enum):
    COMPARED = auto()
    DATA = auto()
    OTHER_LANGUAGE = auto()
    UNREADABLE = auto()
    NO_LONGER_PARSES = auto()
    PARTLY_PARSED = auto()  # it is new, or the base had an error too


@frozen
class Delta:
    file: FileChange
    state: State
    old: Facts = NO_CODE
    new: Facts = NO_CODE
    differences: tuple[Difference, ...] = ()  # unless it was compared, only those that are sure

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def is_inert(self) -> bool:
        """Changed only in comments, docstrings or layout."""
        is_in_place = self.file.status == "M" and self.file.old_mode == self.file.new_mode
        return self.state is State.COMPARED and not self.differences and is_in_place

    @property
    def is_known(self) -> bool:
        return self.state in (State.COMPARED, State.DATA)


def find_deltas(files: Sequence[FileChange], store: Store) -> dict[str, Delta]:
    facts = store.versions(list(map(versions_of, files)))
    deltas = {}
    for file in files:
        sides = iter(facts.get(versions_of(file), ()))
        old = next(sides) if _is_code(file.path_before, file.old_mode) else None
        deltas[file.path] = _delta(file, old, next(sides, None))
    return deltas


def versions_of(file: FileChange) -> Versions:
    """Those that are code which we can read."""
    sides = (file.path_before, file.old_mode, file.old_id), (file.path, file.new_mode, file.new_id)
    return tuple((path, blob) for path, mode, blob in sides if _is_code(path, mode))


def _is_code(path: str, mode: str) -> bool:
    return mode in REGULAR_MODES and bool(language_of(path))


def _delta(file: FileChange, old: Facts | None, new: Facts | None) -> Delta:
    if old is None and new is None:
        is_program = names.is_program(file.path) and (file.new_mode or file.old_mode) in REGULAR_MODES
        return Delta(file, State.OTHER_LANGUAGE if is_program else State.DATA)
    old, new = old or NO_CODE, new or NO_CODE
    if not (old.was_read and new.was_read):
        return Delta(file, State.UNREADABLE)
    differences = compare(old, new)
    if not (old.unparsed or new.unparsed):
        return Delta(file, State.COMPARED, old, new, tuple(differences))
    if old.definitions and not old.unparsed:
        return Delta(file, State.NO_LONGER_PARSES, old, new)
    return Delta(file, State.PARTLY_PARSED, old, new, tuple(one for one in differences if _is_sure(one, old, new)))


def _is_sure(difference: Difference, old: Facts, new: Facts) -> bool:
    """A definition that seems to be on one side only may be lost in an error on the other."""
    if difference.old and difference.new:
        return True
    name = difference.definition.name
    for definition in (new if difference.old else old).definitions.values():
        if definition.name == name or any(name in reference.names for reference in definition.references):
            return False
    return True
