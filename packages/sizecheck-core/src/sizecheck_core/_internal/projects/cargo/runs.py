"""What it takes to run chosen tests: a target, the features that build them, and a filter that matches them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.code.model import MODULE, Names
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import EXAMPLES
from sizecheck_core._internal.projects.cargo.crates import Package
from sizecheck_core._internal.projects.cargo.features import Features, FeatureSearch
from sizecheck_core._internal.projects.cargo.items import Item, Items, What
from sizecheck_core._internal.projects.cargo.targets import Target

BUILD_ONLY = "--no-run"

_MOST_FILTERS = 60  # for one file, whose command cannot be divided
_PUTS_EXAMPLES_ELSEWHERE = re.compile(r"\bdoc\s*=|macro_rules!")  # rustdoc may name them after another file


class Way(NamedTuple):
    """Tests share a command only if this is the same: filters apply to every target, and `--doc` takes no other."""

    features: Features
    mode: str = ""  # `--doc` or BUILD_ONLY
    is_filtered: bool = False


class Run(NamedTuple):
    way: Way
    target: tuple[str, ...] = ()
    filter: str = ""


class Runs:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._items = Items(tree)
        self._features_of = cache(lambda package: FeatureSearch(package, self._items, tree))

    def can_name(self, package: Package, path: str, names: Names) -> bool:
        """Whether these are the names of a test function, or of an inline module with tests in it."""
        if not all(target.has_harness for target in package.tested_targets_around(path)):
            return False
        return any(test.names[: len(names)] == names for test in self._tests_in(package, path))

    def of(self, package: Package, path: str, cases: Sequence[Names]) -> list[Run]:
        """Tests for other platforms are mentioned only if there is nothing else to run."""
        runs: list[Run] = []
        for case in cases:
            runs += self._of_examples(package, path) if case == EXAMPLES else self._of_case(package, path, case)
        return [run for run in runs if run.way.mode != BUILD_ONLY] or runs

    def _of_examples(self, package: Package, path: str) -> Iterator[Run]:
        """A doctest's name starts with the path of its file."""
        place, search = self._items.place_of(package, path), self._features_of(package)
        is_named_here = file_name(path)[0].isalnum() and not _PUTS_EXAMPLES_ELSEWHERE.search(self._tree.text(path))
        examples = [item for item in self._items.of(package, path) if item.what is What.EXAMPLE]
        for own in [example.conditions for example in examples] or [()]:
            features = search.meeting((place.conditions if place else ()) + own)
            if features is None:
                yield Run(Way(search.meeting(()) or Features(), BUILD_ONLY), ("--lib",))
            else:
                yield Run(Way(features, "--doc", is_named_here), filter=file_name(path))

    def _of_case(self, package: Package, path: str, case: Names) -> Iterator[Run]:
        target = package.targets.get(package.module(path).root)
        place, search = self._items.place_of(package, path), self._features_of(package)
        if not (target and target.is_tested and target.has_harness and place):
            for around in package.tested_targets_around(path):
                yield _run(search, around, (), MODULE)
            return
        tests = [test for test in self._tests_in(package, path) if test.names[: len(case)] == case]
        if not tests:
            yield _run(search, target, place.conditions, place.names)
            return
        declared = {item.modules for item in self._items.of(package, path) if item.what is What.DECLARATION}
        shared = set.intersection(*map(_on_features, tests))
        for test in tests:
            # The tests beside it may not pass with the features that only it needs.
            least = len(case) if _on_features(test) <= shared else len(test.names)
            depth = _depth_of_filter(test, least, declared, is_root=not place.names)
            if len(tests) > _MOST_FILTERS:
                depth = min(depth, len(test.modules))
            names, conditions = place.names + test.names[:depth], place.conditions + test.conditions
            yield _run(search, target, conditions, names, is_module=depth <= len(test.modules))

    def _tests_in(self, package: Package, path: str) -> list[Item]:
        """Among tests, any macro is taken to make more."""
        target, place = package.targets.get(package.module(path).root), self._items.place_of(package, path)
        is_all_tests = (target and target.kind == "test") or (place and place.is_only_for_tests)
        tests = []
        for item in self._items.of(package, path):
            is_among_tests = is_all_tests or item.is_only_for_tests
            if item.what in (What.TEST, What.MAKER) or (item.what is What.MACRO and is_among_tests):
                tests.append(item)
        return tests


def _on_features(test: Item) -> set[str]:
    return {condition for condition in test.conditions if "feature" in condition}


def _depth_of_filter(test: Item, least: int, declared: set[Names], *, is_root: bool) -> int:
    """How many of a test's names to give. Its module will do, unless that would match other files' tests too."""
    if is_root and declared:  # a filter matches anywhere in a name, so `tests::` would match that of every module
        return len(test.names)
    for depth in range(least, len(test.names)):
        if not any(modules[:depth] == test.modules[:depth] for modules in declared):
            return depth
    return len(test.names)


def _run(
    search: FeatureSearch, target: Target, conditions: tuple[str, ...], names: Names, *, is_module: bool = True
) -> Run:
    """What this machine would leave out of the target is not run, and the command says so."""
    required = tuple(f'feature = "{name}"' for name in target.required_features)
    features = search.meeting(required + conditions)
    if features is None:
        return Run(Way(search.meeting(required) or Features(), BUILD_ONLY), target.flags)
    if not names:
        return Run(Way(features), target.flags)
    # A filter that starts after the last `r#` matches whether or not the test's name keeps it.
    text = "::".join(names).rpartition("r#")[2]
    return Run(Way(features, is_filtered=True), target.flags, f"{text}::" if is_module else text)
