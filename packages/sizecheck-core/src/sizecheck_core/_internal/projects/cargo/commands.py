"""The `cargo test` commands for chosen tests: a target, the features that build them, and filters that match them."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, partial
from typing import NamedTuple

from attrs import frozen

from sizecheck_core._internal.code.model import MODULE, Import, Names
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import EXAMPLES, Chosen, Runner
from sizecheck_core._internal.projects.cargo.crates import Package
from sizecheck_core._internal.projects.cargo.features import Features, features_for
from sizecheck_core._internal.projects.cargo.items import Item, What, conditions_added_by, items_in
from sizecheck_core._internal.projects.cargo.targets import Target

_MOST_FILTERS = 60  # for one file, whose command cannot be divided


class Way(Enum):
    """These cannot share a command, since its filters apply to all of its targets, and `--doc` takes no other."""

    FILTERED = auto()
    WHOLE = auto()
    EXAMPLES = auto()


@frozen
class _CargoRunner(Runner):
    way: Way


class _Run(NamedTuple):
    features: Features
    way: Way
    flags: tuple[str, ...]
    filter: str = ""


class _Place(NamedTuple):
    """Where a file's module lies in its crate."""

    names: Names
    conditions: tuple[str, ...]


class Commands:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._items = cache(lambda path: items_in(tree.text(path)))
        self._runs = cache(self._plan)
        self._features = cache(lambda package, conditions: features_for(conditions, package.manifest))
        self._conditions_added_by = cache(self._read_wrapper)

    def can_name(self, package: Package, path: str, names: Names) -> bool:
        """Whether these are the names of a test function, or of an inline module with tests in it."""
        if not all(target.has_harness for target in package.tested_targets_around(path)):
            return False
        return any(item.names[: len(names)] == names for item in self._tests_in(path, in_test_code=True))

    def runners(self, package: Package, test: Chosen) -> list[Runner]:
        runners: list[Runner] = []
        for features, way in dict.fromkeys((run.features, run.way) for run in self._runs(package, test)):
            whole = ("cargo", "test", *features.flags)
            some = partial(self._command, package, features, way)
            runners.append(_CargoRunner(package.folder, whole, some, way, suite=features.suite))
        return runners

    def _command(self, package: Package, features: Features, way: Way, tests: Sequence[Chosen]) -> list[str]:
        runs: list[_Run] = []
        for test in tests:
            runs += [run for run in self._runs(package, test) if (run.features, run.way) == (features, way)]
        argv = ["cargo", "test", *features.flags]
        for flags in dict.fromkeys(run.flags for run in runs):
            argv += flags
        if way is Way.FILTERED:
            argv += ["--", *dict.fromkeys(run.filter for run in runs)]
        return argv

    def _plan(self, package: Package, test: Chosen) -> list[_Run]:
        runs: list[_Run] = []
        if cases := [case for case in test.cases or [MODULE] if case != EXAMPLES]:
            runs += self._of_cases(package, test.path, cases)
        return list(dict.fromkeys(runs))

    def _of_cases(self, package: Package, path: str, cases: Sequence[Names]) -> Iterator[_Run]:
        target = package.targets.get(package.module(path).root)
        place = self._place_of(package, path)
        if not (target and target.is_tested and target.has_harness and place):
            for around in package.tested_targets_around(path):
                yield from self._run(package, around, (), MODULE)
            return
        tests = self._tests_in(path, in_test_code=target.kind == "test" or "test" in place.conditions)
        if not tests:
            yield from self._run(package, target, place.conditions, place.names)
        for case in cases:
            inside = [test for test in tests if test.names[: len(case)] == case]
            for test in inside or tests:
                conditions = place.conditions + self._conditions_of(package, test)
                depth = self._depth_of_filter(path, place, test, len(case) if inside else 0)
                if len(inside) > _MOST_FILTERS:
                    depth = min(depth, len(test.modules))
                names = place.names + test.names[:depth]
                yield from self._run(package, target, conditions, names, is_module=depth <= len(test.modules))

    def _tests_in(self, path: str, *, in_test_code: bool) -> list[Item]:
        """Among tests, any macro is taken to make more."""
        tests = []
        for item in self._items(path):
            is_among_tests = in_test_code or "test" in item.conditions
            if item.what in (What.TEST, What.MAKER) or (item.what is What.MACRO and is_among_tests):
                tests.append(item)
        return tests

    def _depth_of_filter(self, path: str, place: _Place, test: Item, chosen_depth: int) -> int:
        """How many of a test's names to give. Its module will do, unless that would match other files' tests too."""
        declared = [item.modules for item in self._items(path) if item.what is What.DECLARATION]
        for depth in range(chosen_depth, len(test.names)):
            holds_other_files = any(modules[:depth] == test.modules[:depth] for modules in declared)
            # A filter matches anywhere in a name, so the root's `tests::` would match that of every module.
            is_ambiguous = bool(depth and declared and not place.names)
            if not (holds_other_files or is_ambiguous):
                return depth
        return len(test.names)

    def _run(
        self, package: Package, target: Target, conditions: tuple[str, ...], names: Names, *, is_module: bool = True
    ) -> Iterator[_Run]:
        required = tuple(f'feature = "{name}"' for name in target.required_features)
        features = self._features(package, required + conditions)
        if features is None:
            return
        if not names:
            yield _Run(features, Way.WHOLE, target.flags)
            return
        # Versions of Rust differ on whether a test's name keeps an `r#`, so the filter starts after the last one.
        text = "::".join(names).rpartition("r#")[2]
        yield _Run(features, Way.FILTERED, target.flags, f"{text}::" if is_module else text)

    def _place_of(self, package: Package, path: str) -> _Place | None:
        """None if a `mod` on the way from the crate's root is not where we look for items."""
        place = _Place((), ())
        _, parent, declaration = package.module(path)
        while parent and declaration:
            item = self._item_of(declaration, parent)
            if item is None:
                return None
            place = _Place(item.names + place.names, self._conditions_of(package, item) + place.conditions)
            _, parent, declaration = package.module(parent)
        return place

    def _item_of(self, declaration: Import, path: str) -> Item | None:
        wanted = (What.DECLARATION, declaration.alias, declaration.line)
        items = self._items(path)
        return next((item for item in items if (item.what, item.name.removeprefix("r#"), item.line) == wanted), None)

    def _conditions_of(self, package: Package, item: Item) -> tuple[str, ...]:
        conditions = item.conditions
        for macro in item.wrappers:
            conditions += self._conditions_added_by(package, macro)
        return conditions

    def _read_wrapper(self, package: Package, macro: str) -> tuple[str, ...]:
        for path in sorted(self._tree.words.files_with(f"macro_rules {macro}").intersection(package.files)):
            if conditions := conditions_added_by(macro, self._tree.text(path)):
                return tuple(conditions)
        return ()
