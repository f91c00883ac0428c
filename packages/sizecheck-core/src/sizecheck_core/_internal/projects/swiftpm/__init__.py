"""Swift's packages.

A project is a package rather than a target: `swift test` builds all of one, and its tests may start any of its programs
without depending on them.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above, in_test_folder, is_fixture
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import Definition
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import LONGEST_FILTER, BuildSystem, Chosen, Runner
from sizecheck_core._internal.projects.swiftpm.manifest import Declaration
from sizecheck_core._internal.projects.swiftpm.package import MANIFEST, Package
from sizecheck_core._internal.projects.swiftpm.suites import MARKERS, Suites, is_nameable

_WHOLE = ("swift", "test")
_SIGN_OF_MANIFEST = re.compile(r"^[ \t]*(?://\s*swift-tools-version|import PackageDescription\b)", re.MULTILINE)
_FRAMEWORKS = ("XCTest", "XCTestCase", "import Testing", "QuickSpec")


class SwiftPackages(BuildSystem):
    stack = "swift"
    manifests = ("Package.swift",)
    build_files = re.compile(rf"{MANIFEST.pattern}|Package\.resolved")
    markers = MARKERS

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._suites = Suites(tree)
        self._packages_seen_from = cache(lambda root: walk([root], lambda one: self.project(one).depends_on))

    @cached_property
    def _packages(self) -> dict[str, Package]:
        """A source file may be called Package.swift too."""
        packages = {}
        for path, text in self.tree.texts(self.tree.named(*self.manifests)).items():
            root = folder_of(path)
            if not root or _SIGN_OF_MANIFEST.search(text) or self.tree.below(f"{root}Sources/"):
                packages[root] = Package(self.tree, root)
        return packages

    def is_build_file(self, path: str) -> bool:
        if file_name(path) in self.manifests and path in self.tree.files:
            return folder_of(path) in self._packages
        return super().is_build_file(path)

    def _find_root(self, folder: str) -> str:
        return next((above for above in folders_above(folder) if above in self._packages), "")

    def roots(self) -> Iterable[str]:
        return self._packages

    def names_of(self, root: str) -> Iterable[str]:
        """Manifests name a local package by its folder."""
        return [root]

    def names_needed_by(self, root: str) -> Iterable[str]:
        """What lies in no package, as an Xcode project does, may use any."""
        folders = self._packages[root].local_packages() if root in self._packages else None
        return self.roots() if folders is None else folders

    def must_be_declared(self, root: str) -> bool:
        return root in self._packages

    def unreadable_manifests(self, root: str) -> list[str]:
        manifests = self._packages[root].manifests if root in self._packages else {}
        return [path for path, manifest in manifests.items() if manifest.is_broken]

    def _targets_of(self, path: str) -> list[Declaration]:
        package = self._packages.get(self.root_of(path))
        return package.targets_of(path) if package else []

    def module_of(self, path: str) -> str:
        """The name that imports the target which holds a file. Empty if no manifest says."""
        names = {target.name for target in self._targets_of(path)}
        return re.sub(r"\W|^\d", "_", names.pop()) if len(names) == 1 else ""

    def can_use(self, user: str, path: str) -> bool:
        """False only if the user's target surely does not depend on the other's, however indirectly."""
        users, holders = self._targets_of(user), self._targets_of(path)
        if not users or not holders:
            return True
        root = self.root_of(user)
        if root != self.root_of(path):
            return self.root_of(path) in self._packages_seen_from(root)
        names = {target.name for target in holders}
        if any(names & self._packages[root].needed_by(target.name) for target in users):
            return True
        # An import that the manifest does not declare works all the same, if its target happens to be built first.
        return self._imports(user, self.module_of(path))

    def _imports(self, path: str, module: str) -> bool:
        if not self.tree.words.has(path, module):
            return False
        return any(imported.spec.partition(".")[0] == module for imported in self.tree.outline(path).imports)

    def is_test(self, path: str) -> bool:
        return path in self._tests

    @cached_property
    def _tests(self) -> set[str]:
        paths = (path for path in self.tree.files if path.endswith(".swift"))
        return self._suites.with_tests(filter(self._may_hold_tests, paths))

    def _may_hold_tests(self, path: str) -> bool:
        """Elsewhere, a method may be called `testConnection` and be no test."""
        root = self.root_of(path)
        if is_fixture(root) or self.is_build_file(path):
            return False
        is_among_tests = in_test_folder(path.removeprefix(root))
        if targets := self._targets_of(path):
            return is_among_tests or any(target.kind == "testTarget" for target in targets)
        return is_among_tests or "Tests/" in path or any(self.tree.words.has(path, word) for word in _FRAMEWORKS)

    def is_case(self, path: str, definition: Definition) -> bool:
        return is_nameable(definition)

    def runners(self, test: Chosen) -> Sequence[Runner]:
        """A test in no target is Xcode's to run, unless the manifest computes its targets."""
        root = self.root_of(test.path)
        package = self._packages.get(root)
        if not package or not (package.targets_of(test.path) or package.has_unread_targets):
            return []
        return [Runner(root, _WHOLE, self._command)]

    def _command(self, tests: Sequence[Chosen]) -> Sequence[str]:
        patterns: list[str] = []
        for test in tests:
            own = self._suites.patterns_for(test, self.module_of(test.path))
            if not own:
                return _WHOLE
            patterns += own
        pattern = "|".join(dict.fromkeys(patterns))
        if len(pattern) > LONGEST_FILTER and len(tests) == 1 and not tests[0].cases:
            return _WHOLE
        return [*_WHOLE, "--filter", pattern]
