"""The `tests` report."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.basics.globs import matches
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.projects.build_system import Chosen, case_id
from sizecheck_core._internal.selection.commands import TestCommand, commands_for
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


def tests_report(
    selection: Selection,
    sources: Sources,
    *,
    recorded: Mapping[Symbol, Collection[Symbol]],
    top: int | None,
    always_run: Sequence[str],
    blind_spots: Sequence[str],
    unread_tests: int,
) -> TestsReport:
    globs = tuple(always_run)
    always = [test for test in sorted(sources.tests) if matches(globs, test)] if globs else []
    picks = {pick.test.path: pick for pick in selection.picks(recorded)}
    for test in always:
        picks[test] = Pick(Chosen(test), picks[test].reason if test in picks else "matches the always-run setting")
    kept = list(picks.values())[:top]
    commands, without_runner = commands_for(sources, [pick.test for pick in kept])

    notes = list(blind_spots)
    if shared := selection.seeds.above_other_projects:
        notes.append(f"The modules below {some(shared)} may be affected too, but their tests were not selected for it.")
    if selection.reach.search.was_cut_short:
        notes.append(CUT_SHORT)
    if without_runner:
        notes.append(f"The repository shows no test runner for {some(without_runner)}.")
    if globs and not always:
        notes.append("The always-run setting matches no test file.")
    untested = (UntestedDefinition(symbol.dotted, symbol.path, new.line) for symbol, new in selection.untested())
    return TestsReport(
        schema_version=1,
        total=len(sources.tests),
        selected=len(picks),
        tests=tuple(map(_selected, kept)),
        commands=tuple(commands),
        unseen=tuple(selection.seeds.unseen),
        untested=tuple(untested),
        notes=tuple(notes),
        unread=unread_tests,
    )


def _selected(pick: Pick) -> SelectedTest:
    cases = pick.test.cases
    return SelectedTest(pick.test.path, pick.reason, None if cases is None else tuple(map(case_id, cases)))
