"""Where the search for tests starts, for each kind of changed file."""

from collections.abc import Iterator

from sizecheck_core._internal.change import SUBMODULE_MODE
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import CALLABLES, MEMBERS, Definition, Kind, Role, Signature, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta, State
from sizecheck_core._internal.files import names
from sizecheck_core._internal.index.index import Manner
from sizecheck_core._internal.selection.includes import including
from sizecheck_core._internal.selection.strings import naming_file
from sizecheck_core._internal.selection.texts import edited_overloads, redocumented


class Seeds:
    def __init__(self, code: ChangedCode) -> None:
        self._code, self._index = code, code.after
        self._sources = code.after.sources
        self._tests = self._sources.tests  # first, since the workers may still be parsing the changed files
        self._live = {delta.path for delta in code.live}
        self.removed: dict[Symbol, Definition] = {}
        self.overloads: dict[Symbol, list[Signature]] = {}  # the edited ones, where others were left alone
        self._index.imports.search(self._live)
        self.by_file = {delta.path: [*self._of_old_path(delta), *self._of_new_path(delta)] for delta in code.live}
        for delta in code.deltas.values():
            for symbol in redocumented(code, delta):
                self.by_file.setdefault(delta.path, []).append(symbol)
        self.symbols: dict[Symbol, str] = {}  # each with the changed file that it stands for
        for path, symbols in self.by_file.items():
            for symbol in symbols:
                self.symbols.setdefault(symbol, path)
        self.changed_tests = {delta.path for delta in code.live if self._changes_a_test(delta)}

    def _changes_a_test(self, delta: Delta) -> bool:
        """A file may hold both tests and the code that they test."""
        if delta.path not in self._tests:
            return False
        outermost = [self._index.definition(symbol.outermost) for symbol in self.by_file[delta.path]]
        language = self._sources.language(delta.path)
        return not outermost or any(one is None or language.is_test_code(one, delta.path) for one in outermost)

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
            symbols = list(self._of_whole_file(path))
            for includer in including(self._index, path) if symbols and delta.state is State.DATA else ():
                symbols += self._of_whole_file(includer)
            yield from symbols
            return
        if delta.file.old_path or not delta.differences:
            yield Symbol(path)
        for difference in delta.differences:
            yield from self._of_difference(delta, difference)

    def _of_whole_file(self, path: str) -> Iterator[Symbol]:
        if path in self._sources or self._index.imports.importers_of(path):
            yield Symbol(path)
        yield from naming_file(self._index, path, by_bare_name=not names.is_prose(path))

    def _of_difference(self, delta: Delta, difference: Difference) -> Iterator[Symbol]:
        old, new = difference.old, difference.new
        if difference.definition.kind is Kind.ATTRIBUTE:  # the method that assigns it has changed too
            return
        symbol = Symbol(delta.path, difference.names)
        yield symbol
        if old and not new:
            self.removed[symbol] = old
        if edited := edited_overloads(self._code, delta, difference):
            self.overloads[symbol] = edited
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
