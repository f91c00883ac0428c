"""Python's projects, and pytest, Django and unittest."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from sizecheck_core._internal.code.model import Definition, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import EXAMPLES, BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.python.cases import Cases
from sizecheck_core._internal.projects.python.conftests import Conftests
from sizecheck_core._internal.projects.python.entry_points import programs_of
from sizecheck_core._internal.projects.python.markers import MARKERS, STEERING
from sizecheck_core._internal.projects.python.modules import Modules
from sizecheck_core._internal.projects.python.pytest_settings import PytestSettings, settings_by_folder
from sizecheck_core._internal.projects.python.search_path import MANIFESTS, SearchPath
from sizecheck_core._internal.projects.python.suite import Code, Suite
from sizecheck_core._internal.projects.python.suites import Suites

_PROJECT_NAME = re.compile(r"""\bname\s*=\s*["']?([\w.-]+)""")


class PythonProjects(BuildSystem):
    stack = "python"
    manifests = MANIFESTS
    other_requirements = ("requirements.txt",)
    other_settings = ("pytest.toml", ".pytest.toml")
    build_files = re.compile(
        r"pyproject\.toml|setup\.(?:py|cfg)|\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)|hatch\.toml|Pipfile(?:\.lock)?"
        r"|\.python-version|(?:uv|poetry|pdm)\.lock|pylock.*\.toml|[^/]*(?:requirements|constraints).*\.(?:txt|in)"
    )
    markers = MARKERS

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._suites_by_test: dict[str, Suite | None] = {}
        self._programs: dict[str, dict[Symbol, list[str]]] = {}

    def names_of(self, root: str) -> Iterable[str]:
        return _PROJECT_NAME.findall(self.manifest_text(root))[:1]

    @cached_property
    def modules(self) -> Modules:
        return Modules(self.tree, SearchPath(self.tree, self._pytest_settings))

    @cached_property
    def _pytest_settings(self) -> dict[str, PytestSettings]:
        return settings_by_folder(self.tree)

    @cached_property
    def _suites(self) -> Suites:
        code = Code(self.tree, self.modules, Cases(self.tree, self.modules), Conftests(self.tree))
        return Suites(code, self._pytest_settings, self.root_of)

    def _suite_of(self, path: str) -> Suite | None:
        if path not in self._suites_by_test:
            self._suites_by_test[path] = self._suites.of_test(path) if path.endswith(".py") else None
        return self._suites_by_test[path]

    def is_test(self, path: str) -> bool:
        return self._suite_of(path) is not None

    def is_case(self, path: str, definition: Definition) -> bool:
        suite = self._suite_of(path)
        return suite is not None and definition.names in suite.cases_in(path)

    def files_with_examples(self) -> Collection[str]:
        return self._suites.of_examples.keys()

    def loaded_for(self, test: str) -> Collection[str]:
        suite = self._suite_of(test) or self._suites.of_examples.get(test)
        return suite.loaded_for(test) if suite else ()

    def takes_settings_from(self, path: str) -> bool:
        return self.is_build_file(path) or any(self.tree.words.has(path, word) for word in STEERING)

    def program_names(self, symbol: Symbol) -> Collection[str]:
        root = self.root_of(symbol.path)
        if root not in self._programs:
            self._programs[root] = programs_of(self.tree, self.modules, root)
        return self._programs[root].get(symbol, ())

    def runners(self, test: Chosen) -> Sequence[Runner]:
        wanted = []
        if test.cases != (EXAMPLES,):
            wanted.append(self._suite_of(test.path))
        if test.cases is None or EXAMPLES in test.cases:
            wanted.append(self._suites.of_examples_in(test.path))
        # For a file with no tests, the project's usual runner still says how to run them all.
        suites = list(filter(None, dict.fromkeys(wanted))) or self._suites.around(test.path)[:1]
        return [runner for suite in suites if (runner := suite.runner(test))]
