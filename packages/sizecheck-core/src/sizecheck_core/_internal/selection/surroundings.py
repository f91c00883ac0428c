"""The tests that a changed file affects by where it lies, with no use to follow."""

from sizecheck_core._internal.basics.paths import extension, file_name, folders_above, in_test_folder, is_fixture, stem
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta, State
from sizecheck_core._internal.files import names
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages.unread import SCHEMA_EXTENSIONS
from sizecheck_core._internal.projects.manifests import parse_json, parse_toml
from sizecheck_core._internal.selection.seeds import Seeds

_PARSERS = {"json": parse_json, "toml": parse_toml}


class Surroundings:
    def __init__(self, code: ChangedCode, seeds: Seeds) -> None:
        self._code, self._index, self._sources = code, code.after, code.after.sources
        self.tests: dict[str, str] = {}  # each with its reason
        self.explained: set[str] = set()  # the changed files whose tests these are known to be
        for delta in code.live:
            if self._sources.builds_with(delta.path) or self._sources.sets_up_tests(delta.path):
                self._add_set_up(delta)
            elif delta.state is not State.COMPARED and not seeds.by_file[delta.path]:
                self._add_unread(delta)

    def _add_set_up(self, delta: Delta) -> None:
        path = delta.path
        if self._says_the_same(delta):
            self.explained.add(path)
            return
        is_code = delta.state is State.COMPARED and self._sources.sets_up_tests(path)
        if is_code and not self._sources.builds_with(path):  # its definitions are followed
            return
        tests = self._sources.tests_built_by(path)
        self._add(tests, f"{path} changed, and sets up its module")
        if names.is_manifest(path) or not self._sources.is_loaded_by_a_runner(path):
            for build in self._sources.builds_with(path):
                dependents = self._index.projects.tests_needing(build.root_of(path), build)
                self._add(dependents, f"{path} changed, and sets up a module that it needs")
                tests = [*tests, *dependents]
        if tests:
            self.explained.add(path)

    def _says_the_same(self, delta: Delta) -> bool:
        """Whether only its layout or its comments changed. The order of keys may matter."""
        parse = _PARSERS.get(extension(delta.path))
        if parse is None or delta.file.status != "M":
            return False
        old, new = (parse(side.tree.text(delta.path)) for side in (self._code.before, self._index))
        return bool(new) and repr(old) == repr(new)

    def _add_unread(self, delta: Delta) -> None:
        """A fixture or a snapshot that no code names is most likely read by the tests around it."""
        path = delta.path
        if delta.state is State.OTHER_LANGUAGE and self._is_named_as_test(path):
            self._add([path], "changed")
            return
        tests, folder = self._nearest_tests(path)
        if namesakes := [test for test in tests if stem(test) == stem(path)]:
            self._add(namesakes, f"{path} changed, which is named after it")
            if names.is_generated(path):  # a snapshot
                self.explained.add(path)
        elif folder:  # every test lies below the top
            self._add(tests, f"{path} changed, which lies near it")

    def _is_named_as_test(self, path: str) -> bool:
        is_data = is_fixture(path) or extension(path) in SCHEMA_EXTENSIONS
        return path in self._index.tree.files and names.is_test(file_name(path)) and not is_data

    def _nearest_tests(self, path: str) -> tuple[list[str], str]:
        """With the folder that holds them."""
        for folder in folders_above(path):
            if not (in_test_folder(folder) or is_fixture(path) or names.is_generated(path)):
                break
            if tests := [other for other in self._index.tree.below(folder) if other in self._sources.tests]:
                return tests, folder
        return [], ""

    def _add(self, tests: list[str], reason: str) -> None:
        for test in tests:
            self.tests.setdefault(test, reason)


def tests_around(index: Index, path: str) -> list[str]:
    """The test files of the project that holds a file, and of those that lie in it or depend on it."""
    sources = index.sources
    root = sources.root_of(path)
    tests = {test for test in index.tree.below(root) if test in sources.tests or test in sources.with_examples}
    for build in sources.builds:
        if build.root_of(path) == root:
            tests.update(index.projects.tests_needing(root, build))
    return sorted(tests)
