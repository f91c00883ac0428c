"""Sharing work with other processes. One that fails only costs time, since this process then does its part.

`multiprocessing` will not do here. Forking is unsafe in a threaded host, and spawning imports the caller's main
module with the current folder on the path, which is the repository whose code must never run.
"""

import gc
import marshal
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

_MOST_WORKERS = 7
_WAITING_PER_WORKER = 4  # requests, so that none runs out while this process is busy with one
_ALLOCATIONS_PER_COLLECTION = 2_000_000
_MARK = b"\0team"  # before each message, so that a stray line from Python's start-up is not taken for a length
_LENGTH_BYTES = 8

Request = TypeVar("Request")
Answer = TypeVar("Answer")


def spare_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, _MOST_WORKERS)


class Task(NamedTuple):
    """A request that was given to the workers."""

    request: Any
    future: "Future[Any]"

    def answer(self, work: Callable[[Any], Answer]) -> Answer:
        """This process does the `work` if no worker has started on it, or if that one fails."""
        answer = None if self.future.cancel() else self.future.result()
        return answer or work(self.request)


class Team:
    """Each worker runs a module that calls `serve`. Requests and answers are made of what `marshal` takes."""

    def __init__(self, module: str, size: int, environment: Mapping[str, str] | None = None) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._threads = ThreadPoolExecutor(size)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        command = [sys.executable, "-P", "-m", module]
        with suppress(OSError):  # as in an embedded Python, which cannot start itself
            for _ in range(size):
                process = subprocess.Popen(
                    command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                )
                self._processes.append(process)
                self._idle.put(process)

    def warm_up(self, request: object) -> None:
        """Give them something to do whose answer nobody waits for."""
        for _ in self._processes:
            self.hand_out(request)

    def hand_out(self, request: object) -> Task:
        return Task(request, self._threads.submit(self._elsewhere, request))

    def share(self, requests: Iterable[Request], work: Callable[[Request], Answer]) -> Iterator[Answer]:
        """In any order. The workers take the oldest requests while this process does the `work` on the newest."""
        tasks: deque[Task] = deque()
        for request in requests:
            while tasks and tasks[0].future.done():
                yield tasks.popleft().answer(work)
            if len(tasks) < _WAITING_PER_WORKER * len(self._processes):
                tasks.append(self.hand_out(request))
            else:
                yield work(request)
        for task in reversed(tasks):
            yield task.answer(work)

    def _elsewhere(self, request: object) -> Any:
        """None if the worker fails."""
        if not self._processes:
            return None
        process = self._idle.get()
        assert process.stdin
        assert process.stdout
        try:
            _send(request, process.stdin)
            return _receive(process.stdout)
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


def serve(work: Callable[[Any], Any]) -> None:
    """Be a worker: answer each request until there are no more."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    with suppress(EOFError):
        while True:
            _send(work(_receive(sys.stdin.buffer)), sys.stdout.buffer)


def _send(value: Any, pipe: IO[bytes]) -> None:
    """After its length, since `marshal` is ten times slower at reading from a stream than from bytes."""
    message = marshal.dumps(value)
    pipe.write(_MARK + len(message).to_bytes(_LENGTH_BYTES) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    if pipe.read(len(_MARK)) != _MARK:
        raise EOFError
    return marshal.loads(pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES))))
