"""The constraints that need no parser: they follow from names, roles and the words on changed lines."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sizecheck_core._internal.basics.paths import closest, folder_of, folders_above, in_test_folder, is_fixture, stem
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files import names
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.languages.catalog import GENERATOR_WORDS
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.rules.edited_words import EditedWords

LEAST_MOVED_LINES = 8  # fewer may be boilerplate that two files happen to share
_MOST_NAMESAKES = 5  # a name that more changed files share does not pick one out


class NameRules:
    def __init__(
        self, constraints: Constraints, files: Sequence[FileChange], roles: Mapping[str, Role], words: EditedWords
    ) -> None:
        self._constraints, self._roles, self._words = constraints, roles, words
        self._files = {file.path: file for file in files}
        self._manifests = [path for path in self._files if names.is_manifest(path) and not roles[path].origin]
        self._tests = [path for path in self._files if roles[path].is_test and names.is_program(path)]
        self._by_topic, self._by_title = defaultdict(list), defaultdict(list)
        for path, role in roles.items():
            if role.bucket == "Code" and not role.is_test:
                self._by_topic[names.topic(path)].append(path)
                self._by_title[names.title(path)].append(path)

    def apply(self, moves: Mapping[tuple[str, str], int], parsed: Collection[str], homes: Mapping[str, str]) -> None:
        """`parsed` files have had their definitions looked at. `homes` maps changed exports to their files."""
        for (origin, target), lines in moves.items():
            if lines >= LEAST_MOVED_LINES and origin in self._files and target in self._files:
                self._constraints.tie(origin, target, Cause.CODE_MOVES)
        self._place_files_that_become_folders()
        for path, role in self._roles.items():
            is_program = names.is_program(path)
            if role.origin in ("lockfile", "vendored"):
                self._place_with_manifests(path)
            elif role.origin == "generated":
                self._place_with_source(path)
            elif role.bucket == "Docs" and not in_test_folder(path):
                self._place_page(path, homes)
            elif role.is_test and is_program:
                self._place_test(path, is_parsed=path in parsed)
            elif role.is_test or is_fixture(path):
                self._place_fixture(path)
            if is_program and path not in parsed and not role.origin:
                self._place_unread_code(path)

    def _place_files_that_become_folders(self) -> None:
        now_at = {}
        for file in self._files.values():
            now_at[file.path] = now_at[file.path_before] = file.path
        for place, path in now_at.items():
            for folder in folders_above(place):
                if other := now_at.get(folder[:-1]):
                    self._constraints.tie(path, other, Cause.FILE_AND_FOLDER, folder[:-1])

    def _manifests_above(self, path: str) -> list[str]:
        return [manifest for manifest in self._manifests if path.startswith(folder_of(manifest))]

    def _place_with_manifests(self, path: str) -> None:
        locked = []
        if self._roles[path].origin == "lockfile":
            locked = [manifest for manifest in self._manifests if manifest.startswith(folder_of(path))]
        for manifest in locked or self._manifests_above(path):
            self._constraints.tie(path, manifest, Cause.GOES_WITH)

    def _place_with_source(self, path: str) -> None:
        sources = []
        if self._roles[path].is_test:  # a snapshot
            sources = [test for test in self._tests if stem(test) == stem(path)]
        topic = tuple(word for word in names.topic(path) if word not in GENERATOR_WORDS)
        for source in closest(sources or self._by_topic.get(topic, []), path)[:_MOST_NAMESAKES]:
            self._constraints.tie(path, source, Cause.GENERATED_FROM)

    def _place_page(self, path: str, homes: Mapping[str, str]) -> None:
        described = set(self._by_topic.get(names.topic(path), [])[:_MOST_NAMESAKES])
        for word in self._words.added(path):
            if word in homes:
                described.add(homes[word])
            described.update(other for other in self._titled(word) if self._files[other].status == "A")
        for source in sorted(described):
            self._constraints.cover(path, source, Cause.DESCRIBES)

    def _titled(self, word: str) -> list[str]:
        namesakes = self._by_title.get(word, [])
        return namesakes if len(namesakes) <= _MOST_NAMESAKES else []

    def _place_test(self, path: str, *, is_parsed: bool) -> None:
        if is_parsed and self._constraints.covers.get(path):
            return
        for source in closest(self._by_topic.get(names.topic(path), []), path)[:_MOST_NAMESAKES]:
            self._constraints.cover(path, source, Cause.TESTS)
            if self._files[path].deleted and not is_parsed:
                self._constraints.tie(path, source, Cause.EDITED_FOR)

    def _place_fixture(self, path: str) -> None:
        """Data that no changed code names is kept with the changed tests nearest to it."""
        is_new = self._files[path].status == "A"
        readers = [test for test in self._tests if self._constraints.has_need(test, path)]
        bind = self._constraints.need if is_new and len(readers) != 1 else self._constraints.tie
        for test in readers or closest(self._tests, path)[:_MOST_NAMESAKES]:
            bind(test, path, Cause.MAY_READ)
        if not self._tests and not is_new:
            self._constraints.risks[path] = "test data changed, and the code that it goes with is not known"

    def _place_unread_code(self, path: str) -> None:
        self._constraints.risks.setdefault(path, "its code could not be read, so it is placed by names alone")
        for word in sorted(self._words.added(path)):
            for other in self._titled(word):
                self._constraints.need(path, other, Cause.NAMES)
        for word in sorted(self._words.removed(path)):
            for other in self._titled(word):
                if self._files[other].status != "A":
                    self._constraints.need(other, path, Cause.USED_TO_NAME)
        for manifest in self._manifests_above(path):
            if self._files[manifest].added:
                self._constraints.need(path, manifest, Cause.MAY_USE_REQUIREMENT)
