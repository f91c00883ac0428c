"""The calls through which a function came to run, as far as the code and a recording together show them."""

from collections.abc import Collection
from functools import cache

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import CALLABLES, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Manner, Use
from sizecheck_core._internal.selection.coverage.recording import Context, lines_of
from sizecheck_core._internal.selection.coverage.runs import Runs

_CODE_THAT_WAITS = (*CALLABLES, Kind.TEST)  # any other runs as its file is loaded


class Callers:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._index = runs.index
        self._touching = cache(runs.touching)
        self._users_among = cache(lambda used, paths: runs.index.users_of(used, among=paths))
        self._files_naming = cache(runs.index.files_naming)

    def leading_to(self, function: Symbol, contexts: Collection[Context]) -> list[Use]:
        """Its uses, those of its users, and so on, without the users that did not run in any of its contexts."""
        idle = self._runs.files_idle_in(contexts)
        uses = []

        def users_of(used: Symbol) -> list[Symbol]:
            made = [use for use in self.uses_of(used, idle) if self._may_have_run(use.user, contexts)]
            uses.extend(made)
            return [use.user for use in made]

        walk([function], users_of)
        return uses

    def uses_of(self, used: Symbol, leaving_out: Collection[str] = ()) -> list[Use]:
        """Those that can run it. The files that are left out need not be parsed."""
        index = self._index
        definition = index.definition(used)
        if definition is None or not used.names or definition.kind is Kind.TEST or Role.TEST in definition.roles:
            return []
        if holder := index.scopes[used.path].holder_of_local(used.names):
            return [Use(Symbol(used.path, holder), used, definition.line, certain=False)]
        if Role.CONSTRUCTOR in definition.roles or Role.IMPLICIT in definition.roles:
            used = index.owner_of(used)
        paths = frozenset(path for path in self._files_naming(used) if path not in leaving_out)
        return [use for use in self._users_among(used, paths) if use.manner is Manner.CODE]

    def _may_have_run(self, user: Symbol, contexts: Collection[Context]) -> bool:
        """A constant that the compiler works out has no line that runs."""
        if ran := self._touching(user):
            return not ran.isdisjoint(contexts)
        return user.path not in self._runs.files or not self._waits_for_a_call(user)

    def _waits_for_a_call(self, symbol: Symbol) -> bool:
        definition = self._index.definition(symbol)
        if definition and (definition.kind in _CODE_THAT_WAITS or Role.ENTRY_POINT in definition.roles):
            return True
        return self._is_local(symbol)

    def is_made_on_loading(self, use: Use, contexts: Collection[Context]) -> bool:
        """A file may first be loaded during a test, and then only that one is seen to run its code."""
        user = self._index.definition(use.user)
        if user is None or use.reference is None or not use.certain or self._is_local(use.user):
            return False
        if use.reference.names not in user.decorators and (use.call is None or self._waits_for_a_call(use.user)):
            return False
        if ran := self._runs.running(use.user.path, lines_of([use.line])):
            return not ran.isdisjoint(contexts)
        return self._may_be_loaded_late(use.user.path)

    def _may_be_loaded_late(self, path: str) -> bool:
        """A test file is loaded before its tests start, and an example that only its like import is never loaded."""
        tests, files = self._index.sources.tests, self._runs.files
        if path in tests:
            return False
        loaders = walk([path], self._index.imports.importers_of)
        return any(loader in tests or (loader in files and files[loader].runs) for loader in loaders)

    def _is_local(self, symbol: Symbol) -> bool:
        return self._index.scopes[symbol.path].holder_of_local(symbol.names) is not None
