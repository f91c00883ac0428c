"""What a change does to each of its files, counted for the risk score."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import extension, is_fixture
from sizecheck_core._internal.code import model
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.history import PastCommits
from sizecheck_core._internal.languages.catalog import BRANCH, INLINE_TESTS, PROGRAM_EXTENSIONS
from sizecheck_core._internal.reading.lexing import dialect_of
from sizecheck_core._internal.reading.marks import Line
from sizecheck_core._internal.reading.review import Review


class Edited(NamedTuple):
    path: str
    bucket: str
    is_new: bool
    is_test: bool  # or a test's data
    is_inert: bool  # changed only in comments or layout
    needs_reading: bool
    written: int  # added lines that need reading, without those of tests
    carried: int  # added lines that were moved, laid out anew or repeated, or that a tool wrote
    deleted: int
    test_lines: int  # added lines of tests that need reading
    branches: int  # in the written lines
    fixes: Sequence[str]  # the recent commits that fixed something in it

    @property
    def is_active(self) -> bool:
        """Whether it can change what the product does."""
        return not (self.is_test or self.is_inert) and self.bucket in ("Code", "Infra")


def edits_of(code: ChangedCode, review: Review, past: PastCommits) -> dict[str, Edited]:
    fixes = past.recent_fixes([delta.file.path_before for delta in code.deltas.values()])
    programs = [path for path, lines in review.to_read.items() if lines and extension(path) in PROGRAM_EXTENSIONS]
    texts = code.after.tree.texts(path for path in programs if not review.roles[path].is_test)
    edits = {}
    for file in review.changes:
        delta, role = code.deltas[file.path], review.roles[file.path]
        is_test = role.is_test or is_fixture(file.path)
        added, _ = review.sifted.counts(file)
        lines: list[Line] = []
        if added["read"] and review.sifted.has_lines(file):
            lines = [line for line in review.sifted.marked(file).lines() if line.new and line.mark == "read"]
        product_lines = [] if is_test else _outside(lines, _inline_tests(delta))
        test_lines = added["read"] if is_test else len(lines) - len(product_lines)
        edits[file.path] = Edited(
            path=file.path,
            bucket=role.bucket,
            is_new=file.status == "A",
            is_test=is_test,
            is_inert=delta.is_inert,
            needs_reading=bool(review.to_read[file.path]),
            written=added["read"] - test_lines,
            carried=file.added - added["read"],
            deleted=file.deleted,
            test_lines=test_lines,
            branches=_branches_in(product_lines, file.path, texts.get(file.path, "")),
            fixes=fixes[file.path_before],
        )
    return edits


def _inline_tests(delta: Delta) -> list[model.Definition]:
    if extension(delta.path) not in INLINE_TESTS:
        return []
    definitions = delta.new.definitions.values()
    return [definition for definition in definitions if definition.is_top_level and model.Role.TEST in definition.roles]


def _outside(lines: Iterable[Line], definitions: Collection[model.Definition]) -> list[Line]:
    return [line for line in lines if not any(definition.holds_line(line.new) for definition in definitions)]


def _branches_in(lines: Iterable[Line], path: str, text: str) -> int:
    """Words are enough to count them, so this works in languages that we cannot parse too."""
    code = dialect_of(path).without_asides(text.encode()).split(b"\n")
    return sum(len(BRANCH.findall(code[line.new - 1])) for line in lines if line.new <= len(code))
