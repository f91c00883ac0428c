""".NET's projects."""

import re
from collections.abc import Iterable, Sequence

from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner

TEST_ATTRIBUTE = re.compile(r"(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|\w*TestMethod)(?:Attribute)?")


class DotnetProjects(BuildSystem):
    manifests = ()
    build_files = re.compile(r".*\.csproj")

    def is_test(self, path: str) -> bool:
        return re.search(r"Tests?\.cs$", path) is not None

    def runners(self, test: Chosen) -> Sequence[Runner]:
        return ()

    def names_of(self, root: str) -> Iterable[str]:
        return ()

    def can_use(self, user: str, path: str) -> bool:
        """False only if no project that compiles `user` compiles `path` too, or refers to one that does."""
        return True

    def usings_of(self, path: str) -> Iterable[str]:
        """What the project files make it use, each as it would be written after `global using`."""
        return ()
