"""Keeping changed tests with the changed code that they exercise."""

from collections.abc import Iterable, Mapping

from sizecheck_core._internal.change import Patch
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import Definition, Kind, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.selection.chains import chances_from
from sizecheck_core._internal.selection.reach import Reach
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.rules.edited_words import EditedWords

# A rewritten test is put down to the changed code that it is closest to, and to any that is this close.
_NEARLY_AS_CLOSE = 0.7
_SHORTEST_TELLING_WORD = 4
_SHORTEST_TELLING_LINE = 3

Chances = Mapping[str, Mapping[Symbol, float]]  # for each changed source, that each test case runs its changes


class TestRules:
    """A test follows all the changed code that it reaches. One whose expectations were rewritten cannot lag behind."""

    def __init__(
        self, constraints: Constraints, code: ChangedCode, roles: Mapping[str, Role], words: EditedWords
    ) -> None:
        self._constraints, self._index, self._roles, self._words = constraints, code.after, roles, words
        changed = [delta for delta in code.live if delta.differences]
        self._tests = [delta for delta in changed if roles[delta.path].is_test]
        self._sources = [delta for delta in changed if not roles[delta.path].is_test]

    def apply(self, reach: Reach, patches: Mapping[str, Patch]) -> None:
        for test in self._tests:
            needed = self._constraints.needs.get(test.path, ())
            self._constraints.covers[test.path].update(path for path in needed if self._roles[path].bucket == "Code")
        if reach.search.was_cut_short:
            return
        paths = [test.path for test in self._tests]
        reached, altered = {}, {}
        for source in self._sources:
            acting = [one for one in source.differences if one.old and not one.is_types_only]
            reached[source.path] = chances_from(reach, _symbols(source.path, source.differences), paths)
            altered[source.path] = chances_from(reach, _symbols(source.path, acting), paths)
        for test in self._tests:
            rewritten = self._cases(test.path, _rewritten(test, patches.get(test.path)))
            self._follow_reach(test, reached)
            for case in rewritten:
                self._tie_to_closest(case, altered)
            self._follow_words(test, is_rewritten=bool(rewritten))

    def _cases(self, path: str, definitions: Iterable[Definition]) -> list[Symbol]:
        """The tests that these are part of, or are data for. One that is gone may have been like any other."""
        scope = self._index.scopes[path]
        cases = set()
        for definition in definitions:
            outermost = definition.names[:1]
            cases.add(Symbol(path, outermost) if outermost in scope.definitions else Symbol(path))
            if definition.kind is not Kind.IMPORT and definition.is_top_level:
                cases.update(user.outermost for user, _ in scope.references_with(definition.name))
        return sorted(cases)

    def _follow_reach(self, test: Delta, reached: Chances) -> None:
        cases = self._cases(test.path, [difference.new for difference in test.differences if difference.new])
        for source, chances in reached.items():
            if not chances.keys().isdisjoint(cases):
                self._constraints.cover(test.path, source, Cause.EXERCISES)

    def _tie_to_closest(self, case: Symbol, altered: Chances) -> None:
        chances = {source: by_case[case] for source, by_case in altered.items() if case in by_case}
        least = _NEARLY_AS_CLOSE * max(chances.values(), default=0) if case.names else 0
        for source, chance in chances.items():
            if chance >= least:
                self._constraints.tie(case.path, source, Cause.EDITED_FOR_CHANGE)

    def _follow_words(self, test: Delta, *, is_rewritten: bool) -> None:
        """A test may look at the code without using it, as by listing what it is allowed to import."""
        telling = {word for word in self._telling_words(test) if len(word) >= _SHORTEST_TELLING_WORD}
        bind = self._constraints.tie if is_rewritten else self._constraints.need
        for source in self._sources:
            if telling & self._words.on_one_side(source.path):
                bind(source.path, test.path, Cause.MAY_BE_EDITED_FOR)

    def _telling_words(self, test: Delta) -> set[str]:
        """Those that its tables gained or lost; and all that it did, if nothing else explains the edit."""
        words = set()
        for difference in test.differences:
            if difference.old and difference.new and difference.new.kind in (Kind.VARIABLE, Kind.CONSTANT):
                words |= set(difference.old.strings) ^ set(difference.new.strings)
        is_needed = any(self._constraints.has_need(source.path, test.path) for source in self._sources)
        is_explained = is_needed or self._constraints.covers[test.path]
        if not is_explained and all(difference.old for difference in test.differences):
            words |= self._words.on_one_side(test.path)
        return words


def _rewritten(test: Delta, patch: Patch | None) -> list[Definition]:
    """The old definitions that lost a line, unlike those that only gained some."""
    old = [one.old for one in test.differences if one.old and one.old.kind is not Kind.IMPORT]
    if patch is None:
        return old if test.file.deleted else []
    lost_lines = set()
    for edit in patch.edits:
        for number, line in zip(edit.old_numbers, edit.removed, strict=True):
            if len(line.strip()) >= _SHORTEST_TELLING_LINE:
                lost_lines.add(number)
    return [definition for definition in old if _holds_any(definition, lost_lines)]


def _holds_any(definition: Definition, lines: set[int]) -> bool:
    return not all(lines.isdisjoint(range(span.line, span.end_line + 1)) for span in definition.spans)


def _symbols(path: str, differences: Iterable[Difference]) -> list[Symbol]:
    return [Symbol(path, difference.names) for difference in differences]
