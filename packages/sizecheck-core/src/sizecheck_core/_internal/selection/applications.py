"""The tests that start a whole application, and so may run code that only its framework knows of."""

from collections.abc import Iterator

from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.files import names
from sizecheck_core._internal.index.index import Index


def starting_the_application(index: Index, path: str) -> Iterator[Symbol]:
    """The test files, and their helpers, that start one which the source file may be a part of."""
    sources = index.sources
    if path not in sources or path in sources.tests or names.is_test(path):
        return
    for words in sources.language(path).application_starters:
        for other in index.tree.words.files_with(words):
            is_for_tests = other in sources.tests or (other in sources and names.is_test(other))
            if is_for_tests and index.projects.can_reach(other, path):
                yield Symbol(other)
