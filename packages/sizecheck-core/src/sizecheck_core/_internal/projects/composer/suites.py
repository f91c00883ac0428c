"""The run of PHPUnit or Pest that a file belongs to."""

import re
from collections.abc import Callable
from functools import cache, cached_property

from attrs import frozen

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above, in_test_folder, is_fixture
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, as_argument
from sizecheck_core._internal.projects.composer.packages import MANIFEST, Package, Tool
from sizecheck_core._internal.projects.composer.settings import ANY_NAME, USUAL_NAMES, USUAL_SUFFIX, Settings

_SETTINGS_PATH = re.compile(rf"(?:^|/){ANY_NAME}$")


@frozen
class Suite:
    tool: Tool | None
    settings: Settings | None
    scope: tuple[str, ...]  # the arguments that make the tool find all of it
    name: str = DEFAULT_SUITE
    is_conditional: bool = False

    @property
    def is_pest(self) -> bool:
        return self.tool is not None and self.tool.is_pest


class Suites:
    def __init__(self, tree: Tree, package: Callable[[str], Package]) -> None:
        self._tree = tree
        self._package = package
        self.of = cache(self._find)

    @cached_property
    def settings_by_root(self) -> dict[str, list[Settings]]:
        """A project's usual file comes before its others."""
        paths = [path for path in self._tree.files if "phpunit" in path and self._is_settings(path)]
        paths.sort(key=lambda path: (file_name(path) not in USUAL_NAMES, path.count("/"), path))
        self._tree.texts(paths)  # in one batch
        by_root: dict[str, list[Settings]] = {}
        for path in paths:
            by_root.setdefault(self._root_of(path), []).append(Settings(self._tree, path))
        return by_root

    def _is_settings(self, path: str) -> bool:
        if not _SETTINGS_PATH.search(path) or is_fixture(path):
            return False
        usual = self._tree.first_of(folder_of(path) + name for name in USUAL_NAMES)
        return file_name(path) not in USUAL_NAMES or path == usual

    def _root_of(self, path: str) -> str:
        return folder_of(self._tree.nearest(path, MANIFEST) or "")

    def _find(self, path: str) -> Suite | None:
        """The outermost project that lists the file runs it, since that is where a monorepo is installed."""
        if "/vendor/" in f"/{path}":
            return None
        above = [settings for folder in folders_above(path)[::-1] for settings in self.settings_by_root.get(folder, ())]
        for settings in above:
            if entry := settings.entry_for(path):
                scope = ("--testsuite", entry.suite) if entry.suite else ()
                name = entry.suite or _suite_name(settings)
                return Suite(self._tool(settings.path, is_set_up=True), settings, scope, name, entry.is_conditional)
        return self._by_usual_name(path, above)

    def _by_usual_name(self, path: str, above: list[Settings]) -> Suite | None:
        """For a project whose settings list no tests. Those of one around it count unless it has its own runner."""
        if not path.endswith(USUAL_SUFFIX) or is_fixture(path):
            return None
        root = self._root_of(path)
        own = self.settings_by_root.get(root, [])
        deciding = own or ([] if self._package(root).tool else above)
        if deciding and deciding[0].entries:
            return None
        settings = deciding[0] if deciding else None
        tool = self._tool(settings.path if settings else path, is_set_up=settings is not None)
        folder = as_argument(_test_folder(path, root), tool.folder if tool else root)
        return Suite(tool, settings, (folder,))

    def _tool(self, path: str, *, is_set_up: bool) -> Tool | None:
        """That of the nearest package that asks for one. Settings alone show that something else brings PHPUnit."""
        for folder in folders_above(path):
            if folder + MANIFEST in self._tree.files and (tool := self._package(folder).tool):
                return tool
        if not is_set_up:
            return None
        if self._tree.nearest(path, MANIFEST):
            package = self._package(self._root_of(path))
            return Tool(package.root, package.installed("phpunit"))
        return Tool("", "phpunit")


def _suite_name(settings: Settings) -> str:
    name = file_name(settings.path)
    return DEFAULT_SUITE if name in USUAL_NAMES else name


def _test_folder(path: str, root: str) -> str:
    """The outermost that is named for tests, or else the outermost of all. The root itself would take in `vendor`."""
    folders = [folder for folder in folders_above(path)[::-1] if len(folder) > len(root)]
    named = [folder for folder in folders if in_test_folder(folder.removeprefix(root))]
    return [*named, *folders, path][0].removesuffix("/")
