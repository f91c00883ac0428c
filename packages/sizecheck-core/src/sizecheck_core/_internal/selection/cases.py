"""The single tests that a search arrives at."""

from collections.abc import Iterable

from sizecheck_core._internal.code.model import Names, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.projects.build_system import EXAMPLES, Chosen


def case_around(index: Index, symbol: Symbol) -> Symbol:
    """The innermost test or group that a command can name, and that holds a definition. Otherwise its file."""
    if symbol.names == EXAMPLES:
        return symbol
    while symbol.names:
        definition = index.definition(symbol)
        if definition and index.sources.build(symbol.path).is_case(symbol.path, definition):
            break
        symbol = symbol.parent
    return symbol


def chosen_among(cases: Iterable[Symbol]) -> dict[str, Chosen]:
    """By file. A group stands for the tests in it, and a file for all."""
    by_file: dict[str, set[Names]] = {}
    for case in cases:
        by_file.setdefault(case.path, set()).add(case.names)
    chosen = {}
    for path, names in by_file.items():
        outermost = [one for one in names if not any(one[:depth] in names for depth in range(len(one)))]
        chosen[path] = Chosen(path, None if () in names else tuple(sorted(outermost)))
    return chosen
