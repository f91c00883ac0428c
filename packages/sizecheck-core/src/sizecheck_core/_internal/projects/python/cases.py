"""The tests in a file that a runner collects under their own names.

A name that it does not collect fails the whole command, so what is in doubt is no case, and its class or file runs.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from sizecheck_core._internal.code.model import CALLABLES, EVERYTHING, Definition, Kind, Names, Role, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.python.classes import Classes, Lineage
from sizecheck_core._internal.projects.python.markers import MAY_SKIP_ITSELF
from sizecheck_core._internal.projects.python.modules import Modules

_BLOCK = re.compile(r"([ \t]*)(?:async )?(class|def|if|elif|else|try|except|finally|with|for|while|case)\b")
_DECORATOR = re.compile(r"\s*@\s*([\w.]*)")
_DELETION = re.compile(r"^[ \t]*del\b(.*)", re.MULTILINE)
# A decorator from any other library may rename a test, as those of ddt and parameterized do.
_LIBRARIES_THAT_KEEP_NAMES = frozenset(
    "django flaky freezegun hypothesis mock moto pytest requests_mock responses respx time_machine unittest".split()
)
_UNMAKES_A_TEST = re.compile(r"fixture|nottest|property|param|expand")


class Naming(NamedTuple):
    """The prefixes or globs of the tests that are outside any `TestCase`. Only pytest has such."""

    classes: Sequence[str] = ()
    functions: Sequence[str] = ()


class Cases:
    def __init__(self, tree: Tree, modules: Modules) -> None:
        self._tree = tree
        self._classes = Classes(tree, modules)
        self._lines: dict[str, list[str]] = {}
        self._cases: dict[str, frozenset[Names]] = {}

    def of(self, path: str, naming: Naming) -> frozenset[Names]:
        if path not in self._cases:
            self._cases[path] = frozenset(self._collect(path, naming) if self._is_predictable(path) else ())
        return self._cases[path]

    def may_borrow_tests(self, path: str) -> bool:
        """Whether it imports a class with tests, which then run as part of it too."""
        for imported in self._tree.outline(path).imports:
            if imported.alias == EVERYTHING:
                return True
            origin = self._classes.origin_of((imported.alias,), path)
            if self._classes.is_class(origin) and _has_tests(self._classes.lineage(origin), ["test"]):
                return True
        return False

    def _is_predictable(self, path: str) -> bool:
        facts = self._tree.facts(path)
        if facts.unparsed or self._tree.words.has(path, MAY_SKIP_ITSELF):
            return False
        return ("__test__",) not in facts.definitions and ("load_tests",) not in facts.definitions

    def _collect(self, path: str, naming: Naming) -> Iterator[Names]:
        # For the file and each collected class, what the tests directly in it are called.
        namings: dict[Names, Naming] = {(): naming}
        for definition in self._sure_definitions(path):
            around = namings.get(definition.names[:-1])
            if around is None or not self._keeps_its_name(definition, path):
                continue
            if definition.kind in CALLABLES and is_named(definition.name, around.functions):
                yield definition.names
            elif definition.kind is Kind.TYPE and (inside := self._naming_in(Symbol(path, definition.names), around)):
                namings[definition.names] = inside
                yield definition.names

    def _naming_in(self, symbol: Symbol, around: Naming) -> Naming | None:
        """None for a class that is not collected, or has no tests."""
        lineage = self._classes.lineage(symbol)
        if self._is_left_out(lineage):
            return None
        if lineage.is_test_case:
            is_seen = len(symbol.names) == 1 or bool(around.classes)
            return Naming(functions=["test"]) if is_seen and _has_tests(lineage, ["test"]) else None
        if not lineage.is_known or not lineage.members.keys().isdisjoint(["__init__", "__new__"]):
            return None
        has_groups = any(is_named(name, around.classes) for name in lineage.members)
        has_tests = has_groups or _has_tests(lineage, around.functions)
        return around if has_tests and is_named(symbol.name, around.classes) else None

    def _is_left_out(self, lineage: Lineage) -> bool:
        """For being abstract, or by `__test__`."""
        if switch := lineage.members.get("__test__"):
            line = self._lines_of(switch.path)[switch.definition.line - 1]
            if line.partition("#")[0].partition("=")[2].strip() != "True":
                return True
        return any(Role.REQUIRED in member.definition.roles for member in lineage.members.values())

    def _sure_definitions(self, path: str) -> list[Definition]:
        """Those that are made once, whatever happens, and then left alone. Outer ones come first."""
        unconditional = set(_unconditional_lines(self._lines_of(path)))
        deleted = set(re.findall(r"[\w.]+", " ".join(_DELETION.findall(self._tree.text(path)))))
        sure = []
        for definition in self._tree.facts(path).definitions.values():
            if definition.kind not in (*CALLABLES, Kind.TYPE) or len(definition.spans) > 1:
                continue
            header_line = definition.line + len(self._lines_of_decorators(definition, path))
            if header_line in unconditional and deleted.isdisjoint([definition.name, ".".join(definition.names)]):
                sure.append(definition)
        return sorted(sure, key=lambda definition: len(definition.names))

    def _keeps_its_name(self, definition: Definition, path: str) -> bool:
        for line in self._lines_of_decorators(definition, path):
            if decorator := _DECORATOR.match(line):
                origin = self._classes.origin_of(tuple(decorator[1].split(".")), path)
                if not _is_harmless(origin):
                    return False
        return True

    def _lines_of_decorators(self, definition: Definition, path: str) -> list[str]:
        lines = self._lines_of(path)[definition.line - 1 : definition.spans[0].end_line]
        for count, line in enumerate(lines):
            if line.lstrip().startswith(("def ", "async def ", "class ")):
                return lines[:count]
        return lines

    def _lines_of(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self._tree.text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return self._lines[path]


def _unconditional_lines(lines: Sequence[str]) -> Iterator[int]:
    """The numbers of those that open a block with nothing but classes around it."""
    around: list[tuple[int, str]] = []
    for number, line in enumerate(lines, start=1):
        if block := _BLOCK.match(line):
            depth = len(block[1])
            while around and around[-1][0] >= depth:
                around.pop()
            if all(keyword == "class" for _, keyword in around):
                yield number
            around.append((depth, block[2]))


def _is_harmless(decorator: Symbol) -> bool:
    if "mark" in decorator.names:
        return True
    if _UNMAKES_A_TEST.search(decorator.dotted):
        return False
    return bool(decorator.path) or not _LIBRARIES_THAT_KEEP_NAMES.isdisjoint(decorator.names[:1])


def _has_tests(lineage: Lineage, patterns: Sequence[str]) -> bool:
    methods = (name for name, member in lineage.members.items() if member.definition.kind is Kind.METHOD)
    return any(is_named(name, patterns) for name in methods)


def is_named(name: str, patterns: Sequence[str]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)
