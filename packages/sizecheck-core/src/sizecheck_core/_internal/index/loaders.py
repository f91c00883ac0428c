"""Following imports to the end. Far from the change, a link too many costs less than reading each file."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from sizecheck_core._internal.basics.walk import Arrival, walk
from sizecheck_core._internal.code.model import Link
from sizecheck_core._internal.index.imports import ImportGraph, Remember
from sizecheck_core._internal.index.sources import Sources


class RoughImportGraph(ImportGraph):
    """It has every link of the exact graph, and goes by words alone where a language can."""

    def __init__(self, sources: Sources, remember: Remember) -> None:
        super().__init__(sources, remember)
        self._loaders: dict[str, list[str]] = {}
        self._by_words = cache(self._find_by_words)

    def _resolve(self, paths: Sequence[str]) -> Iterator[tuple[str, list[Link]]]:
        others = []
        for path in paths:
            links = self._sources.language(path).rough_links(path)
            if links is None:
                others.append(path)
            else:
                yield path, links
        yield from super()._resolve(others)

    def loaders_of(self, paths: Sequence[str]) -> dict[str, Arrival[str]]:
        """Every file that loads one of `paths`, however indirectly: which one, and in how many hops."""

        def answer() -> dict[str, tuple[str, int]]:
            reached = walk(paths, self._direct_loaders, prepare=self._prepare)
            return {path: (arrival.start, arrival.hops) for path, arrival in reached.items()}

        plain = self._remember(("loaders", list(paths)), answer) if paths else {}
        return {path: Arrival(*arrival) for path, arrival in plain.items()}

    def is_loaded_by_a_test(self, paths: Sequence[str]) -> bool:
        tests = self._sources.tests
        return not tests.isdisjoint(walk(paths, self._direct_loaders, prepare=self._prepare, until=tests.__contains__))

    def _prepare(self, level: Sequence[str]) -> None:
        self.search(path for path in level if self._by_words(path) is None)

    def _find_by_words(self, path: str) -> Collection[str] | None:
        """Its importers, if its own language can tell them so and no other may have any."""
        if path not in self._sources:
            return None
        own = self._sources.language(path)
        importers = own.importers_by_words(path)
        others = (language for language in self._sources.languages if language is not own)
        return None if importers is None or any(other.possible_importers(path) for other in others) else importers

    def _direct_loaders(self, path: str) -> list[str]:
        if path not in self._loaders:
            by_words = self._by_words(path)
            loaders = self._loaders[path] = self.importers_of(path) if by_words is None else sorted(by_words)
            if self._sources.sets_up_tests(path):
                loaders += self._sources.tests_built_by(path)
            if path in self._sources:
                loaders += self._sources.language(path).compiled_with(path)
        return self._loaders[path]
