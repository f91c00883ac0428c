"""One side of a change, as languages and build systems see it: its files, and what is known about them."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from functools import cached_property
from typing import Protocol, TypeVar

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above
from sizecheck_core._internal.basics.text import decode
from sizecheck_core._internal.code.model import Facts, Outline

T = TypeVar("T")

_LAST_CHARACTER = "\U0010ffff"


class Blobs(Protocol):
    """Each method takes blob ids by path, and works through them in one batch."""

    def contents(self, files: Mapping[str, str]) -> dict[str, bytes]: ...
    def outlines(self, files: Mapping[str, str]) -> dict[str, Outline]: ...
    def facts(self, files: Mapping[str, str]) -> dict[str, Facts]: ...


class Words(Protocol):
    """Which source files hold a word, in code or anywhere else. The sets may be shared, so leave them as they are."""

    def files_with(self, text: str) -> set[str]: ...
    def files_importing(self, word: str) -> set[str]: ...
    def import_words(self, path: str, *, after: str = "") -> list[str]: ...
    def among(self, paths: Set[str], text: str) -> Set[str]: ...
    def has(self, path: str, word: str) -> bool: ...
    def spotter(self, names: Iterable[str]) -> Callable[[str], list[str]]: ...


class Survey(Protocol):
    def __call__(self, name: str, work: Callable[[], T]) -> T: ...


class Tree:
    def __init__(self, files: Mapping[str, str], blobs: Blobs, words: Words, remember: Survey | None = None) -> None:
        self.files = files  # blob ids by path
        self.words = words
        self._blobs = blobs
        self._remember = remember
        self._nearest: dict[tuple[str, tuple[str, ...]], str | None] = {}
        self._texts: dict[str, str] = {}
        self._outlines: dict[str, Outline] = {}
        self._facts: dict[str, Facts] = {}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def _sorted_by_name(self) -> list[str]:
        return sorted(self._sorted, key=file_name)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        by_folder = defaultdict(list)
        for path in self._sorted:
            by_folder[folder_of(path)].append(path)
        return by_folder

    def survey(self, name: str, work: Callable[[], T]) -> T:
        """What `work` gives, or gave in a tree that looks no different to it.

        It may go by nothing but this tree's paths, texts, facts and words, and must give what `marshal` takes.
        """
        return self._remember(name, work) if self._remember else work()

    def named(self, *names: str) -> list[str]:
        paths = []
        for name in names:
            start = bisect.bisect_left(self._sorted_by_name, name, key=file_name)
            paths += self._sorted_by_name[start : bisect.bisect_right(self._sorted_by_name, name, key=file_name)]
        return paths

    def directly_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def below(self, prefix: str) -> list[str]:
        start = bisect.bisect_left(self._sorted, prefix)
        return self._sorted[start : bisect.bisect_left(self._sorted, prefix + _LAST_CHARACTER, start)]

    def names_in(self, folder: str) -> set[str]:
        """Of the files and the folders directly in it."""
        return {path[len(folder) :].partition("/")[0] for path in self.below(folder)}

    def first_of(self, paths: Iterable[str | None]) -> str | None:
        """The first that exists."""
        return next((path for path in paths if path in self.files), None)

    def nearest(self, path: str, *names: str) -> str | None:
        """The closest file with one of these names, in the folder of `path` or above it."""
        folder = folder_of(path)
        if (folder, names) not in self._nearest:
            self._nearest[folder, names] = self._search_upwards(folder, names)
        return self._nearest[folder, names]

    def _search_upwards(self, folder: str, names: tuple[str, ...]) -> str | None:
        for above in folders_above(folder):
            if path := self.first_of(above + name for name in names):
                return path
        return None

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """The text of those of `paths` that exist. Its lines are numbered as in their facts."""
        present = [path for path in paths if path in self.files]
        for path, content in self._blobs.contents(self._lacking(present, self._texts)).items():
            text = decode(content)
            self._texts[path] = text if "\n" in text else text.replace("\r", "\n")
        return {path: self._texts.setdefault(path, "") for path in present}

    def text(self, path: str) -> str:
        return self.texts([path]).get(path, "")

    def load_outlines(self, paths: Iterable[str]) -> None:
        if lacking := self._lacking(paths, self._outlines):
            self._outlines.update(self._blobs.outlines(lacking))

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            self.load_outlines([path])
        return self._outlines[path]

    def load_facts(self, paths: Iterable[str]) -> None:
        if lacking := self._lacking(paths, self._facts):
            self._facts.update(self._blobs.facts(lacking))

    def facts(self, path: str) -> Facts:
        if path not in self._facts:
            self.load_facts([path])
        return self._facts[path]

    def _lacking(self, paths: Iterable[str], known: Mapping[str, object]) -> dict[str, str]:
        return {path: self.files[path] for path in paths if path not in known}
