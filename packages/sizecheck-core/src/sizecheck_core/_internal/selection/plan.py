"""From the selected tests to those that one run is to hold."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, get_args

from attrs import frozen

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import counted, some
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.projects.build_system import Runner
from sizecheck_core._internal.projects.conditions import ELSEWHERE
from sizecheck_core._internal.selection.commands import Entry
from sizecheck_core._internal.selection.completeness import Gaps
from sizecheck_core._internal.selection.selection import Pick
from sizecheck_core._internal.selection.shards import Duration, Shard, in_shard, within_budget

OnIncomplete = Literal["all", "fail", "ignore"]


@frozen(kw_only=True)
class Wishes:
    """What was asked for, in the order in which it applies."""

    on_incomplete: OnIncomplete
    skip_suites: Sequence[str]
    top: int | None
    budget: float | None
    shard: Shard | None
    duration: Duration | None

    def __attrs_post_init__(self) -> None:
        if self.on_incomplete not in get_args(OnIncomplete):
            raise InputError(f"on_incomplete cannot be {self.on_incomplete!r}", "Choose from all, fail and ignore.")
        if self.budget is not None and self.duration is None:
            raise InputError("a budget needs to know how long the tests take", "Give --timings a JUnit XML report.")


class Plan:
    def __init__(self, picks: Sequence[Pick], gaps: Gaps, sources: Sources, wishes: Wishes) -> None:
        self._picks, self._gaps, self._sources, self._wishes = picks, gaps, sources, wishes
        self._duration: Duration = wishes.duration or (lambda _: 1)
        self.added = gaps.whole_suites if wishes.on_incomplete == "all" else {}

    @cached_property
    def _candidates(self) -> list[Entry]:
        picks = {pick.test.path: pick for pick in self._picks}
        for path, added in self.added.items():
            picks[path] = Pick(added.test, picks.get(path, added).reason)
        return [Entry(test, reason, self._sources.runners(test)) for test, reason in picks.values()]

    @cached_property
    def _skipped(self) -> set[Runner]:
        runners = {runner for entry in self._candidates for runner in entry.runners}
        return {runner for runner in runners if any(_is_of_suite(runner, name) for name in self._wishes.skip_suites)}

    @cached_property
    def selected(self) -> list[Entry]:
        """Before any cut."""
        selected = []
        for entry in self._candidates:
            runners = [runner for runner in entry.runners if runner not in self._skipped]
            if runners or not entry.runners:
                selected.append(entry._replace(runners=runners))
        return selected

    @cached_property
    def _kept(self) -> list[Entry]:
        """What all the shards share out."""
        first = self.selected[: self._wishes.top]
        return first if self._wishes.budget is None else within_budget(first, self._wishes.budget, self._duration)

    @cached_property
    def entries(self) -> list[Entry]:
        shard = self._wishes.shard
        return in_shard(self._kept, shard, self._duration, self.whole) if shard else self._kept

    @cached_property
    def whole(self) -> set[Runner]:
        """The runners that get no list of files, and so also run the tests that we do not know of."""
        kept = {entry.test.path for entry in self._kept}
        is_divided = self._wishes.shard is not None and self._wishes.shard.parts > 1
        with_skipped = {runner.folder for runner in self._skipped}  # a project's own script may run every suite
        whole: set[Runner] = set()
        cut: set[Runner] = set()
        for test, _, runners in self.selected:
            if test.path not in kept:
                cut.update(runners)
            elif self.added and test.path in self._gaps.hosts:
                whole.update(runners)
            elif test.path in self.added and not is_divided:
                whole.update(runner for runner in runners if runner.folder not in with_skipped)
        return whole - cut

    @cached_property
    def without_command(self) -> list[str]:
        """In any shard, so that all of them agree."""
        paths = [entry.test.path for entry in self._kept if not entry.runners]
        return [path for path in paths if not (self.added and self._gaps.is_hosted(path))]

    @property
    def is_complete(self) -> bool:
        was_cut = len(self._kept) < len(self.selected)
        return not (self._gaps.unseen or self._gaps.unread or self.without_command or was_cut)

    @property
    def seconds(self) -> float | None:
        if self._wishes.duration is None:
            return None
        return round(sum((self._duration(entry.test) for entry in self.entries), 0.0), 3)

    def gate(self) -> Iterator[str]:
        """Why it cannot pass, whatever the commands say. A cut was asked for, so it is no reason."""
        gaps = self._gaps
        if self._wishes.on_incomplete == "ignore":
            return
        if self._wishes.on_incomplete == "all":
            yield from gaps.beyond_whole_suites()
            unrunnable = sorted(set(self.without_command).difference(gaps.unread))
        else:
            unrunnable = self.without_command
            if gaps.unseen:
                yield f"The changes to {some(gaps.unseen)} could not be followed"
            if gaps.unread:
                yield f"The change may affect {some(gaps.unread)}, which cannot be read"
        if unrunnable:
            yield f"No test command is known for {some(unrunnable)}"

    def notes(self) -> Iterator[str]:
        if self.without_command:
            yield f"The repository shows no test runner for {some(self.without_command)}."
        for suite in sorted({runner.suite for runner in self._skipped}):
            files = sum(any(runner.suite == suite for runner in entry.runners) for entry in self._candidates)
            yield f"The suite {suite} was left out, as asked. It holds {counted(files, 'selected test file')}."
        if elsewhere := [test.path for test, _, runners in self.entries if _are_for_another_platform(runners)]:
            yield f"These tests are for another platform, so no command here runs them: {some(elsewhere)}."
        if over := len(self.selected[: self._wishes.top]) - len(self._kept):
            yield f"{counted(over, 'selected test file')} did not fit in the budget of {self._wishes.budget:g}s."


def _is_of_suite(runner: Runner, name: str) -> bool:
    """One that takes several tags or features is of the suite of each."""
    return name in (runner.suite, *runner.suite.split(","))


def _are_for_another_platform(runners: Sequence[Runner]) -> bool:
    return any(runner.suite == ELSEWHERE for runner in runners)
