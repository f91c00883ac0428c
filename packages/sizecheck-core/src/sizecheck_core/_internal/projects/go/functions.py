"""The functions that `go test -run` has to name, for the tests in a file to run."""

import re
from collections.abc import Collection, Iterable

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.code.model import Definition, Kind, Symbol
from sizecheck_core._internal.code.tree import Tree

_FUNCTION = re.compile(r"^[ \t]*func\s+(\w+)\s*\(", re.MULTILINE)
_SUITE = re.compile(r"^[ \t]*func\s*\([^()\[]*?\b(\w++)(?:\[[^()]*\])?\)\s*Test", re.MULTILINE)
_TEST_NAME = re.compile(r"(?!TestMain$)(?:Test|Example|Fuzz)(?![a-z])")
_GINKGO_STARTERS = ("RunSpecs", "RunSpecsWithCustomReporters", "RunSpecsWithDefaultAndCustomReporters")


def is_test_function(definition: Definition) -> bool:
    return definition.kind is Kind.FUNCTION and definition.is_top_level and bool(_TEST_NAME.match(definition.name))


def functions_for(tree: Tree, path: str) -> list[Symbol]:
    """Its own, and those that start its suites and specs. Where those cannot be told, all of its package's."""
    functions = _functions_in(tree, [path])
    suites: list[Collection[str]] = [[suite] for suite in dict.fromkeys(_SUITE.findall(tree.text(path)))]
    if tree.words.has(path, "ginkgo"):
        suites.append(_GINKGO_STARTERS)
    if functions and not suites:
        return functions
    package = [other for other in tree.directly_in(folder_of(path)) if other.endswith("_test.go")]
    for names in suites:
        functions += _starters(tree, package, names) or _functions_in(tree, package)
    return functions or _functions_in(tree, package)


def _functions_in(tree: Tree, paths: Iterable[str]) -> list[Symbol]:
    functions = []
    for path, text in tree.texts(paths).items():
        functions += [Symbol(path, (name,)) for name in _FUNCTION.findall(text) if _TEST_NAME.match(name)]
    return functions


def _starters(tree: Tree, package: Iterable[str], names: Collection[str]) -> list[Symbol]:
    """The test functions that use one of the names. None count if other code does too, as a suite that embeds it."""
    holders = [path for path in package if any(tree.words.has(path, name) for name in names)]
    tree.load_facts(holders)
    starters = []
    for path in holders:
        for definition in tree.facts(path).definitions.values():
            if not _uses(definition, names):
                continue
            if not is_test_function(definition):
                return []
            starters.append(Symbol(path, definition.names))
    return starters


def _uses(definition: Definition, names: Collection[str]) -> bool:
    """A suite's own methods do not count."""
    if definition.names and definition.names[0] in names:
        return False
    return any(name in reference.names for reference in definition.references for name in names)
