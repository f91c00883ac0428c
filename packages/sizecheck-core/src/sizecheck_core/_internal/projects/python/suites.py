"""Which runner has each file."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import folder_of, folders_above, is_fixture
from sizecheck_core._internal.projects.python.django_suite import DJANGO_SCRIPTS, DjangoSuite
from sizecheck_core._internal.projects.python.evidence import Evidence
from sizecheck_core._internal.projects.python.invocation import invocations_in, with_other_names
from sizecheck_core._internal.projects.python.markers import HAS_EXAMPLES
from sizecheck_core._internal.projects.python.pytest_settings import NO_SETTINGS, PytestSettings
from sizecheck_core._internal.projects.python.pytest_suite import PytestSuite
from sizecheck_core._internal.projects.python.scripts import Program, Scripts
from sizecheck_core._internal.projects.python.search_path import MANIFESTS
from sizecheck_core._internal.projects.python.suite import Code, Suite
from sizecheck_core._internal.projects.python.unittest_suite import UnittestSuite, discovery_in


class _Home(NamedTuple):
    """What decides the suites of a folder. Most folders of a project have the same."""

    root: str
    settings_folder: str | None
    django_script: str


class Suites:
    def __init__(self, code: Code, settings: Mapping[str, PytestSettings], root_of: Callable[[str], str]) -> None:
        self._code, self._tree = code, code.tree
        self._settings = settings
        self._root_of = root_of
        self._evidence = Evidence(code.tree, root_of)
        self._scripts = Scripts(code.tree)
        self._by_folder: dict[str, list[Suite]] = {}
        self._by_home: dict[_Home, list[Suite]] = {}

    def around(self, path: str) -> list[Suite]:
        """Those that may have a file, the likeliest first."""
        folder = folder_of(path)
        if folder not in self._by_folder:
            home = self._home_of(folder)
            if home not in self._by_home:
                self._by_home[home] = self._suites_of(home)
            self._by_folder[folder] = self._by_home[home]
        return self._by_folder[folder]

    def of_test(self, path: str) -> Suite | None:
        """The one that runs a Python file's tests."""
        claimants = [suite for suite in self.around(path) if suite.claims(path)]
        if not claimants or self._is_sample(path):
            return None
        for suite in claimants:
            if suite.is_last_resort and len(claimants) > 1:
                continue
            if suite.collects(path) and (isinstance(suite, PytestSuite) or not self._evidence.needs_pytest(path)):
                return suite
        return None

    @cached_property
    def of_examples(self) -> dict[str, PytestSuite]:
        """By file."""
        candidates = set(self._tree.words.files_with(HAS_EXAMPLES))
        for project in {"", *self._settings, *map(folder_of, self._tree.named(*MANIFESTS))}:
            for suite in self._pytest_suites_around(project):
                candidates.update(suite.documents_below(project))
        suites: dict[str, PytestSuite] = {}
        for path in sorted(candidates):
            for suite in self._pytest_suites_around(path):
                if suite.takes_examples_from(path) and not self._is_sample(path):
                    suites.setdefault(path, suite)
        return suites

    def of_examples_in(self, path: str) -> PytestSuite | None:
        """Most modules have none, and then the other projects need not be looked at."""
        is_plain = path.endswith(".py") and not self._tree.words.has(path, HAS_EXAMPLES)
        return None if is_plain else self.of_examples.get(path)

    def _pytest_suites_around(self, path: str) -> list[PytestSuite]:
        return [suite for suite in self.around(path) if isinstance(suite, PytestSuite)]

    def _is_sample(self, path: str) -> bool:
        """What is among fixtures is data, unless it is in a package, or pytest's settings could have left it out."""
        if not is_fixture(path):
            return False
        root, settings_folder, _ = self._home_of(folder_of(path))
        if is_fixture(root):
            return True
        if settings_folder is not None:
            return is_fixture(settings_folder)
        return any(f"{folder}__init__.py" not in self._tree.files for folder in filter(is_fixture, folders_above(path)))

    def _home_of(self, folder: str) -> _Home:
        settings_folder = next((above for above in folders_above(folder) if above in self._settings), None)
        script = self._tree.nearest(folder, *DJANGO_SCRIPTS) or ""
        return _Home(self._root_of(folder), settings_folder, script if self._tree.words.has(script, "django") else "")

    def _suites_of(self, home: _Home) -> list[Suite]:
        root = home.root
        settings = NO_SETTINGS if home.settings_folder is None else self._settings[home.settings_folder]
        pytest = self._pytest_suites(root, settings)
        declared = list(self._declared_suites(root))
        if self._has_usual_command(root, Program.PYTEST):
            return [*pytest, *declared]
        if script := home.django_script:
            if pytest and self._evidence.uses_pytest_for_django(root, settings):
                return [*pytest, *declared]
            return [*declared, DjangoSuite(self._code, folder_of(script), script), *pytest]
        if declared and self._has_usual_command(root, Program.UNITTEST, Program.DJANGO):
            return [*declared, *pytest]
        if settings.path:
            return [*pytest, *declared]
        return [*declared, *pytest, UnittestSuite(self._code, root)]

    def _has_usual_command(self, root: str, *programs: Program) -> bool:
        return any(command.is_usual for command in self._scripts.commands(root, *programs))

    def _declared_suites(self, root: str) -> Iterator[Suite]:
        for command in self._scripts.commands(root, Program.UNITTEST):
            if discovery := discovery_in(command, root):
                yield UnittestSuite(self._code, root, discovery)
        for command in self._scripts.commands(root, Program.DJANGO):
            if suite := DjangoSuite.declared_by(command, self._code, root):
                yield suite

    def _pytest_suites(self, root: str, settings: PytestSettings) -> list[Suite]:
        """There are none without evidence of pytest."""
        if not (settings.path or self._scripts.commands(root, Program.PYTEST) or self._evidence.uses_pytest(root)):
            return []
        invocations = list(invocations_in(root, settings, self._scripts, self._tree))
        if "python_files" not in settings.values and not self._evidence.has_usual_names(root):
            invocations.append(with_other_names(invocations[0]))
        return [PytestSuite(self._code, invocation) for invocation in invocations]
