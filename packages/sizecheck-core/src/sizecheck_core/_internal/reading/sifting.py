"""Which of a change's lines need reading."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sizecheck_core._internal.change import FileChange, Patch
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.reading.marks import MarkedEdit
from sizecheck_core._internal.reading.moved import mark_moved
from sizecheck_core._internal.reading.repeated import mark_repeated
from sizecheck_core._internal.reading.whitespace import mark_whitespace
from sizecheck_core._internal.size.rubric import Counted

MOST_LINES = 300_000  # in all; files past it, the largest first, are counted whole


class Sifted(NamedTuple):
    left: list[Counted]
    set_aside: dict[str, Counter[str]]
    moves: Counter[tuple[str, str]]
    unsifted: list[str]  # files whose lines were not at hand, or were too many


def sift(files: Sequence[FileChange], roles: Mapping[str, Role], patches: Mapping[str, Patch]) -> Sifted:
    written = [file for file in files if file.churn and not roles[file.path].set_aside_as]
    edits: dict[str, list[MarkedEdit]] = {}
    room = MOST_LINES
    for file in sorted(written, key=lambda file: file.churn):
        if file.churn <= room and _holds_every_line(patches.get(file.path), file):
            edits[file.path] = [MarkedEdit(file.path, edit) for edit in patches[file.path].edits]
            room -= file.churn
    in_order = [edit for file in written for edit in edits.get(file.path, ())]
    for edit in in_order:
        mark_whitespace(edit)
    moves = mark_moved(in_order)
    mark_repeated(in_order)

    left, set_aside = [], {}
    for file in files:
        role = roles[file.path]
        added, deleted = _set_aside(file, role, edits.get(file.path, ()))
        set_aside[file.path] = added + deleted
        if set_aside[file.path].total() < file.churn:
            left.append(Counted(file.path, file.added - added.total(), file.deleted - deleted.total(), role))
    return Sifted(left, set_aside, moves, [file.path for file in written if file.path not in edits])


def _holds_every_line(patch: Patch | None, file: FileChange) -> bool:
    return patch is not None and (len(patch.added), len(patch.removed)) == (file.added, file.deleted)


def _set_aside(file: FileChange, role: Role, edits: Sequence[MarkedEdit]) -> tuple[Counter[str], Counter[str]]:
    if role.set_aside_as:
        return Counter({role.set_aside_as: file.added}), Counter({role.set_aside_as: file.deleted})
    added: Counter[str] = Counter(mark for edit in edits for mark in edit.added.marks if mark)
    return added, Counter(mark for edit in edits for mark in edit.removed.marks if mark)
