"""The `tests` report."""

from collections.abc import Sequence
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.globs import matches
from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.basics.text import counted, some
from sizecheck_core._internal.impact.blind_spots import blind_spots
from sizecheck_core._internal.impact.cochange import history_of
from sizecheck_core._internal.impact.commands import TestCommand, commands_for
from sizecheck_core._internal.impact.deltas import codebase_of, find_deltas
from sizecheck_core._internal.impact.ranking import likelihoods
from sizecheck_core._internal.impact.reach import Hit, Reach
from sizecheck_core._internal.impact.seeds import Seeds
from sizecheck_core._internal.impact.steps import Node

# History alone selects a test that was edited in this many of the changed files' commits, and this share of them.
_LEAST_COMMITS, _LEAST_SHARE = 2, 0.2
_LONGEST_CHAIN = 5


@frozen
class SelectedTest:
    path: str
    reason: str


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
    total: Annotated[int, "Test files in the repository"]
    selected: Annotated[int, "Test files that the change can break, before any cut"]
    tests: Annotated[tuple[SelectedTest, ...], "Most likely to fail first"]
    commands: tuple[TestCommand, ...]
    unseen: Annotated[tuple[str, ...], "Changed files whose effect could not be followed; the list is then incomplete"]
    untested: Annotated[tuple[UntestedDefinition, ...], "Changed definitions that no test reaches"]
    notes: tuple[str, ...]


class Selection:
    def __init__(self, subject: Subject) -> None:
        self._subject, code = subject, codebase_of(subject)
        self.seeds = Seeds(subject)
        self.reach = Reach(code.after, self.seeds.nodes, self.seeds.removed)
        self.hits = self.reach.hits()
        deltas = subject.shared(find_deltas).values()
        live = [delta.file for delta in deltas if not delta.is_inert and delta.file.path not in code.after.tests]
        written = [file.path_before for file in live if subject.roles[file.path].bucket == "Code"]
        self.history = history_of(code, written, code.after.tests if live or self.hits else ())
        together = self.history.commits.items()
        habitual = [
            test for test, count in together if count >= _LEAST_COMMITS and self.history.shares[test] >= _LEAST_SHARE
        ]
        chosen = {*self.hits, *self.seeds.direct, *habitual}
        scores = likelihoods(subject, chosen, self.hits, self.history) if len(chosen) > 1 else {}
        self.ranked = sorted(
            chosen, key=lambda test: (self.seeds.direct.get(test) != "changed", -scores.get(test, 0), test)
        )

    def reason(self, test: str) -> str:
        reasons = []
        if self.seeds.direct.get(test) == "changed" or (test in self.seeds.direct and test not in self.hits):
            reasons.append(self.seeds.direct[test])
        elif test in self.hits:
            reasons.append(self._chain(self.hits[test]))
        if self.history.commits[test] >= _LEAST_COMMITS:
            reasons.append(f"edited with the changed files in {counted(self.history.commits[test], 'commit')}")
        return "; ".join(reasons)

    def _chain(self, hit: Hit) -> str:
        """From the test to the change."""
        chain, changed = hit.chain, self.seeds.nodes[hit.chain[0]]
        labels = [node.name or file_name(node.path) for node in reversed(chain)]
        if chain[0].path != changed:
            labels.append(changed)
        else:
            labels[-1] = f"{chain[0].name} in {changed}" if chain[0].name else changed
        if len(labels) > _LONGEST_CHAIN:
            labels[2:-2] = [f"({len(labels) - 4} more)"]
        if not hit.imports:
            return " -> ".join(labels)
        return f"{'imports' if hit.imports == 1 else f'loads, through {hit.imports} imports,'} {' -> '.join(labels)}"

    def untested(self) -> list[UntestedDefinition]:
        found = []
        for path, delta in self._subject.shared(find_deltas).items():
            role = self._subject.roles[path]
            for _, _, new in delta.differences if not (role.is_test or role.origin) else ():
                node = Node(path, new.name if new else "")
                is_plain = (
                    new
                    and new.kind in ("function", "class", "member")
                    and "test" not in new.traits
                    and "<" not in new.name
                )
                if new and is_plain and node in self.seeds.nodes and not self.reach.reaches_a_test(node):
                    found.append(UntestedDefinition(new.name, path, new.line))
        return found


def tests_report(subject: Subject, top: int | None, always_run: Sequence[str] | None) -> TestsReport:
    selection, graph = subject.shared(Selection), codebase_of(subject).after
    globs = subject.settings.always_run if always_run is None else tuple(always_run)
    always = [test for test in sorted(graph.tests) if matches(globs, test)] if globs and subject.files else []
    kept = {test: selection.reason(test) for test in selection.ranked[:top]}
    kept |= {test: "matches the always-run setting" for test in always if test not in kept}
    tests = list(kept)[:top]
    commands, without = commands_for(graph, tests)
    notes = [*subject.shared(blind_spots)]
    if shared := selection.seeds.above_other_modules:
        notes.append(f"The modules below {some(shared)} may be affected too, but their tests were not selected for it.")
    if selection.reach.was_cut_short:
        notes.append("The change reaches so much code that the rest was followed by imports alone.")
    if without:
        notes.append(f"The repository shows no test runner for {some(without)}.")
    if globs and subject.files and not always:
        notes.append("The always-run setting matches no test file.")
    return TestsReport(
        schema_version=1,
        total=len(graph.tests),
        selected=len({*selection.ranked, *always}),
        tests=tuple(SelectedTest(test, kept[test]) for test in tests),
        commands=tuple(commands),
        unseen=tuple(selection.seeds.unseen),
        untested=tuple(selection.untested()),
        notes=tuple(notes),
    )
