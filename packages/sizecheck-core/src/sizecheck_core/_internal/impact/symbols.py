"""Changed exports, with the unchanged files that still use those that were removed or re-signed."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.graph.codebase import Codebase
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.graph.usage import Use, origin_of, trail_of, uses_of
from sizecheck_core._internal.impact.calls import calls_still_fit, that_call_it
from sizecheck_core._internal.impact.deltas import Export, How, codebase_of, find_deltas, find_exports
from sizecheck_core._internal.languages import language_of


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
            symbols.append(_symbol(code.after, path, export, that_call_it(code.after, export, uses)))
        if delta.file.old_path and not subject.is_test(path):
            symbols += _left_by_move(code, delta.file.old_path, changed)
    return sorted(symbols, key=_urgency)


def _urgency(symbol: ChangedSymbol) -> tuple[object, ...]:
    order = ("removed", "signature", "body", "added").index(symbol.change)
    return not (symbol.breaking and symbol.used_by), -len(symbol.used_by), order, symbol.file_path, symbol.name


def _symbol(graph: Graph, path: str, export: Export, uses: Iterable[Use]) -> ChangedSymbol:
    difference, first = export.difference, _first_lines(uses)
    old, new = None, None
    if export.how == "signature" and difference.old and difference.new:
        was, now = difference.old.signatures, difference.new.signatures
        old, new = (next((one for one in side if one not in other), None) for side, other in ((was, now), (now, was)))
    name = difference.definition.owner if export.name == "default" else export.name
    users = tuple(place.path for place in first)
    misfits = export.how == "signature" and difference.breaks_callers and not calls_still_fit(graph, export, users)
    return ChangedSymbol(name, path, export.how, users, first, export.how == "removed" or misfits, old, new)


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
        owner, member = definition.owner, definition.short_name
        if export.how == "removed" and _is_still_offered(code.after, file.path, owner, member):
            return []
        return [use for use in _member_uses(graph, path, owner, member) if use.path not in changed]
    uses = [use for use in uses_of(graph, path, definition.owner) if use.path not in changed and use.how != "maybe"]
    if export.how == "signature":
        return [use for use in uses if use.how != "import"]
    return [use for use in uses if not _still_resolves(code.after, use, export.name, file.path)]


def _member_uses(graph: Graph, path: str, owner: str, member: str) -> Iterator[Use]:
    """Types are not inferred, so these are the uses of `.member` in files that also name the class."""
    files = {use.path for use in uses_of(graph, path, owner) if graph.mentions(use.path, member)}
    for file in sorted(files):
        scope = graph.scope(file)
        has_its_own = any(found.kind == "member" and found.short_name == member for found in scope.own_definitions)
        if file == path or not has_its_own:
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
