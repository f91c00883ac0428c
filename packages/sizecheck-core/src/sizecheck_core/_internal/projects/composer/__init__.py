"""PHP's packages."""

import re
from collections.abc import Iterable, Sequence

from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner


class ComposerPackages(BuildSystem):
    manifests = ("composer.json",)
    build_files = re.compile(r"composer\.json")

    def is_test(self, path: str) -> bool:
        return re.search(r"Test\.php$", path) is not None

    def runners(self, test: Chosen) -> Sequence[Runner]:
        return ()

    def names_of(self, root: str) -> Iterable[str]:
        return ()

    def autoload_paths(self, name: str, user: str) -> Sequence[str]:
        """Where the PSR-4 and PSR-0 rules that hold for the file `user` look for a class, whether it is there or not."""
        return ()
