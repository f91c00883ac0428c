"""Which classes have tests, their own or a base's. Words and markers spare most files from being read."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import stem
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.tree import Tree

TEST_ATTRIBUTE = re.compile(
    r"(?:\w*Fact|\w*Theory|(?!Before|After|\w*ForTest)\w*Test|TestCase|TestCaseSource|\w*TestMethod)(?:Attribute)?"
)

DERIVES = f"{PSEUDO}cs:derives"
SETS_UP = f"{PSEUDO}cs:sets-up"  # runs for tests that never name it
INSEPARABLE = f"{PSEUDO}cs:inseparable"  # its tests cannot be asked for one by one
RENAMED = f"{PSEUDO}cs:renamed"  # a fixture of NUnit's that may not go by the name of its class
MAY_SKIP = f"{PSEUDO}cs:may-skip"


def _attribute(names: str) -> str:
    """In a list that starts a line or follows other code, so neither an index nor a line that is commented out."""
    return rf"(?m:^|[{{}};\]])[ \t]*\[(?:[^\n]{{0,200}}?,)?\s*(?:\w+:\s*)?(?:\w+\.)*(?:{names})(?:Attribute)?\s*[\](,<]"


_TEST = re.compile(_attribute(TEST_ATTRIBUTE.pattern + "|Property(?=\\s*(?:\\]|\\(\\w+ =))"))
_SET_UP = "SetUpFixture|Assembly(?:Initialize|Cleanup|Fixture)|GlobalTest\\w+|ModuleInitializer|CollectionDefinition"
_NAME_AND_BASE = r"(?:class|record(?:\s+class)?)\s+@?(\w+)\s*(<[^{:(]*>)?\s*(?:\([^{;]*?\)\s*)?"
_BASE = r":\s*(?:\w+(?:\.|::))*(?!I[A-Z][a-z])(\w+)\b(?![.:])"  # an interface brings no tests
_CLASS = re.compile(rf"(?m:^|(?<=[{{}};\]]))[ \t]*((?:[a-z]+[ \t]+)*?){_NAME_AND_BASE}(?:{_BASE})?")

MARKERS = (
    Marker(HAS_TESTS, b"[", _attribute(TEST_ATTRIBUTE.pattern).encode()),
    Marker(HAS_TESTS, b"FsCheck", _attribute("Property").encode()),
    Marker(DERIVES, b":", (_NAME_AND_BASE + _BASE).encode()),
    Marker(SETS_UP, b"[", _attribute(_SET_UP).encode()),
    Marker(SETS_UP, b"[", rb"\[(?:Before|After)(?:Every|\((?:HookType\.)?(?:Assembly|TestSession))"),
    Marker(INSEPARABLE, b"[", _attribute(r"TestFixture(?=\s*(?:<|\([^)]))|TestFixtureSource|Explicit").encode()),
    Marker(INSEPARABLE, b"Order", _attribute("Order|TestCaseOrderer|TestMethodOrderer").encode()),
    Marker(INSEPARABLE, b"TestCase", rb"\bTestCaseSource\b|\bTestName\s*="),
    Marker(RENAMED, b"TestFixture", rb"\bTestFixtureSource\b|\bTestFixture\([^\n]*\bTestName\s*="),
    Marker(MAY_SKIP, b"#if"),
    Marker(MAY_SKIP, b"", rb"Skip|Ignore|Explicit|Inconclusive"),
)


class Class(NamedTuple):
    path: str
    name: str
    base: str
    modifiers: frozenset[str]
    is_generic: bool
    indent: int
    has_own_tests: bool = False


class Classes:
    def __init__(self, tree: Tree, can_use: Callable[[str, str], bool]) -> None:
        self._tree = tree
        self._can_use = can_use
        self.declared_in = cache(self._scan)
        self._called = cache(self._find_called)

    def needs_reading(self, path: str) -> bool:
        """Whether words alone cannot tell if a runner finds tests in a file."""
        words = self._tree.words
        return words.has(path, "abstract") if words.has(path, HAS_TESTS) else words.has(path, DERIVES)

    def has_tests(self, path: str) -> bool:
        return bool(self.runnable_in(path)) if self.needs_reading(path) else self._tree.words.has(path, HAS_TESTS)

    def runnable_in(self, path: str) -> list[Class]:
        """The classes under whose names a runner finds tests that the file holds or inherits."""
        runnable = []
        for one in self.declared_in(path):
            if any("abstract" in part.modifiers for part in self._parts_of(one)):
                continue
            if one.has_own_tests or any(base.has_own_tests for base in self._ancestors_of(one)):
                runnable.append(one)
        return runnable

    def mentions(self, one: Class, marker: str) -> bool:
        """Whether any file with a part of the class, or with one of its bases, has a marker."""
        for part in self._parts_of(one):
            if any(self._tree.words.has(kin.path, marker) for kin in (part, *self._ancestors_of(part))):
                return True
        return False

    def _parts_of(self, one: Class) -> list[Class]:
        if "partial" not in one.modifiers:
            return [one]
        namesakes = (other for other in self._called(one.name) if other.is_generic == one.is_generic)
        return [one, *(other for other in namesakes if self._is_part(other, one))]

    def _is_part(self, other: Class, one: Class) -> bool:
        if "partial" not in other.modifiers or not self._can_use(other.path, one.path):
            return False
        return self._namespace_of(other) == self._namespace_of(one) and self._can_use(one.path, other.path)

    def _namespace_of(self, one: Class) -> list[str]:
        return re.findall(r"^\s*namespace\s+([\w.]+)", self._tree.text(one.path), re.MULTILINE)

    def _ancestors_of(self, one: Class) -> list[Class]:
        return list(walk(self._bases_of(one), self._bases_of))

    def _bases_of(self, one: Class) -> Iterator[Class]:
        for base in self._called(one.base) if one.base else ():
            if base != one and self._can_use(one.path, base.path):
                yield base

    def _find_called(self, name: str) -> list[Class]:
        """Where files are named after it, only those are read."""
        holders = self._tree.words.files_with(name)
        paths = sorted(path for path in holders if path.endswith(".cs"))
        paths = [path for path in paths if stem(path).startswith(name)] or paths
        self._tree.texts(paths)  # in one batch
        return [one for path in paths for one in self.declared_in(path) if one.name == name]

    def _scan(self, path: str) -> list[Class]:
        """A test is taken to be of the last class before it that is indented less. With none, it may be of any."""
        text = self._tree.text(path)
        by_place = {}
        for match in _CLASS.finditer(text):
            modifiers, name, parameters, base = match.groups("")
            indent = _indent(text, match.start(2))
            by_place[match.start()] = Class(path, name, base, frozenset(modifiers.split()), bool(parameters), indent)
        with_tests: set[int] = set()
        for test in _TEST.finditer(text) if self._tree.words.has(path, HAS_TESTS) else ():
            indent = _indent(text, test.end() - 1)
            around = [place for place, one in by_place.items() if place < test.start() and one.indent < indent]
            with_tests.update(around[-1:] or by_place)
        return [one._replace(has_own_tests=place in with_tests) for place, one in by_place.items()]


def _indent(text: str, place: int) -> int:
    line = text[text.rfind("\n", 0, place) + 1 : place].expandtabs(4)
    return len(line) - len(line.lstrip())
