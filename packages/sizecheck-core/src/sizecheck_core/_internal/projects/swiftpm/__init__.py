"""Swift's packages."""

import re
from collections.abc import Iterable, Sequence

from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner


class SwiftPackages(BuildSystem):
    manifests = ("Package.swift",)
    build_files = re.compile(r"Package\.swift")

    def is_test(self, path: str) -> bool:
        return re.search(r"Tests?\.swift$", path) is not None

    def runners(self, test: Chosen) -> Sequence[Runner]:
        return ()

    def names_of(self, root: str) -> Iterable[str]:
        return ()

    def module_of(self, path: str) -> str:
        """The name that imports the target which holds a file. Empty if no manifest says."""
        return ""
