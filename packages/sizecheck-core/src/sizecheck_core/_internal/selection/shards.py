"""Running less than the whole list: what fits in a budget, and one machine's part of it."""

import heapq
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.projects.build_system import Chosen, Runner
from sizecheck_core._internal.selection.commands import Entry

Duration = Callable[[Chosen], float]

_SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3600}


class Shard(NamedTuple):
    number: int  # from 1
    parts: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise InputError(f"{text!r} is no shard", "Give I/N with I from 1 to N, such as 2/3.")
        return cls(int(found[1]), int(found[2]))

    def __str__(self) -> str:
        return f"{self.number}/{self.parts}"


def seconds_in(budget: str | float) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)([smh]?)", str(budget))
    if not found or not float(found[1]):
        raise InputError(f"{budget!r} is no budget", "Give a time above zero, such as 90s, 10m or 1.5h.")
    return float(found[1]) * _SECONDS_IN[found[2]]


def within_budget(entries: Sequence[Entry], seconds: float, duration: Duration) -> list[Entry]:
    """One that is too slow does not keep out the quicker ones after it."""
    kept, spent = [], 0.0
    for entry in entries:
        needed = duration(entry.test)
        if round(spent + needed, 6) <= seconds:
            kept.append(entry)
            spent += needed
    return kept


def in_shard(entries: Sequence[Entry], shard: Shard, duration: Duration, whole: Collection[Runner]) -> list[Entry]:
    """The longest go first, each to the part with the least so far. The ranking plays no part in that."""
    tests = {entry.test.path: entry.test for entry in entries}
    batches = [(sum(duration(tests[path]) for path in paths), paths) for paths in _inseparable(entries, whole)]
    loads = [(0.0, number) for number in range(1, min(shard.parts, len(batches)) + 1)]
    ours = set()
    for seconds, paths in sorted(batches, key=lambda batch: (-batch[0], batch[1])):
        load, number = loads[0]
        heapq.heapreplace(loads, (load + seconds, number))
        if number == shard.number:
            ours.update(paths)
    return [entry for entry in entries if entry.test.path in ours]


def _inseparable(entries: Sequence[Entry], whole: Collection[Runner]) -> list[list[str]]:
    """Files that one and the same command runs stay together, or two shards would both run it."""
    first_by_command: dict[object, str] = {}
    ties: dict[str, list[str]] = {entry.test.path: [] for entry in entries}
    for test, _, runners in entries:
        for runner in runners:
            argv = runner.whole if runner in whole else tuple(runner.some([test]))
            first = first_by_command.setdefault((runner.folder, argv, runner.env), test.path)
            ties[first].append(test.path)
            ties[test.path].append(first)
    batches, placed = [], set()
    for path in ties:
        if path not in placed:
            batches.append(sorted(walk([path], ties.__getitem__)))
            placed.update(batches[-1])
    return batches
