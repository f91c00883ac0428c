"""Test files that run changed code as they load, and so fail as a whole with it."""

from collections.abc import Iterable, Iterator

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import CALLABLES, Kind, Role, Symbol
from sizecheck_core._internal.index.index import Index, Use
from sizecheck_core._internal.selection.search import Search


def loading_with(index: Index, search: Search, seeds: Iterable[Symbol]) -> set[str]:
    """Only plain calls are followed, since a value that is made while loading has its methods called by the tests."""
    files = set()

    def callers_of(symbol: Symbol) -> Iterator[Symbol]:
        definition = index.definition(symbol)
        if definition and Role.CONSTRUCTOR in definition.roles:
            yield from search.steps[symbol].users
        elif definition and definition.kind in (Kind.FUNCTION, Kind.TYPE) and not search.steps[symbol].widens:
            for use in search.stepper.uses_of(symbol):
                if use.call and use.user.path in index.sources.tests and _is_made_on_loading(index, use):
                    files.add(use.user.path)
                elif use.user in search.steps and (use.call or symbol in index.ancestors(use.user).types):
                    yield use.user

    walk(seeds, callers_of)
    return files


def _is_made_on_loading(index: Index, use: Use) -> bool:
    scope = index.scopes[use.user.path]
    user = scope.definitions[use.user.names]
    if user.kind is Kind.TEST or Role.ENTRY_POINT in user.roles or scope.holder_of_local(user.names):
        return False
    is_decorator = bool(user.signatures) and use.line < user.signatures[0].line
    return user.kind not in CALLABLES or is_decorator
