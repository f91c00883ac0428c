"""Keeping changed tests with the changed code that they exercise."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.graph.scope import Scope
from sizecheck_core._internal.impact.deltas import Delta, codebase_of, find_deltas
from sizecheck_core._internal.impact.selection import Selection
from sizecheck_core._internal.impact.steps import Node
from sizecheck_core._internal.languages.facts import MODULE, Definition
from sizecheck_core._internal.split.constraints import Constraints, EditedWords

# A rewritten test is put down to the changed code that it is closest to, and to any that is this close.
_NEARLY_AS_CLOSE = 0.7


def apply_test_rules(constraints: Constraints, subject: Subject, words: Mapping[str, EditedWords]) -> None:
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
    sources = [path for path, delta in deltas.items() if delta.differences and not roles[path].is_test]
    reached, altered = {}, {}
    for source in sources:
        differences = deltas[source].differences
        reached[source] = reach.chances_from([Node(source, found.definition.name) for found in differences], deltas)
        acting = [found for found in differences if found.old and not found.is_types_only]
        altered[source] = reach.chances_from([Node(source, found.definition.name) for found in acting], deltas)
    for delta in tests:
        path, scope = delta.file.path, codebase_of(subject).after.scope(delta.file.path)
        changed = _cases(path, scope, [found.new for found in delta.differences if found.new])
        rewritten = _cases(path, scope, _rewritten(subject, delta))
        for source in sources:
            if not reached[source].keys().isdisjoint(changed):
                constraints.cover(path, source, f"{path} exercises {source}")
        for case in rewritten:
            chances = {source: altered[source][case] for source in sources if case in altered[source]}
            least = 0 if case.name == MODULE else _NEARLY_AS_CLOSE * max(chances.values(), default=0)
            for source in (source for source, chance in chances.items() if chance >= least):
                constraints.tie(path, source, f"{path} was edited for the change to {source}")
        _place_by_words(
            constraints, delta, [source for source in sources if source in words], words, rewritten=bool(rewritten)
        )


def _cases(path: str, scope: Scope, definitions: Iterable[Definition]) -> list[Node]:
    """The tests that these definitions are part of, or are data for. One that is gone may have been like any other."""
    names = set()
    for definition in definitions:
        is_there = definition.owner in scope.definitions
        names.add(definition.owner if is_there else MODULE)
        names.update(user.partition(".")[0] for user in scope.users(definition.name) if definition.kind != "import")
    return [Node(path, name) for name in sorted(names)]


def _place_by_words(
    constraints: Constraints, delta: Delta, sources: Sequence[str], words: Mapping[str, EditedWords], *, rewritten: bool
) -> None:
    """A test may look at the code without using it, as by listing what it is allowed to import."""
    test = delta.file.path
    tables = [(old, new) for _, old, new in delta.differences if old and new and new.kind == "value"]
    telling = {word for old, new in tables for word in set(old.strings) ^ set(new.strings)}
    is_explained = constraints.covers[test] or any(test in constraints.needs.get(source, ()) for source in sources)
    if not is_explained and all(found.old for found in delta.differences):
        telling |= words.get(test, EditedWords()).changed()
    for source in sources if telling else ():
        if any(len(word) > 3 for word in telling & words[source].changed()):
            why = f"{test} may have been edited for {source}"
            constraints.need(source, test, why)
            if rewritten:
                constraints.need(test, source, why)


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
