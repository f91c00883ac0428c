"""Following imports to the end."""

from collections.abc import Sequence

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.languages import language_of


def loaders_of(graph: Graph, paths: Sequence[str]) -> dict[str, tuple[str, int]]:
    """Every file that loads one of `paths`, however indirectly: which one, and in how many hops."""
    return dict(graph.remember(("loaders", list(paths)), lambda: _search(graph, paths))) if paths else {}


def _search(graph: Graph, paths: Sequence[str]) -> dict[str, tuple[str, int]]:
    found = {path: (path, 0) for path in paths}
    level, compiled = list(found), set()
    while level:
        graph.search(level)
        previous, level = level, []
        for path in previous:
            start, hops = found[path]
            others = list(graph.dependents(path))
            others += graph.tests_built_by(path) if graph.sets_up_tests(path) else []
            package = (folder_of(path), path in graph.tests)
            if (
                path in graph.sources
                and (language := graph.language(path)).compiles_by_folder
                and package not in compiled
            ):
                compiled.add(package)
                siblings = graph.tree.folders[folder_of(path)]
                others += [
                    other for other in siblings if language_of(other) == language.name and language.sees(other, path)
                ]
            for other in others:
                if other not in found:
                    found[other] = start, hops + 1
                    level.append(other)
    return found
