"""Which projects compile a file, and which others those refer to."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from sizecheck_core._internal.basics.paths import folder_of, folders_above
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.dotnet.msbuild import Files, ProjectFile, is_known, split_list

_PROJECT_ENDINGS = (".csproj", ".fsproj", ".vbproj")  # one project in C# may reach another through F#
_IMPORTED_ENDINGS = (".props", ".targets", ".projitems")


class Graph:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files = Files(tree)
        self.compilers_of = cache(self._compilers_of)
        self.seen_from = cache(self._seen_from)
        self.listed_by = cache(self._listed_by)
        self._left_out_by = cache(self._find_left_out)
        self._references_of = cache(self._find_references)

    @cached_property
    def projects(self) -> dict[str, ProjectFile]:
        manifests = sorted(path for path in self._tree.files if path.endswith(_PROJECT_ENDINGS + _IMPORTED_ENDINGS))
        self._tree.texts(manifests)  # in one batch
        return {path: ProjectFile(path, self._files) for path in manifests if path.endswith(_PROJECT_ENDINGS)}

    @cached_property
    def by_folder(self) -> dict[str, list[ProjectFile]]:
        by_folder: dict[str, list[ProjectFile]] = {}
        for project in self.projects.values():
            by_folder.setdefault(project.folder, []).append(project)
        return by_folder

    def around(self, path: str) -> list[ProjectFile]:
        """Those of the nearest folder that has any."""
        return next((self.by_folder[folder] for folder in folders_above(path) if folder in self.by_folder), [])

    @cached_property
    def listing_folder(self) -> dict[str, set[ProjectFile]]:
        """For each folder, the projects that list a file in it."""
        listing: dict[str, set[ProjectFile]] = {}
        for project in self.projects.values():
            for path in self.listed_by(project):
                listing.setdefault(folder_of(path), set()).add(project)
        return listing

    def _compilers_of(self, path: str) -> frozenset[ProjectFile]:
        listing = self.listing_folder.get(folder_of(path), ())
        compilers = {project for project in listing if path in self.listed_by(project)}
        for project in self.around(path):
            if _takes_its_folder(project) and path not in self._left_out_by(project):
                compilers.add(project)
        return frozenset(compilers)

    def _listed_by(self, project: ProjectFile) -> set[str]:
        listed: set[str] = set()
        for item in project.included("compile"):
            excluded = filter(is_known, split_list(item.metadata.get("exclude", "")))
            listed |= self._find_all(project, [item.value]) - self._find_all(project, excluded)
        return listed

    def _find_left_out(self, project: ProjectFile) -> set[str]:
        return self._find_all(project, project.removed("compile"))

    def _find_all(self, project: ProjectFile, globs: Iterable[str]) -> set[str]:
        return {path for glob in globs for path in self._files.find(project.folder, glob) or ()}

    def _seen_from(self, projects: frozenset[ProjectFile]) -> frozenset[ProjectFile]:
        """Themselves, and those that they refer to however indirectly."""
        return frozenset(walk(projects, self._references_of))

    def _find_references(self, project: ProjectFile) -> list[ProjectFile]:
        """Every project, if it has a reference or a source that cannot be told."""
        items = project.included("projectreference", "compile")
        if project.broken_parts or any(self._files.find(project.folder, item.value) is None for item in items):
            return list(self.projects.values())
        paths = self._find_all(project, (item.value for item in project.included("projectreference")))
        return [*(self.projects[path] for path in paths if path in self.projects), *self._named_by(project)]

    def _named_by(self, project: ProjectFile) -> Iterator[ProjectFile]:
        """An assembly or a package may be one that the repository builds."""
        for item in project.included("reference", "packagereference"):
            yield from self._by_name.get(item.value.partition(",")[0].lower(), ())

    @cached_property
    def _by_name(self) -> dict[str, set[ProjectFile]]:
        by_name: dict[str, set[ProjectFile]] = {}
        for project in self.projects.values():
            for name in project.name, *project.values("assemblyname"), *project.values("packageid"):
                by_name.setdefault(name.lower(), set()).add(project)
        return by_name


def _takes_its_folder(project: ProjectFile) -> bool:
    """A project of the old style, which has no SDK, lists its sources."""
    if any(project.surely_is(name, "false") for name in ("enabledefaultitems", "enabledefaultcompileitems")):
        return False
    return project.path.endswith(".csproj") and bool(project.sdks or not any(project.included("compile")))
