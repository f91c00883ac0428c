"""The functions that `go test -run` has to name, for the tests in a file to run."""

import re
from collections.abc import Collection

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.code.model import Definition, Kind
from sizecheck_core._internal.code.tree import Tree

_FUNCTION = re.compile(r"^[ \t]*func\s+(\w+)\s*\(", re.MULTILINE)
_SUITE = re.compile(r"^[ \t]*func\s*\([^)]*?(\w+)(?:\[[^)]*\])?\)\s*Test", re.MULTILINE)
_TEST_NAME = re.compile(r"(?!TestMain$)(?:Test|Example|Fuzz)(?![a-z])")
_GINKGO_STARTERS = ("RunSpecs", "RunSpecsWithCustomReporters", "RunSpecsWithDefaultAndCustomReporters")


def is_test_function(definition: Definition) -> bool:
    return definition.kind is Kind.FUNCTION and definition.is_top_level and bool(_TEST_NAME.match(definition.name))


def functions_for(tree: Tree, path: str) -> list[str]:
    """Its own, and those that start its suites and specs. Where those cannot be told, all of its package's."""
    text = tree.text(path)
    functions = _functions_in(text)
    suites: list[Collection[str]] = [[suite] for suite in dict.fromkeys(_SUITE.findall(text))]
    if tree.words.has(path, "ginkgo"):
        suites.append(_GINKGO_STARTERS)
    for names in suites:
        functions += _starters(tree, path, names) or _functions_of_package(tree, path)
    return functions or _functions_of_package(tree, path)


def _functions_in(text: str) -> list[str]:
    return [name for name in _FUNCTION.findall(text) if _TEST_NAME.match(name)]


def _test_files_beside(tree: Tree, path: str) -> list[str]:
    return [other for other in tree.directly_in(folder_of(path)) if other.endswith("_test.go")]


def _functions_of_package(tree: Tree, path: str) -> list[str]:
    functions = []
    for text in tree.texts(_test_files_beside(tree, path)).values():
        functions += _functions_in(text)
    return functions


def _starters(tree: Tree, path: str, names: Collection[str]) -> list[str]:
    """The test functions that use one of the names. None count if other code does too, as a suite that embeds it."""
    holders = [other for other in _test_files_beside(tree, path) if any(tree.words.has(other, name) for name in names)]
    tree.load_facts(holders)
    starters = []
    for holder in holders:
        for definition in tree.facts(holder).definitions.values():
            is_its_own = bool(definition.names) and definition.names[0] in names
            if is_its_own or not any(set(reference.names).intersection(names) for reference in definition.references):
                continue
            if not is_test_function(definition):
                return []
            starters.append(definition.name)
    return starters
