"""Ruby's projects."""

import re
from collections.abc import Iterable, Sequence

from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner


class RubyProjects(BuildSystem):
    manifests = ("Gemfile",)
    build_files = re.compile(r"Gemfile")

    def is_test(self, path: str) -> bool:
        return re.search(r"_(?:spec|test)\.rb$", path) is not None

    def runners(self, test: Chosen) -> Sequence[Runner]:
        return ()

    def names_of(self, root: str) -> Iterable[str]:
        return ()

    def load_path(self, path: str) -> Sequence[str]:
        """The folders in which a `require` in this file is looked up, in order."""
        return ("lib/", "spec/", "test/")
