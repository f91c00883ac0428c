"""What a part does, in a few sentences."""

from collections.abc import Iterator, Sequence

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.wording.subjects import Deed, joined, largest_files, subjects_of

_MOST_NAMED = 5


def summary_of(group: Sequence[Piece]) -> str:
    return " ".join(_sentences(group))


def _sentences(group: Sequence[Piece]) -> Iterator[str]:
    moved = [piece for piece in group if piece.file.status == "R"]
    if moved:
        yield f"Moves {_listed([f'{piece.file.old_path} to {piece.path}' for piece in moved], 'other file')}."
    in_place = [piece for piece in group if piece.file.status != "R"]
    code = [piece for piece in in_place if piece.is_code and not piece.role.origin]
    subjects = subjects_of(code)
    for deed in Deed:
        if own := [str(subject) for subject, _ in subjects.most_common() if subject.deed is deed]:
            yield f"{deed.value}s {_listed(own, 'other definition')}."
    if code and not subjects:
        yield f"Edits the comments, imports or top-level code of {_files(code)}."
    rest = [piece for piece in in_place if not piece.is_code or piece.role.origin]
    if tests := [piece for piece in rest if piece.is_test]:
        yield f"{_what_becomes_of(tests)} tests in {_files(tests)}."
    if others := [piece for piece in rest if not piece.is_test]:
        yield f"Updates {_files(others)}."


def _files(pieces: Sequence[Piece]) -> str:
    """By their names alone, where those differ."""
    paths = largest_files(pieces)
    short = list(map(file_name, paths))
    return _listed(short if len(set(short)) == len(short) else paths, "other file")


def _what_becomes_of(tests: Sequence[Piece]) -> str:
    own = [piece for piece in tests if not piece.is_import]
    if all(piece.is_gone for piece in own or tests):
        return "Removes"
    if all(piece.is_new for piece in own or tests):
        return "Adds"
    return "Adds and updates" if any(piece.is_new for piece in own) else "Updates"


def _listed(items: Sequence[str], others: str) -> str:
    if len(items) <= _MOST_NAMED:
        return joined(items)
    return joined([*items[: _MOST_NAMED - 1], counted(len(items) - _MOST_NAMED + 1, others)])
