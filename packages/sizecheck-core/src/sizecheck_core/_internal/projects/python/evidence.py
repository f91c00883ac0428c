"""What shows that a project is tested with pytest, short of settings or a command for it."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folders_above, is_fixture
from sizecheck_core._internal.code.markers import HAS_TESTS
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.command_lines import values_of
from sizecheck_core._internal.projects.python.markers import (
    HAS_BARE_TESTS,
    HAS_TEST_METHODS,
    IMPORTS_PYTEST,
    NAMES_A_TEST_CASE,
)
from sizecheck_core._internal.projects.python.pytest_settings import PytestSettings
from sizecheck_core._internal.projects.python.search_path import MANIFESTS

_USUAL_NAME = re.compile(r"(?:test_.*|.*_test)\.py")
_LIKELY_NAME = re.compile(r"(?:test|test[s_].*|.*_tests?)\.py")
_PYTEST_PACKAGE = re.compile(r"(?<![\w.-])pytest\b[\w-]*")  # but not flake8-pytest-style
_COMMENT = re.compile(r"#.*|^[ \t]*;.*", re.MULTILINE)


class Evidence:
    def __init__(self, tree: Tree, root_of: Callable[[str], str]) -> None:
        self._tree = tree
        self._root_of = root_of
        self._required: dict[str, set[str]] = {}

    def uses_pytest(self, root: str) -> bool:
        return root in self._roots_written_for_pytest or bool(self._packages_for(root))

    def uses_pytest_for_django(self, root: str, settings: PytestSettings) -> bool:
        if "DJANGO_SETTINGS_MODULE" in str(settings.values) or values_of(settings.words("addopts"), "--ds"):
            return True
        conftests = (path for path in self._tree.named("conftest.py") if self._root_of(path) == root)
        sets_django_up = any(self._tree.words.has(path, "django") for path in conftests)
        return sets_django_up or "pytest-django" in self._packages_for(root)

    def has_usual_names(self, root: str) -> bool:
        """Whether pytest would find any of its tests with no settings."""
        return root in self._roots_with_usual_names

    def needs_pytest(self, path: str) -> bool:
        """Whether unittest would find nothing in a file."""
        words = self._tree.words
        has_only_functions = words.has(path, HAS_BARE_TESTS) and not words.has(path, HAS_TEST_METHODS)
        return (has_only_functions or words.has(path, IMPORTS_PYTEST)) and not words.has(path, NAMES_A_TEST_CASE)

    def _packages_for(self, root: str) -> set[str]:
        """pytest and those of its plug-ins that are required there, or by a project around it."""
        if root not in self._required:
            text = "\n".join(self._tree.texts(self._lists_of_requirements(root)).values())
            self._required[root] = set(_PYTEST_PACKAGE.findall(_COMMENT.sub("", text)))
        return self._required[root]

    def _lists_of_requirements(self, root: str) -> Iterator[str]:
        for folder in folders_above(root):
            yield from (folder + name for name in (*MANIFESTS, "tox.ini", "Pipfile"))
        for path in (*self._tree.directly_in(root), *self._tree.directly_in(f"{root}requirements/")):
            if "requirements" in path.removeprefix(root) and path.endswith((".txt", ".in")):
                yield path

    @cached_property
    def _likely_tests(self) -> list[str]:
        with_tests = self._tree.words.files_with(HAS_TESTS)
        return [path for path in with_tests if _LIKELY_NAME.fullmatch(file_name(path)) and not is_fixture(path)]

    @cached_property
    def _roots_with_usual_names(self) -> set[str]:
        return {self._root_of(path) for path in self._likely_tests if _USUAL_NAME.fullmatch(file_name(path))}

    @cached_property
    def _roots_written_for_pytest(self) -> set[str]:
        words = self._tree.words
        roots = {self._root_of(path) for path in self._tree.named("conftest.py") if not is_fixture(path)}
        with_classes = set()
        for path in self._likely_tests:
            if words.has(path, IMPORTS_PYTEST) or self.needs_pytest(path):
                roots.add(self._root_of(path))
            elif words.has(path, HAS_TEST_METHODS):
                with_classes.add(self._root_of(path))
        if with_classes <= roots:
            return roots
        # Classes of tests are pytest's too, if nothing there could make them unittest's.
        with_test_cases = map(self._root_of, words.files_with(NAMES_A_TEST_CASE) | words.files_importing("django"))
        return roots | with_classes.difference(with_test_cases)
