"""What a definition's text shows of how often it runs, and where."""

import re
from functools import cached_property

from sizecheck_core._internal.code.model import CALLABLES, Definition, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.selection.coverage.bodies import Bodies

_WORKERS = frozenset(["multiprocessing", "ProcessPoolExecutor", "Pool", "Process", "fork", "Parallel"])

_PYTHONS_SHARED_SET_UP = """setUpClass setUpModule setUpTestData tearDownClass tearDownModule setup_class setup_module
    teardown_class teardown_module""".split()
_SHARED_SET_UP = frozenset(
    [*_PYTHONS_SHARED_SET_UP, *"before after beforeAll afterAll BeforeAll AfterAll BeforeClass AfterClass".split()]
)
_WIDE_FIXTURE = re.compile(r"""fixture\([^)]*\bscope\s*=(?!\s*["']function)""")

_DECORATOR = re.compile(r"(?:@|#\[)([\w.:]+)")
_CACHE = re.compile(r"cache|memoi[sz]e|^(?:memo|once|lazy)", re.IGNORECASE)
_NEVER_A_CACHE = frozenset([Role.TEST, Role.ON_SUBCLASSING])
# What follows a name as a value is stored in it: `name = 1`, and `name[key] = 1`.
_ASSIGNED = r"(?:\.\w+)? +(?:\?\?|\|\|)?= "
_FILLED = r"(?:\[.*\] *=(?!=)|\.(?:setdefault|set|put|computeIfAbsent|Store|Do|get_or_init)\()"
_FILLS_AND_GIVES = rf"\b(\w+){_FILLED}[\s\S]*\breturn \1\[|\breturn (\w+)\[[\s\S]*\b\2{_FILLED}"
_WAYS_TO_KEEP = (
    r"(?m)^\s*(?:global|nonlocal) \w+(?:, \w+)*\s*(?:#|$)",
    r"(?m)^\s*(?:cls|type\(self\)|[A-Z]\w*)\.\w+ = ",  # in a class
    rf"(?:cache|memo)\w*{_FILLED}",
    # An object may outlive a test too: a field is looked at, set, and then returned.
    rf"\b(?:if|return) .*\b(?:self|this)\W+(\w+)[\s\S]*\.\1(?:{_ASSIGNED}|{_FILLED})[\s\S]*\breturn \w+\.\1\b(?!\.)",
    r"\bthis\.#?\w+ (?:\?\?|\|\|)= ",
)


class Habits:
    def __init__(self, index: Index, bodies: Bodies) -> None:
        self._index, self._bodies = index, bodies

    def starts_workers(self, symbol: Symbol) -> bool:
        return not _WORKERS.isdisjoint(self._names_in(symbol))

    def is_shared_set_up(self, symbol: Symbol) -> bool:
        """Whether it runs once for several tests. A group of tests may hold such code."""
        definition = self._index.definition(symbol)
        if definition is None or definition.kind not in CALLABLES:
            return not _SHARED_SET_UP.isdisjoint(self._names_in(symbol))
        is_so_named = not _SHARED_SET_UP.isdisjoint([symbol.name, *self._decorators(symbol)])
        return is_so_named or any(map(_WIDE_FIXTURE.search, self._bodies.headings(symbol)))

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
        paths = {path for path, text in with_fixtures.items() if _WIDE_FIXTURE.search(text)}
        return paths.union(*map(tree.words.files_with, _PYTHONS_SHARED_SET_UP))

    def is_wrapped_in_cache(self, symbol: Symbol) -> bool:
        """If so, a call need not run any of its lines."""
        definition = self._index.definition(symbol)
        if definition is None:
            return False
        if definition.kind in (Kind.VARIABLE, Kind.CONSTANT, Kind.FIELD):
            return any(map(_CACHE.search, self._names_in(symbol)))
        for names in definition.decorators:
            if any(map(self._has_storing_wrapper, self._index.meaning_of(names, symbol.parent))):
                return True
        return definition.kind in CALLABLES and any(map(_CACHE.search, self._decorators(symbol)))

    def _has_storing_wrapper(self, decorator: Symbol) -> bool:
        for names, inner in self._index.scopes[decorator.path].definitions.items():
            if names[:-1] == decorator.names and inner.kind in CALLABLES:
                code = self._code_of(decorator.path, inner)
                if "return " in code and any(re.search(way, code) for way in (_FILLS_AND_GIVES, *_WAYS_TO_KEEP)):
                    return True
        return False

    def keeps_a_value(self, function: Symbol) -> bool:
        """Whether it stores something in a variable that outlives a test, as a cache that is written out does."""
        definition = self._index.definition(function)
        if definition is None or definition.kind not in CALLABLES or definition.roles & _NEVER_A_CACHE:
            return False
        code = self._code_of(function.path, definition)
        if any(re.search(way, code) for way in _WAYS_TO_KEEP):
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
            return _ASSIGNED, _FILLED
        is_assigned_once = definition.kind is Kind.FIELD and len(definition.spans) == 1
        return (_FILLED,) if is_assigned_once and "=" in self._code_of(symbol.path, definition) else ()

    def _code_of(self, path: str, definition: Definition) -> str:
        rows = self._index.tree.text(path).split("\n")
        return "\n".join("\n".join(rows[span.line - 1 : span.end_line]) for span in definition.spans)

    def _decorators(self, function: Symbol) -> list[str]:
        return _DECORATOR.findall(" ".join(self._bodies.headings(function)))

    def _names_in(self, symbol: Symbol) -> set[str]:
        definition = self._index.definition(symbol)
        return {name for reference in definition.references for name in reference.names} if definition else set()
