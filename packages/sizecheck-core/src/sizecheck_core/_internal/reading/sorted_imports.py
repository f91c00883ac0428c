"""Finding imports that only changed places with other imports."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.reading.marks import Line, MarkedFile, Side

if TYPE_CHECKING:
    from sizecheck_core._internal.code.import_runs import Statement

_Run = Sequence["Statement"]


def mark_sorted_imports(file: MarkedFile) -> None:
    if not _may_have_any(file):
        return
    new_runs = list(_changed_runs([edit.added for edit in file.edits]))
    if not new_runs:
        return
    for old in _changed_runs([edit.removed for edit in file.edits]):
        for new in new_runs:
            if _are_one_run(file, old, new):
                _mark_common(file, old, new)


def _may_have_any(file: MarkedFile) -> bool:
    """Sorting leaves a removed line whose words are all added again. Without one, the file need not be parsed."""
    added = set(split_words(b" ".join(line.text for line in file.added.values() if not line.mark)))
    for line in file.removed.values():
        words = None if line.mark else split_words(line.text)
        if words and added.issuperset(words):
            return True
    return False


def _changed_runs(sides: Sequence[Side]) -> Iterator[_Run]:
    done_to = 0
    for side in sides:
        for line in side.unmarked():
            if line.number > done_to and not line.is_blank and (run := side.version.imports_around(line.number)):
                done_to = run[-1].end_line
                yield run


def _are_one_run(file: MarkedFile, old: _Run, new: _Run) -> bool:
    """Whether no code that stays in place lies between them."""
    before_start = file.kept_before(old[0].line, new[0].line)
    before_end = file.kept_before(old[-1].end_line + 1, new[-1].end_line + 1)
    return max(before_start) <= min(before_end)


def _mark_common(file: MarkedFile, old: _Run, new: _Run) -> None:
    """Statements may be joined or divided too. One with a name that is new or gone is read, and so are its kin."""
    statements = [(one.items, _changed_lines(one, file.removed)) for one in old]
    statements += [(one.items, _changed_lines(one, file.added)) for one in new]
    edited = _items_in(old) ^ _items_in(new)
    to_read = set(chain.from_iterable(items for items, _ in statements if items & edited))
    # Git can make a new import wholly out of the lines of others, and then those are all that shows of it.
    if any(items & edited and not lines for items, lines in statements):
        return
    for items, lines in statements:
        if items.isdisjoint(to_read):
            for line in lines:
                line.mark = "moved"


def _items_in(run: _Run) -> set[bytes]:
    return set(chain.from_iterable(statement.items for statement in run))


def _changed_lines(statement: "Statement", changed: Mapping[int, Line]) -> list[Line]:
    lines = (changed.get(number) for number in range(statement.line, statement.end_line + 1))
    return [line for line in lines if line and not line.mark]
