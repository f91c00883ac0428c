"""Which files hold tests, and the patterns by which `swift test --filter` finds those.

It looks for a pattern anywhere in a test's id. XCTest's are like `Module.Class/testName`, and Swift Testing's like
`Module.Suite/Nested/name(label:)/File.swift:3:2`. Patterns leave out the module, since a suite in an extension goes by
that of the extended type. They use no word boundary, since Swift's expressions see none at the dot in `Module.Class`.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.model import CALLABLES, Definition, Names, Role
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import Chosen

_DECLARES = "swift="  # with the name of a top-level type, this is among the import words of its file

_DERIVES = f"{PSEUDO}swift:derives"
_TESTING = f"{PSEUDO}swift:testing"  # has tests of Swift Testing's
_UNNAMED = f"{PSEUDO}swift:unnamed"  # has tests whose ids the code does not show

_SUBCLASS = r"\bclass\s+(\w++)\s*+(?:<[^{]{0,300}?>)?\s*+:\s*(?:\w+\.)*(\w+)"
_MODIFIER = rb"(?!private|fileprivate|static|class)[@\w]++"
_MODIFIERS = rb"(?:%s[ \t]++){0,20}" % _MODIFIER
_ATTRIBUTES = rb"%s\(.{0,500}?\)[ \t]++" % _MODIFIER  # from the first that has arguments to the last
_TEST_METHOD = rb"(?m)(?:^|[{};])[ \t]*+%s(?:%s%s)?func\s+test" % (_MODIFIERS, _ATTRIBUTES, _MODIFIERS)
_TEST_MACRO = rb"(?m)^(?:(?!//).)*@(?:Testing\.)?Test\b"
_QUICK_SPEC = rb"\bfunc spec\(\)"
_PLAIN_NAME = re.compile(r"\w+", re.ASCII)

MARKERS = (
    Marker(HAS_TESTS, b"test", _TEST_METHOD + rb"[^\s(<]*\s*\(\s*\)"),
    Marker(HAS_TESTS, b"@Test", _TEST_MACRO),
    Marker(HAS_TESTS, b"func spec()", _QUICK_SPEC),
    Marker(_TESTING, b"@Test", _TEST_MACRO),
    Marker(_DERIVES, b"class", _SUBCLASS.encode()),
    Marker(_UNNAMED, b"func spec()", _QUICK_SPEC),
    Marker(_UNNAMED, b"@objc(", rb"@objc\(\w+\)\s*(?:\w+\s+)*class\s"),
)


def is_nameable(definition: Definition) -> bool:
    return Role.TEST in definition.roles and all(map(_PLAIN_NAME.fullmatch, definition.names))


class Suites:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._has_own_tests = cache(self._find_own_tests)
        self._subclasses_in = cache(lambda path: re.findall(_SUBCLASS, tree.text(path)))

    def with_tests(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that have tests of their own, or a class that gets some from a base or an extension."""
        words = self._tree.words
        candidates = set(paths)
        own = {path for path in candidates if words.has(path, HAS_TESTS)}
        deriving = self._tree.texts(path for path in candidates - own if words.has(path, _DERIVES))
        return own | set(filter(self._test_classes_in, deriving))

    def _test_classes_in(self, path: str) -> list[str]:
        return [name for name, base in self._subclasses_in(path) if self._has_tests(name, base)]

    def _has_tests(self, name: str, base: str) -> bool:
        """A base from outside the repository is judged by its name."""
        lineage = walk([base], self._bases_of)
        if not any(one.endswith(("TestCase", "Spec")) for one in lineage):
            return False
        return any(self._has_own_tests(one) for one in (name, *lineage) if one != "XCTestCase")

    def _find_own_tests(self, name: str) -> bool:
        """Whether a file with tests declares the class or extends it."""
        paths = self._tree.words.files_with(name) & self._tree.words.files_with(HAS_TESTS)
        declaration = re.compile(rf"\b(?:class|extension)\s+{name}\b")
        texts = self._tree.texts(path for path in paths if path.endswith(".swift"))
        return any(map(declaration.search, texts.values()))

    def _bases_of(self, name: str) -> list[str]:
        paths = self._tree.words.files_importing(_DECLARES + name)
        return [base for heir, base in self._subclasses_among(paths) if heir == name]

    def _heirs_of(self, name: str) -> list[str]:
        paths = self._tree.words.files_with(name) & self._tree.words.files_with(_DERIVES)
        return [heir for heir, base in self._subclasses_among(paths) if base == name]

    def _subclasses_among(self, paths: Iterable[str]) -> list[tuple[str, str]]:
        """Each with its base."""
        return [pair for path in self._tree.texts(sorted(paths)) for pair in self._subclasses_in(path)]

    def patterns_for(self, test: Chosen, module: str) -> list[str]:
        """Its whole module stands in for tests that cannot be named. There are none if even that would miss some."""
        words, facts = self._tree.words, self._tree.facts(test.path)
        functions = [
            one.names for one in facts.definitions.values() if Role.TEST in one.roles and one.kind in CALLABLES
        ]
        has_nested_class = not words.has(test.path, _TESTING) and any(len(names) > 2 for names in functions)
        if not module or words.has(test.path, _UNNAMED) or has_nested_class:  # XCTest knows one by its mangled name
            return []
        return self._patterns(test.cases or self._all_in(test.path, functions), functions) or [rf"^{module}\."]

    def _patterns(self, cases: Iterable[Names], functions: Collection[Names]) -> list[str]:
        patterns = []
        for case in cases:
            ending = r"(\(|$)" if case in functions else "/"
            for owner in walk(case[:1], self._heirs_of):  # a subclass runs the tests too
                if not all(map(_PLAIN_NAME.fullmatch, (owner, *case))):
                    return []
                patterns.append("[./]" + "/".join((owner, *case[1:])) + ending)
        return patterns

    def _all_in(self, path: str, functions: Iterable[Names]) -> list[Names]:
        """Its free functions, and the outermost types with tests. Code that was not parsed may hide more."""
        cases = [names[:1] for names in functions] + [(name,) for name in self._test_classes_in(path)]
        return [] if self._tree.facts(path).unparsed else list(dict.fromkeys(cases))
