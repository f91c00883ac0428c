"""A tree's source files: the language of each, the project that it is in, and which are tests."""

from collections.abc import Collection, Sequence
from functools import cached_property

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages import user_of
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.catalog import PROJECT_MANIFESTS


class Sources:
    def __init__(self, tree: Tree, paths: Collection[str]) -> None:
        self.tree = tree
        self.paths = paths
        self._languages: dict[str, Language] = {}
        self._builds: dict[type[BuildSystem], BuildSystem] = {}

    def __contains__(self, path: object) -> bool:
        return path in self.paths

    def language(self, path: str) -> Language:
        return self._language_called(user_of(path))

    @cached_property
    def languages(self) -> list[Language]:
        """Those that the tree has files in."""
        endings = {path[path.rfind(".") :] for path in self.paths}
        return [self._language_called(name) for name in sorted(set(map(user_of, endings)))]

    def _language_called(self, name: str) -> Language:
        if name not in self._languages:
            language = languages.load(name)
            if language.build_system not in self._builds:
                self._builds[language.build_system] = language.build_system(self.tree)
            self._languages[name] = language(self.tree, self._builds[language.build_system])
        return self._languages[name]

    def build(self, path: str) -> BuildSystem:
        return self.language(path).build

    def builds_with(self, path: str) -> list[BuildSystem]:
        """The build systems that take the file for part of their set-up."""
        return [build for build in self.builds if build.is_build_file(path)]

    @cached_property
    def builds(self) -> list[BuildSystem]:
        return list(dict.fromkeys(language.build for language in self.languages))

    def root_of(self, path: str) -> str:
        """The folder of the project that any file is in."""
        own = self.build(path).root_of(path) if path in self.paths else ""
        return own or folder_of(self.tree.nearest(path, *PROJECT_MANIFESTS) or "")

    @cached_property
    def tests(self) -> frozenset[str]:
        return self.tree.survey("tests", self._find_tests)

    def _find_tests(self) -> frozenset[str]:
        return frozenset(path for path in self.paths if self.build(path).is_test(path))

    @cached_property
    def with_examples(self) -> dict[str, BuildSystem]:
        """The files whose documentation holds tests, each with what runs those."""
        files = self.tree.survey("examples", lambda: [list(build.files_with_examples()) for build in self.builds])
        return {path: build for build, paths in zip(self.builds, files, strict=True) for path in paths}

    def runners(self, test: Chosen) -> Sequence[Runner]:
        """For a test in any language."""
        build = self.build(test.path) if test.path in self.tests else self.with_examples.get(test.path)
        return build.runners(test) if build else ()

    @cached_property
    def _tests_by_loaded_file(self) -> dict[str, list[str]]:
        return self.tree.survey("loaded", self._find_loaded_files)

    def _find_loaded_files(self) -> dict[str, list[str]]:
        tests: dict[str, list[str]] = {}
        for test in sorted(self.tests):
            for path in self.build(test).loaded_for(test):
                tests.setdefault(path, []).append(test)
        return tests

    def is_loaded_by_a_runner(self, path: str) -> bool:
        """Whether the settings of some suite show that it is."""
        return path in self._tests_by_loaded_file

    def sets_up_tests(self, path: str) -> bool:
        """Whether it is code that a test runner loads by itself, as it does its configuration."""
        if self.is_loaded_by_a_runner(path):
            return True
        if path not in self.paths:
            return False
        build = self.build(path)
        return file_name(path) not in build.manifests and build.is_build_file(path)

    def tests_below(self, root: str, build: BuildSystem) -> list[str]:
        """Those of nested projects too."""
        return [path for path in self.tree.below(root) if path in self.tests and self.build(path) is build]

    def tests_of(self, root: str, build: BuildSystem) -> list[str]:
        return [test for test in self.tests_below(root, build) if build.root_of(test) == root]

    def tests_built_by(self, path: str) -> list[str]:
        """The tests of a build file's own project. A workspace's top with none of its own has those of its members.

        A configuration in a folder of its own is for the tests in that folder.
        """
        if self.is_loaded_by_a_runner(path) and file_name(path) not in PROJECT_MANIFESTS:
            return self._tests_by_loaded_file[path]
        tests = []
        for build in self.builds_with(path):
            root = build.root_of(path)
            if path in self.paths and folder_of(path) != root:
                tests += self.tests_below(folder_of(path), build)
            else:
                tests += self.tests_of(root, build) or self.tests_below(root, build)
        return tests
