"""A recording, laid over the commit at which it was made."""

from functools import cached_property, reduce
from operator import or_

from sizecheck_core._internal.code.model import CALLABLES, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.selection.coverage.bodies import Bodies
from sizecheck_core._internal.selection.coverage.paths import local_paths
from sizecheck_core._internal.selection.coverage.recording import (
    Context,
    Lines,
    Measured,
    Recording,
    lines_from,
    numbers_in,
)

_TESTS_SURE_TO_OVERLAP = 20


class Runs:
    """`index` is of that commit."""

    def __init__(self, recording: Recording, index: Index) -> None:
        self.index = index
        self.bodies = Bodies(index.sources)
        self._known: dict[tuple[str, Lines], set[Context]] = {}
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
        return self._running(function.path, reduce(or_, (body.lines for body in self.bodies.of(function)), 0))

    def touching(self, symbol: Symbol) -> set[Context]:
        """Those that ran any line of a definition, if only to define it."""
        return self._running(symbol.path, self.lines_of(symbol))

    def lines_of(self, symbol: Symbol) -> Lines:
        definition = self.index.definition(symbol)
        lines = 0
        for span in definition.spans if definition else ():
            lines |= lines_from(span.line, span.end_line)
        return lines

    def _running(self, path: str, lines: Lines) -> set[Context]:
        if (path, lines) not in self._known:
            runs = self.files[path].runs if path in self.files else {}
            self._known[path, lines] = {context for context, ran in runs.items() if ran & lines}
        return self._known[path, lines]

    def misfits(self) -> list[str]:
        """The source files that plainly were not as they are at this commit."""
        texts = self.index.tree.texts(sorted(path for path in self.files if path in self.index.sources))
        return [path for path, text in texts.items() if not _fits(self.files[path].listed, text)]

    def has_only_first_runs(self) -> bool:
        """Whether each line is put down to just one test, as by a tracer that stops watching a line once it has run."""
        if len({context.name for context in self.contexts}) < _TESTS_SURE_TO_OVERLAP:
            return False
        for measured in self.files.values():
            seen = 0
            for lines in measured.runs.values():
                if seen & lines:
                    return False
                seen |= lines
        return True


def _fits(listed: Lines, text: str) -> bool:
    """Some tools list every line of a block, so a line without code is wrong only at the edge of a run of them."""
    rows = text.split("\n")
    numbers = set(numbers_in(listed))
    if max(numbers, default=0) > len(rows):
        return False
    edges = (number for number in numbers if not {number - 1, number + 1} <= numbers)
    return all(_has_code(rows[number - 1]) for number in edges if 1 < number < len(rows) - 1)


def _has_code(row: str) -> bool:
    return bool(row.strip()) and not row.lstrip().startswith(("# ", "//"))
