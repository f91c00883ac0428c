"""Keeping changed tests with the changed code that they exercise."""

from collections import defaultdict
from collections.abc import Iterator

from sizecheck_core._internal.impact.deltas import Delta, codebase_of, find_deltas
from sizecheck_core._internal.impact.selection import Selection
from sizecheck_core._internal.impact.steps import Node
from sizecheck_core._internal.languages.facts import Definition
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.subject import Subject


def apply_test_rules(constraints: Constraints, subject: Subject) -> None:
    """A test follows all the changed code that it reaches. One whose expectations were rewritten cannot lag behind."""
    deltas, roles = subject.shared(find_deltas), subject.roles
    tests = [delta for path, delta in deltas.items() if roles[path].is_test and delta.differences]
    for delta in tests:
        path = delta.file.path
        constraints.covers[path].update(
            other for other in constraints.needs.get(path, ()) if roles[other].bucket == "Code"
        )
    reach = subject.shared(Selection).reach if tests else None
    if reach is None or reach.was_cut_short:
        return
    seeds = defaultdict(list)
    for path, delta in deltas.items():
        for difference in delta.differences if not roles[path].is_test else ():
            seeds[path].append((Node(path, difference.definition.name), difference.old is not None))
    for delta in tests:
        path = delta.file.path
        cases = [Node(path, difference.definition.name) for difference in delta.differences if difference.new]
        rewritten = [Node(path, definition.name) for definition in _rewritten(subject, delta)]
        for source, changed in seeds.items():
            if any(reach.reaches(seed, case) for seed, _ in changed for case in cases):
                constraints.cover(path, source, f"{path} exercises {source}")
            if any(reach.reaches(seed, case) for seed, existed in changed if existed for case in rewritten):
                constraints.tie(path, source, f"{path} was edited for the change to {source}")


def _rewritten(subject: Subject, delta: Delta) -> Iterator[Definition]:
    """The old definitions that lost a line, unlike those that only gained some."""
    patch = subject.source.patches().get(delta.file.path)
    removed = {line.strip() for edit in patch.edits for line in edit.removed} if patch else None
    old_lines = (
        codebase_of(subject).before.tree.text(delta.file.path_before).encode().split(b"\n")
        if delta.file.deleted
        else []
    )
    for _, old, _ in delta.differences:
        if old and old.kind != "import":
            lines = (line.strip() for line in old_lines[old.line - 1 : old.end_line])
            if any(len(line) > 2 and (removed is None or line in removed) for line in lines):
                yield old
