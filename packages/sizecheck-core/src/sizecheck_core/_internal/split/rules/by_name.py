"""The constraints that need no parser: they follow from names, roles and the words on changed lines."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from sizecheck_core._internal.basics.paths import (
    PathsByFolder,
    folder_of,
    folders_above,
    in_test_folder,
    is_fixture,
    stem,
)
from sizecheck_core._internal.code.model import Kind, Visibility
from sizecheck_core._internal.files import names
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.languages.catalog import GENERATOR_WORDS
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.dividing import Pieces
from sizecheck_core._internal.split.pieces.piece import Piece

_MOST_NAMESAKES = 5  # a name that more changed files share does not pick one out


class NameRules:
    def __init__(self, constraints: Constraints, pieces: Pieces, parsed: Collection[str]) -> None:
        """`parsed` files have had their definitions looked at."""
        self._constraints, self._pieces, self._parsed = constraints, pieces, parsed
        self._firsts = {path: file.pieces[0] for path, file in pieces.files.items()}
        self._manifests, self._tests = PathsByFolder(), PathsByFolder()
        self._manifests_in: defaultdict[str, list[str]] = defaultdict(list)
        self._tests_by_stem: defaultdict[str, PathsByFolder] = defaultdict(PathsByFolder)
        self._by_topic: defaultdict[tuple[str, ...], PathsByFolder] = defaultdict(PathsByFolder)
        self._new_by_topic: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self._by_title: defaultdict[str, list[str]] = defaultdict(list)
        for first in self._firsts.values():
            self._file_away(first.path, first.role)
        self._new_names = _new_names(pieces.all)

    def _file_away(self, path: str, role: Role) -> None:
        if names.is_manifest(path) and not role.origin:
            self._manifests.add(path)
            self._manifests_in[folder_of(path)].append(path)
        if role.is_test and names.is_program(path):
            self._tests.add(path)
            self._tests_by_stem[stem(path)].add(path)
        if role.bucket == "Code" and not role.is_test:
            self._by_topic[names.topic(path)].add(path)
            self._by_title[names.title(path)].append(path)
            if self._is_new(path):
                self._new_by_topic[names.topic(path)].append(path)

    def apply(self) -> None:
        self._place_files_that_become_folders()
        fixtures = []
        for path, first in self._firsts.items():
            role, is_program = first.role, names.is_program(path)
            if role.origin in ("lockfile", "vendored"):
                self._place_with_manifests(first)
            elif role.origin == "generated":
                self._place_with_source(first)
            elif role.bucket == "Docs" and not in_test_folder(path):
                self._place_page(path)
            elif role.is_test and is_program:
                self._place_test(first)
            elif role.is_test or is_fixture(path):
                fixtures.append(first)
            if is_program and path not in self._parsed and not role.origin:
                self._place_unread_code(first)
        self._place_fixtures(fixtures)

    def _in(self, paths: Iterable[str]) -> list[Piece]:
        pieces: list[Piece] = []
        for path in paths:
            pieces += self._pieces.of(path)
        return pieces

    def _tie(self, piece: Piece, paths: Iterable[str], cause: Cause, name: str = "") -> None:
        for other in self._in(paths):
            self._constraints.tie(piece, other, cause, name)

    def _place_files_that_become_folders(self) -> None:
        now_at = {}
        for path, first in self._firsts.items():
            now_at[path] = now_at[first.file.path_before] = path
        for place, path in now_at.items():
            for folder in folders_above(place):
                if other := now_at.get(folder[:-1]):
                    self._tie(self._firsts[path], [other], Cause.FILE_AND_FOLDER, folder[:-1])

    def _manifests_above(self, path: str) -> list[str]:
        return sorted(chain.from_iterable(self._manifests_in.get(folder, ()) for folder in folders_above(path)))

    def _place_with_manifests(self, piece: Piece) -> None:
        locked = self._manifests.below(folder_of(piece.path)) if piece.role.origin == "lockfile" else ()
        self._tie(piece, locked or self._manifests_above(piece.path), Cause.GOES_WITH)

    def _place_with_source(self, piece: Piece) -> None:
        """A snapshot's is its test."""
        tests = self._tests_by_stem[stem(piece.path)].closest(piece.path) if piece.role.is_test else ()
        topic = tuple(word for word in names.topic(piece.path) if word not in GENERATOR_WORDS)
        sources = tests or self._by_topic[topic].closest(piece.path)
        self._tie(piece, sources[:_MOST_NAMESAKES], Cause.GENERATED_FROM)

    def _place_page(self, path: str) -> None:
        """Prose lands no earlier than the new files and definitions that it names."""
        new_files = self._new_by_topic[names.topic(path)]
        for piece in self._pieces.of(path):
            described = [self._firsts[source] for source in new_files[:_MOST_NAMESAKES]]
            for word in sorted(piece.added_words - piece.removed_words):
                described += self._new_names.get(word, ())[:_MOST_NAMESAKES]
                described += [self._firsts[source] for source in self._titled(word) if self._is_new(source)]
            self._constraints.need_all([piece], described, Cause.DESCRIBES)

    def _is_new(self, path: str) -> bool:
        return self._firsts[path].file.status == "A"

    def _titled(self, word: str) -> list[str]:
        namesakes = self._by_title.get(word, [])
        return namesakes if len(namesakes) <= _MOST_NAMESAKES else []

    def _place_test(self, test: Piece) -> None:
        """One that we cannot read goes by its name."""
        if test.path not in self._parsed:
            sources = self._by_topic[names.topic(test.path)].closest(test.path)[:_MOST_NAMESAKES]
            self._constraints.need_all([test], self._in(sources), Cause.TESTS)
            if test.file.deleted:
                self._tie(test, sources, Cause.EDITED_FOR)

    def _place_fixtures(self, fixtures: Sequence[Piece]) -> None:
        readers: dict[Piece, list[Piece]] = {fixture: [] for fixture in fixtures}
        for test in self._in(self._tests.below("")):
            for needed in self._constraints.of(test):
                if needed in readers:
                    readers[needed].append(test)
        for fixture in fixtures:
            self._place_fixture(fixture, readers[fixture])

    def _place_fixture(self, fixture: Piece, readers: Sequence[Piece]) -> None:
        """Data that no changed code names is kept with the changed tests nearest to it."""
        path, nearest = fixture.path, self._tests.closest(fixture.path)
        self._constraints.tie_all(self._pieces.of(path), Cause.SAME_FILE)
        bind = self._constraints.need if fixture.is_new and len(readers) != 1 else self._constraints.tie
        for test in readers or self._in(nearest[:_MOST_NAMESAKES]):
            bind(test, fixture, Cause.MAY_READ)
        if not nearest and not fixture.is_new:
            self._constraints.risks[path] = "test data changed, and the code that it goes with is not known"

    def _place_unread_code(self, piece: Piece) -> None:
        self._constraints.risks.setdefault(piece.path, "its code could not be read, so it is placed by names alone")
        for word in sorted(piece.added_words):
            named = [*self._in(self._titled(word)), *self._new_names.get(word, ())[:_MOST_NAMESAKES]]
            self._constraints.need_all([piece], named, Cause.NAMES)
        for word in sorted(piece.removed_words):
            old_files = [other for other in self._titled(word) if not self._is_new(other)]
            self._constraints.need_all(self._in(old_files), [piece], Cause.USED_TO_NAME)
        manifests = [manifest for manifest in self._manifests_above(piece.path) if self._firsts[manifest].file.added]
        self._constraints.need_all([piece], self._in(manifests), Cause.MAY_USE_REQUIREMENT)


def _new_names(pieces: Iterable[Piece]) -> dict[str, list[Piece]]:
    """The pieces that add each top-level definition."""
    homes = defaultdict(list)
    for piece in pieces:
        for difference in piece.differences if piece.is_code else ():
            definition = difference.definition
            is_offered = definition.visibility is not Visibility.PRIVATE and definition.kind is not Kind.IMPORT
            if difference.how == "added" and definition.is_top_level and is_offered:
                homes[definition.name].append(piece)
    return homes
