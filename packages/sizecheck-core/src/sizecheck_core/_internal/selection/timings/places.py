"""Which of our files a report's test is in. The report may come from another machine, or from a project's own folder.

| Written by               | `classname`                | `name`                |
| vitest                   | src/cart.test.js           | cart > adds up        |
| pytest, Surefire, Gradle | tests.test_cart.TestTotal  | test_sum[2]           |
| jest-junit               | cart adds up               | cart adds up          |
| go-junit-report, nextest | the package, or the binary | TestSum/2; tests::sum |
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sizecheck_core._internal.basics.paths import stem
from sizecheck_core._internal.basics.text import shared_length
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.languages.catalog import VAGUE_STEMS
from sizecheck_core._internal.selection.timings.junit import Result

T = TypeVar("T")
Words = tuple[str, ...]

_DOTTED = re.compile(r"[\w.$-]+")
_MOST_WORDS = 40  # of a name, to look up


class Place(NamedTuple):
    path: str
    words: Words  # of the test's names within the file


def words_of(names: Iterable[str], path: str = "") -> Words:
    """Runners join names in many ways. A class that is named after its file says no more than the file does."""
    words = re.findall(r"\w+", " ".join(names))
    return tuple(words[1:] if words[:1] == [stem(path)] else words)


class Files:
    """Places a test whose report names its file, by a path or as a module."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_last_part: defaultdict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for path in sorted(paths):
            for spelling in dict.fromkeys([path, path.rpartition(".")[0]]):
                parts = spelling.split("/")
                self._by_last_part[parts[-1]].append((path, parts[::-1]))

    def places_of(self, result: Result, suite: str) -> list[Place]:
        named = self._by_path([result.file, result.classname, suite])
        by_module = self._by_module(result)
        if not named:
            return by_module
        agreed = [place for place in by_module if place.path in named]
        return agreed or [Place(path, words_of([result.name], path)) for path in named]

    def _by_path(self, texts: Sequence[str]) -> list[str]:
        for text in texts:
            parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".", "..")]
            if parts and "." in parts[-1] and (paths := self._ending_like(parts)):
                return paths
        return []

    def _by_module(self, result: Result) -> list[Place]:
        if not _DOTTED.fullmatch(result.classname) or "::" in result.name.partition("[")[0]:
            return []
        parts = re.split(r"[.$]", result.classname)
        for end in range(len(parts), 0, -1):
            if paths := self._ending_like(parts[:end]):
                return [Place(path, words_of([*parts[end:], result.name], path)) for path in paths]
        return []

    def _ending_like(self, parts: Sequence[str]) -> list[str]:
        """Either may lack the other's first folders."""
        fits: dict[str, tuple[int, ...]] = {}
        for path, backwards in self._by_last_part.get(parts[-1], ()):
            shared = shared_length(parts[::-1], backwards)
            if shared == min(len(parts), len(backwards)):
                fits[path] = (shared, len(backwards) == len(parts))
        return _best(fits)


class Names:
    """Places the other tests by their own names, which takes parsing the files that may hold them."""

    def __init__(self, sources: Sources, results: Sequence[Result]) -> None:
        self._sources = sources
        first_words = {
            words[0] for result in results for part in result.name.split("::") if (words := words_of([part]))
        }
        likely = sorted(sources.tests.intersection(set().union(*map(sources.tree.words.files_with, first_words))))
        sources.tree.load_facts(likely)
        self._holders: defaultdict[Words, list[str]] = defaultdict(list)
        for path in likely:
            for definition in sources.tree.facts(path).definitions.values():
                if sources.build(path).is_case(path, definition):
                    self._holders[words_of(definition.names)].append(path)

    def places_of(self, result: Result) -> list[Place]:
        """A name may start with the modules that lead to its file, and end in a parameter."""
        parts = result.name.split("::")
        fits: dict[Place, tuple[int, ...]] = {}
        for start in range(len(parts)):
            words = words_of(parts[start:])
            for length in range(1, min(len(words), _MOST_WORDS) + 1):
                for path in self._holders.get(words[:length], ()):
                    folders = self._way_to(path, result)
                    if folders is not None:
                        place = Place(path, words_of(parts[start:], path))
                        fits[place] = (length, *_likeness(path, [*folders, *parts[:start]]))
        return _best(fits)

    def _way_to(self, path: str, result: Result) -> list[str] | None:
        """What `classname` says below the name of the file's project. None if it is about somewhere else."""
        if result.classname.strip() in result.name:
            return []
        build, way = self._sources.build(path), result.classname.replace("::", "/") + "/"
        for project in build.names_of(build.root_of(path)):
            if way.startswith(f"{project}/"):
                return way.removeprefix(project).split("/")
        return None


def _likeness(path: str, way: Sequence[str]) -> tuple[int, ...]:
    folders = path.split("/")[:-1]
    return len({*folders, stem(path)}.intersection(way)), -len(folders), stem(path) in VAGUE_STEMS


def _best(fits: Mapping[T, tuple[int, ...]]) -> list[T]:
    """Where a report cannot tell files apart, the time goes to each."""
    best = max(fits.values(), default=None)
    return [candidate for candidate, fit in fits.items() if fit == best]
