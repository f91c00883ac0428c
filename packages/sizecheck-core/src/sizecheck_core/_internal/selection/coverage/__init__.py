"""Choosing tests by a record of the lines that each one ran.

A test runs as it did then until it comes to something that has changed. So a change in a function's body can only
matter to the tests that ran that body, and to those that the recording does not know or that have met another change
since. Whatever that argument does not hold for is left to the static search.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.selection.cases import case_around
from sizecheck_core._internal.selection.coverage.doubts import Doubt
from sizecheck_core._internal.selection.coverage.evidence import Evidence
from sizecheck_core._internal.selection.coverage.fitting import has_only_first_runs, misfits
from sizecheck_core._internal.selection.coverage.formats import read_recording
from sizecheck_core._internal.selection.coverage.names import TestNames
from sizecheck_core._internal.selection.coverage.recording import unusable
from sizecheck_core._internal.selection.coverage.runs import Runs
from sizecheck_core._internal.selection.coverage.vouching import Vouching
from sizecheck_core._internal.selection.coverage.witnesses import Witnesses, is_within
from sizecheck_core._internal.selection.selection import Selection

if TYPE_CHECKING:
    from sizecheck_core._internal.analysis import Analysis


@frozen
class Recorded:
    cases: Mapping[Symbol, Collection[Symbol]]  # all that are to run for a seed; any other seed is followed statically
    notes: Sequence[str]


def recorded_cases(analysis: "Analysis", path: str | os.PathLike[str], at: str | None) -> Recorded:
    """`at` names the commit at which the file was recorded, if that is not the base."""
    file, base = os.fspath(path), analysis.comparison.base
    recording = read_recording(file)
    commit = base if at is None else analysis.comparison.repository.commit(at)
    since = None if commit == base else analysis.between(commit, base)
    runs = Runs(recording, (since or analysis).code.before)
    if not runs.files:
        raise unusable(file, f"measures no file of this repository, only such as {min(recording)}")
    if not any(measured in runs.index.sources for measured in runs.files):
        return _unused("it measures no language that can be read")
    recorded_names = {context.name for context in runs.contexts if context.name}
    names = TestNames(analysis.code.after, recorded_names)
    if not (names.match_any or TestNames(runs.index, recorded_names).match_any):
        raise unusable(file, f"names no test of this repository, only such as {min(recorded_names, default='')!r}")
    if paths := misfits(runs):
        return _unused(f"its lines do not fit {some(paths)} at {commit[:12]}. Name its commit with --coverage-at")
    if has_only_first_runs(runs, names):
        return _unused("it has only the first test to run each line. Record it with COVERAGE_CORE=ctrace")
    return _recorded(analysis, since, Evidence(runs, names), Witnesses(runs, names, analysis.code.after))


def _unused(why: str) -> Recorded:
    return Recorded({}, [f"The coverage file was not used: {why}."])


def _recorded(analysis: "Analysis", since: "Analysis | None", evidence: Evidence, witnesses: Witnesses) -> Recorded:
    """`since` is the change from the recording's commit to the base."""
    selection, index = analysis.selection, analysis.code.after
    vouching = Vouching(evidence, analysis.code, selection.seeds, since.selection.seeds.symbols if since else ())
    stale = _met_by(since, evidence) if since else set()
    cases: dict[Symbol, set[Symbol]] = {}
    doubted: defaultdict[Doubt, list[Symbol]] = defaultdict(list)
    unknown: set[Symbol] = set()
    for seed in sorted(selection.seeds.symbols):
        if seed.path in index.sources.tests and case_around(index, seed) == seed:
            continue  # a changed test simply runs
        tests, doubt = vouching.for_seed(seed)
        ran = {case_around(index, test) for test in tests}
        if doubt:
            doubted[doubt].append(seed)
            if widened := _beyond_the_search(selection, seed, ran, doubt):
                cases[seed] = widened
        elif seed in vouching.added:
            cases[seed] = set()
        else:
            lacking = witnesses.lacking_in(selection.cases_reached_by([seed]), stale)
            unknown |= lacking - ran
            cases[seed] = ran | lacking
    return Recorded(cases, list(_notes(doubted, unknown)))


def _beyond_the_search(selection: Selection, seed: Symbol, ran: set[Symbol], doubt: Doubt) -> set[Symbol]:
    """All the cases for a seed in doubt, if the recording shows a way to it that the search does not find."""
    reached = selection.cases_reached_by([seed]) if ran else set()
    if all(is_within(test, reached) for test in ran):
        return set()
    if doubt in (Doubt.SHARED_SET_UP, Doubt.CACHED):  # then neither knows who else depends on that one run
        reached.update(map(Symbol, selection.tests_around(seed.path)))
    return ran | reached


def _met_by(since: "Analysis", evidence: Evidence) -> set[Symbol]:
    """The tests that may run differently since the recording."""
    selection = since.selection
    vouching = Vouching(evidence, since.code, selection.seeds)
    findings = {seed: vouching.for_seed(seed) for seed in selection.seeds.symbols}
    stale = {test for finding in findings.values() for test in finding.tests}
    for test, _ in selection.picks({seed: () for seed, finding in findings.items() if not finding.doubt}):
        stale.update(Symbol(test.path, names) for names in test.cases or [()])
    for path in selection.unseen:
        stale.update(map(Symbol, selection.tests_around(path)))
    return stale


def _notes(doubted: Mapping[Doubt, Sequence[Symbol]], unknown: Collection[Symbol]) -> Iterator[str]:
    for doubt, seeds in doubted.items():
        yield f"Followed statically, as {doubt.value}: {some([seed.dotted or file_name(seed.path) for seed in seeds])}."
    if unknown:
        labels = ["::".join((case.path, *case.names)) for case in sorted(unknown)]
        yield (
            "The coverage file cannot speak for some tests that may reach the change, "
            f"being new, skipped, in another process or affected by a change since: {some(labels)}."
        )
