"""A title from what a part does to its main definitions."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sizecheck_core._internal.basics.paths import file_name, folder_name
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.wording.authors import LONGEST_TITLE
from sizecheck_core._internal.split.wording.phrases import MOSTLY, by_file, fitting, lines_of
from sizecheck_core._internal.split.wording.subjects import Deed, Subject, short_name, subjects_of
from sizecheck_core._internal.split.wording.without_code import title_for_other_files, title_for_tests

_WORTH_LEADING = 0.25  # the share of its code that new definitions need, to give a part its title
_MINOR = 0.1  # the share of a part's lines under which its code does not
_STANDS_OUT = 0.2  # the share of the new lines that one definition needs


def title_from_deeds(group: Sequence[Piece], constraints: Constraints) -> str:
    written = [piece for piece in group if not piece.role.origin] or list(group)
    code = [piece for piece in written if piece.is_code and (piece.differences or piece.is_whole_file)]
    tests = [piece for piece in written if piece.is_test]
    named = set(code + tests)
    others = [piece for piece in written if piece not in named]
    if subjects_of(code) and lines_of(code) >= _MINOR * lines_of(others):
        return _on_moves(code, constraints) or _on_code(code, constraints)
    if lines_of(tests) > lines_of(others + code):
        return title_for_tests(tests)
    return title_for_other_files(others + code)


def _named(subjects: Counter[Subject], deed: Deed) -> Counter[str]:
    """Several members of one type go by the name of that."""
    own = [subject for subject in subjects if subject.deed is deed]
    members = Counter(subject.owner for subject in own if subject.owner)
    sizes: Counter[str] = Counter()
    for subject in own:
        is_one_of_many = deed is Deed.CHANGE and members[subject.owner] > 1
        sizes[subject.owner if is_one_of_many else str(subject)] += subjects[subject]
    return sizes


def _on_code(code: Sequence[Piece], constraints: Constraints) -> str:
    subjects = subjects_of(code)
    added, changed, removed = (_named(subjects, deed) for deed in Deed)
    if added.total() >= _WORTH_LEADING * subjects.total():
        if removed.total() >= _WORTH_LEADING * subjects.total():
            title = f"Replace {removed.most_common(1)[0][0]} with {added.most_common(1)[0][0]}"
            if len(title) <= LONGEST_TITLE:
                return title
        return _on_additions(added, code)
    if removed.total() > changed.total():
        return fitting("Remove", removed)
    edited = [piece for piece in code if not (piece.is_new or piece.is_gone)]
    if novelty := next(_new_things_used(edited, constraints), ""):
        return fitting(f"Use {novelty} in", changed or added)
    return fitting(_verb_for_edits(edited), changed or added)


def _on_additions(added: Counter[str], code: Sequence[Piece]) -> str:
    """New files in which no definition stands out go by their names. A name unlike its file's gets that too."""
    main, lines = added.most_common(1)[0]
    in_new_files = [piece for piece in code if piece.file.status == "A"]
    if lines < _STANDS_OUT * added.total() and lines_of(in_new_files) >= MOSTLY * lines_of(code):
        return fitting("Add", by_file(in_new_files))
    title = fitting("Add", added)
    homes = {piece.path for piece in code for subject in subjects_of([piece]) if str(subject) in title.split()}
    place = short_name(min(homes, default=""))
    is_telling = "." in main or not set(names.words(place)).isdisjoint(names.words(title))
    with_place = f"{title} to {place}"
    return with_place if len(homes) == 1 and not is_telling and len(with_place) <= LONGEST_TITLE else title


def _new_things_used(edited: Sequence[Piece], constraints: Constraints) -> Iterator[str]:
    """Those that most of the edited lines are there to use."""
    users: Counter[str] = Counter()
    for piece in edited:
        used = [need.first for need in constraints.of(piece).values() if need.cause is Cause.USES and need.first.is_new]
        for subject in subjects_of(used):
            users[str(subject)] += 1 + piece.churn
    yield from (name for name, lines in users.most_common() if 2 * lines > lines_of(edited))


def _verb_for_edits(edited: Sequence[Piece]) -> str:
    added, removed = sum(len(piece.added) for piece in edited), sum(len(piece.removed) for piece in edited)
    if edited and all(difference.is_types_only for piece in edited for difference in piece.differences):
        return "Annotate"
    if added >= MOSTLY * (added + removed):
        return "Extend"
    return "Simplify" if removed >= 2 * added else "Rework"


def _on_moves(code: Sequence[Piece], constraints: Constraints) -> str:
    """Empty unless most of the code only moves."""
    moved: Counter[str] = Counter()
    targets: Counter[str] = Counter()
    for piece in code:
        origins = [need.first for need in constraints.of(piece).values() if need.cause is Cause.DEFINITION_MOVES]
        if piece.file.status == "R":
            lines = 1 + lines_of(code) // len(code)
            moved[short_name(piece.file.path_before)] += lines
            is_renamed = file_name(piece.path) != file_name(piece.file.path_before)
            targets[short_name(piece.path) if is_renamed else folder_name(piece.path) or "the top"] += lines
        elif piece.is_new and any(origin.path != piece.path for origin in origins):
            for subject in subjects_of([piece]):
                moved[subject.owner or subject.name] += 2 * piece.churn
                targets[short_name(piece.path)] += piece.churn
    if moved.total() < MOSTLY * lines_of(code):
        return ""
    return fitting("Move", moved, f" to {targets.most_common(1)[0][0]}")
