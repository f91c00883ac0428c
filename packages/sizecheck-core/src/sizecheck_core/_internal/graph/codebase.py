"""The code on both sides of a change."""

import hashlib
import marshal
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from sizecheck_core._internal.change import REGULAR_MODES
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.graph.cache import Cache
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.graph.store import Progress, Store, has_quick_imports, version
from sizecheck_core._internal.graph.words import WordIndex
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.tree import Tree


class Codebase:
    """Imports resolve against the old tree as well, or a deleted file would lose its dependents."""

    def __init__(self, comparison: Comparison, progress: Progress | None) -> None:
        self.comparison = comparison
        cache = Cache()
        comparison.cleanup.callback(cache.close)
        self.store = Store(comparison.read, cache, progress)
        self._old_paths = {file.path_before for file in comparison.files}

    @cached_property
    def listing(self) -> dict[str, str]:
        """Blob ids by path, after the change."""
        listing = dict(self.comparison.base_listing)
        for path in self._old_paths:
            listing.pop(path, None)
        return listing | {file.path: file.new_id for file in self.comparison.files if file.new_mode in REGULAR_MODES}

    @cached_property
    def sources(self) -> dict[str, str]:
        return _sources(self.listing)

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self.sources, self.store)

    @cached_property
    def after(self) -> Graph:
        return Graph(Tree(self.listing, self.store, self.words), self.sources, remember=self._remember)

    @cached_property
    def before(self) -> Graph:
        listing = self.comparison.base_listing
        return Graph(Tree(listing, self.store, self.words), _sources(listing), self._old_paths)

    @cached_property
    def _links_state(self) -> str:
        """Everything that the links depend on. An edit that leaves a Python file's imports alone leaves this alone."""
        graph, files = self.after, self.comparison.files
        sources = [file.path for file in files if file.path in self.sources and not graph.builders(file.path)]
        graph.tree.load_imports(quick := list(filter(has_quick_imports, sources)))
        gists = {path: (graph.tree.imports(path), graph.language(path).is_test(path)) for path in quick}
        changes = [(file.path, file.old_path, file.new_mode, gists.get(file.path, file.new_id)) for file in files]
        return _digest((sys.version_info[:2], self.comparison.base, changes))

    def _remember(self, question: object, answer: Callable[[], Any]) -> Any:
        key = f"{version()} links {_digest((self._links_state, question))}"
        if known := self.store.cache.get([key]):
            return marshal.loads(known[key])
        found = answer()
        if not self.words.missing():
            self.store.cache.put({key: marshal.dumps(found)})
        return found

    def graph_with(self, path: str) -> Graph:
        return self.after if path in self.listing else self.before


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _sources(listing: Mapping[str, str]) -> dict[str, str]:
    return {path: blob for path, blob in listing.items() if language_of(path) and "node_modules/" not in path}
