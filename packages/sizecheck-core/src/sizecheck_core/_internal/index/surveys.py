"""Answers about a whole tree, such as which files are tests, kept from one change to the next.

Each is stored with all that had been read or asked when it was worked out. It holds in any tree that has the same
paths, as long as the files that differ would give none of those questions another answer.
"""

import hashlib
import marshal
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.code.model import Facts, Outline
from sizecheck_core._internal.index.keys import version
from sizecheck_core._internal.index.questions import Questions
from sizecheck_core._internal.index.store import Store
from sizecheck_core._internal.index.words import WordIndex
from sizecheck_core._internal.languages import is_source

T = TypeVar("T")

_RUN = 500  # files
_MOST_DIFFERENT = 200  # files; with more, the answer is worked out again, and stored for the trees to come


class Surveys:
    """The tree reads its files through this, so that each is noted."""

    def __init__(self, listing: Mapping[str, str], store: Store, words: WordIndex) -> None:
        self._listing, self._store, self._words = listing, store, words
        self._read: set[str] = set()

    def contents(self, files: Mapping[str, str]) -> dict[str, bytes]:
        self._read.update(files)
        return self._store.contents(files)

    def outlines(self, files: Mapping[str, str]) -> dict[str, Outline]:
        self._read.update(files)
        return self._store.outlines(files)

    def facts(self, files: Mapping[str, str]) -> dict[str, Facts]:
        self._read.update(files)
        return self._store.facts(files)

    def survey(self, name: str, work: Callable[[], T]) -> T:
        key = f"{version()} survey {name} {self._digest_of_paths}"
        answer: T
        if entry := self._store.cache.get([key]).get(key):
            blobs, read, questions, answer = marshal.loads(entry)
            asked = Questions(*questions)
            if self._still_holds(blobs, read, asked):
                self._read |= read  # since another survey may build on this one
                self._words.asked.include(asked)
                return answer
        answer = work()
        if not self._store.has_missed_blobs:
            record: Any = (self._blobs, self._read, self._words.asked.as_plain(), answer)
            self._store.cache.put({key: marshal.dumps(record)})
        return answer

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._listing)

    @cached_property
    def _blobs(self) -> list[str]:
        """In the order of the paths. They are joined in runs, since most of those will be the same in another tree."""
        runs = (self._paths[start : start + _RUN] for start in range(0, len(self._paths), _RUN))
        return [" ".join(map(self._listing.__getitem__, run)) for run in runs]

    @cached_property
    def _digest_of_paths(self) -> str:
        return hashlib.sha256(encode_path("\0".join(self._paths))).hexdigest()

    def _differing_from(self, blobs: list[str]) -> Iterator[tuple[str, str]]:
        """Each path, with the blob that it had."""
        for place, (then, now) in enumerate(zip(blobs, self._blobs, strict=True)):
            for at, blob in enumerate(then.split(), place * _RUN) if then != now else ():
                if blob != self._listing[self._paths[at]]:
                    yield self._paths[at], blob

    def _still_holds(self, blobs: list[str], read: set[str], asked: Questions) -> bool:
        different = dict(self._differing_from(blobs))
        if len(different) > _MOST_DIFFERENT or not read.isdisjoint(different):
            return False
        sources = {path: blob for path, blob in different.items() if is_source(path)}
        words_then = self._store.cached_words(sources)
        if len(words_then) < len(sources):
            return False
        return not any(asked.tell_apart(path, then, self._words.packed(path)) for path, then in words_then.items())
