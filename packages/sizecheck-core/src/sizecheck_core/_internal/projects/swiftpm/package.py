"""A package's targets: the files that each holds, and the others that it depends on."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from sizecheck_core._internal.basics.paths import as_folder, file_name, folders_above, join
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.swiftpm.manifest import Declaration, Manifest

MANIFEST = re.compile(r"Package(?:@swift-[\d.]+)?\.swift")

_SOURCE_FOLDERS = ("Sources/", "Source/", "src/", "srcs/")
_DEFAULT_FOLDERS = {"testTarget": ("Tests/", *_SOURCE_FOLDERS), "plugin": ("Plugins/",)}


class Package:
    """The toolchain decides which of its manifests counts, so here all of them do."""

    def __init__(self, tree: Tree, root: str) -> None:
        self._tree = tree
        self._root = root
        paths = (path for path in tree.directly_in(root) if MANIFEST.fullmatch(file_name(path)))
        self.manifests = {path: Manifest(text) for path, text in tree.texts(paths).items()}
        self._targets = [target for manifest in self.manifests.values() for target in manifest.targets]
        self.has_unread_targets = any(manifest.has_unread_targets for manifest in self.manifests.values())
        self.targets_of = cache(self._targets_of)
        self.needed_by = cache(self._needed_by)

    def local_packages(self) -> list[str] | None:
        """Their folders. None if they cannot be told."""
        folders = []
        for manifest in self.manifests.values():
            if manifest.is_broken or None in manifest.local_packages:
                return None
            folders += [join(self._root, path) for path in filter(None, manifest.local_packages)]
        return [as_folder(folder) for folder in folders if folder is not None]

    def _targets_of(self, path: str) -> list[Declaration]:
        """Several may share a folder, and divide it by `sources` and `exclude`."""
        if path in self.manifests:
            return []
        for folder in folders_above(path):
            if holders := [target for target in self._by_folder.get(folder, ()) if _holds(target, folder, path)]:
                return holders
        return []

    @cached_property
    def _by_folder(self) -> dict[str, list[Declaration]]:
        by_folder: dict[str, list[Declaration]] = {}
        for target in self._targets:
            folder = self._default_folder(target) if target.path is None else join(self._root, target.path)
            if folder is not None:
                by_folder.setdefault(as_folder(folder), []).append(target)
        return by_folder

    def _default_folder(self, target: Declaration) -> str | None:
        """The only target of its kind may also have the whole of `Sources` or `Tests`.

        `Tests` is tried for any kind, since `target` may be a function of the manifest's own.
        """
        usual = _DEFAULT_FOLDERS.get(target.kind, _SOURCE_FOLDERS)
        for parent in *usual, "Tests/":
            if self._tree.below(f"{self._root}{parent}{target.name}/"):
                return self._root + parent + target.name
        alike = {other.name for other in self._targets if _DEFAULT_FOLDERS.get(other.kind, _SOURCE_FOLDERS) == usual}
        if len(alike) > 1 or self.has_unread_targets:
            return None
        return next((self._root + parent[:-1] for parent in usual if self._tree.below(self._root + parent)), None)

    def _needed_by(self, name: str) -> frozenset[str]:
        """The names of a target and of all that it depends on, however indirectly."""
        return frozenset(walk([name], self._dependencies_of))

    def _dependencies_of(self, name: str) -> Iterable[str]:
        """Every target, where they cannot be told. An unknown name may be that of a target which could not be read."""
        declared = [target.dependencies for target in self._targets if target.name == name]
        if None in declared or (not declared and self.has_unread_targets):
            return [target.name for target in self._targets]
        return frozenset[str]().union(*filter(None, declared))


def _holds(target: Declaration, folder: str, path: str) -> bool:
    return not _is_among(path, folder, target.exclude) and _is_among(path, folder, target.sources or ["."])


def _is_among(path: str, folder: str, places: Iterable[str]) -> bool:
    """Each place is a file or a folder, from `folder`."""
    joined = (join(folder, place) for place in places)
    return any(f"{path}/".startswith(as_folder(place)) for place in joined if place is not None)
