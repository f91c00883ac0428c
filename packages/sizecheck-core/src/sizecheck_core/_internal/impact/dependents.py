"""The files that depend on the changed ones, hop by hop."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.graph.codebase import Codebase
from sizecheck_core._internal.impact.deltas import Delta

MANIFESTS = (
    *("pyproject.toml", "setup.py", "setup.cfg", "package.json", "go.mod", "Cargo.toml"),
    *("pom.xml", "build.gradle", "build.gradle.kts"),
)
_MOST_REASONS = 3


@frozen
class Via:
    from_: Annotated[str, "The file one hop nearer to the change"]
    line: Annotated[int, "Where the impacted file depends on it"]


@frozen
class ImpactedFile:
    path: str
    distance: Annotated[int, "Hops from a changed file"]
    via: tuple[Via, ...]


def direct_dependents(code: Codebase, deltas: Iterable[Delta]) -> dict[str, dict[str, int]]:
    """For each changed file that can affect others: its dependents, each with a line."""
    files = [delta.file for delta in deltas if not delta.is_inert]
    gone = {file.path: file.path_before for file in files if file.path_before not in code.listing and file.old_mode}
    current = code.after.dependents_of([file.path for file in files if file.path in code.listing])
    if gone:
        code.before.search(gone.values())
    found = {}
    for file in files:
        lines = code.before.dependents(gone[file.path]) if file.path in gone else {}
        lines |= current.get(file.path, {})
        found[file.path] = {path: line for path, line in lines.items() if path in code.listing and path != file.path}
    return found


def impacted_files(
    code: Codebase, changed: Iterable[str], direct: dict[str, dict[str, int]], depth: int
) -> list[ImpactedFile]:
    impacted = {path: ImpactedFile(path, 0, ()) for path in changed}
    expanded, hop = set(direct), direct
    for distance in range(1, depth + 1):
        reasons = defaultdict(list)
        for target, dependents in hop.items():
            for path, line in dependents.items():
                reasons[path].append((target, line))
        for path in reasons.keys() - impacted.keys():
            impacted[path] = ImpactedFile(
                path, distance, tuple(Via(*via) for via in sorted(reasons[path])[:_MOST_REASONS])
            )
        frontier = sorted(reasons.keys() - expanded)
        if distance == depth or not frontier:
            break
        expanded.update(frontier)
        # Everything in a package runs its `__init__.py`, which is news only when that file itself has changed.
        hop = code.after.dependents_of(frontier, through_parents=False)
    return sorted(impacted.values(), key=lambda file: (file.distance, file.path))


def module_of(code: Codebase, path: str) -> str:
    """The nearest folder with a manifest."""
    graph = code.after
    own = graph.language(path).module_of(path) if path in graph.sources else ""
    return (own or folder_of(graph.tree.nearest(path, *MANIFESTS) or "")).removesuffix("/") or "."
