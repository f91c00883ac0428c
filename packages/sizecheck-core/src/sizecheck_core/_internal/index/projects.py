"""Which projects depend on which: by their manifests, and by imports that lead from one into another."""

from collections.abc import Iterator
from functools import cache, partial

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.index.imports import ImportGraph, Remember
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.projects.build_system import BuildSystem

_MOST_SEARCHED = 100  # files; a larger project is taken to be imported by every other, if any other can


class ProjectGraph:
    def __init__(self, sources: Sources, imports: ImportGraph, remember: Remember) -> None:
        self._sources = sources
        self._imports = imports
        self._remember = remember
        self._tests_by_root = cache(self._find_tests_by_root)
        self._files: dict[BuildSystem, dict[str, list[str]]] = {}
        self._dependents: dict[tuple[BuildSystem, str], frozenset[str]] = {}

    def can_reach(self, user: str, used: str) -> bool:
        """Whether the project of one source file is that of another, or depends on it however indirectly."""
        build = self._sources.build(used)
        if self._sources.build(user) is not build:
            return False
        root = build.root_of(used)
        return build.root_of(user) == root or build.root_of(user) in self._dependents_of(root, build)

    def are_linked(self, one: str, other: str) -> bool:
        return self.can_reach(one, other) or self.can_reach(other, one)

    def tests_needing(self, root: str, build: BuildSystem) -> list[str]:
        """The test files of a project, and of those that lie in it or depend on it."""
        tests = set(self._sources.tests_below(root, build))
        for other in self._dependents_of(root, build) if root else ():  # all lie in the top
            tests.update(self._tests_by_root(build).get(other, ()))
        return sorted(tests)

    def _find_tests_by_root(self, build: BuildSystem) -> dict[str, set[str]]:
        return {root: set(files) & self._sources.tests for root, files in self._files_by_root(build).items()}

    def _dependents_of(self, root: str, build: BuildSystem) -> frozenset[str]:
        if (build, root) not in self._dependents:
            question = ("projects", build.stack, root)
            self._dependents[build, root] = self._remember(question, lambda: self._find_dependents(root, build))
        return self._dependents[build, root]

    def _find_dependents(self, root: str, build: BuildSystem) -> frozenset[str]:
        """Manifests are asked first, since they often show that no imports need be read."""
        files_by_root = self._files_by_root(build)
        for neighbours in self._declaring, self._declaring_or_importing:
            reached = walk([root], partial(neighbours, build))
            if any(self._is_large(other, build) and not build.must_be_declared(other) for other in reached):
                return frozenset(files_by_root)
        return frozenset(reached)

    def _is_large(self, root: str, build: BuildSystem) -> bool:
        return len(self._files_by_root(build).get(root, ())) > _MOST_SEARCHED

    def _declaring(self, build: BuildSystem, root: str) -> list[str]:
        return [other for other in self._files_by_root(build) if root in build.project(other).depends_on]

    def _declaring_or_importing(self, build: BuildSystem, root: str) -> Iterator[str]:
        yield from self._declaring(build, root)
        files = [] if self._is_large(root, build) else self._files_by_root(build).get(root, [])
        self._imports.search(files)
        for path in files:
            yield from map(build.root_of, self._imports.importers_of(path))

    def _files_by_root(self, build: BuildSystem) -> dict[str, list[str]]:
        if build not in self._files:
            by_root = self._files[build] = {}
            for path in self._sources.paths:
                if self._sources.build(path) is build:
                    by_root.setdefault(build.root_of(path), []).append(path)
        return self._files[build]
