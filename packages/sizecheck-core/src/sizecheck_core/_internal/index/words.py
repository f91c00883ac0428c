"""Which source files hold a word. This is what lets most files go unread."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from functools import cached_property, lru_cache

from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.index.finder import Finder, Signs
from sizecheck_core._internal.index.questions import Questions
from sizecheck_core._internal.index.store import Store
from sizecheck_core._internal.index.vocabulary import IMPORT_WORD, NO_WORDS, WORD, import_words_in, parts_of, words_in


class WordIndex:
    """The sets that it gives may be shared, so leave them as they are."""

    def __init__(self, sources: Mapping[str, str], store: Store) -> None:
        self._sources = sources
        self._store = store
        self.asked = Questions()

    @cached_property
    def _words(self) -> dict[str, bytes]:
        return self._store.words(self._sources)

    def missing(self) -> list[str]:
        """The files whose blobs the repository lacks."""
        return sorted(path for path in self._sources if path not in self._words)

    def size(self, path: str) -> int:
        """The bytes of its distinct words."""
        return len(words_in(self.packed(path)))

    def has(self, path: str, word: str) -> bool:
        self.asked.texts.add(word)
        own = self._words.get(path, b"")
        return all(map(own.__contains__, _spaced_parts(word)))

    def spotter(self, names: Iterable[str]) -> Callable[[str], list[str]]:
        """Tells which of many names a file has, much sooner than `has` would for each."""
        by_word = defaultdict(list)
        for name in names:
            self.asked.texts.add(name)
            by_word[max(parts_of(name), key=len, default=b"")].append(name)
        words = frozenset(by_word)

        def names_in(path: str) -> list[str]:
            shared = words.intersection(words_in(self.packed(path)).split())
            return [name for word in shared for name in by_word[word] if self.has(path, name)]

        return names_in

    def files_with(self, text: str) -> set[str]:
        """The files that hold every word of `text`."""
        self.asked.texts.add(text)
        # One that was looked up before costs nothing. Of the others, the longest is likely to be the rarest.
        words = sorted(parts_of(text), key=lambda word: (word in self._holders.known, len(word)))
        if not words:
            return set(self._words)
        holders = self._holders.files_with(words.pop())
        for word in reversed(words):
            holders = self._holders.among(holders, word)
        return holders

    def among(self, paths: Set[str], text: str) -> Set[str]:
        """Those of some files that hold every word of `text`."""
        self.asked.texts.add(text)
        for word in parts_of(text):
            paths = self._holders.among(paths, word)
        return paths

    def files_importing(self, word: str) -> set[str]:
        self.asked.import_words.add(word)
        return self._importers.files_with(encode_path(word))

    def import_words(self, path: str, *, after: str = "") -> list[str]:
        """The words under which `files_importing` finds the file. Given a prefix, it is the rest of those with it."""
        self.asked.prefixes.add((path, after))
        words = import_words_in(self.packed(path)).decode().split("\t")
        return sorted([word.removeprefix(after) for word in words if word and word.startswith(after)])

    def packed(self, path: str) -> bytes:
        return self._words.get(path, NO_WORDS)

    @cached_property
    def _signs(self) -> Signs:
        return Signs(self._words)

    @cached_property
    def _holders(self) -> Finder:
        return Finder(self._words, self._signs, words_in, WORD, most_searches=2000)

    @cached_property
    def _importers(self) -> Finder:
        return Finder(self._words, self._signs, import_words_in, IMPORT_WORD, most_searches=100)


class WordsBefore:
    """The words before a change: those after it, except in the changed files."""

    def __init__(self, after: WordIndex, changed: Collection[str], old_versions: WordIndex) -> None:
        self._after = after
        self._changed = frozenset(changed)
        self._old = old_versions

    def has(self, path: str, word: str) -> bool:
        return (self._old if path in self._changed else self._after).has(path, word)

    def spotter(self, names: Iterable[str]) -> Callable[[str], list[str]]:
        wanted = list(names)
        in_old, in_after = self._old.spotter(wanted), self._after.spotter(wanted)
        return lambda path: in_old(path) if path in self._changed else in_after(path)

    def files_with(self, text: str) -> set[str]:
        return (self._after.files_with(text) - self._changed) | self._old.files_with(text)

    def among(self, paths: Set[str], text: str) -> Set[str]:
        return {*self._after.among(paths - self._changed, text), *self._old.among(paths & self._changed, text)}

    def files_importing(self, word: str) -> set[str]:
        return (self._after.files_importing(word) - self._changed) | self._old.files_importing(word)

    def import_words(self, path: str, *, after: str = "") -> list[str]:
        return (self._old if path in self._changed else self._after).import_words(path, after=after)


@lru_cache(maxsize=2**12)
def _spaced_parts(text: str) -> list[bytes]:
    return [WORD % part for part in parts_of(text)]
