"""A recording, laid over the commit at which it was made."""

from collections.abc import Collection
from functools import cached_property, reduce
from operator import or_

from sizecheck_core._internal.code.model import CALLABLES, Kind, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.selection.coverage.bodies import Bodies
from sizecheck_core._internal.selection.coverage.paths import local_paths
from sizecheck_core._internal.selection.coverage.recording import (
    Context,
    Lines,
    Measured,
    Recording,
    lines_from,
)


class Runs:
    """`index` is of that commit."""

    def __init__(self, recording: Recording, index: Index) -> None:
        self.index = index
        self.bodies = Bodies(index.sources)
        self.files: dict[str, Measured] = {}
        for recorded, path in local_paths(recording, index.tree.files).items():
            self.files.setdefault(path, Measured()).merge(recording[recorded])

    @cached_property
    def contexts(self) -> set[Context]:
        """Those that ran any of the repository's code."""
        return {context for measured in self.files.values() for context in measured.runs}

    def calling(self, function: Symbol) -> set[Context]:
        """Those that ran its body. There are none for what is not a function."""
        definition = self.index.definition(function)
        if definition is None or definition.kind not in CALLABLES:
            return set()
        return self.running(function.path, reduce(or_, (body.lines for body in self.bodies.of(function)), 0))

    def touching(self, symbol: Symbol) -> set[Context]:
        """Those that ran any line of a definition, if only to define it. The definitions inside it do not count."""
        lines = own = self.lines_of(symbol)
        for names, inner in self.index.scopes[symbol.path].definitions.items():
            if names and names[:-1] == symbol.names and inner.kind is not Kind.ATTRIBUTE:
                own &= ~self.lines_of(symbol.child(inner.name))
        return self.running(symbol.path, own or lines)

    def files_idle_in(self, contexts: Collection[Context]) -> set[str]:
        """Those that were seen to run, but only at other times."""
        active = (path for path, measured in self.files.items() if measured.runs)
        return {path for path in active if self.files[path].runs.keys().isdisjoint(contexts)}

    def lines_of(self, symbol: Symbol) -> Lines:
        definition = self.index.definition(symbol)
        lines = 0
        for span in definition.spans if definition else ():
            lines |= lines_from(span.line, span.end_line)
        return lines

    def running(self, path: str, lines: Lines) -> set[Context]:
        runs = self.files[path].runs if path in self.files else {}
        return {context for context, ran in runs.items() if ran & lines}
