"""What is known about blobs: from memory, else from the cache, else by reading them."""

import functools
import os
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.util import find_spec
from typing import Any

from sizecheck_core import _internal
from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.code.model import UNREAD, Facts, Outline
from sizecheck_core._internal.index.cache import Cache
from sizecheck_core._internal.index.digesting import MOST_BYTES, Depth, load
from sizecheck_core._internal.index.workers import Job, Workers

Read = Callable[[Iterable[str], int], Iterator[tuple[str, bytes]]]
Progress = Callable[[int, int], None]

_WORTH_SHOWING = {"words": 10_000, "outline": 10_000, "facts": 300, "digests": 300}  # files


def missing_parsers() -> SizecheckError | None:
    if find_spec("tree_sitter"):
        return None
    hint = 'From a clone of sizecheck, run `pip install "./packages/sizecheck-core[code]"`.'
    return SizecheckError("reading code needs sizecheck-core's `code` extra", hint)


@functools.cache
def version() -> str:
    """Changes with the grammars and with any of core's own code and queries, so that no entry goes stale."""
    spec = find_spec("tree_sitter")
    installed = os.listdir(os.path.dirname(os.path.dirname(spec.origin))) if spec and spec.origin else []
    stamp = zlib.crc32(repr(sorted(name for name in installed if name.startswith("tree_sitter"))).encode())
    for folder, _, names in sorted(os.walk(_internal.__path__[0])):
        for name in sorted(names):
            if name.endswith((".py", ".scm")):
                with open(os.path.join(folder, name), "rb") as file:
                    stamp = zlib.crc32(file.read(), stamp)
    return f"{stamp:08x}"


class Store:
    """Each method takes blob ids by path. Of a path, only its extension matters."""

    def __init__(self, read: Read, progress: Progress | None) -> None:
        self.cache = Cache()
        self._workers = Workers()
        self._read = read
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
        """For each file that is there: a line of its imports' words, then all its words, each between spaces."""
        keys = _keys("words", files)
        entries = dict(self._entries("words", keys.values()))
        return {path: entries[key] for path, key in keys.items() if key in entries}

    def outlines(self, files: Mapping[str, str]) -> dict[str, Outline]:
        return self._load("outline", files, missing=Outline())

    def facts(self, files: Mapping[str, str]) -> dict[str, Facts]:
        return self._load("facts", files, missing=UNREAD)

    def facts_with_digests(self, files: Mapping[str, str]) -> dict[str, Facts]:
        """These then also answer for the plain facts and the outlines."""
        facts: dict[str, Facts] = self._load("digests", files, missing=UNREAD)
        for path, key in _keys("facts", files).items():
            self._loaded[key] = facts[path]
        for path, key in _keys("outline", files).items():
            self._loaded[key] = facts[path].outline
        return facts

    def fill(self, files: Mapping[str, str]) -> None:
        """Put all that unchanged files are asked for in the cache, without keeping it in memory."""
        for depth in ("words", "outline", "facts"):
            deque(self._entries(depth, _keys(depth, files).values()), maxlen=0)
        self.cache.save()
        if not self.cache.is_working:
            hint = "Point SIZECHECK_CACHE_DIR at a writable folder, or try again. Every command works without a cache."
            raise SizecheckError("the cache could not be written", hint)

    def _load(self, depth: Depth, files: Mapping[str, str], missing: object) -> dict[str, Any]:
        keys = _keys(depth, files)
        for key, entry in self._entries(depth, [key for key in keys.values() if key not in self._loaded]):
            self._loaded[key] = load(entry)
        return {path: self._loaded.setdefault(key, missing) for path, key in keys.items()}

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
        by_blob = defaultdict(list)
        for key in keys:
            *_, extension, blob = key.split()
            by_blob[blob].append((key, extension))
        for blob, content in self._read(by_blob, MOST_BYTES + 1):
            for key, extension in by_blob[blob]:
                yield Job(key, extension, content)


def _keys(depth: Depth, files: Mapping[str, str]) -> dict[str, str]:
    start = f"{version()} {depth}"
    return {path: f"{start} {path[path.rfind('.') + 1 :]} {blob}" for path, blob in files.items()}
