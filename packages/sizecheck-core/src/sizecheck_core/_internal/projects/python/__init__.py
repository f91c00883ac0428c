"""Python's projects, and pytest, Django and unittest."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from sizecheck_core._internal.basics.paths import as_folder, file_name, folder_of, folders_above, is_fixture, join
from sizecheck_core._internal.code.markers import HAS_TESTS
from sizecheck_core._internal.code.model import Definition
from sizecheck_core._internal.projects.build_system import EXAMPLES, BuildSystem, Chosen, Runner, as_argument
from sizecheck_core._internal.projects.python.cases import Cases, Naming
from sizecheck_core._internal.projects.python.markers import HAS_BARE_TESTS, MARKERS
from sizecheck_core._internal.projects.python.modules import Modules
from sizecheck_core._internal.projects.python.pytest_settings import PytestSettings, settings_by_folder

_PYTEST_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini")
_DJANGO_SCRIPTS = {"manage.py": ("manage.py", "test"), "runtests.py": ("runtests.py",)}
_PYTHON_FILES = re.compile(r"^python_files\s*=\s*(\[[^\]]*|.*)", re.MULTILINE)
_GLOB = re.compile(r"[\w*?.-]+\.py")
_PROJECT_NAME = re.compile(r"""\bname\s*=\s*["']?([\w.-]+)""")
# Where setuptools, poetry, maturin, pytest and mypy are told that the sources are.
_ROOT_SETTING = re.compile(
    r"""(?:\b(?:where|from|python-source|pythonpath|mypy_path)|["']{2})\s*[=:]\s*(\[[^\]\[]*|["'][^"'\n]*|[\w./ ]+)"""
)
_FOLDER = re.compile(r"[\w./-]+")


class PythonProjects(BuildSystem):
    manifests = ("pyproject.toml", "setup.py", "setup.cfg")
    other_requirements = ("requirements.txt",)
    build_files = re.compile(
        r"pyproject\.toml|setup\.(?:py|cfg)|\.?pytest\.(?:ini|toml)|tox\.ini|Pipfile(?:\.lock)?|\.python-version"
        r"|(?:uv|poetry|pdm)\.lock|pylock.*\.toml|[^/]*(?:requirements|constraints).*\.(?:txt|in)"
    )
    markers = MARKERS

    def names_of(self, root: str) -> Iterable[str]:
        return _PROJECT_NAME.findall(self.manifest_text(root))[:1]

    @cached_property
    def source_roots(self) -> dict[str, list[str]]:
        """For each project, the folders that may be on its `sys.path`."""
        source_roots = {"": ["", "src/"]}
        for path, text in self.tree.texts(self.tree.named(*self.manifests, "pytest.ini")).items():
            roots = source_roots.setdefault(folder_of(path), [])
            declared = _FOLDER.findall(" ".join(_ROOT_SETTING.findall(text)))
            for name in ("", "src", *declared):
                root = join(folder_of(path), name)
                if root is not None and as_folder(root) not in roots:
                    roots.append(as_folder(root))
        return source_roots

    def is_test(self, path: str) -> bool:
        if not path.endswith(".py") or not self._is_named_as_test(path):
            return False
        return self.tree.words.has(path, HAS_TESTS) and not is_fixture(path)

    def _is_named_as_test(self, path: str) -> bool:
        name = file_name(path)
        if name.startswith(("test_", "tests")) or name.endswith(("_test.py", "_tests.py")) or name == "test.py":
            return True
        return any(path.startswith(folder) and fnmatchcase(name, glob) for folder, glob in self._test_globs)

    @cached_property
    def _settings(self) -> dict[str, str]:
        return self.tree.texts(self.tree.named(*_PYTEST_SETTINGS))

    @cached_property
    def _test_globs(self) -> list[tuple[str, str]]:
        globs = []
        for path, text in self._settings.items():
            for glob in _GLOB.findall(" ".join(_PYTHON_FILES.findall(text))):
                globs.append((folder_of(path), glob))
        return globs

    @cached_property
    def modules(self) -> Modules:
        return Modules(self.tree, self.source_roots)

    @cached_property
    def _cases(self) -> Cases:
        return Cases(self.tree, self.modules)

    @cached_property
    def _pytest_settings(self) -> dict[str, PytestSettings]:
        return settings_by_folder(self.tree)

    def is_case(self, path: str, definition: Definition) -> bool:
        return definition.names in self._cases.of(path, self._naming(path))

    def _naming(self, path: str) -> Naming:
        if not self._uses_pytest(self.root_of(path)):
            return Naming()
        nearest = (self._pytest_settings[one] for one in folders_above(path) if one in self._pytest_settings)
        settings = next(nearest, PytestSettings("", {}))
        return Naming(settings.words("python_classes"), settings.words("python_functions"))

    def _uses_pytest(self, root: str) -> bool:
        return not self._pytest_homes.isdisjoint(folders_above(root)) or root in self._roots_that_need_pytest

    def runners(self, test: Chosen) -> Sequence[Runner]:
        runner = self._runner(test.path)
        return [runner] if runner else []

    def _runner(self, path: str) -> Runner | None:
        root = self.root_of(path)
        if self._uses_pytest(root):
            return _pytest_runner(root)
        script = self.tree.nearest(path, *_DJANGO_SCRIPTS)
        if script and self.tree.words.has(script, "django"):
            return _django_runner(script)
        if self.tree.words.has(path, "unittest"):
            return Runner.by_path(root, ("python", "-m", "unittest"))
        return None

    @cached_property
    def _pytest_homes(self) -> set[str]:
        return {folder_of(path) for path, text in self._settings.items() if "pytest" in file_name(path) + text}

    @cached_property
    def _roots_that_need_pytest(self) -> set[str]:
        words = self.tree.words
        roots = set()
        for path in words.files_with("pytest"):
            if file_name(path) == "conftest.py" or self.is_test(path):
                roots.add(self.root_of(path))
        for path in words.files_with(HAS_BARE_TESTS):
            if self.is_test(path) and not words.has(path, "self"):
                roots.add(self.root_of(path))
        return roots


def _pytest_runner(folder: str) -> Runner:
    start = ("python", "-m", "pytest")

    def some(chosen: Sequence[Chosen]) -> list[str]:
        argv = list(start)
        for test in chosen:
            cases = [()] if test.cases is None or EXAMPLES in test.cases else test.cases
            argv += ("::".join([as_argument(test.path, folder), *case]) for case in cases)
        return argv

    return Runner(folder, start, some)


def _django_runner(script: str) -> Runner:
    folder = folder_of(script)
    start = ("python", *_DJANGO_SCRIPTS[file_name(script)])

    def some(chosen: Sequence[Chosen]) -> list[str]:
        tests = [test.path for test in chosen]
        modules = (test.removeprefix(folder).removesuffix(".py").replace("/", ".").lstrip("-") for test in tests)
        return [*start, *modules]

    return Runner(folder, start, some)
