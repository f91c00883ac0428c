"""What the index of words has been asked, which shows whether an edit could have changed any of its answers."""

from collections.abc import Iterable
from typing import Any

from sizecheck_core._internal.index.vocabulary import import_words_in, parts_of, words_in


class Questions:
    def __init__(
        self, texts: Iterable[str] = (), import_words: Iterable[str] = (), prefixes: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.texts = set(texts)
        self.import_words = set(import_words)
        self.prefixes = set(prefixes)  # each a file, and the start of the import words that were wanted of it

    def as_plain(self) -> tuple[Any, ...]:
        """The arguments that make a copy. They hold no subclass of `str`, which `marshal` refuses."""
        prefixes = [(path, str(prefix)) for path, prefix in self.prefixes]
        return list(map(str, self.texts)), list(map(str, self.import_words)), prefixes

    def include(self, other: "Questions") -> None:
        self.texts |= other.texts
        self.import_words |= other.import_words
        self.prefixes |= other.prefixes

    def tell_apart(self, path: str, one: bytes, other: bytes) -> bool:
        """Whether any might get different answers for two versions of a file's packed words."""
        differing = set(words_in(one).split()) ^ set(words_in(other).split())
        if not all(differing.isdisjoint(parts_of(text)) for text in self.texts):
            return True
        differing = set(import_words_in(one).split()) ^ set(import_words_in(other).split())
        prefixes = tuple(prefix for file, prefix in self.prefixes if file == path)
        return any(word in self.import_words or word.startswith(prefixes) for word in map(bytes.decode, differing))
