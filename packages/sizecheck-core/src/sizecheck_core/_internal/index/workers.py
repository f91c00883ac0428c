"""Digesting blobs, with the help of other processes when there is enough to be worth starting them.

`multiprocessing` will not do here. Forking is unsafe in a threaded host, and spawning imports the caller's main
module with the current folder on the path, which is the repository whose code must never run.
"""

import marshal
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from queue import SimpleQueue
from typing import NamedTuple

from sizecheck_core._internal.index import digesting
from sizecheck_core._internal.index.digesting import Depth, digest

BATCH_BYTES = 2**15
_COST_PER_FILE = 500  # in bytes
_BATCHES_AT_ONCE = 512
_BATCHES_WORTH_A_WORKER = 3
_MOST_WORKERS = 7


class Job(NamedTuple):
    key: str
    extension: str
    content: bytes


Results = dict[str, bytes]  # by key


class Workers:
    """They live until `close`, since loading a language's queries takes as long as parsing a dozen files."""

    def __init__(self) -> None:
        self._team: _Team | None = None

    def digest_all(self, depth: Depth, jobs: Iterable[Job]) -> Iterator[Results]:
        batches = _batches(jobs)
        if depth == "words":  # git keeps a core busy supplying the blobs
            yield from (_here(depth, batch) for batch in batches)
            return
        while some := list(islice(batches, _BATCHES_AT_ONCE)):
            if self._team is None and len(some) >= _BATCHES_WORTH_A_WORKER and _cores() > 1:
                self._team = _Team(min(_cores() - 1, _MOST_WORKERS))
            if self._team and len(some) > 1:
                yield from self._team.share(depth, some)
            else:
                yield from (_here(depth, batch) for batch in some)

    def close(self) -> None:
        if self._team:
            self._team.close()
            self._team = None


class _Team:
    def __init__(self, size: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._threads = ThreadPoolExecutor(size)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._prepared: set[tuple[Depth, str]] = set()
        command = [sys.executable, "-P", "-m", digesting.__name__]
        with suppress(OSError):  # as in an embedded Python, which cannot start itself
            for _ in range(size):
                process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                )
                self._processes.append(process)
                self._idle.put(process)

    def share(self, depth: Depth, batches: list[list[Job]]) -> Iterator[Results]:
        """The workers take batches from the front while this process takes them from the back."""
        self._prepare(depth, batches[0][0].extension)
        futures = [self._threads.submit(self._elsewhere, depth, batch) for batch in batches]
        for batch, future in zip(reversed(batches), reversed(futures), strict=True):
            results = None if future.cancel() else future.result()
            yield results or _here(depth, batch)

    def _prepare(self, depth: Depth, extension: str) -> None:
        """Have them load their queries on an empty file, which nobody waits for."""
        if (depth, extension) not in self._prepared:
            self._prepared.add((depth, extension))
            for _ in self._processes:
                self._threads.submit(self._elsewhere, depth, [Job("", extension, b"")])

    def _elsewhere(self, depth: Depth, batch: list[Job]) -> Results | None:
        """None if the worker fails."""
        if not self._processes:
            return None
        process = self._idle.get()
        assert process.stdin
        assert process.stdout
        try:
            marshal.dump([(depth, job.extension, job.content) for job in batch], process.stdin)
            process.stdin.flush()
            return dict(zip((job.key for job in batch), marshal.load(process.stdout), strict=True))
        except (OSError, ValueError, EOFError, TypeError):
            process.kill()
            return None
        finally:
            self._idle.put(process)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:  # closes its pipes, and waits for it
                pass


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        size += len(job.content) + _COST_PER_FILE
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _here(depth: Depth, batch: list[Job]) -> Results:
    return {job.key: digest(depth, job.extension, job.content) for job in batch}
