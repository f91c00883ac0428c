"""What is known about blobs: from memory, else from the cache, else by reading them."""

import functools
import marshal
import os
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.util import find_spec

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.graph import digesting
from sizecheck_core._internal.graph.cache import Cache
from sizecheck_core._internal.graph.digesting import MOST_BYTES, Depth
from sizecheck_core._internal.graph.workers import digest_all
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.facts import UNREAD, Facts

Read = Callable[[Iterable[str], int], Iterator[tuple[str, bytes]]]
Progress = Callable[[int, int], None]

_WORTH_SHOWING = {"words": 10_000, "imports": 10_000, "facts": 300}  # files


def missing_parsers() -> SizecheckError | None:
    if find_spec("tree_sitter"):
        return None
    hint = 'From a clone of sizecheck, run `pip install "./packages/sizecheck-core[code]"`.'
    return SizecheckError("reading code needs sizecheck-core's `code` extra", hint)


@functools.cache
def version() -> str:
    """Changes with the grammars, the extractors and the graph's own code, so that no entry goes stale."""
    spec = find_spec("tree_sitter")
    installed = os.listdir(os.path.dirname(os.path.dirname(spec.origin))) if spec and spec.origin else []
    stamp = zlib.crc32(repr(sorted(name for name in installed if name.startswith("tree_sitter"))).encode())
    folders = (found for module in (languages, digesting) for found in os.walk(os.path.dirname(module.__file__ or "")))
    for path in sorted(
        os.path.join(folder, name) for folder, _, names in folders for name in names if name.endswith(".py")
    ):
        with open(path, "rb") as file:
            stamp = zlib.crc32(file.read(), stamp)
    return f"{stamp:08x}"


class Store:
    def __init__(self, read: Read, cache: Cache, progress: Progress | None) -> None:
        self._read, self.cache, self._progress = read, cache, progress
        self._facts: dict[str, Facts] = {}
        self._contents: dict[str, bytes] = {}

    def contents(self, files: Mapping[str, str]) -> dict[str, bytes]:
        if lacking := [blob for blob in files.values() if blob not in self._contents]:
            self._contents.update(self._read(lacking, MOST_BYTES))
        return {path: self._contents[blob] for path, blob in files.items() if blob in self._contents}

    def words(self, files: Mapping[str, str]) -> dict[str, bytes]:
        """For each file that is there: a line of its imports' words, then all its words, each between spaces."""
        keys = _keys("words", files)
        found = dict(self._digests("words", keys.values()))
        return {path: found[key] for path, key in keys.items() if key in found}

    def facts(self, files: Mapping[str, str]) -> dict[str, Facts]:
        return self._load("facts", files)

    def imports(self, files: Mapping[str, str]) -> dict[str, Facts]:
        quick = _with_quick_imports(files)
        return self._load("imports", quick) | self.facts(
            {path: blob for path, blob in files.items() if path not in quick}
        )

    def fill(self, files: Mapping[str, str]) -> None:
        """Put everything about these files in the cache, without keeping it in memory."""
        depths: dict[Depth, Mapping[str, str]] = {"words": files, "imports": _with_quick_imports(files), "facts": files}
        for depth, some in depths.items():
            deque(self._digests(depth, _keys(depth, some).values()), maxlen=0)
        self.cache.save()
        if not self.cache.is_working:
            hint = "Point SIZECHECK_CACHE_DIR at a writable folder, or try again. Every command works without a cache."
            raise SizecheckError("the cache could not be written", hint)

    def _load(self, depth: Depth, files: Mapping[str, str]) -> dict[str, Facts]:
        keys = _keys(depth, files)
        for key, value in self._digests(depth, (key for key in keys.values() if key not in self._facts)):
            self._facts[key] = Facts.from_plain(marshal.loads(value))
        return {path: self._facts.setdefault(key, UNREAD) for path, key in keys.items()}

    def _digests(self, depth: Depth, wanted: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        keys = list(dict.fromkeys(wanted))
        cached = self.cache.get(keys)
        yield from cached.items()
        by_blob = defaultdict(list)
        for key in keys:
            if key not in cached:
                by_blob[key.split()[-1]].append(key)
        if not by_blob:
            return
        contents = self._read(by_blob, MOST_BYTES + 1)
        jobs = ((key, key.split()[-2], content) for blob, content in contents for key in by_blob[blob])
        total, done = len(keys) - len(cached), 0
        progress = self._progress if total >= _WORTH_SHOWING[depth] else None
        if progress:
            progress(0, total)
        for results in digest_all(depth, jobs):
            yield from results.items()
            self.cache.put(results)
            if progress and (done := done + len(results)) < total:
                progress(done, total)
        if progress:
            progress(total, total)


def _keys(depth: Depth, files: Mapping[str, str]) -> dict[str, str]:
    start = f"{version()} {depth}"
    return {path: f"{start} {path[path.rfind('.') + 1 :]} {blob}" for path, blob in files.items()}


def has_quick_imports(path: str) -> bool:
    return languages.load(language_of(path)).scan_imports is not None


def _with_quick_imports(files: Mapping[str, str]) -> dict[str, str]:
    return {path: blob for path, blob in files.items() if has_quick_imports(path)}
