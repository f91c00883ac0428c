"""What is known about blobs: from memory, else from the cache, else by reading them."""

import marshal
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any, TypeVar

from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.code.model import Facts, Outline
from sizecheck_core._internal.index.cache import Cache
from sizecheck_core._internal.index.digesting import MOST_BYTES, UNKNOWN, Depth, load
from sizecheck_core._internal.index.keys import (
    Versions,
    blobs_in,
    bundles_of,
    extensions_in,
    key_of,
    keys_by_path,
    keys_of_versions,
)
from sizecheck_core._internal.index.workers import Job, Workers

T = TypeVar("T")
Read = Callable[[Iterable[str], int], Iterator[tuple[str, bytes]]]
Progress = Callable[[int, int], None]

_WORTH_BUNDLING = 10_000  # files, whose words are then also kept some hundreds to an entry, to load sooner
_WORTH_SHOWING = {"words": 10_000, "outline": 10_000, "facts": 300, "digests": 300}  # files


def missing_parsers() -> SizecheckError | None:
    if find_spec("tree_sitter"):
        return None
    hint = 'From a clone of sizecheck, run `pip install "./packages/sizecheck-core[code]"`.'
    return SizecheckError("reading code needs sizecheck-core's `code` extra", hint)


class Store:
    """It takes files as their blob ids by path."""

    def __init__(self, read: Read, progress: Progress | None, cache: Cache) -> None:
        self.cache = cache
        self._workers = Workers()
        self._read_blobs = read
        self.has_missed_blobs = False  # then nothing that was worked out from several files may be kept
        self._progress = progress
        self._loaded: dict[str, Any] = {}
        self._contents: dict[str, bytes] = {}

    def close(self) -> None:
        self._workers.close()
        self.cache.close()

    def contents(self, files: Mapping[str, str]) -> dict[str, bytes]:
        if lacking := [blob for blob in files.values() if blob not in self._contents]:
            self._contents.update(self._read(lacking, MOST_BYTES))
        return {path: self._contents[blob] for path, blob in files.items() if blob in self._contents}

    def words(self, files: Mapping[str, str]) -> dict[str, bytes]:
        """For each file that is there, as `vocabulary` packs them."""
        if len(files) < _WORTH_BUNDLING:
            return self._words_one_by_one(files)
        bundles = dict(bundles_of(files))
        cached = self.cache.get(list(bundles))
        lacking = (path for key, paths in bundles.items() if key not in cached for path in paths)
        words = self._words_one_by_one({path: files[path] for path in lacking})
        for key, paths in bundles.items():
            if key in cached:
                words.update(zip(paths, marshal.loads(cached.pop(key)), strict=True))
            elif not self.has_missed_blobs:
                self.cache.put({key: marshal.dumps([words[path] for path in paths])})
        return words

    def _words_one_by_one(self, files: Mapping[str, str]) -> dict[str, bytes]:
        keys = keys_by_path("words", files)
        entries = dict(self._entries("words", keys.values()))
        return {path: entries[key] for path, key in keys.items() if key in entries}

    def cached_words(self, files: Mapping[str, str]) -> dict[str, bytes]:
        """The same without asking git, for blobs that may be of another clone."""
        keys = keys_by_path("words", files)
        entries = self.cache.get(list(keys.values()))
        return {path: entries[key] for path, key in keys.items() if key in entries}

    def outlines(self, files: Mapping[str, str]) -> dict[str, Outline]:
        return self._load("outline", keys_by_path("outline", files))

    def facts(self, files: Mapping[str, str]) -> dict[str, Facts]:
        return self._load("facts", keys_by_path("facts", files))

    def start_on(self, files: Sequence[Versions]) -> None:
        """So that the workers parse these before `versions` is asked for them."""
        for depth, keys in keys_of_versions(files).items():
            wanted = list(dict.fromkeys(keys.values()))
            cached = self.cache.get(wanted)
            self._workers.work_ahead(depth, self._jobs([key for key in wanted if key not in cached]))

    def versions(self, files: Sequence[Versions]) -> dict[Versions, list[Facts]]:
        """Where there are two, they have their digests. They then also answer for the plain facts and the outlines."""
        for results in self._workers.finish():
            self.cache.put(results)
            self._loaded.update((key, load(entry)) for key, entry in results.items())
        keys = keys_of_versions(files)
        alone = {versions: [facts] for versions, facts in self._load("facts", keys["facts"]).items()}
        by_file = alone | self._load("digests", keys["digests"])
        for versions, their_facts in by_file.items():
            for file, facts in zip(versions, their_facts, strict=True):
                if facts.was_read:
                    self._loaded[key_of("facts", file)] = facts
                    self._loaded[key_of("outline", file)] = facts.outline
        return by_file

    def fill(self, files: Mapping[str, str]) -> None:
        """Put all that unchanged files are asked for in the cache, without keeping it in memory."""
        for depth in ("words", "outline", "facts"):
            deque(self._entries(depth, keys_by_path(depth, files).values()), maxlen=0)
        self.cache.save()
        if not self.cache.is_working:
            hint = "Point SIZECHECK_CACHE_DIR at a writable folder, or try again. Every command works without a cache."
            raise SizecheckError("the cache could not be written", hint)

    def _read(self, blobs: Iterable[str], most_bytes: int) -> Iterator[tuple[str, bytes]]:
        unread = dict.fromkeys(blobs)
        for blob, content in self._read_blobs(list(unread), most_bytes):
            del unread[blob]
            yield blob, content
        self.has_missed_blobs |= bool(unread)

    def _load(self, depth: Depth, keys: Mapping[T, str]) -> dict[T, Any]:
        for key, entry in self._entries(depth, [key for key in keys.values() if key not in self._loaded]):
            self._loaded[key] = load(entry)
        return {file: self._loaded.setdefault(key, UNKNOWN[depth]) for file, key in keys.items()}

    def _entries(self, depth: Depth, wanted: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        keys = list(dict.fromkeys(wanted))
        cached = self.cache.get(keys)
        yield from cached.items()
        if lacking := [key for key in keys if key not in cached]:
            yield from self._made(depth, lacking)

    def _made(self, depth: Depth, keys: list[str]) -> Iterator[tuple[str, bytes]]:
        progress = self._progress if len(keys) >= _WORTH_SHOWING[depth] else None
        done = 0
        for results in self._workers.digest_all(depth, self._jobs(keys)):
            if progress:
                progress(done, len(keys))
            done += len(results)
            self.cache.put(results)
            yield from results.items()
        if progress:
            progress(len(keys), len(keys))

    def _jobs(self, keys: list[str]) -> Iterator[Job]:
        """Each as soon as its blobs have been read, and those are let go as soon as no other needs them."""
        keys_by_blob = defaultdict(list)
        for key in keys:
            for place, blob in enumerate(blobs_in(key)):
                keys_by_blob[blob].append((key, place))
        waiting: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
        for blob, content in self._read(keys_by_blob, MOST_BYTES + 1):
            for key, place in keys_by_blob[blob]:
                extensions, contents = extensions_in(key), waiting[key]
                contents[place] = content
                if len(contents) == len(extensions):
                    del waiting[key]
                    yield Job(key, [(extension, contents[at]) for at, extension in enumerate(extensions)])
