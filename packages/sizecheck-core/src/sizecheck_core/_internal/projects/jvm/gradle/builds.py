"""A Gradle build: where its projects are, and which statements of its scripts apply to each."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import as_folder, file_name, folder_of, folders_above, join
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.jvm.gradle.plugins import Plugins
from sizecheck_core._internal.projects.jvm.gradle.scripts import (
    ALL,
    BELOW,
    OWN,
    Code,
    Script,
    Statement,
    absolute,
    literal_path,
)

BUILD_FILES = ("build.gradle", "build.gradle.kts")
SETTINGS_FILES = ("settings.gradle", "settings.gradle.kts")
_RENAMING = re.compile(r"(?<!rootProject)\.name\s*=(?!=)|^name\s*=.*\bname\b|\bsetName\b")
_VARIANTS = re.compile(r"[pP]roductFlavors|[tT]estBuildType|variantFilter")
_SCRIPT_ENDINGS = (".gradle", ".gradle.kts")


class _Reading(NamedTuple):
    """Of a script, for one project."""

    path: str
    is_own: bool  # it is run for the project itself, and not for one above it


class Build:
    def __init__(self, top: str, tree: Tree) -> None:
        self.top = top
        self._tree = tree
        self.plugins = Plugins(top, tree)
        self._scripts: dict[str, Script] = {}
        self._settings = self._script(tree.first_of(top + name for name in SETTINGS_FILES) or "").statements

    def _script(self, path: str) -> Script:
        if path not in self._scripts:
            self._scripts[path] = Script(self._tree.text(path))
        return self._scripts[path]

    @cached_property
    def paths(self) -> dict[str, str]:
        """What Gradle calls each project that the settings spell out, by its folder. The top one is ""."""
        folders: dict[str, str | None] = {"": self.top}
        names: dict[str, str] = {}
        for code, _ in self._settings:
            if code.starts_with("include"):
                for path in _with_parents(string for string in code.strings if "$" not in string):
                    folders.setdefault(path, self._folder(path.replace(":", "/")))
            elif _sets_plainly("name", code):
                names[absolute(code.strings[0])] = code.strings[1]
            elif _sets_plainly("projectDir", code):
                folders[absolute(code.strings[0])] = self._folder(literal_path(code.strings[1]))
        return {folder: _renamed(path, names) for path, folder in folders.items() if folder is not None}

    def _folder(self, relative: str | None) -> str | None:
        path = None if relative is None else join(self.top, relative)
        return None if path is None else as_folder(path)

    def path_of(self, root: str) -> str | None:
        """None if the settings may work it out as they run."""
        return None if self._renames_projects and root != self.top else self.paths.get(root)

    @cached_property
    def _renames_projects(self) -> bool:
        return any(_RENAMING.search(code.text) and not _sets_plainly("name", code) for code, _ in self._settings)

    @cached_property
    def _lists_all_projects(self) -> bool:
        for code, within in self._settings:
            is_listing = code.words == ("include",) and not within and "$" not in code.text
            if is_listing or code.has("includeBuild") or _sets_plainly("projectDir", code):
                continue
            if code.has("apply", "projectDir") or "include" in " ".join(code.words).lower():
                return False
        return len(self.paths) > 1

    def leaves_out(self, root: str) -> bool:
        """A plug-in may add a project whose name the settings give it."""
        if root in self.paths or not self._lists_all_projects:
            return False
        name = file_name(root[:-1])
        return not any(name in code.text and not code.starts_with("include") for code, _ in self._settings)

    def root_of(self, folder: str) -> str:
        """Where the settings do not tell, a project is known by its `src`."""
        listed = next((above for above in folders_above(folder) if above in self.paths), self.top)
        before, has_sources, _ = f"/{folder[len(listed) :]}".partition("/src/")
        if has_sources and before and not self._lists_all_projects:
            return f"{listed}{before[1:]}/"
        return listed

    @cached_property
    def plugin_builds(self) -> list[str]:
        """The folders of buildSrc and of the included builds that make plug-ins."""
        folders = [f"{self.top}buildSrc/"]
        for statement in self._settings:
            if not statement.code.has("includeBuild") or not statement.code.strings:
                continue
            folder = self._folder(literal_path(statement.code.strings[0]))
            if folder and folder != self.top and (statement.has("pluginManagement") or self._makes_plugins(folder)):
                folders.append(folder)
        return folders

    def _makes_plugins(self, folder: str) -> bool:
        texts = self._tree.texts(path for path in self._tree.below(folder) if file_name(path) in BUILD_FILES)
        return any("-gradle-plugin" in text or "kotlin-dsl" in text for text in texts.values())

    @cached_property
    def plugin_files(self) -> list[str]:
        files = (path for folder in self.plugin_builds for path in self._tree.below(folder))
        return [path for path in files if "/src/main/" in path or path.endswith(_SCRIPT_ENDINGS)]

    @cached_property
    def _conventions(self) -> dict[str, str]:
        """The scripts that are plug-ins, by their ids."""
        scripts = [path for path in self.plugin_files if "/src/main/" in path and path.endswith(_SCRIPT_ENDINGS)]
        return {file_name(path).rpartition(".gradle")[0]: path for path in scripts}

    @cached_property
    def may_hide_variants(self) -> bool:
        """Whether a plug-in that is a class, and so is not read, may give an Android project flavours."""
        classes = (path for path in self.plugin_files if path.endswith((".groovy", ".java", ".kt")))
        return any(map(_VARIANTS.search, self._tree.texts(classes).values()))

    def configuration(self, root: str) -> tuple[list[Statement], list[str]]:
        """The statements that apply to a project, and the scripts that Gradle reads for it."""

        def applied_by(reading: _Reading) -> Iterator[_Reading]:
            for scope, name in self._script(reading.path).applied:
                if path := self._script_called(name, root):
                    yield _Reading(path, scope in self._scopes(reading, root))

        folders = [folder for folder in reversed(folders_above(root)) if folder.startswith(self.top)]
        starts = [_Reading(path, folder == root) for folder in folders if (path := self._build_file(folder))]
        readings = walk(starts, applied_by)
        statements = []
        for reading in readings:
            for scope in self._scopes(reading, root):
                statements += self._script(reading.path).by_scope.get(scope, [])
        return statements, [reading.path for reading in readings]

    def _build_file(self, folder: str) -> str | None:
        """Some builds name each after its folder."""
        names = (*BUILD_FILES, *(file_name(folder[:-1]) + ending for ending in _SCRIPT_ENDINGS))
        return self._tree.first_of(folder + name for name in names)

    def _scopes(self, reading: _Reading, root: str) -> tuple[str, ...]:
        path = self.paths.get(root) or absolute(root[len(self.top) : -1].replace("/", ":"))
        return (ALL, OWN if reading.is_own else BELOW, path)

    def _script_called(self, name: str, root: str) -> str | None:
        if name.endswith(_SCRIPT_ENDINGS) and (path := literal_path(name)):
            return self._tree.first_of([join(root, path), join(self.top, path)])
        return self._conventions.get(self.plugins.id_of(name))


def _sets_plainly(setting: str, code: Code) -> bool:
    """As in `project(":a").name = "b"`."""
    is_of_a_project = code.words[:2] in (("project", setting), ("findProject", setting))
    return is_of_a_project and len(code.strings) == 2 and None not in map(literal_path, code.strings)


def _with_parents(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        names = path.strip(":").split(":")
        yield from (absolute(":".join(names[: depth + 1])) for depth in range(len(names)))


def _renamed(path: str, names: dict[str, str]) -> str:
    parts = path.split(":")
    return ":".join(names.get(":".join(parts[: depth + 1]), part) for depth, part in enumerate(parts))


class Builds:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._by_top: dict[str, Build] = {}

    def around(self, folder: str) -> Build | None:
        file = self._tree.nearest(folder, *SETTINGS_FILES) or self._tree.nearest(folder, *BUILD_FILES)
        if file is None:
            return None
        top = folder_of(file)
        if folder.startswith(f"{top}buildSrc/"):
            top += "buildSrc/"
        if top not in self._by_top:
            self._by_top[top] = Build(top, self._tree)
        return self._by_top[top]

    def roots(self) -> Iterator[str]:
        for settings in self._tree.named(*SETTINGS_FILES):
            if build := self.around(folder_of(settings)):
                yield from build.paths
                yield from filter(self._tree.below, build.plugin_builds)
