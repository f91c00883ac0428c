"""A title for a part that is mainly tests, pages or settings."""

from collections import Counter
from collections.abc import Sequence

from sizecheck_core._internal.basics.paths import folder_name, stem
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.text.blocks import Sort
from sizecheck_core._internal.split.wording.authors import LONGEST_TITLE
from sizecheck_core._internal.split.wording.phrases import MOSTLY, by_file, fitting, lines_of
from sizecheck_core._internal.split.wording.subjects import Deed, deed_of, largest_files


def title_for_tests(tests: Sequence[Piece]) -> str:
    if lines_of([piece for piece in tests if piece.is_new]) >= MOSTLY * lines_of(tests):
        return fitting("Add tests for", by_file(tests))
    if lines_of([piece for piece in tests if piece.is_gone]) >= MOSTLY * lines_of(tests):
        return fitting("Remove tests for", by_file(tests))
    return fitting("Rework the tests for", by_file(tests))


def title_for_other_files(pieces: Sequence[Piece]) -> str:
    path = largest_files(pieces)[0]
    bucket = next(piece.role.bucket for piece in pieces if piece.path == path)
    alike = [piece for piece in pieces if piece.role.bucket == bucket]
    if names.is_changelog(path):
        return "Update the changelog"
    if names.is_prose(path):
        return _on_pages([piece for piece in alike if not names.is_changelog(piece.path)])
    if names.is_manifest(path) or names.is_lockfile(path):
        return "Update the dependencies and the build settings"
    if names.is_program(path):
        return fitting("Edit the comments and imports of", by_file(alike))
    if folder_name(path) == "workflows":
        return f"Update the {stem(path)} workflow"
    deeds = set(map(deed_of, alike))
    return fitting(deeds.pop().value if deeds in ({Deed.ADD}, {Deed.REMOVE}) else "Update", by_file(alike))


def _on_pages(pages: Sequence[Piece]) -> str:
    new = [piece for piece in pages if piece.is_new]
    if lines_of(new) < MOSTLY * lines_of(pages):
        return fitting("Revise the docs on", by_file(pages))
    sections = [piece for piece in new if piece.stretch.sort is Sort.SECTION and not _is_under_new_heading(piece)]
    headings = Counter({piece.stretch.name.replace("`", ""): 1 + piece.churn for piece in sections})
    title = fitting("Document", headings or by_file(new))
    return title if len(title) <= LONGEST_TITLE else fitting("Document", by_file(new))


def _is_under_new_heading(section: Piece) -> bool:
    return section.parent is not None and section.parent.is_new and section.parent.stretch.sort is Sort.SECTION
