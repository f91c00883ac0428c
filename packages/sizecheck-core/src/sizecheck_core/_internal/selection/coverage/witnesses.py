"""The tests whose every step a recording shows. Any other may run a function and not be seen to."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, in_test_folder
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import CALLABLES, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Index, Manner
from sizecheck_core._internal.languages import idioms
from sizecheck_core._internal.selection.cases import case_around
from sizecheck_core._internal.selection.coverage.names import TestNames
from sizecheck_core._internal.selection.coverage.recording import lines_from
from sizecheck_core._internal.selection.coverage.runs import Runs


class Witnesses:
    """`index` is of the code after the change, whose tests are the ones to run."""

    def __init__(self, runs: Runs, names: TestNames, index: Index) -> None:
        self._runs, self._names, self._index = runs, names, index
        meanings = (names.meaning(context.name) for context in runs.contexts if not context.is_set_up)
        self._ran = {meaning[0] for meaning in meanings if len(meaning) == 1}

    def lacking_in(self, cases: Iterable[Symbol], stale: set[Symbol]) -> set[Symbol]:
        """The tests among `cases` that the recording does not speak for. It is out of date for those in `stale`."""
        lacking: set[Symbol] = set()
        for case in cases:
            tests = self._names.tests_in(case) or [case]
            doubted = [test for test in tests if is_within(test, stale) or not self._is_witness(test)]
            lacking.update([case] if doubted == tests else (case_around(self._index, test) for test in doubted))
        return lacking

    def _is_witness(self, test: Symbol) -> bool:
        if not is_within(test, self._ran) or is_within(test, self._partly_seen):
            return False
        if self._index.definition(test) is None and test.names:  # it is inherited
            return self._partly_seen.isdisjoint(self._index.member(test.parent, test.name))
        return self._came_to_its_end(test)

    def _came_to_its_end(self, test: Symbol) -> bool:
        """One that failed or skipped itself did not. That shows only if the tests were measured too."""
        definition = self._runs.index.definition(test)
        if test.path not in self._runs.files or definition is None or definition.kind not in (*CALLABLES, Kind.TEST):
            return True
        last_name = max((reference.line for reference in definition.references), default=definition.line)
        ending = lines_from(last_name, definition.spans[-1].end_line)
        runs = self._runs.files[test.path].runs
        return any(lines & ending for context, lines in runs.items() if context.name)

    @cached_property
    def _partly_seen(self) -> set[Symbol]:
        """The test code that may skip its test or start a process, and all that uses it."""
        index = self._index
        starts: set[Symbol] = set()
        for word in f"{idioms.SKIPPING} {idioms.STARTING_A_PROCESS}".split():
            for path in filter(self._is_test_code, index.tree.words.files_with(word)):
                starts.update(user for user, _ in index.scopes[path].references_with(word))
        return set(walk(sorted(starts), self._leaning_on))

    def _leaning_on(self, symbol: Symbol) -> Iterator[Symbol]:
        index = self._index
        definition = index.definition(symbol)
        if definition is None or not symbol.names or definition.kind is Kind.TEST:
            return
        if holder := index.scopes[symbol.path].holder_of_local(symbol.names):
            yield Symbol(symbol.path, holder)
            return
        among = set(filter(self._is_test_code, index.files_naming(symbol)))
        users = [use.user for use in index.users_of(symbol, among=among) if use.manner is Manner.CODE]
        yield from users
        is_set_up = not users and symbol.names[1:] and Role.TEST not in definition.roles
        if is_set_up or Role.AMBIENT in definition.roles:
            yield symbol.parent

    def _is_test_code(self, path: str) -> bool:
        return path in self._index.sources.tests or in_test_folder(path) or file_name(path) == "conftest.py"


def is_within(test: Symbol, groups: Container[Symbol]) -> bool:
    return any(Symbol(test.path, test.names[:depth]) in groups for depth in range(len(test.names) + 1))
