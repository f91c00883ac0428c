"""The tests that start a whole application, and so may run code that only its framework knows of."""

from collections.abc import Iterator

from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.files import names
from sizecheck_core._internal.index.index import Index


def starting_the_application(index: Index, path: str) -> Iterator[Symbol]:
    """The code, in tests and their helpers, that starts one which the source file may be a part of."""
    sources = index.sources
    if path not in sources or _is_for_tests(index, path):
        return
    for words in sources.language(path).application_starters:
        for other in index.tree.words.files_with(words):
            if other in sources and _is_for_tests(index, other) and index.projects.can_reach(other, path):
                starters = [user for user, _ in index.scopes[other].references_with(words.split()[-1])]
                yield from starters or [Symbol(other)]


def _is_for_tests(index: Index, path: str) -> bool:
    return path in index.sources.tests or names.is_test(path)
