"""The tests that pytest collects, and the commands that run them."""

import glob
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above
from sizecheck_core._internal.code.markers import HAS_TESTS
from sizecheck_core._internal.projects.build_system import Chosen, Runner, as_argument
from sizecheck_core._internal.projects.command_lines import values_of
from sizecheck_core._internal.projects.python.cases import Naming, is_named
from sizecheck_core._internal.projects.python.collection import Collection, Patterns
from sizecheck_core._internal.projects.python.conftests import Ignored
from sizecheck_core._internal.projects.python.entry_points import plug_ins_of
from sizecheck_core._internal.projects.python.invocation import Invocation
from sizecheck_core._internal.projects.python.markers import HAS_EXAMPLES, MAY_SKIP_ITSELF
from sizecheck_core._internal.projects.python.scripts import django_settings_in
from sizecheck_core._internal.projects.python.search_path import MANIFESTS
from sizecheck_core._internal.projects.python.suite import Code, Suite, parts_to_name

_NOTHING_COLLECTED = 5  # pytest's exit status
_DOCUMENTS = (".txt", ".rst")  # it takes these for doctests whenever it is given them
_WITHOUT_MARKS = re.compile(r"not (\w+(?: and not \w+)*)")
_DEFINITION = re.compile(r"^[ \t]*(?:async )?(class|def) (\w+)", re.MULTILINE)


class PytestSuite(Suite):
    def __init__(self, code: Code, invocation: Invocation) -> None:
        super().__init__(code, invocation.folder)
        self._invocation = invocation
        self._settings = settings = invocation.settings
        self._options = [*settings.words("addopts"), *invocation.flags]
        # A workspace's settings are written for its top.
        top = min(settings.folder, self.folder, key=len) if settings.path else self.folder
        self._collection = Collection(
            self.conftests,
            starts=invocation.starts or [glob.escape(top[:-1])],
            not_entered=Patterns(settings.words("norecursedirs")),
            options=self._options,
            folder=top,
        )
        self._test_files = Patterns(settings.words("python_files"))
        self._document_globs = values_of(self._options, "--doctest-glob")
        self._documents = Patterns(self._document_globs or ["test*.txt"])
        self._loaded: dict[tuple[str | None, str], list[str]] = {}
        self.naming = Naming(settings.words("python_classes"), settings.words("python_functions"))

    def claims(self, path: str) -> bool:
        return self._test_files.match(path) or self._collection.starts_at(path)

    def collects(self, path: str) -> bool:
        return self._reaches(path) and (super().collects(path) or self._has_tests_by_own_names(path))

    def _reaches(self, path: str) -> bool:
        return self._collection.ignored(path) is not Ignored.ALWAYS

    def _has_tests_by_own_names(self, path: str) -> bool:
        """No marker knows of the names that a project has set."""
        if self._settings.values.keys().isdisjoint(["python_classes", "python_functions"]):
            return False
        patterns = {"class": self.naming.classes, "def": self.naming.functions}
        return any(is_named(name, patterns[keyword]) for keyword, name in _DEFINITION.findall(self.tree.text(path)))

    def documents_below(self, folder: str) -> Iterable[str]:
        """The files beside Python's that it may take examples from."""
        paths = self.tree.below(folder)
        if self._document_globs:
            return [path for path in paths if self._is_document(path)]
        return [path for path in paths if path.endswith(_DOCUMENTS) and self._is_document(path)]

    def _is_document(self, path: str) -> bool:
        return self._documents.match(path) or (path.endswith(_DOCUMENTS) and self._collection.starts_at(path))

    def takes_examples_from(self, path: str) -> bool:
        if not path.endswith(".py"):
            return self._is_document(path) and self._reaches(path) and ">>> " in self.tree.text(path)
        if "--doctest-modules" not in self._options or file_name(path) in ("setup.py", "__main__.py"):
            return False
        return self.tree.words.has(path, HAS_EXAMPLES) and self._reaches(path)

    def runner(self, test: Chosen) -> Runner:
        return Runner(
            self.folder,
            self._whole,
            self._some,
            suite=self._invocation.suite,
            env=self._invocation.env,
            skipped_status=_NOTHING_COLLECTED if self._may_be_skipped(test.path) else None,
        )

    @cached_property
    def _start(self) -> tuple[str, ...]:
        return (*self.python, "-m", "pytest", *self._invocation.flags)

    @cached_property
    def _whole(self) -> tuple[str, ...]:
        return (*self._start, *self._invocation.arguments)

    def _some(self, tests: Sequence[Chosen]) -> Sequence[str]:
        folders = {test.path: self._folder_to_name_for(test.path) for test in tests}
        named = tuple(dict.fromkeys(folder for folder in folders.values() if folder is not None))
        if self.folder in named:
            return self._whole
        argv = list(self._start)
        if any(option.startswith("--cov") for option in self._options):
            argv.append("--cov-fail-under=0")  # a part of the suite cannot reach the coverage that all of it must
        argv += (as_argument(folder[:-1], self.folder) for folder in named)
        for test in tests:
            if not test.path.startswith(named):
                argv += ("::".join([as_argument(test.path, self.folder), *case]) for case in parts_to_name(test))
        return argv

    def _folder_to_name_for(self, path: str) -> str | None:
        """None if the file itself will do. pytest takes tests from any that it is given, whatever it is called."""
        gains_tests = self.tree.words.has(path, HAS_TESTS) and not self.claims(path)
        if self._can_name(path) and not gains_tests:
            return None
        inside = (folder for folder in folders_above(path) if len(folder) > len(self.folder))
        return next((folder for folder in inside if self._can_name(folder[:-1])), self.folder)

    def _can_name(self, place: str) -> bool:
        """pytest never ignores what it is given, and takes `[` and `::` for parts of an id."""
        relative = place.removeprefix(self.folder)
        return self._collection.ignored(place) is Ignored.NEVER and "[" not in relative and "::" not in relative

    def _may_be_skipped(self, path: str) -> bool:
        """If a file has no tests that we can see, then collecting none may just as well be our mistake."""
        if self.tree.words.has(path, MAY_SKIP_ITSELF) or self._collection.ignored(path) is Ignored.SOMETIMES:
            return True
        return self._may_be_deselected(path) and (self.takes_examples_from(path) or bool(self.cases_in(path)))

    def _may_be_deselected(self, path: str) -> bool:
        def is_spelt(word: str) -> bool:
            return any(self.tree.words.has(file, word) for file in (path, *self.conftests.above(path)))

        if values_of(self._options, "-k", "--deselect") or is_spelt("pytest_deselected"):
            return True
        marks = ["", *values_of(self._options, "-m")][-1]
        if unwanted := _WITHOUT_MARKS.fullmatch(marks):
            return any(map(is_spelt, unwanted[1].split(" and not ")))
        return bool(marks)

    def loaded_for(self, test: str) -> list[str]:
        conftest, project = self.tree.nearest(test, "conftest.py"), folder_of(self.tree.nearest(test, *MANIFESTS) or "")
        if (conftest, project) not in self._loaded:
            modules = [*self._modules_for_all, *plug_ins_of(self.tree, project)]
            for above in self.conftests.above(test):
                modules += self.conftests.modules_named_by(above)
            files = [self._settings.path, *self.modules.files_of(modules, conftest or project)]
            self._loaded[conftest, project] = list(filter(None, dict.fromkeys(files)))
        return self._loaded[conftest, project]

    @cached_property
    def _modules_for_all(self) -> list[str]:
        """Plug-ins, and the settings of Django's."""
        modules = values_of(self._options, "-p", "--ds")
        modules += self._settings.words("DJANGO_SETTINGS_MODULE")
        modules += django_settings_in("\n".join(self._settings.words("env")))
        return modules + [module for _, module in self._invocation.env]
