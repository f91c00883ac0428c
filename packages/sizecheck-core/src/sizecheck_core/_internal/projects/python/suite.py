"""What pytest, unittest and Django's runner each have to tell."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.code.markers import HAS_TESTS
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import EXAMPLES, Chosen, Runner
from sizecheck_core._internal.projects.python.cases import Cases, Naming
from sizecheck_core._internal.projects.python.conftests import Conftests
from sizecheck_core._internal.projects.python.launcher import python_for
from sizecheck_core._internal.projects.python.modules import Modules


class Code(NamedTuple):
    """The readers that all suites of a tree share."""

    tree: Tree
    modules: Modules
    cases: Cases
    conftests: Conftests


class Suite(ABC):
    """The tests that one runner finds from one folder."""

    naming = Naming()
    is_last_resort = False  # it has only the files that no other suite claims

    def __init__(self, code: Code, folder: str) -> None:
        self.tree, self.modules, self._cases, self.conftests = code
        self.folder = folder

    @abstractmethod
    def claims(self, path: str) -> bool:
        """Whether a file is named as its tests are."""

    def collects(self, path: str) -> bool:
        """Whether a file that it claims holds tests that it runs."""
        return self.tree.words.has(path, HAS_TESTS)

    @abstractmethod
    def runner(self, test: Chosen) -> Runner | None: ...

    @abstractmethod
    def loaded_for(self, test: str) -> Collection[str]: ...

    def cases_in(self, path: str) -> frozenset[Names]:
        return self._cases.of(path, self.naming)

    @cached_property
    def python(self) -> tuple[str, ...]:
        return python_for(self.tree, self.folder)


def parts_to_name(test: Chosen) -> Sequence[Names]:
    """Its cases, or else no names, which stand for the whole file. Only that runs its examples."""
    return [()] if test.cases is None or EXAMPLES in test.cases else test.cases
