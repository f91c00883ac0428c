"""The folders that may be on `sys.path` when a file is loaded."""

from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.python.expressions import Script
from sizecheck_core._internal.projects.python.markers import EDITS_PATH
from sizecheck_core._internal.projects.python.pytest_settings import PytestSettings
from sizecheck_core._internal.projects.python.roots import Addition, Mount, added_to_path, folder_at, mounts_in

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")


class SearchPath:
    def __init__(self, tree: Tree, pytest_settings: dict[str, PytestSettings]) -> None:
        self._tree = tree
        self._pytest_settings = pytest_settings
        self._mounts: dict[str, list[Mount]] = {}
        self._additions: dict[str, list[Addition]] = {}

    @cached_property
    def declared(self) -> dict[str, list[Mount]]:
        """By project."""
        written: dict[str, list[Mount]] = {"": []}
        for path, text in self._tree.texts(self._tree.named(*MANIFESTS)).items():
            written.setdefault(folder_of(path), []).extend(mounts_in(path, text))
        for folder, settings in self._pytest_settings.items():
            written.setdefault(folder, []).extend(Mount("", root) for root in settings.words("pythonpath"))
        return {project: self._placed(mounts, project) for project, mounts in written.items()}

    def _placed(self, mounts: list[Mount], project: str) -> list[Mount]:
        placed = []
        for package, relative in dict.fromkeys([Mount("", ""), Mount("", "src"), *mounts]):
            folder = folder_at(project, relative)
            if folder is not None and holds_python(self._tree, folder):
                placed.append(Mount(package, folder))
        return placed

    def mounts_for(self, importer: str) -> list[Mount]:
        """In the order to try them."""
        inherited = self._for_folder(folder_of(importer))
        if importer not in self.editors:
            return inherited
        return [*self._put_first_by(importer), *inherited]

    def _for_folder(self, folder: str) -> list[Mount]:
        """Each folder above that is not a package, and what is declared or added there."""
        if folder not in self._mounts:
            first: list[Mount] = []
            usual: list[Mount] = []
            last: list[Mount] = []
            for above in folders_above(folder):
                first += self._put_first_by(f"{above}conftest.py")
                if above in self.declared:
                    usual += self.declared[above]
                elif f"{above}__init__.py" not in self._tree.files:
                    usual.append(Mount("", above))
                for editor in self._editors_by_reach.get(above, ()):
                    last += (Mount("", addition.folder) for addition in self._added_by(editor))
            self._mounts[folder] = list(dict.fromkeys([*first, *usual, *last]))
        return self._mounts[folder]

    def _put_first_by(self, path: str) -> list[Mount]:
        additions = self._added_by(path) if path in self.editors else []
        return [Mount("", addition.folder) for addition in reversed(additions) if addition.is_first]

    def _added_by(self, path: str) -> list[Addition]:
        if path not in self._additions:
            project = folder_of(self._tree.nearest(path, *MANIFESTS) or "")
            self._additions[path] = list(added_to_path(Script(path, self._tree.text(path)), project))
        return self._additions[path]

    @cached_property
    def editors(self) -> set[str]:
        """The files that add to it."""
        return self._tree.words.files_with(EDITS_PATH)

    @cached_property
    def _editors_by_reach(self) -> dict[str, list[str]]:
        """An addition may serve the files beside and below its maker. One in Django's settings serves the site."""
        by_reach: dict[str, list[str]] = {}
        for path in sorted(self.editors):
            is_settings = file_name(path) == "settings.py" or "settings" in path.split("/")
            site = self._tree.nearest(path, "manage.py") if is_settings else None
            by_reach.setdefault(folder_of(site or path), []).append(path)
        return by_reach


def holds_python(tree: Tree, folder: str) -> bool:
    return any(path.endswith((".py", ".pyi")) for path in tree.below(folder))
