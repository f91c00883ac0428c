"""Which file a Python module's name means. `sys.path` is not known, so the importer's own project is tried first."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from sizecheck_core._internal.basics.paths import as_folder, closest, folder_name, folder_of, folders_above, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.python.roots import Mount
from sizecheck_core._internal.projects.python.search_path import SearchPath, holds_python

_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class Modules:
    """A location is a module's path without its extension. It may be a folder with no `__init__.py`."""

    def __init__(self, tree: Tree, search_path: SearchPath) -> None:
        self._tree = tree
        self.search_path = search_path
        self._offered: dict[str, list[Mount]] = {}
        self._locations: dict[tuple[str, str], str | None] = {}
        self._files: dict[str, str | None] = {}
        self._packages: dict[str, list[str]] = {}

    def locate(self, spec: str, importer: str) -> str | None:
        key = (importer if importer in self.search_path.editors else folder_of(importer), spec)
        if key not in self._locations:
            find = self._relative if spec.startswith(".") else self._absolute
            self._locations[key] = find(spec, importer)
        return self._locations[key]

    def file_at(self, location: str) -> str | None:
        if location not in self._files:
            self._files[location] = self._tree.first_of((location + form).lstrip("/") for form in _FORMS)
        return self._files[location]

    def files_of(self, specs: Iterable[str], importer: str) -> list[str]:
        """For those that are in the repository."""
        locations = (self.locate(spec, importer) for spec in specs if spec)
        return [path for location in locations if location is not None and (path := self.file_at(location))]

    def exists(self, location: str) -> bool:
        return bool(self.file_at(location)) or holds_python(self._tree, as_folder(location))

    def packages_above(self, path: str) -> list[str]:
        folder = folder_of(path)
        if folder not in self._packages:
            packages = (f"{above}__init__.py" for above in folders_above(path))
            self._packages[folder] = [package for package in packages if package in self._tree.files]
        return self._packages[folder]

    def names_of_package(self, path: str) -> list[str]:
        """What the last word of an import of an `__init__.py` may be."""
        renamed = (mount.package for mount in self._declared if mount.package and mount.folder == folder_of(path))
        return [folder_name(path), *(package.rpartition(".")[2] for package in renamed)]

    def is_local(self, spec: str, importer: str) -> bool:
        """Whether the module ought to be in the repository."""
        top = spec.partition(".")[0]
        if top in sys.stdlib_module_names:
            return False
        locations = _locations(top, self.search_path.mounts_for(importer))
        return not top or any(f"{location}/__init__.py" in self._tree.files for location in locations)

    def _relative(self, spec: str, importer: str) -> str | None:
        name = spec.lstrip(".")
        levels_up = len(spec) - len(name) - 1
        location = join(folder_of(importer), "../" * levels_up + name.replace(".", "/"))
        return location if location is not None and self.exists(location) else None

    def _absolute(self, spec: str, importer: str) -> str | None:
        spec = spec.rstrip(".")
        top = spec.partition(".")[0]
        if top in sys.stdlib_module_names:
            # Only a script's neighbour hides the standard library.
            neighbour = folder_of(importer) + spec.replace(".", "/")
            return neighbour if not self.packages_above(importer) and self.file_at(neighbour) else None
        near = _locations(spec, self.search_path.mounts_for(importer))
        for location in near:
            if self.file_at(location):
                return location
        far = _locations(spec, self._mounts_offering(top))
        if modules := list(filter(self.file_at, far)):
            return closest(modules, importer)[0]
        return next(filter(self.exists, [*near, *far]), None)  # a namespace package

    def _mounts_offering(self, top: str) -> list[Mount]:
        """Where other projects in the repository, and packages that belong to none, offer a top-level name."""
        if top not in self._offered:
            mounts = {mount for mount in self._declared_by_top.get(top, ()) if self._offers(mount, top)}
            for package in self._packages_by_name.get(top, ()):
                if self.packages_above(package) == [package]:
                    mounts.add(Mount("", folder_of(folder_of(package)[:-1])))
            self._offered[top] = sorted(mounts)
        return self._offered[top]

    def _offers(self, mount: Mount, top: str) -> bool:
        return mount.package.partition(".")[0] == top if mount.package else self.exists(mount.folder + top)

    @cached_property
    def _declared(self) -> list[Mount]:
        return list(chain.from_iterable(self.search_path.declared.values()))

    @cached_property
    def _declared_by_top(self) -> dict[str, list[Mount]]:
        """Under each top-level name that they may offer, so that no import has to ask every project."""
        by_top = defaultdict(list)
        for mount in set(self._declared):
            names = [mount.package] if mount.package else self._tree.names_in(mount.folder)
            for top in {name.partition(".")[0] for name in names}:
                by_top[top].append(mount)
        return by_top

    @cached_property
    def _packages_by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._tree.named("__init__.py"):
            by_name[folder_name(path)].append(path)
        return by_name


def _locations(spec: str, mounts: Iterable[Mount]) -> list[str]:
    """Where each would have the module."""
    locations = []
    for package, folder in mounts:
        if not package or f"{spec}.".startswith(f"{package}."):
            inside = spec.removeprefix(package).lstrip(".")
            locations.append((folder + inside.replace(".", "/")).removesuffix("/"))
    return locations
