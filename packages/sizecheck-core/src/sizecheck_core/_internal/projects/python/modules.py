"""Which file a Python module's name means. `sys.path` is not known, so the importer's own project is tried first."""

import sys
from collections import defaultdict
from functools import cached_property
from itertools import chain

from sizecheck_core._internal.basics.paths import as_folder, closest, folder_name, folder_of, folders_above, join
from sizecheck_core._internal.code.tree import Tree

_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class Modules:
    """A location is a module's path without its extension. It may be a folder with no `__init__.py`."""

    def __init__(self, tree: Tree, source_roots: dict[str, list[str]]) -> None:
        self._tree = tree
        self._source_roots = {
            project: [root for root in roots if self._holds_python(root)] for project, roots in source_roots.items()
        }
        self._roots: dict[str, list[str]] = {}
        self._offered: dict[str, list[str]] = {}
        self._locations: dict[tuple[str, str], str | None] = {}
        self._files: dict[str, str | None] = {}
        self._packages: dict[str, list[str]] = {}

    def locate(self, spec: str, folder: str) -> str | None:
        if (folder, spec) not in self._locations:
            find = self._relative if spec.startswith(".") else self._absolute
            self._locations[folder, spec] = find(spec, folder)
        return self._locations[folder, spec]

    def file_at(self, location: str) -> str | None:
        if location not in self._files:
            self._files[location] = self._tree.first_of((location + form).lstrip("/") for form in _FORMS)
        return self._files[location]

    def packages_above(self, path: str) -> list[str]:
        folder = folder_of(path)
        if folder not in self._packages:
            packages = (f"{above}__init__.py" for above in folders_above(path))
            self._packages[folder] = [package for package in packages if package in self._tree.files]
        return self._packages[folder]

    def is_local(self, spec: str, folder: str) -> bool:
        """Whether the module ought to be in the repository."""
        top = spec.partition(".")[0]
        if top in sys.stdlib_module_names:
            return False
        return not top or any(f"{root}{top}/__init__.py" in self._tree.files for root in self._roots_for(folder))

    def _relative(self, spec: str, folder: str) -> str | None:
        name = spec.lstrip(".")
        levels_up = len(spec) - len(name) - 1
        location = join(folder, "../" * levels_up + name.replace(".", "/"))
        return location if location is not None and self.exists(location) else None

    def _absolute(self, spec: str, folder: str) -> str | None:
        relative = spec.rstrip(".").replace(".", "/")
        top = relative.partition("/")[0]
        if top in sys.stdlib_module_names:
            # Only a script's neighbour hides the standard library.
            is_hidden = not self.packages_above(folder) and self.file_at(folder + relative)
            return folder + relative if is_hidden else None
        roots = self._roots_for(folder)
        for root in roots:
            if self.file_at(root + relative):
                return root + relative
        if elsewhere := [root for root in self._roots_offering(top) if self.file_at(root + relative)]:
            return closest(elsewhere, folder)[0] + relative
        namespace_packages = (root + relative for root in (*roots, *self._roots_offering(top)))
        return next(filter(self.exists, namespace_packages), None)

    def exists(self, location: str) -> bool:
        return bool(self.file_at(location)) or self._holds_python(as_folder(location))

    def _holds_python(self, folder: str) -> bool:
        return any(path.endswith((".py", ".pyi")) for path in self._tree.below(folder))

    def _roots_for(self, folder: str) -> list[str]:
        """Each folder above the importer that is not a package, and the source folders of each project there."""
        if folder not in self._roots:
            roots = self._roots[folder] = []
            for above in folders_above(folder):
                if above in self._source_roots:
                    roots += self._source_roots[above]
                elif f"{above}__init__.py" not in self._tree.files:
                    roots.append(above)
        return self._roots[folder]

    def _roots_offering(self, top: str) -> list[str]:
        """Where other projects in the repository, and packages that belong to none, offer a top-level name."""
        if top not in self._offered:
            roots = {root for root in chain.from_iterable(self._source_roots.values()) if self.exists(root + top)}
            for package in self._packages_by_name.get(top, ()):
                if self.packages_above(package) == [package]:
                    roots.add(folder_of(folder_of(package)[:-1]))
            self._offered[top] = sorted(roots)
        return self._offered[top]

    @cached_property
    def _packages_by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._tree.named("__init__.py"):
            by_name[folder_name(path)].append(path)
        return by_name
