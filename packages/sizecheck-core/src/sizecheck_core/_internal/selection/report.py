"""The `tests` report."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.basics.globs import matches
from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.projects.build_system import Chosen, case_id
from sizecheck_core._internal.selection.commands import Entry, TestCommand, commands_for, folder_in_report
from sizecheck_core._internal.selection.completeness import Gaps
from sizecheck_core._internal.selection.plan import Plan, Wishes
from sizecheck_core._internal.selection.selection import Pick, Selection

CUT_SHORT = "So much code is reached that the rest was followed by imports alone."


@frozen
class SelectedTest:
    path: str
    reason: str
    cases: Annotated[tuple[str, ...] | None, "The selected tests in it, as `Class::test`; null for all"] = None


@frozen
class UntestedDefinition:
    name: str
    path: str
    line: int


@frozen
class TestsReport:
    """The test files that a change can break."""

    __test__ = False  # for pytest, should a user's tests import this

    schema_version: int
    total: Annotated[int, "Test files in the repository, in the languages that sizecheck reads"]
    selected: Annotated[int, "Test files that the change can break, before any cut"]
    tests: Annotated[tuple[SelectedTest, ...], "Most likely to fail first"]
    commands: tuple[TestCommand, ...]
    unseen: Annotated[tuple[str, ...], "Changed files whose effect could not be followed; the list is then incomplete"]
    untested: Annotated[tuple[UntestedDefinition, ...], "Changed definitions that no test reaches"]
    notes: tuple[str, ...]
    unread: Annotated[int, "Further test files that the change may affect, in a language that cannot be read"] = 0
    complete: Annotated[bool, "False if anything is unseen, unread or without a command, or the list was cut"] = True
    modules: Annotated[tuple[str, ...], "The folders of the affected projects"] = ()
    widened: Annotated[tuple[str, ...], "Those whose whole suites were added, for what could not be followed"] = ()
    without_command: Annotated[tuple[str, ...], "Selected test files that no command runs"] = ()
    gate: Annotated[tuple[str, ...], "Why it must not pass, going by `on_incomplete`"] = ()
    shard: Annotated[str | None, "Which part `tests` and `commands` hold, as I/N"] = None
    seconds: Annotated[float | None, "How long `tests` should take, by the timings"] = None


def tests_report(
    selection: Selection,
    code: ChangedCode,
    wishes: Wishes,
    *,
    recorded: Mapping[Symbol, Collection[Symbol]],
    always_run: Sequence[str],
    earlier_notes: Sequence[str],
    inputs: Collection[str],
) -> TestsReport:
    """`inputs` are the timings and the coverage, which may lie in the working tree and are no part of the change."""
    sources = code.after.sources
    globs = tuple(always_run)
    always = [test for test in sorted(sources.tests) if matches(globs, test)] if globs else []
    picks = {pick.test.path: pick for pick in selection.picks(recorded)}
    for test in always:
        picks[test] = Pick(Chosen(test), picks[test].reason if test in picks else "matches the always-run setting")
    gaps = Gaps(code, selection, inputs)
    plan = Plan(list(picks.values()), gaps, sources, wishes)

    notes = [*earlier_notes, *plan.notes()]
    if selection.reach.search.was_cut_short:
        notes.append(CUT_SHORT)
    if globs and not always:
        notes.append("The always-run setting matches no test file.")
    untested = (UntestedDefinition(symbol.dotted, symbol.path, new.line) for symbol, new in selection.untested())
    also_affected = map(sources.root_of, [*picks, *gaps.whole_suites, *gaps.unread])
    return TestsReport(
        schema_version=1,
        total=len(sources.tests.union(sources.with_examples, picks)),
        selected=len(plan.selected),
        tests=tuple(map(_selected, plan.entries)),
        commands=tuple(commands_for(plan.entries, plan.whole)),
        unseen=tuple(gaps.unseen),
        untested=tuple(untested),
        notes=tuple(notes),
        unread=len(gaps.unread),
        complete=plan.is_complete,
        modules=_folders([*selection.modules, *also_affected]),
        widened=_folders(map(sources.root_of, plan.added)),
        without_command=tuple(plan.without_command),
        gate=tuple(plan.gate()),
        shard=str(wishes.shard) if wishes.shard else None,
        seconds=plan.seconds,
    )


def _selected(entry: Entry) -> SelectedTest:
    cases = entry.test.cases
    return SelectedTest(entry.test.path, entry.reason, None if cases is None else tuple(map(case_id, cases)))


def _folders(roots: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(folder_in_report, sorted(set(roots))))
