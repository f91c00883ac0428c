"""Changed exports, with the unchanged files that still use those that were removed or re-signed."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from attrs import evolve, frozen

from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.graph.codebase import Codebase
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.graph.usage import Use, origin_of, trail_of, uses_of
from sizecheck_core._internal.impact.calls import calls_of
from sizecheck_core._internal.impact.deltas import Export, How, codebase_of, find_deltas, find_exports, is_constructor
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.facts import MODULE
from sizecheck_core._internal.subject import Subject
from sizecheck_core._internal.text import shared_length


@frozen
class Place:
    path: str
    line: int


@frozen
class ChangedSymbol:
    name: str
    file_path: str
    change: How
    used_by: Annotated[tuple[str, ...], "Unchanged files that still use a removed or re-signed symbol"]
    used_at: Annotated[tuple[Place, ...], "The first use in each of them"]
    breaking: Annotated[bool, "Whether a use that was right before may now be wrong"]
    old_signature: str | None
    new_signature: str | None


def find_symbols(subject: Subject) -> list[ChangedSymbol]:
    """Those that leave users behind come first."""
    code, exports = codebase_of(subject), subject.shared(find_exports)
    changed = {path for file in subject.files for path in (file.path, file.path_before)}
    if losing := [file for file in subject.files if any(one.how == "removed" for one in exports.get(file.path, ()))]:
        code.before.search(file.path_before for file in losing)
    symbols = []
    for path, delta in subject.shared(find_deltas).items():
        for export in exports.get(path, ()):
            uses = _uses(code, delta.file, export, changed) if export.how in ("removed", "signature") else []
            symbol = _symbol(path, export, _that_call_it(code.after, export, uses))
            symbols.append(evolve(symbol, breaking=False) if _calls_still_fit(code.after, symbol, export) else symbol)
        if delta.file.old_path and not subject.is_test(path):
            symbols += _left_by_move(code, delta.file.old_path, changed)
    return sorted(symbols, key=_urgency)


def _urgency(symbol: ChangedSymbol) -> tuple[object, ...]:
    order = ("removed", "signature", "body", "added").index(symbol.change)
    return not (symbol.breaking and symbol.used_by), -len(symbol.used_by), order, symbol.file_path, symbol.name


def _symbol(path: str, export: Export, uses: Iterable[Use]) -> ChangedSymbol:
    difference, first = export.difference, _first_lines(uses)
    old, new = None, None
    if export.how == "signature" and difference.old and difference.new:
        was, now = difference.old.signatures, difference.new.signatures
        old, new = (next((one for one in side if one not in other), None) for side, other in ((was, now), (now, was)))
    name = difference.definition.owner if export.name == "default" else export.name
    breaking = export.how == "removed" or (export.how == "signature" and difference.breaks_callers)
    return ChangedSymbol(name, path, export.how, tuple(place.path for place in first), first, breaking, old, new)


def _first_lines(uses: Iterable[Use]) -> tuple[Place, ...]:
    first: dict[str, int] = {}
    for use in sorted(uses, key=lambda use: (use.path, use.how == "import", use.line)):
        first.setdefault(use.path, use.line)
    return tuple(Place(path, line) for path, line in first.items())


def _uses(code: Codebase, file: FileChange, export: Export, changed: set[str]) -> list[Use]:
    definition = export.difference.definition
    graph, path = (code.before, file.path_before) if export.how == "removed" else (code.after, file.path)
    if not export.is_top_level:
        # The language supplies a `toString`, and a trait may supply its method or be derived.
        if export.how == "removed" and (definition.bases or "implicit" in definition.traits):
            return []
        if export.how == "removed" and _is_still_offered(
            code.after, file.path, definition.owner, definition.short_name
        ):
            return []
        return [
            use for use in member_uses(graph, path, definition.owner, definition.short_name) if use.path not in changed
        ]
    uses = [use for use in uses_of(graph, path, definition.owner) if use.path not in changed and use.how != "maybe"]
    if export.how == "signature":
        return [use for use in uses if use.how != "import"]
    return [use for use in uses if not _still_resolves(code.after, use, export.name, file.path)]


def _that_call_it(graph: Graph, export: Export, uses: list[Use]) -> list[Use]:
    """Naming a class is not calling its constructor, and a call may be to an overload that is still there."""
    difference = export.difference
    counts = {len(shape) - 1 for shape in difference.lost_shapes}
    by_count = bool(uses) and graph.language(uses[0].path).has_overloads and difference.definition.kind == "member"
    is_call_only = "apart" in difference.definition.traits  # a field may have the same name
    if not uses or not (is_constructor(difference) or by_count or is_call_only):
        return uses
    is_open = not by_count or any(shape[-1].endswith("=") for shape in difference.lost_shapes)
    name = export.name.rpartition(".")[2]
    calls = []
    for file, text in graph.tree.texts({use.path for use in uses}).items():
        bases = (base for found in graph.scope(file).own_definitions for base in found.bases)
        is_heir = is_constructor(difference) and any(base.rpartition(".")[2] == name for base in bases)
        spellings = {name, *(link.alias for link in graph.links(file) if link.name == name), *["super"][:is_heir]}
        lines = (
            line for spelling in spellings for line, count in calls_of(text, spelling) if is_open or count in counts
        )
        calls += [Use(file, MODULE, line, "name") for line in lines]
        calls += [use for use in uses if use.path == file and is_heir and not by_count]
    return calls


def _calls_still_fit(graph: Graph, symbol: ChangedSymbol, export: Export) -> bool:
    """Whether every user passes only leading arguments that are as they were, and nothing after those is required."""
    old, new = export.difference.old, export.difference.new
    if not (symbol.breaking and symbol.used_by and old and new and len(old.shapes) == len(new.shapes) == 1):
        return False
    (was,), (now,) = old.shapes, new.shapes
    same = shared_length(was, now)
    if not same or not all(name.endswith("=") for name in now[same:]):
        return False
    lost = [name.strip("*=") for name in was[same:] if name not in now]
    most = len([name for name in was[1:same] if name not in ("self", "cls")])
    for file, text in graph.tree.texts(symbol.used_by).items():
        name = symbol.name.rpartition(".")[2]
        spellings = {name, *(link.alias for link in graph.links(file) if link.name == name)}
        counts = [count for spelling in spellings for _, count in calls_of(text, spelling)]
        if not counts or max(counts) > most or any(re.search(rf"\b{re.escape(keyword)}=", text) for keyword in lost):
            return False
    return True


def member_uses(graph: Graph, path: str, owner: str, member: str) -> Iterator[Use]:
    """Types are not inferred, so these are the uses of `.member` in files that also name the class."""
    files = {use.path for use in uses_of(graph, path, owner) if graph.mentions(use.path, member)}
    for file in sorted(files):
        scope = graph.scope(file)
        if (
            not any(found.kind == "member" and found.short_name == member for found in scope.own_definitions)
            or file == path
        ):
            yield from (Use(file, user, line, "name") for user, line in scope.member_users(member).items())


def _is_still_offered(graph: Graph, path: str, owner: str, member: str) -> bool:
    """Whether a method that left a class may have moved to a base class, or to another file of the package."""
    if path not in graph.sources:
        return False
    pending = [(path, owner)]
    for file, name in pending:
        definitions = graph.scope(file).definitions
        if f"{name}.{member}" in definitions:
            return True
        for base in definitions[name].bases if name in definitions else ():
            origin = origin_of(graph, file, base)
            if origin is None:
                return True
            pending += [origin] if origin not in pending else []
    siblings = graph.tree.words.files_with(f"{owner} {member}") if graph.language(path).members_are_apart else ()
    return any(f"{owner}.{member}" in graph.scope(other).definitions for other in siblings)


def _still_resolves(graph: Graph, use: Use, name: str, old_home: str) -> bool:
    """Whether the name has only moved, and its user finds it in its new place."""
    if use.path not in graph.sources:
        return False
    scope = graph.scope(use.path)
    chains = scope.definitions[use.user].uses if use.how != "import" and use.user in scope.definitions else {}
    spellings = (
        [use.user]
        if use.how == "import"
        else [chain for chain, line in chains.items() if line == use.line and _may_mean(graph, use.path, chain, name)]
    )
    spellings += [link.alias for link in graph.links(use.path) if link.name == name]
    origins = filter(None, (origin_of(graph, use.path, spelling) for spelling in spellings))
    return any(file not in (old_home, use.path) for file, _ in origins)


def _may_mean(graph: Graph, path: str, chain: str, name: str) -> bool:
    return name in chain.split(".") or any(step == name for _, step in trail_of(graph, path, chain))


def _left_by_move(code: Codebase, old_path: str, changed: set[str]) -> Iterator[ChangedSymbol]:
    """A renamed file's exports are unchanged, but they are gone for anyone who still imports the old path."""
    if not language_of(old_path) or old_path not in code.before.sources:
        return
    if changed.issuperset(code.before.dependents(old_path, through_parents=False)):
        return
    for definition in code.before.scope(old_path).own_definitions:
        for name in definition.public_names[:1] if definition.kind != "member" else ():
            uses = (use for use in uses_of(code.before, old_path, definition.name) if use.path not in changed)
            left = [use for use in uses if use.how != "maybe" and not _still_resolves(code.after, use, name, old_path)]
            if first := _first_lines(left):
                yield ChangedSymbol(
                    definition.name, old_path, "removed", tuple(place.path for place in first), first, True, None, None
                )
