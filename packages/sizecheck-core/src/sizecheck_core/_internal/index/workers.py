"""Digesting blobs, with the help of other processes when there is enough to be worth starting them."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from sizecheck_core._internal.basics.team import Task, Team, spare_cores
from sizecheck_core._internal.index import digesting
from sizecheck_core._internal.index.digesting import Batch, Blob, Depth, digest_batch

BATCH_BYTES = 2**15  # of source to parse, which takes some 30 ms
_TIMES_QUICKER: dict[Depth, int] = {"words": 16, "outline": 2, "facts": 1, "digests": 1}
_COST_PER_FILE = 500  # in bytes
_BATCHES_WORTH_A_WORKER = 3
_MOST_BATCHES_AHEAD = 512


class Job(NamedTuple):
    key: str
    blobs: list[Blob]


Results = dict[str, bytes]  # by key


class Workers:
    """They live until `close`, since loading a language's queries takes as long as parsing a dozen files."""

    def __init__(self) -> None:
        self._team: Team | None = None
        self._prepared: set[tuple[Depth, str]] = set()
        self._ahead: list[Task] = []

    def work_ahead(self, depth: Depth, jobs: Iterable[Job]) -> None:
        """Have them start on these while this process does something else. `finish` gives the results."""
        for batch in islice(_batches(depth, jobs), _MOST_BATCHES_AHEAD) if spare_cores() else ():
            self._ahead.append(self._team_for(batch).hand_out(batch))

    def finish(self) -> Iterator[Results]:
        while self._ahead:
            yield self._ahead.pop().answer(digest_batch)

    def digest_all(self, depth: Depth, jobs: Iterable[Job]) -> Iterator[Results]:
        batches = _batches(depth, jobs)
        first = list(islice(batches, _BATCHES_WORTH_A_WORKER))
        is_enough = len(first) > 1 if self._team else len(first) == _BATCHES_WORTH_A_WORKER
        if is_enough and spare_cores():
            return self._team_for(first[0]).share(chain(first, batches), digest_batch)
        return map(digest_batch, chain(first, batches))

    def _team_for(self, batch: Batch) -> Team:
        """They load their queries on an empty file, so that this process need not wait for one that is starting."""
        if self._team is None:
            self._team = Team(digesting.__name__, spare_cores())
        depth, blobs = next(iter(batch.values()))
        extension, _ = blobs[0]
        if (depth, extension) not in self._prepared:
            self._prepared.add((depth, extension))
            self._team.warm_up({"": (depth, [(extension, b"")] * len(blobs))})
        return self._team

    def close(self) -> None:
        if self._team:
            self._team.close()
            self._team = None
            self._prepared.clear()


def _batches(depth: Depth, jobs: Iterable[Job]) -> Iterator[Batch]:
    batch: Batch = {}
    size = 0
    for job in jobs:
        batch[job.key] = depth, job.blobs
        size += sum(len(content) for _, content in job.blobs) + _COST_PER_FILE
        if size >= BATCH_BYTES * _TIMES_QUICKER[depth]:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
