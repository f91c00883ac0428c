"""Which classes have tests, their own or a base's. Words and markers spare most files from being read."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.tree import Tree

TEST_ATTRIBUTE = re.compile(
    r"(?:\w*Fact|\w*Theory|(?!Before|After|\w*ForTest)\w*Test|TestCase|TestCaseSource|\w*TestMethod)(?:Attribute)?"
)

_DECLARES = "dotnet="  # with the name of a top-level type, this is among the import words of its file

DERIVES = f"{PSEUDO}cs:derives"
SETS_UP = f"{PSEUDO}cs:sets-up"  # runs for tests that never name it
INSEPARABLE = f"{PSEUDO}cs:inseparable"  # its tests cannot be asked for one by one
RENAMED = f"{PSEUDO}cs:renamed"  # a fixture of NUnit's that may not go by the name of its class
MAY_SKIP = f"{PSEUDO}cs:may-skip"


def _attribute(names: str) -> str:
    """In a list that starts a line or follows other code, so neither an index nor a line that is commented out."""
    return rf"(?m:^|[{{}};\]])[ \t]*\[(?:[^\n]{{0,200}}?,)?\s*(?:\w+:\s*)?(?:\w+\.)*(?:{names})(?:Attribute)?\s*[\](,<]"


_TEST = re.compile(_attribute(f"{TEST_ATTRIBUTE.pattern}|Property"))
_SET_UP = "SetUpFixture|Assembly(?:Initialize|Cleanup|Fixture)|GlobalTest\\w+|ModuleInitializer|CollectionDefinition"
_NAME_AND_BASE = r"(?:class|record(?:\s+class)?)\s+@?(\w++)\s*+(<[^{:(]{0,300}>)?\s*+(?:\([^{;]{0,2000}?\)\s*+)?"
_BASE = r":\s*(?:\w+(?:\.|::))*(?!I[A-Z][a-z])(\w+)\b(?![.:])"  # an interface brings no tests
_CLASS = re.compile(rf"(?m:^|(?<=[{{}};\]]))[ \t]*((?:[a-z]+[ \t]+)*?){_NAME_AND_BASE}(?:{_BASE})?")
_NAMESPACE = re.compile(r"\bnamespace\s+([\w.]+)")
_STRING_OR_COMMENT = re.compile(
    r"""("{3,}+)(?s:.*?)(?:\1|\Z)|@\$?"(?:[^"]|"")*+"|"(?<!\\")(?:[^"\\\n]|\\.)*+"|'\\?.'|//.*|/\*(?s:.*?)(?:\*/|\Z)"""
)

MARKERS = (
    Marker(HAS_TESTS, b"[", _attribute(TEST_ATTRIBUTE.pattern).encode()),
    Marker(HAS_TESTS, b"FsCheck", _attribute("Property").encode()),
    Marker(DERIVES, b":", (_NAME_AND_BASE + _BASE).encode()),
    Marker(SETS_UP, b"[", _attribute(_SET_UP).encode()),
    Marker(SETS_UP, b"[", rb"\[(?:Before|After)(?:Every|\((?:HookType\.)?(?:Assembly|TestSession))"),
    Marker(INSEPARABLE, b"[", _attribute(r"TestFixture(?=\s*(?:<|\([^)]))|TestFixtureSource|Explicit").encode()),
    Marker(INSEPARABLE, b"Order", _attribute("Order|TestCaseOrderer|TestMethodOrderer").encode()),
    Marker(INSEPARABLE, b"TestCase", rb"\bTestCaseSource\b|\bTestName\s*="),
    Marker(RENAMED, b"TestFixture", rb"\bTestFixtureSource\b|\bTestFixture\(.{0,500}\bTestName\s*="),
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
    namespaces: frozenset[str]  # of its file
    has_own_tests: bool = False


class Classes:
    def __init__(self, tree: Tree, can_use: Callable[[str, str], bool]) -> None:
        self._tree = tree
        self._can_use = can_use
        self.declared_in = cache(self._scan)
        self.runnable_in = cache(self._find_runnable)
        self._parts_of = cache(self._find_parts)
        self._called = cache(self._find_called)
        self._by_name_in = cache(self._group_by_name)

    def needs_reading(self, path: str) -> bool:
        """Whether words alone cannot tell if a runner finds tests in a file."""
        words = self._tree.words
        if words.has(path, HAS_TESTS):
            return words.has(path, "abstract")
        return words.has(path, DERIVES) or words.has(path, "partial")

    def has_tests(self, path: str) -> bool:
        return bool(self.runnable_in(path)) if self.needs_reading(path) else self._tree.words.has(path, HAS_TESTS)

    def _find_runnable(self, path: str) -> list[Class]:
        """The classes under whose names a runner finds tests. A part without any counts, since it may set them up."""
        runnable = []
        for one in self.declared_in(path):
            is_abstract = any("abstract" in part.modifiers for part in self._parts_of(one))
            if not is_abstract and any(kin.has_own_tests for kin in self._lineage(one)):
                runnable.append(one)
        return runnable

    def mentions(self, one: Class, marker: str) -> bool:
        return any(self._tree.words.has(kin.path, marker) for kin in self._lineage(one))

    def _lineage(self, one: Class) -> Iterable[Class]:
        """Its parts, and their bases however far up."""
        return walk(self._parts_of(one), self._bases_of)

    def _find_parts(self, one: Class) -> list[Class]:
        if "partial" not in one.modifiers:
            return [one]
        namesakes = (other for other in self._called(one.name) if other.is_generic == one.is_generic)
        return [one, *(other for other in namesakes if self._is_part(other, one))]

    def _is_part(self, other: Class, one: Class) -> bool:
        if "partial" not in other.modifiers or other.namespaces.isdisjoint(one.namespaces):
            return False
        return self._can_use(other.path, one.path) and self._can_use(one.path, other.path)

    def _bases_of(self, one: Class) -> list[Class]:
        """One in its own file comes before any namesake."""
        if not one.base:
            return []
        beside = [base for base in self._by_name_in(one.path).get(one.base, ()) if base != one]
        if beside and not any("partial" in base.modifiers for base in beside):
            return beside
        return [base for base in (*beside, *self._called(one.base)) if self._can_use(one.path, base.path)]

    def _find_called(self, name: str) -> list[Class]:
        """The index knows where top-level classes are. A nested one matters only in a file with tests."""
        words = self._tree.words
        paths = words.files_importing(_DECLARES + name) or words.files_with(name) & words.files_with(HAS_TESTS)
        texts = self._tree.texts(sorted(path for path in paths if path.endswith(".cs")))
        declaration = re.compile(rf"(?:class|record)\s+@?{name}\b")
        holders = (path for path, text in texts.items() if declaration.search(text))
        return [one for path in holders for one in self._by_name_in(path).get(name, ())]

    def _group_by_name(self, path: str) -> dict[str, list[Class]]:
        by_name: dict[str, list[Class]] = {}
        for one in self.declared_in(path):
            by_name.setdefault(one.name, []).append(one)
        return by_name

    def _scan(self, path: str) -> list[Class]:
        """A test is taken to be of the last class before it that is indented less. With none, it may be of any."""
        text = _STRING_OR_COMMENT.sub("", self._tree.text(path).replace("\r", "\n"))
        namespaces = frozenset(_NAMESPACE.findall(text) or [""])
        by_place = {}
        for match in _CLASS.finditer(text):
            modifiers, name, parameters, base = match.groups("")
            by_place[match.start()] = Class(
                path=path,
                name=name,
                base=base,
                modifiers=frozenset(modifiers.split()),
                is_generic=bool(parameters),
                indent=_indent(text, match.start(2)),
                namespaces=namespaces,
            )
        with_tests: set[int] = set()
        for test in _TEST.finditer(text) if self._tree.words.has(path, HAS_TESTS) else ():
            indent = _indent(text, text.index("[", test.start()))
            around = [place for place, one in by_place.items() if place < test.start() and one.indent < indent]
            with_tests.update(around[-1:] or by_place)
        return [one._replace(has_own_tests=place in with_tests) for place, one in by_place.items()]


def _indent(text: str, place: int) -> int:
    line = text[text.rfind("\n", 0, place) + 1 : place].expandtabs(4)
    return len(line) - len(line.lstrip())
