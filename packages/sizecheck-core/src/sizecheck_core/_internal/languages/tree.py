"""One side of a change, as the languages see it: its files and what is known about them."""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Protocol

from sizecheck_core._internal.basics.paths import folder_of, folders_above
from sizecheck_core._internal.basics.text import decode
from sizecheck_core._internal.languages.facts import Facts


class Blobs(Protocol):
    """Each method takes blob ids by path, and works through them in one batch."""

    def contents(self, files: Mapping[str, str]) -> dict[str, bytes]: ...
    def facts(self, files: Mapping[str, str]) -> dict[str, Facts]: ...
    def imports(self, files: Mapping[str, str]) -> dict[str, Facts]: ...


class Words(Protocol):
    def files_with(self, text: str) -> set[str]: ...
    def files_importing(self, word: str) -> set[str]: ...
    def size(self, path: str) -> int: ...
    def has(self, path: str, word: str) -> bool: ...


class Tree:
    def __init__(self, files: Mapping[str, str], blobs: Blobs, words: Words) -> None:
        self.files, self.blobs, self.words = files, blobs, words
        self._nearest: dict[tuple[str, tuple[str, ...]], str | None] = {}
        self._texts: dict[str, str] = {}
        self._facts: dict[str, Facts] = {}
        self._imports: dict[str, Facts] = {}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._sorted:
            index[path[path.rfind("/") + 1 :]].append(path)
        return dict(index)

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The files directly in each folder."""
        index = defaultdict(list)
        for path in self._sorted:
            index[folder_of(path)].append(path)
        return dict(index)

    def named(self, *names: str) -> list[str]:
        return [path for name in names for path in self._by_name.get(name, ())]

    def below(self, prefix: str) -> list[str]:
        start = bisect.bisect_left(self._sorted, prefix)
        return self._sorted[start : bisect.bisect_left(self._sorted, prefix + "\U0010ffff", start)]

    def nearest(self, path: str, *names: str) -> str | None:
        """The closest file with one of these names, in the folder of `path` or above it."""
        folder = folder_of(path)
        if (folder, names) not in self._nearest:
            attempts = (above + name for above in folders_above(folder) for name in names)
            self._nearest[folder, names] = next((found for found in attempts if found in self.files), None)
        return self._nearest[folder, names]

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """The text of those of `paths` that exist."""
        present = [path for path in paths if path in self.files]
        for path, content in self.blobs.contents(self._lacking(present, self._texts)).items():
            self._texts[path] = decode(content)
        return {path: self._texts.setdefault(path, "") for path in present}

    def text(self, path: str) -> str:
        return self.texts([path]).get(path, "")

    def load_facts(self, paths: Iterable[str]) -> None:
        self._facts.update(self.blobs.facts(self._lacking(paths, self._facts)))

    def load_imports(self, paths: Iterable[str]) -> None:
        self._imports.update(self.blobs.imports(self._lacking(paths, self._imports)))

    def facts(self, path: str) -> Facts:
        if path not in self._facts:
            self.load_facts([path])
        return self._facts[path]

    def imports(self, path: str) -> Facts:
        """Facts that may lack their definitions, where the imports alone are cheaper to get."""
        if path not in self._imports:
            self.load_imports([path])
        return self._imports[path]

    def _lacking(self, paths: Iterable[str], known: Mapping[str, object]) -> dict[str, str]:
        return {path: self.files[path] for path in paths if path not in known}
