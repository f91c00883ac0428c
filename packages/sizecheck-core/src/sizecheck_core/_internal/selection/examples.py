"""The examples in documentation that a change can break. They are not parsed, so their words decide."""

from collections.abc import Collection, Iterable

from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.index.index import Index, Manner
from sizecheck_core._internal.selection.search import Search


def affected_examples(code: ChangedCode, search: Search) -> dict[str, str]:
    """Their files, each with its reason. Even a comment's edit counts here."""
    index = code.after
    files = index.sources.with_examples
    reasons = {path: "changed, and has examples that are run" for path in code.deltas if path in files}
    changed = [delta.path for delta in code.live]
    exposed = [path for path in files if any(_may_load(index, path, one) for one in changed)]
    if not exposed:
        return reasons
    for symbol in search.affected:
        if search.stepper.is_test_code(symbol):
            continue
        others = [path for path in exposed if path not in reasons and _may_load(index, path, symbol.path)]
        for path in others if search.steps[symbol].widens else _naming(index, symbol, others):
            reasons[path] = f"its examples may use {symbol.dotted or symbol.path}"
    return reasons


def _may_load(index: Index, path: str, used: str) -> bool:
    if path in index.sources and used in index.sources:
        return index.projects.can_reach(path, used)
    return True


def _naming(index: Index, symbol: Symbol, paths: Collection[str]) -> Iterable[str]:
    if not (paths and symbol.names):
        return ()
    uses = () if symbol.names[1:] else index.users_of(symbol)
    imports = (use for use in uses if use.manner is Manner.IMPORT)
    spellings = {symbol.name, *(use.user.name for use in imports)}
    sources = set().union(*map(index.tree.words.files_with, spellings))
    pages = index.tree.texts(path for path in paths if path not in index.sources)
    return [path for path in paths if path in sources or any(name in pages.get(path, "") for name in spellings)]
