"""A title from what a part does to its main definitions, or else to its tests, pages or settings."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sizecheck_core._internal.basics.paths import file_name, folder_name, stem
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.text.blocks import Sort
from sizecheck_core._internal.split.wording.authors import LONGEST_TITLE
from sizecheck_core._internal.split.wording.subjects import (
    Deed,
    Subject,
    joined,
    largest_files,
    short_name,
    subjects_of,
)

_WORTH_NAMING = 0.3  # the lines of a second name, as a share of the first's
_WORTH_LEADING = 0.25  # the share of its code that new definitions need, to give a part its title
_MINOR = 0.1  # the share of a part's lines under which its code does not
_MOSTLY = 0.75
_STANDS_OUT = 0.2  # the share of the new lines that one definition needs


def title_from_deeds(group: Sequence[Piece], constraints: Constraints) -> str:
    written = [piece for piece in group if not piece.role.origin] or list(group)
    code = [piece for piece in written if piece.is_code and (piece.differences or piece.is_whole_file)]
    tests = [piece for piece in written if piece.is_test]
    others = [piece for piece in written if not piece.is_test and piece not in code]
    if subjects_of(code) and _lines(code) >= _MINOR * _lines(others):
        return _on_moves(code, constraints) or _on_code(code, constraints)
    if _lines(tests) > _lines(others + code):
        return _on_tests(tests)
    return _on_other_files(others + code)


def _lines(pieces: Sequence[Piece]) -> int:
    return sum(1 + piece.churn for piece in pieces)


def _fitting(template: str, sizes: Counter[str]) -> str:
    """With the largest name, and the next if that matters and there is room."""
    (first, most), *rest = sizes.most_common(2)
    both = template.format(joined([first, *(name for name, lines in rest if lines >= _WORTH_NAMING * most)]))
    return both if len(both) <= LONGEST_TITLE else template.format(first)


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
        return _fitting("Remove {}", removed)
    edited = [piece for piece in code if not (piece.is_new or piece.is_gone)]
    if novelty := next(_new_things_used(edited, constraints), ""):
        return _fitting(f"Use {novelty.replace('{', '{{').replace('}', '}}')} in {{}}", changed or added)
    return _fitting(f"{_verb_for_edits(edited)} {{}}", changed or added)


def _on_additions(added: Counter[str], code: Sequence[Piece]) -> str:
    """New files in which no definition stands out go by their names. A name unlike its file's gets that too."""
    main, lines = added.most_common(1)[0]
    in_new_files = [piece for piece in code if piece.file.status == "A"]
    if lines < _STANDS_OUT * added.total() and _lines(in_new_files) >= _MOSTLY * _lines(code):
        return _fitting("Add {}", _by_file(in_new_files))
    title = _fitting("Add {}", added)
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
    yield from (name for name, lines in users.most_common() if 2 * lines > _lines(edited))


def _verb_for_edits(edited: Sequence[Piece]) -> str:
    added, removed = sum(len(piece.added) for piece in edited), sum(len(piece.removed) for piece in edited)
    if edited and all(difference.is_types_only for piece in edited for difference in piece.differences):
        return "Annotate"
    if added >= _MOSTLY * (added + removed):
        return "Extend"
    return "Simplify" if removed >= 2 * added else "Rework"


def _on_moves(code: Sequence[Piece], constraints: Constraints) -> str:
    """Empty unless most of the code only moves."""
    moved: Counter[str] = Counter()
    targets: Counter[str] = Counter()
    for piece in code:
        origins = [need.first for need in constraints.of(piece).values() if need.cause is Cause.DEFINITION_MOVES]
        if piece.file.status == "R":
            lines = 1 + _lines(code) // len(code)
            moved[short_name(piece.file.path_before)] += lines
            is_renamed = file_name(piece.path) != file_name(piece.file.path_before)
            targets[short_name(piece.path) if is_renamed else folder_name(piece.path) or "the top"] += lines
        elif piece.is_new and any(origin.path != piece.path for origin in origins):
            for subject in subjects_of([piece]):
                moved[subject.owner or subject.name] += 2 * piece.churn
                targets[short_name(piece.path)] += piece.churn
    if moved.total() < _MOSTLY * _lines(code):
        return ""
    target = targets.most_common(1)[0][0].replace("{", "{{").replace("}", "}}")
    return _fitting(f"Move {{}} to {target}", moved)


def _by_file(pieces: Sequence[Piece]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for piece in pieces:
        sizes[short_name(piece.path)] += 1 + piece.to_read
    return sizes


def _on_tests(tests: Sequence[Piece]) -> str:
    if _lines([piece for piece in tests if piece.is_new]) >= _MOSTLY * _lines(tests):
        return _fitting("Add tests for {}", _by_file(tests))
    if _lines([piece for piece in tests if piece.is_gone]) >= _MOSTLY * _lines(tests):
        return _fitting("Remove tests for {}", _by_file(tests))
    return _fitting("Rework the tests for {}", _by_file(tests))


def _on_other_files(pieces: Sequence[Piece]) -> str:
    path = largest_files(pieces)[0]
    alike = [piece for piece in pieces if piece.role.bucket == _bucket_of(path, pieces)]
    if names.is_changelog(path):
        return "Update the changelog"
    if names.is_prose(path):
        return _on_pages([piece for piece in alike if not names.is_changelog(piece.path)])
    if names.is_manifest(path) or names.is_lockfile(path):
        return "Update the dependencies and the build settings"
    if names.is_program(path):
        return _fitting("Edit the comments and imports of {}", _by_file(alike))
    if folder_name(path) == "workflows":
        return _fitting("Update the {} workflow", Counter({stem(path): 1}))
    verb = (
        "Add" if all(piece.is_new for piece in alike) else "Remove" if all(one.is_gone for one in alike) else "Update"
    )
    return _fitting(f"{verb} {{}}", _by_file(alike))


def _bucket_of(path: str, pieces: Sequence[Piece]) -> str:
    return next(piece.role.bucket for piece in pieces if piece.path == path)


def _on_pages(pages: Sequence[Piece]) -> str:
    new = [piece for piece in pages if piece.is_new]
    if _lines(new) < _MOSTLY * _lines(pages):
        return _fitting("Revise the docs on {}", _by_file(pages))
    sections = [piece for piece in new if piece.stretch.sort is Sort.SECTION and piece.parent not in new[1:]]
    headings = Counter({piece.stretch.name.replace("`", ""): 1 + piece.churn for piece in sections})
    title = _fitting("Document {}", headings or _by_file(new))
    return title if len(title) <= LONGEST_TITLE else _fitting("Document {}", _by_file(new))
