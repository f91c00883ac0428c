"""Python."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above, is_fixture
from sizecheck_core._internal.languages.facts import EVERY_NAME, Definition, Facts, Link
from sizecheck_core._internal.languages.language import HAS_TESTS, PSEUDO, Language, Marker, Runner, arguments_for
from sizecheck_core._internal.languages.python.imports import import_text, scan_imports
from sizecheck_core._internal.languages.python.resolve import MANIFESTS, Resolver

_PYTEST_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini")
_DJANGO_SCRIPTS = {"manage.py": ("manage.py", "test"), "runtests.py": ("runtests.py",)}
_PYTHON_FILES = re.compile(r"^python_files\s*=\s*(\[[^\]]*|.*)", re.MULTILINE)
_HAS_BARE_TESTS = f"{PSEUDO}bare-tests"  # functions, which only pytest collects


class Python(Language):
    name = "python"
    manifests = MANIFESTS
    build_files = re.compile(
        r"pyproject\.toml|setup\.(?:py|cfg)|\.?pytest\.(?:ini|toml)|tox\.ini|Pipfile(?:\.lock)?|\.python-version"
        r"|(?:uv|poetry|pdm)\.lock|pylock.*\.toml|[^/]*(?:requirements|constraints).*\.(?:txt|in)"
    )
    markers = (
        Marker(HAS_TESTS, b"def test"),
        Marker(HAS_TESTS, b"Test", rb"class \w*(?:\([\w.]*)?Test"),
        Marker(_HAS_BARE_TESTS, b"def test", rb"\n(?:async )?def test"),
        Marker(_HAS_BARE_TESTS, b"", rb"\Adef test"),
    )
    unread_neighbours = ("pyx", "ipynb")
    imports_are_scoped = True
    scan_imports = scan_imports
    import_text = staticmethod(import_text)

    @staticmethod
    def extract(source: bytes, extension: str) -> Facts:
        from sizecheck_core._internal.languages.python.extract import extract

        return extract(source)

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.tree)

    def links(self, path: str) -> list[Link]:
        links = self._resolver.links(path)
        if file_name(path) == "conftest.py" or self.is_test(path):
            conftests = (f"{folder}conftest.py" for folder in folders_above(path))
            links += [
                Link(other, EVERY_NAME, "", 1) for other in conftests if other in self.tree.files and other != path
            ]
        return links

    def candidates(self, target: str) -> Iterable[str]:
        folder, (module, _, ending) = folder_of(target), file_name(target).rpartition(".")
        if ending not in ("py", "pyi"):
            return ()
        name = file_name(folder[:-1]) if module == "__init__" else module
        found = self.tree.words.files_importing(name) | self._loaders
        return found.union(self.tree.below(folder)) if module in ("__init__", "conftest") else found

    @cached_property
    def _loaders(self) -> set[str]:
        """Files that may import by a prefix."""
        return self.tree.words.files_with("import_module") | self.tree.words.files_with("__import__")

    @staticmethod
    def exported_names(definition: Definition, facts: Facts, path: str) -> Sequence[str]:
        """Without `__all__`, a package also exports what it imports from its own modules."""
        name, package = definition.name, file_name(folder_of(path)[:-1])
        if definition.kind != "import" or file_name(path) != "__init__.py" or name.startswith("_"):
            return definition.public_names
        has_list = any(other.name == "__all__" for other in facts.definitions)
        specs = [found.spec for found in facts.imports if found.alias == name and found.name]
        is_own = any(spec.startswith(".") or package in spec.split(".") for spec in specs)
        return [name] if is_own and not has_list else definition.public_names

    def is_test(self, path: str) -> bool:
        name = file_name(path)
        named = name.startswith(("test_", "tests")) or name.endswith(("_test.py", "_tests.py")) or name == "test.py"
        if not (named or any(path.startswith(top) and fnmatchcase(name, glob) for top, glob in self._test_globs)):
            return False
        return name.endswith(".py") and self.tree.words.has(path, HAS_TESTS) and not is_fixture(path)

    @cached_property
    def _settings(self) -> dict[str, str]:
        return self.tree.texts(self.tree.named(*_PYTEST_SETTINGS))

    @cached_property
    def _test_globs(self) -> list[tuple[str, str]]:
        values = ((path, value) for path, text in self._settings.items() for value in _PYTHON_FILES.findall(text))
        return [(folder_of(path), glob) for path, value in values for glob in re.findall(r"[\w*?.-]+\.py", value)]

    def runner(self, path: str) -> Runner | None:
        folder, words = self.module_of(path), self.tree.words
        if not self._pytest_homes.isdisjoint(folders_above(folder)) or folder in self._pytest_modules:
            pytest = ("python", "-m", "pytest")
            return Runner(folder, pytest, lambda tests: (*pytest, *arguments_for(tests, folder)))
        if (script := self.tree.nearest(path, *_DJANGO_SCRIPTS)) and words.has(script, "django"):
            top, manage = folder_of(script), ("python", *_DJANGO_SCRIPTS[file_name(script)])
            return Runner(top, manage, lambda tests: (*manage, *(_dotted(test, top) for test in tests)))
        if words.has(path, "unittest"):
            unittest = ("python", "-m", "unittest")
            return Runner(folder, unittest, lambda tests: (*unittest, *arguments_for(tests, folder)))
        return None

    @cached_property
    def _pytest_homes(self) -> set[str]:
        return {folder_of(path) for path, text in self._settings.items() if "pytest" in file_name(path) + text}

    @cached_property
    def _pytest_modules(self) -> set[str]:
        words = self.tree.words
        tests = [path for path in words.files_with("pytest") if file_name(path) == "conftest.py" or self.is_test(path)]
        bare = [
            path for path in words.files_with(_HAS_BARE_TESTS) if self.is_test(path) and not words.has(path, "self")
        ]
        return {self.module_of(path) for path in (*tests, *bare)}


def _dotted(path: str, top: str) -> str:
    return path.removeprefix(top).removesuffix(".py").replace("/", ".").lstrip("-")


LANGUAGE = Python
