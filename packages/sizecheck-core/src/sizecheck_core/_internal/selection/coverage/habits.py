"""What a definition's text shows of how often it runs, and where."""

import re
from functools import cached_property

from sizecheck_core._internal.code.model import CALLABLES, Definition, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages import idioms
from sizecheck_core._internal.selection.coverage.bodies import Bodies

_NEVER_A_CACHE = frozenset([Role.TEST, Role.ON_SUBCLASSING])


class Habits:
    def __init__(self, index: Index, bodies: Bodies) -> None:
        self._index, self._bodies = index, bodies

    def starts_workers(self, symbol: Symbol) -> bool:
        return not idioms.WORKERS.isdisjoint(self._names_in(symbol))

    def is_shared_set_up(self, symbol: Symbol) -> bool:
        """Whether it runs once for several tests. A group of tests may hold such code."""
        definition = self._index.definition(symbol)
        if definition is None or definition.kind not in CALLABLES:
            return not idioms.SHARED_SET_UP.isdisjoint(self._names_in(symbol))
        is_so_named = not idioms.SHARED_SET_UP.isdisjoint([symbol.name, *self._decorators(symbol)])
        return is_so_named or any(map(idioms.WIDE_FIXTURE.search, self._bodies.headings(symbol)))

    def has_shared_set_up(self, test_file: str) -> bool:
        """Whether any that is in the file, in one that it imports or in no test file could be for its tests."""
        imported = {link.target for link in self._index.imports.links(test_file)}
        tests = self._index.sources.tests
        return any(path == test_file or path in imported or path not in tests for path in self._with_shared_set_up)

    @cached_property
    def _with_shared_set_up(self) -> set[str]:
        """Only Python's recordings tell a test's set-up from the test."""
        tree = self._index.tree
        with_fixtures = tree.texts(tree.words.files_with("fixture scope"))
        paths = {path for path, text in with_fixtures.items() if idioms.WIDE_FIXTURE.search(text)}
        return paths.union(*map(tree.words.files_with, idioms.PYTHONS_SHARED_SET_UP))

    def is_wrapped_in_cache(self, symbol: Symbol) -> bool:
        """If so, a call need not run any of its lines."""
        definition = self._index.definition(symbol)
        if definition is None:
            return False
        if definition.kind in (Kind.VARIABLE, Kind.CONSTANT, Kind.FIELD):
            return any(map(idioms.CACHE.search, self._names_in(symbol)))
        for names in definition.decorators:
            if any(map(self._has_storing_wrapper, self._index.meaning_of(names, symbol.parent))):
                return True
        return definition.kind in CALLABLES and any(map(idioms.CACHE.search, self._decorators(symbol)))

    def _has_storing_wrapper(self, decorator: Symbol) -> bool:
        for names, inner in self._index.scopes[decorator.path].definitions.items():
            if names[:-1] == decorator.names and inner.kind in CALLABLES:
                code = self._code_of(decorator.path, inner)
                if "return " in code and any(
                    re.search(way, code) for way in (idioms.FILLS_AND_GIVES, *idioms.WAYS_TO_KEEP)
                ):
                    return True
        return False

    def keeps_a_value(self, function: Symbol) -> bool:
        """Whether it stores something in a variable that outlives a test, as a cache that is written out does."""
        definition = self._index.definition(function)
        if definition is None or definition.kind not in CALLABLES or definition.roles & _NEVER_A_CACHE:
            return False
        code = self._code_of(function.path, definition)
        if any(re.search(way, code) for way in idioms.WAYS_TO_KEEP):
            return True
        for used in {use.used for use in self._index.uses_in(function)}:
            name = rf"(?<!: )\b{re.escape(used.name)}"  # after a colon, it is a type
            if any(re.search(name + store, code) for store in self._ways_to_store_in(used)):
                return True
        return False

    def _ways_to_store_in(self, symbol: Symbol) -> tuple[str, ...]:
        """All instances share a container that their class holds, but assigning to the field gives one its own."""
        definition = self._index.definition(symbol)
        if definition is None:
            return ()
        if definition.kind in (Kind.VARIABLE, Kind.CONSTANT) or Role.STATIC in definition.roles:
            return idioms.ASSIGNED, idioms.FILLED
        is_assigned_once = definition.kind is Kind.FIELD and len(definition.spans) == 1
        return (idioms.FILLED,) if is_assigned_once and "=" in self._code_of(symbol.path, definition) else ()

    def _code_of(self, path: str, definition: Definition) -> str:
        rows = self._index.tree.text(path).split("\n")
        return "\n".join("\n".join(rows[span.line - 1 : span.end_line]) for span in definition.spans)

    def _decorators(self, function: Symbol) -> list[str]:
        return idioms.DECORATOR.findall(" ".join(self._bodies.headings(function)))

    def _names_in(self, symbol: Symbol) -> set[str]:
        definition = self._index.definition(symbol)
        return {name for reference in definition.references for name in reference.names} if definition else set()
