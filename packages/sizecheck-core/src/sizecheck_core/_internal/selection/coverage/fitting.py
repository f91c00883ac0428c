"""Signs that a recording was made at another commit, or in a way that loses runs."""

from sizecheck_core._internal.code.model import CALLABLES, Kind, Symbol
from sizecheck_core._internal.index.digesting import MOST_BYTES
from sizecheck_core._internal.selection.coverage.names import TestNames
from sizecheck_core._internal.selection.coverage.recording import OUTSIDE_TESTS, Lines, numbers_in
from sizecheck_core._internal.selection.coverage.runs import Runs

_TESTS_SURE_TO_OVERLAP = 20


def misfits(runs: Runs) -> list[str]:
    """The source files in which lines are recorded that hold no code. This parses nothing."""
    texts = runs.index.tree.texts(sorted(path for path in runs.files if path in runs.index.sources))
    whole = {path: text for path, text in texts.items() if len(text.encode()) < MOST_BYTES}
    return [path for path, text in whole.items() if not _lines_fit(path, text, runs.files[path].listed)]


def _lines_fit(path: str, text: str, listed: Lines) -> bool:
    """Some tools list every line of a block or of the file, so only the ends of a run of lines have to be code."""
    rows = text.removesuffix("\n").split("\n")
    numbers = set(numbers_in(listed))
    if max(numbers, default=0) > len(rows):
        return False
    comment = "# " if path.endswith(".py") else "//"
    for number in numbers - {1, len(rows)}:
        row = rows[number - 1].strip()
        if (not row or row.startswith(comment)) and not {number - 1, number + 1} <= numbers:
            return False
    return True


def definitions_fit(runs: Runs, path: str) -> bool:
    """A closer look at one file, in which the lines may have moved from one function to another."""
    definitions = runs.index.scopes[path].definitions.values()
    for written, line in runs.files[path].functions:
        namesakes = [one for one in definitions if one.name == written.rpartition(".")[2] and one.kind in CALLABLES]
        around = runs.index.scopes[path].at_line(line)
        if namesakes and not any(one.holds_line(line) for one in namesakes) and not around.names[1:]:
            return False
    return not path.endswith(".py") or _all_were_defined(runs, path)


def _all_were_defined(runs: Runs, path: str) -> bool:
    """Loading a Python module runs each `def` and `class` that is not indented."""
    measured, rows = runs.files[path], runs.index.tree.text(path).split("\n")
    defined = []
    for names, definition in runs.index.scopes[path].definitions.items():
        if definition.kind in (Kind.FUNCTION, Kind.TYPE) and not rows[definition.line - 1][:1].isspace():
            defined.append(runs.lines_of(Symbol(path, names)))
    was_loaded = any(lines & measured.runs.get(OUTSIDE_TESTS, 0) for lines in defined)
    return not was_loaded or all(lines & measured.listed for lines in defined)


def has_only_first_runs(runs: Runs, names: TestNames) -> bool:
    """Whether each line is put down to just one test, as by a tracer that stops watching a line once it has run."""
    for measured in runs.files.values():
        seen = 0
        for lines in measured.runs.values():
            if seen & lines:
                return False
            seen |= lines
    recorded = {context.name for context in runs.contexts}
    if len(recorded) >= _TESTS_SURE_TO_OVERLAP:
        return True
    return any(_lacks_a_call(runs, names, test) for name in recorded for test in names.meaning(name))


def _lacks_a_call(runs: Runs, names: TestNames, test: Symbol) -> bool:
    """Whether a test calls a function that only others are said to have run."""
    for use in runs.index.uses_in(test):
        contexts = runs.calling(use.used) if use.call else ()
        runners = {runner for context in contexts for runner in names.meaning(context.name)}
        if runners and test not in runners:
            return True
    return False
