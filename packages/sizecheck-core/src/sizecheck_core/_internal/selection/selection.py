"""The tests that a change can break, most likely first, each with its reason."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.change import Patch
from sizecheck_core._internal.code.model import CALLABLES, Definition, Kind, Role, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.files import roles
from sizecheck_core._internal.history import History, PastCommits, history_of
from sizecheck_core._internal.projects.build_system import EXAMPLES, Chosen
from sizecheck_core._internal.selection.cases import chosen_among
from sizecheck_core._internal.selection.chains import Hit, hits_of
from sizecheck_core._internal.selection.examples import affected_examples
from sizecheck_core._internal.selection.loading import loading_with
from sizecheck_core._internal.selection.ranking import Ranking
from sizecheck_core._internal.selection.reach import Reach, union
from sizecheck_core._internal.selection.search import Search
from sizecheck_core._internal.selection.seeds import Seeds
from sizecheck_core._internal.selection.surroundings import Surroundings, tests_around
from sizecheck_core._internal.selection.unseen import unseen_files
from sizecheck_core._internal.selection.weights import LEAST_COMMITS, LEAST_SHARE

_LONGEST_CHAIN = 5  # names in a reason


class Pick(NamedTuple):
    test: Chosen
    reason: str


class Selection:
    def __init__(
        self, code: ChangedCode, file_roles: Mapping[str, roles.Role], patches: Mapping[str, Patch], past: PastCommits
    ) -> None:
        self._code, self._roles, self._patches = code, file_roles, patches
        self._past = past
        self.seeds = Seeds(code)
        self._surroundings = Surroundings(code, self.seeds)
        search = Search(code.after, sorted(self.seeds.symbols), self.seeds.removed, self.seeds.overloads)
        self.reach = Reach(code.after, search)

    @cached_property
    def unseen(self) -> list[str]:
        unseen = unseen_files(self._code, self._roles, self.seeds, self.reach)
        return [path for path in unseen if path not in self._surroundings.explained]

    @cached_property
    def _examples(self) -> dict[str, str]:
        return affected_examples(self._code, self.reach.search)

    @cached_property
    def _hits(self) -> dict[str, Hit]:
        return hits_of(self.reach, sorted(self.seeds.symbols))

    @cached_property
    def _history(self) -> History:
        tests = self._code.after.sources.tests
        others = [delta.file for delta in self._code.live if delta.path not in tests]
        written = [file.path_before for file in others if self._roles[file.path].bucket == "Code"]
        return history_of(self._past.paths, written, tests)

    @cached_property
    def _by_history(self) -> set[str]:
        """Those that are often edited with the changed files, and whose way to the code we cannot see."""
        often = (test for test, commits in self._history.commits.items() if commits >= LEAST_COMMITS)
        return {test for test in often if self._history.shares[test] >= LEAST_SHARE and self._may_hide_a_use(test)}

    def _may_hide_a_use(self, test: str) -> bool:
        """Any may, if we find no way to some change. An end-to-end test imports none of the code that it runs."""
        if not all(self.reach.masks[seed] for seed in self.seeds.symbols) or self.unseen:
            return True
        imports = self._code.after.imports
        imported = (path for link in imports.links(test) for path in imports.files_of(link, test))
        return all(map(self._code.is_test, (test, *imported)))

    @cached_property
    def ranked(self) -> list[str]:
        """The test files that we can read."""
        chosen = {*self._hits, *self.seeds.changed_tests, *self._by_history}
        chosen.update(self._code.after.sources.tests.intersection(self._surroundings.tests))
        if len(chosen) < 2:
            return list(chosen)
        written = [delta.path for delta in self._code.live if not self._roles[delta.path].origin]
        patches = [self._patches[path] for path in written if path in self._patches]
        ranking = Ranking(self._code, patches, self._hits, self._history)
        return sorted(chosen, key=lambda test: (test not in self.seeds.changed_tests, -ranking.likelihood(test), test))

    def cases_reached_by(self, seeds: Iterable[Symbol]) -> set[Symbol]:
        """For some of `seeds.symbols`. Each is a test, a group of tests or a whole file."""
        seeds = sorted(seeds)
        files = loading_with(self._code.after, self.reach.search, seeds)
        return {*self.reach.cases_in(union(self.reach.masks, seeds)), *map(Symbol, files)}

    def picks(self, recorded: Mapping[Symbol, Collection[Symbol]]) -> list[Pick]:
        """Most likely to fail first. The seeds in `recorded` lead to just the cases that it gives for them."""
        followed = self.seeds.symbols.keys() - recorded.keys()
        cases = self.cases_reached_by(followed)
        for its_cases in recorded.values():
            cases.update(its_cases)
        cases.update(map(Symbol, self._surroundings.tests))
        cases.update(map(Symbol, self.seeds.changed_tests.difference(self._hits)))
        if followed or not recorded:
            cases.update(map(Symbol, self._by_history))
        has_tests = {case.path for case in cases}
        cases.update(Symbol(path, EXAMPLES) for path in self._examples)

        chosen = chosen_among(cases)
        unread = [test for test in self._surroundings.tests if test not in self._code.after.sources.tests]
        ranked = [test for test in self.ranked if test in has_tests]
        order = dict.fromkeys([*unread, *ranked, *sorted(has_tests), *self._examples])
        return [Pick(chosen[test], self._reason(test)) for test in order]

    def tests_around(self, path: str) -> list[str]:
        return tests_around(self._code.after, path)

    @cached_property
    def modules(self) -> list[str]:
        """The folders of the projects that hold a changed file, or code or tests that one reaches."""
        paths = {*self.seeds.by_file, *self.ranked, *self._examples}
        projects = self._code.after.projects
        changed = [path for path in self.seeds.by_file if path in self._code.after.sources]
        for path in {symbol.path for symbol in self.reach.search.affected}:
            if path in self._code.after.sources and any(projects.can_reach(path, one) for one in changed):
                paths.add(path)
        return sorted(set(map(self._code.after.sources.root_of, paths)))

    def _reason(self, test: str) -> str:
        reasons = []
        if test in self.seeds.changed_tests:
            reasons.append("changed")
        elif test in self._hits:
            reasons.append(self._in_words(self._hits[test]))
        elif other := self._surroundings.tests.get(test) or self._examples.get(test):
            reasons.append(other)
        if (commits := self._history.commits[test]) >= LEAST_COMMITS:
            reasons.append(f"edited with the changed files in {counted(commits, 'commit')}")
        return "; ".join(reasons) or "ran the changed code when its coverage was recorded"

    def _in_words(self, hit: Hit) -> str:
        """From the test to the change."""
        *users, seed = hit.chain.symbols()
        changed = self.seeds.symbols[seed]
        labels = [_label(user) for user in users]
        if seed.path != changed:
            labels += [_label(seed), changed]
        else:
            labels.append(f"{seed.dotted} in {changed}" if seed.names else changed)
        if len(labels) > _LONGEST_CHAIN:
            labels[2:-2] = [f"({len(labels) - 4} more)"]
        chain = " -> ".join(labels)
        if hit.imports > 1:
            return f"loads, through {hit.imports} imports, {chain}"
        return f"imports {chain}" if hit.imports else chain

    def untested(self) -> list[tuple[Symbol, Definition]]:
        """The changed functions and types that no test reaches."""
        untested = []
        for delta in self._code.live:
            if self._roles[delta.path].is_test or self._roles[delta.path].origin:
                continue
            for difference in delta.differences:
                symbol = Symbol(delta.path, difference.names)
                if difference.new and self._wants_a_test(symbol, difference.new) and not self.reach.masks[symbol]:
                    untested.append((symbol, difference.new))
        return untested

    def _wants_a_test(self, symbol: Symbol, definition: Definition) -> bool:
        if symbol not in self.seeds.symbols or definition.kind not in (*CALLABLES, Kind.TYPE):
            return False
        is_local = self._code.after.scopes[symbol.path].holder_of_local(symbol.names)
        return not is_local and definition.roles.isdisjoint({Role.TEST, Role.ABSTRACT})


def _label(symbol: Symbol) -> str:
    """A test that is named by a sentence stands under its own, without those of the groups around it."""
    if not symbol.names:
        return file_name(symbol.path)
    return symbol.dotted if symbol.names[0].isidentifier() else symbol.name
