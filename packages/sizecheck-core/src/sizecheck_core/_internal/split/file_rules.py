"""The constraints that need no parser: they follow from names, roles and the words on changed lines."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sizecheck_core._internal.basics.paths import closest, folder_of, folders_above, in_test_folder, is_fixture, stem
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files import names
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.split.constraints import Constraints, EditedWords

LEAST_MOVED_LINES = 8  # fewer may be boilerplate that two files happen to share
_MOST_NAMESAKES = 5  # a name that more changed files share does not pick one out


class FileRules:
    def __init__(
        self,
        constraints: Constraints,
        files: Sequence[FileChange],
        roles: Mapping[str, Role],
        words: Mapping[str, EditedWords],
    ) -> None:
        self._constraints, self._roles, self._words = constraints, roles, words
        self._files = {file.path: file for file in files}
        self._by_topic, self._by_title = defaultdict(list), defaultdict(list)
        for path, role in roles.items():
            if role.bucket == "Code" and not role.is_test:
                self._by_topic[names.topic(path)].append(path)
                self._by_title[names.title(path)].append(path)

    def apply(self, moves: Mapping[tuple[str, str], int], parsed: Collection[str], homes: Mapping[str, str]) -> None:
        """`parsed` files have had their symbols looked at. `homes` maps changed exports to their files."""
        for (origin, target), lines in moves.items():
            if lines >= LEAST_MOVED_LINES:
                self._constraints.tie(origin, target, f"code moves from {origin} to {target}")
        self._files_that_become_folders()
        manifests = [path for path in self._files if names.is_manifest(path) and not self._roles[path].origin]
        tests = [path for path in self._files if self._roles[path].is_test and names.is_program(path)]
        for path, role in self._roles.items():
            if role.origin in ("lockfile", "vendored"):
                self._with_manifests(path, manifests)
            elif role.origin == "generated":
                self._with_source(path, tests)
            elif role.bucket == "Docs" and not in_test_folder(path):
                self._page(path, homes)
            elif role.is_test and names.is_program(path):
                self._test(path, is_parsed=path in parsed)
            elif role.is_test or is_fixture(path):
                self._fixture(path, tests)
            if path not in parsed and names.is_program(path) and not role.origin:
                self._unread_code(path, manifests)

    def _files_that_become_folders(self) -> None:
        homes = {place: file.path for file in self._files.values() for place in (file.path, file.path_before)}
        for place, path in homes.items():
            for folder in folders_above(place):
                if other := homes.get(folder[:-1]):
                    self._constraints.tie(path, other, f"{folder[:-1]} is a file on one side and a folder on the other")

    def _with_manifests(self, path: str, manifests: Sequence[str]) -> None:
        folder = folder_of(path)
        own = (
            [other for other in manifests if other.startswith(folder)] if self._roles[path].origin == "lockfile" else []
        )
        for manifest in own or [other for other in manifests if path.startswith(folder_of(other))]:
            self._constraints.tie(path, manifest, f"{path} goes with {manifest}")

    def _with_source(self, path: str, tests: Sequence[str]) -> None:
        topic = tuple(word for word in names.topic(path) if word not in ("pb", "2", "grpc", "gen", "generated", "mock"))
        namesakes = [test for test in tests if stem(test) == stem(path)] if self._roles[path].is_test else []
        for source in closest(namesakes or self._by_topic.get(topic, []), path)[:_MOST_NAMESAKES]:
            self._constraints.tie(path, source, f"{path} is generated from {source}")

    def _page(self, path: str, homes: Mapping[str, str]) -> None:
        words = self._words.get(path, EditedWords()).added
        named = {homes[word] for word in words if word in homes}
        named.update(other for word in words for other in self._namesakes(word) if self._files[other].status == "A")
        for source in sorted(named.union(self._by_topic.get(names.topic(path), [])[:_MOST_NAMESAKES])):
            self._constraints.cover(path, source, f"{path} describes {source}")

    def _namesakes(self, word: str) -> list[str]:
        found = self._by_title.get(word, [])
        return found if len(found) <= _MOST_NAMESAKES else []

    def _test(self, path: str, *, is_parsed: bool) -> None:
        if is_parsed and self._constraints.covers.get(path):
            return
        for source in closest(self._by_topic.get(names.topic(path), []), path)[:_MOST_NAMESAKES]:
            self._constraints.cover(path, source, f"{path} tests {source}")
            if self._files[path].deleted and not is_parsed:
                self._constraints.tie(path, source, f"{path} was edited for {source}")

    def _fixture(self, path: str, tests: Sequence[str]) -> None:
        """Data that no changed code names is kept with the changed tests nearest to it."""
        readers = [test for test in tests if path in self._constraints.needs.get(test, ())]
        for test in readers or closest(tests, path)[:_MOST_NAMESAKES]:
            if self._files[path].status == "A" and len(readers) != 1:
                self._constraints.need(test, path, f"{test} may read {path}")
            else:
                self._constraints.tie(test, path, f"{test} may read {path}")
        if not tests and self._files[path].status != "A":
            self._constraints.risks[path] = "test data changed, and the code that it goes with is not known"

    def _unread_code(self, path: str, manifests: Sequence[str]) -> None:
        self._constraints.risks.setdefault(path, "its code could not be read, so it is placed by names alone")
        words = self._words.get(path, EditedWords())
        for word in sorted(words.added | words.removed):
            for other in self._namesakes(word):
                if word in words.added:
                    self._constraints.need(path, other, f"{path} names {other}")
                if word in words.removed and self._files[other].status != "A":
                    self._constraints.need(other, path, f"{path} used to name {other}")
        for manifest in manifests:
            if path.startswith(folder_of(manifest)) and self._files[manifest].added:
                self._constraints.need(path, manifest, f"{path} may use what {manifest} adds")
