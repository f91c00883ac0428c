"""Runs of a function that a recording puts down to too few tests, or cannot see at all."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import CALLABLES, Definition, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Index, Manner, Use
from sizecheck_core._internal.selection.coverage.doubts import Doubt
from sizecheck_core._internal.selection.coverage.recording import Context
from sizecheck_core._internal.selection.coverage.runs import Runs

_WORKER_WORDS = frozenset(["multiprocessing", "ProcessPoolExecutor", "Pool", "Process", "fork", "Parallel"])
_CACHE = re.compile(r"cache|memoi[sz]e|^(?:memo|once|lazy)", re.IGNORECASE)
_DECORATOR = re.compile(r"(?:@|#\[)([\w.:]+)")
_SHARED_SET_UP = re.compile(
    r"""scope ?= ?(?!["']function)|\b(?:set_?up|tear_?down)_?(?:class|module|TestData)\b"""
    r"|\b(?:before|after)(?:All|Class)\b",
    re.IGNORECASE,
)
_SHARED_SET_UP_WORDS = (
    *("fixture scope", "setUpClass", "setUpModule", "setUpTestData", "tearDownClass", "tearDownModule"),
    *("setup_class", "setup_module", "teardown_class", "teardown_module"),
)
_ASSIGNED = r"\b{}(?:\[.*\]|\.\w+)? *(?:(?:\?\?|\|\||:)?=(?!=)|\.(?:setdefault|set|put|computeIfAbsent|Store|Do)\()"


class Gaps:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._index = runs.index
        self._uses: dict[Symbol, list[Use]] = {}

    def of(self, function: Symbol, contexts: Collection[Context]) -> Doubt | None:
        """Look through its callers, and theirs, as far as they ran in the same contexts."""
        callers = walk([function], lambda callee: (use.user for use in self._calls_of(callee, contexts)))
        for caller in callers:
            if doubt := self._hidden_by(caller):
                return doubt
            if any(map(self._is_made_on_loading, self._calls_of(caller, contexts))):
                return Doubt.OUTSIDE_TESTS
        return None

    def shares_set_up(self, test_file: str) -> bool:
        """Whether some of what runs before a file's tests may run once for several."""
        imported = {link.target for link in self._index.imports.links(test_file)}
        tests = self._index.sources.tests
        return any(path == test_file or path in imported or path not in tests for path in self._with_shared_set_up)

    @cached_property
    def _with_shared_set_up(self) -> list[str]:
        paths = {path for word in _SHARED_SET_UP_WORDS for path in self._index.tree.words.files_with(word)}
        return [path for path, text in self._index.tree.texts(paths).items() if _SHARED_SET_UP.search(text)]

    def _calls_of(self, callee: Symbol, contexts: Collection[Context]) -> Iterator[Use]:
        if callee not in self._uses:
            self._uses[callee] = list(_uses_that_run(self._index, callee))
        for use in self._uses[callee]:
            ran = self._runs.touching(use.user)
            user = self._index.definition(use.user)
            never_ran = use.user.path in self._runs.files and user and user.kind in (*CALLABLES, Kind.TEST)
            if not ran.isdisjoint(contexts) or not (ran or never_ran):
                yield use

    def _is_made_on_loading(self, use: Use) -> bool:
        """A file may first be loaded during a test, and only that one is seen to run its code."""
        user = self._index.definition(use.user)
        if user is None or use.reference is None or Role.ENTRY_POINT in user.roles:
            return False
        is_local = self._index.scopes[use.user.path].holder_of_local(use.user.names)
        is_called = use.call is not None and user.kind not in (*CALLABLES, Kind.TEST)
        return use.certain and not is_local and (is_called or use.reference.names in user.decorators)

    def _hidden_by(self, caller: Symbol) -> Doubt | None:
        definition = self._index.definition(caller)
        if definition is None or definition.kind is Kind.TYPE or not caller.names:
            return None
        names = {name for reference in definition.references for name in reference.names}
        if not names.isdisjoint(_WORKER_WORDS):
            return Doubt.OTHER_PROCESS
        if definition.kind not in CALLABLES:  # what is in a value or a group of tests
            if any(map(_SHARED_SET_UP.search, names)):
                return Doubt.SHARED_SET_UP
            return Doubt.CACHED if definition.kind is not Kind.TEST and any(map(_CACHE.search, names)) else None
        heading = " ".join(self._runs.bodies.headings(caller))
        if _SHARED_SET_UP.search(heading.rpartition(f" {caller.name}")[0] + f" {caller.name}"):
            return Doubt.SHARED_SET_UP
        if any(map(_CACHE.search, _DECORATOR.findall(heading))) or self._keeps_a_value(caller, definition):
            return Doubt.CACHED
        return None

    def _keeps_a_value(self, function: Symbol, definition: Definition) -> bool:
        """Whether it stores something in a variable that outlives a test, as a cache that is written out does."""
        kept = {use.used.name for use in self._index.uses_in(function) if self._is_lasting(use.used)}
        rows = self._index.tree.text(function.path).split("\n")
        for span in definition.spans:
            code = "\n".join(rows[span.line - 1 : span.end_line])
            if re.search(r"^\s*(?:global|nonlocal) \w|\bcls\.\w+(?:\[.*\])? = ", code, re.MULTILINE):
                return True
            if any(re.search(_ASSIGNED.format(re.escape(name)), code) for name in kept):
                return True
        return False

    def _is_lasting(self, symbol: Symbol) -> bool:
        definition = self._index.definition(symbol)
        return bool(
            definition and (definition.kind in (Kind.VARIABLE, Kind.CONSTANT) or Role.STATIC in definition.roles)
        )


def _uses_that_run(index: Index, callee: Symbol) -> Iterator[Use]:
    definition = index.definition(callee)
    if definition is None or not callee.names or Role.TEST in definition.roles or definition.kind is Kind.TEST:
        return
    if holder := index.scopes[callee.path].holder_of_local(callee.names):
        yield Use(Symbol(callee.path, holder), callee, definition.line, certain=False)
        return
    is_unnamed = not definition.roles.isdisjoint({Role.CONSTRUCTOR, Role.IMPLICIT})
    for use in index.users_of(index.owner_of(callee) if is_unnamed else callee):
        if use.manner is Manner.CODE:
            yield use
