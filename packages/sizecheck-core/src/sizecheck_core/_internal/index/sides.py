"""The code on both sides of a change."""

import hashlib
import marshal
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from sizecheck_core._internal.change import REGULAR_MODES, FileChange
from sizecheck_core._internal.code.model import Binding
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.index.cache import Cache
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.index.keys import version
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.index.store import Progress, Store
from sizecheck_core._internal.index.surveys import Surveys
from sizecheck_core._internal.index.words import WordIndex, WordsBefore
from sizecheck_core._internal.languages import is_source


class Sides:
    """The old side has an index too, or a deleted file would lose its users."""

    def __init__(self, comparison: Comparison, progress: Progress | None) -> None:
        self.comparison = comparison
        self.store = Store(comparison.read, progress, Cache(comparison.repository))
        comparison.cleanup.callback(self.store.close)

    @cached_property
    def listing(self) -> dict[str, str]:
        """Blob ids by path, after the change."""
        listing = dict(self.comparison.base_listing)
        for file in self.comparison.files:
            listing.pop(file.path_before, None)
        return listing | {file.path: file.new_id for file in self.comparison.files if file.new_mode in REGULAR_MODES}

    @cached_property
    def sources(self) -> dict[str, str]:
        """The same, of the files that we can read."""
        return _only_sources(self.listing)

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self.sources, self.store)

    @cached_property
    def after(self) -> Index:
        surveys = Surveys(self.listing, self.store, self.words)
        tree = Tree(self.listing, surveys, self.words, surveys.survey)
        return Index(Sources(tree, self.sources), self._remember)

    @cached_property
    def before(self) -> Index:
        listing, files = self.comparison.base_listing, self.comparison.files
        changed = {file.path for file in files} | {file.path_before for file in files}
        old_sources = _only_sources({path: listing[path] for path in sorted(changed) if path in listing})
        sources = dict(self.sources)
        for path in changed:
            sources.pop(path, None)
        words = WordsBefore(self.words, changed, WordIndex(old_sources, self.store))
        return Index(Sources(Tree(listing, self.store, words), sources | old_sources))

    def _remember(self, question: object, answer: Callable[[], Any]) -> Any:
        key = f"{version()} links {_digest((self._links_state, question))}"
        if known := self.store.cache.get([key]):
            return marshal.loads(known[key])
        result = answer()
        if not self.store.has_missed_blobs:
            self.store.cache.put({key: marshal.dumps(result)})
        return result

    @cached_property
    def _links_state(self) -> str:
        """Everything that the links depend on, so that an edit which leaves the imports alone keeps its answers."""
        files = self.comparison.files
        self.after.imports.link(file.path for file in files)
        changes = [(file.path, file.old_path, file.new_mode, self._gist(file)) for file in files]
        return _digest((self.comparison.base, changes))

    def _gist(self, file: FileChange) -> object:
        index, path = self.after, file.path
        if path not in index.sources:
            return file.new_id
        build = index.sources.build(path)
        if build.takes_settings_from(path) or index.sources.sets_up_tests(path):
            return file.new_id
        outline = index.tree.outline(path)
        if outline.names or any(link.binding is Binding.IMPLIED for link in index.imports.links(path)):
            return file.new_id  # what it depends on, or what depends on it, goes by its words
        loaded = sorted(build.loaded_for(path)) if build.is_test(path) else None
        return outline.imports, self.words.import_words(path), loaded


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _only_sources(listing: Mapping[str, str]) -> dict[str, str]:
    return {path: blob for path, blob in listing.items() if is_source(path)}
