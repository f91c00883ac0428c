"""Digesting blobs, in other processes when there is enough to be worth starting them.

`multiprocessing` will not do here. Forking is unsafe in a threaded host, and spawning imports the caller's main
module with the current folder on the path, which is the repository whose code must never run.
"""

import marshal
import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from sizecheck_core._internal.index import digesting
from sizecheck_core._internal.index.digesting import PARSED, Depth, digest

if TYPE_CHECKING:
    from concurrent.futures import Future

Job = tuple[str, str, bytes]  # cache key, extension, content
Results = dict[str, bytes]

BATCH_BYTES = 2**20
_COST_PER_FILE = 1000  # in bytes
_MOST_WORKERS = 8


def digest_all(depth: Depth, jobs: Iterable[Job]) -> Iterator[Results]:
    batches = _batches(jobs)
    first = list(islice(batches, 2))
    workers = min(_cores(), _MOST_WORKERS)
    if depth not in PARSED or len(first) < 2 or workers < 2:
        return (_here(depth, batch) for batch in chain(first, batches))
    return _shared(depth, chain(first, batches), workers)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _shared(depth: Depth, batches: Iterable[list[Job]], workers: int) -> Iterator[Results]:
    from concurrent.futures import ThreadPoolExecutor

    running: deque[Future[Results]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for batch in batches:
            running.append(pool.submit(_elsewhere, depth, batch))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        size += len(job[2]) + _COST_PER_FILE
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _here(depth: Depth, batch: list[Job]) -> Results:
    return {key: digest(depth, extension, content) for key, extension, content in batch}


def _elsewhere(depth: Depth, batch: list[Job]) -> Results:
    request = marshal.dumps([(depth, extension, content) for _, extension, content in batch])
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", digesting.__name__], input=request, capture_output=True, check=True
        )
        return dict(zip((job[0] for job in batch), marshal.loads(done.stdout), strict=True))
    except (OSError, subprocess.CalledProcessError, ValueError, EOFError, TypeError):
        return _here(depth, batch)  # as in an embedded Python, which cannot start itself
