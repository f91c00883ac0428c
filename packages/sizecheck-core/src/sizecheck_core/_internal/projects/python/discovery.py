"""How unittest finds tests, as Django's runner does too."""

import sys
from abc import ABC
from collections.abc import Iterator
from fnmatch import fnmatchcase

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.projects.build_system import Chosen
from sizecheck_core._internal.projects.python.markers import HAS_TEST_METHODS
from sizecheck_core._internal.projects.python.suite import Suite, parts_to_name

DEFAULT_PATTERN = "test*.py"


class DiscoveredSuite(Suite, ABC):
    declared_pattern = ""

    def pattern_for(self, path: str) -> str | None:
        """The one that finds a file. Where the project declares none, it may be any of the usual ones."""
        name = file_name(path)
        if self.declared_pattern:
            return self.declared_pattern if fnmatchcase(name, self.declared_pattern) else None
        if name.startswith("test"):
            # Not testing.py or testcases.py, if they only hold what tests build on.
            is_plainly_named = name.startswith(("test_", "tests", "test."))
            return DEFAULT_PATTERN if is_plainly_named or self.tree.words.has(path, HAS_TEST_METHODS) else None
        return next((f"*{ending}" for ending in ("_test.py", "_tests.py") if name.endswith(ending)), None)

    def top_of(self, path: str) -> str:
        """The highest folder from which discovery comes to a file, since it enters only packages."""
        top = folder_of(path)
        while len(top) > len(self.folder) and f"{top}__init__.py" in self.tree.files:
            top = folder_of(top[:-1])
        return top

    def imports_from(self, folder: str, path: str) -> bool:
        """Whether a file imports a module that is only found with `folder` on `sys.path`."""
        if folder == self.folder:
            return False
        for imported in self.tree.outline(path).imports:
            top = imported.spec.partition(".")[0]
            is_there = top and top not in sys.stdlib_module_names and self.modules.file_at(folder + top)
            if is_there and not self.modules.file_at(self.folder + top):
                return True
        return False


def module_name(path: str, top: str) -> str:
    return path.removeprefix(top).removesuffix(".py").replace("/", ".")


def has_module_name(path: str, top: str) -> bool:
    """Such that it can be imported, and cannot be taken for an option."""
    relative = path.removeprefix(top).removesuffix(".py")
    return "." not in relative and not relative.startswith("-")


def dotted_names(test: Chosen, top: str) -> Iterator[str]:
    for case in parts_to_name(test):
        yield ".".join([module_name(test.path, top), *case])
