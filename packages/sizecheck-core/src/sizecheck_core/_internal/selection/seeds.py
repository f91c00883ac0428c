"""Where the search for tests starts, for each kind of changed file."""

import re
from collections.abc import Iterator, Mapping

from sizecheck_core._internal.basics.paths import folders_above, in_test_folder, is_fixture, stem
from sizecheck_core._internal.change import SUBMODULE_MODE
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import CALLABLES, MEMBERS, Definition, Kind, Role, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta, State
from sizecheck_core._internal.files import names, roles
from sizecheck_core._internal.index.index import Manner
from sizecheck_core._internal.selection.strings import naming_file

_NEVER_RUN = re.compile(
    r"\.(?:github|gitlab|circleci|vscode|idea)/.*|(?:.*/)?(?:\.git\w+|\.editorconfig|\.mailmap|CODEOWNERS)"
)
_CODE_THAT_WAS_READ = (State.COMPARED, State.NO_LONGER_PARSES, State.PARTLY_PARSED)


class Seeds:
    def __init__(self, code: ChangedCode, file_roles: Mapping[str, roles.Role]) -> None:
        self._code, self._index = code, code.after
        self._sources = code.after.sources
        self._live = {delta.path for delta in code.live}
        self.symbols: dict[Symbol, str] = {}  # each with the changed file that it stands for
        self.removed: dict[Symbol, Definition] = {}
        self.changed_tests = self._live & self._sources.tests
        self.other_tests: dict[str, str] = {}  # that need no search, each with its reason
        self.unseen: list[str] = []
        self.above_other_projects: list[str] = []  # build files whose nested projects are not selected
        self._index.imports.search(self._live)
        for delta in code.live:
            self._add(delta, is_prose=file_roles[delta.path].bucket == "Docs" and not in_test_folder(delta.path))

    def _add(self, delta: Delta, *, is_prose: bool) -> None:
        path = delta.path
        symbols = [*self._of_old_path(delta), *self._of_new_path(delta)]
        for symbol in symbols:
            self.symbols.setdefault(symbol, path)
        is_followed = delta.state in _CODE_THAT_WAS_READ or (delta.state is State.DATA and bool(symbols))
        sets_up_a_project = self._add_tests_built_by(path)
        if not (is_followed or sets_up_a_project or is_prose or _NEVER_RUN.fullmatch(path)):
            self.unseen.append(path)
        if not symbols and delta.state is not State.COMPARED:
            self._add_neighbours(path)

    def _of_old_path(self, delta: Delta) -> Iterator[Symbol]:
        """Whatever imported a file that has gone may now fail as it loads."""
        file = delta.file
        if file.old_mode in ("", SUBMODULE_MODE) or file.path_before in self._index.tree.files:
            return
        for importer in self._code.before.imports.dependents_of([file.path_before], ignoring=())[file.path_before]:
            was_updated = file.old_path and importer in self._live
            if importer in self._sources and not was_updated:
                yield Symbol(importer)
        yield from naming_file(self._index, file.path_before)

    def _of_new_path(self, delta: Delta) -> Iterator[Symbol]:
        path = delta.path
        if path not in self._index.tree.files:
            return
        if delta.state is not State.COMPARED or path not in self._sources:
            if path in self._sources or self._index.imports.importers_of(path):
                yield Symbol(path)
            yield from naming_file(self._index, path, by_bare_name=not names.is_prose(path))
            return
        if delta.file.old_path or not delta.differences:
            yield Symbol(path)
        for difference in delta.differences:
            yield from self._of_difference(delta, difference)

    def _of_difference(self, delta: Delta, difference: Difference) -> Iterator[Symbol]:
        old, new = difference.old, difference.new
        if difference.definition.kind is Kind.ATTRIBUTE:  # the method that assigns it has changed too
            return
        symbol = Symbol(delta.path, difference.names)
        yield symbol
        if old and not new:
            self.removed[symbol] = old
        if old and old.kind not in MEMBERS and (new is None or set(old.exported_as) - set(new.exported_as)):
            yield from self._left_using(Symbol(delta.file.path_before, old.names))
        if new and new.kind is Kind.FUNCTION and new.is_top_level and difference.breaks_callers:
            yield from self._failing_to_load(symbol)

    def _left_using(self, gone: Symbol) -> Iterator[Symbol]:
        """The old users that are still there. An import that no longer resolves stops its whole file."""
        if self._code.before.scopes[gone.path].holder_of_local(gone.names):
            return
        for use in self._code.before.users_of(gone):
            user = self._index.definition(use.user)
            if user is None or use.manner is Manner.ANNOTATION:
                continue
            if user.kind is not Kind.IMPORT:
                yield use.user
            elif not self._index.meaning_of(use.user.names, use.user.parent):
                yield use.user.parent

    def _failing_to_load(self, function: Symbol) -> Iterator[Symbol]:
        """A call that no longer fits stops its whole file, if that is compiled or makes the call as it loads."""
        unchanged = [path for path in self._index.files_naming(function) if path not in self._live]
        for use in self._index.users_of(function, among=set(unchanged)):
            user = self._index.definition(use.user)
            if user is None or not use.certain or use.manner is not Manner.CODE:
                continue
            runs_on_loading = user.kind not in (*CALLABLES, Kind.TEST) and Role.ENTRY_POINT not in user.roles
            if runs_on_loading or self._sources.language(use.user.path).checks_calls_on_loading():
                yield Symbol(use.user.path)

    def _add_tests_built_by(self, path: str) -> bool:
        tests = self._sources.tests_built_by(path)
        for test in tests:
            self.other_tests.setdefault(test, f"{path} changed, and sets up its module")
        for build in self._sources.builds_with(path):
            if set(self._sources.tests_below(build.root_of(path), build)).difference(tests):
                self.above_other_projects.append(path)
        return bool(tests)

    def _add_neighbours(self, path: str) -> None:
        """A fixture or a snapshot that no code names is most likely read by the tests around it."""
        for folder in folders_above(path):
            if not (in_test_folder(folder) or is_fixture(path) or names.is_generated(path)):
                return
            tests = [other for other in self._index.tree.below(folder) if other in self._sources.tests]
            if not tests:
                continue
            namesakes = [test for test in tests if stem(test) == stem(path)]
            if namesakes or folder:  # every test lies below the top
                for test in namesakes or tests:
                    self.other_tests.setdefault(test, f"{path} changed, which lies near it")
            return
