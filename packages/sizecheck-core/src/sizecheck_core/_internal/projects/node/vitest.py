"""Vitest, with its projects and the tests that are written in source files."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from attrs import evolve

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.node import library
from sizecheck_core._internal.projects.node.arguments import Syntax, flags
from sizecheck_core._internal.projects.node.files import HAS_TESTS_IN_SOURCE
from sizecheck_core._internal.projects.node.patterns import (
    EVERYTHING,
    NOTHING,
    UNKNOWN_PATTERNS,
    Patterns,
    filters,
    globs,
)
from sizecheck_core._internal.projects.node.scripts import Words
from sizecheck_core._internal.projects.node.suite import Alias, Launch, Part, Suite
from sizecheck_core._internal.projects.node.titles import title_expression
from sizecheck_core._internal.projects.node.values import (
    UNKNOWN,
    Regex,
    Unknown,
    entries,
    folder_at,
    get,
    is_known,
    locate,
    merged,
    or_default,
    possible,
    possible_strings,
)
from sizecheck_core._internal.projects.node.workspace import SCRIPT_ENDINGS, Workspace

_WORKSPACE_NAMES = [f"vitest.{kind}{end}" for kind in ("workspace", "projects") for end in (*SCRIPT_ENDINGS, ".json")]
_ONCE_EXCLUDED = ["**/dist/**", "**/cypress/**", "**/.{idea,cache,output,temp}/**"]  # by default, before version 4
_TYPE_TESTS = "**/*.{test,spec}-d.?(c|m)[jt]s?(x)"
_LOADED = ("setupFiles", "globalSetup", "environment", "runner", "snapshotSerializers", "snapshotEnvironment", "diff")
_JSX_SOURCES = (("esbuild", "jsxImportSource"), ("oxc", "jsx", "importSource"))


class Vitest(Suite):
    programs = (("vitest",),)
    package_name = "vitest"
    config_names = tuple(f"{tool}.config{ending}" for tool in ("vitest", "vite") for ending in SCRIPT_ENDINGS)
    lenient = ("--passWithNoTests",)
    syntax = Syntax(
        switches=flags(
            """--run --globals --dom --coverage --coverage.enabled --isolate --passWithNoTests --allowOnly
            --typecheck --typecheck.only --typecheck.enabled --logHeapUsage --hideSkippedTests --fileParallelism --color
            --browser.headless --watch -w --ui --open --update -u --sequence.shuffle --disableConsoleIntercept"""
        ),
        interactive=flags("--watch -w --ui --open --update -u --changed --inspect --inspect-brk --standalone"),
        whole_only=("--coverage", "--shard"),
        by_title=flags("-t --testNamePattern"),
    )

    def __init__(self, workspace: Workspace, launch: Launch) -> None:
        arguments = list(launch.arguments)
        self._ends_by_itself = not launch.step.scripts or "run" in arguments or "--run" in arguments
        if command := next((word for word in arguments if word in ("run", "watch", "dev")), None):
            arguments.remove(command)
        arguments = [word for word in arguments if word != "--run"]
        super().__init__(workspace, evolve(launch, program=(*launch.program, "run"), arguments=tuple(arguments)))
        self._root = folder_at(self.folder, self.arguments.last("--root", "-r"))

    @classmethod
    def runs_tests(cls, words: Words, arguments: Words) -> bool:
        return arguments[:1] not in [("bench",), ("list",), ("init",), ("related",), ("typecheck",)]

    @classmethod
    def options_for(cls, config: str) -> Words:
        if not folder_of(config):
            return super().options_for(config)
        return (f"--root={folder_of(config)[:-1]}", f"--config={file_name(config)}")

    @cached_property
    def config_path(self) -> str | None:
        if written := self.arguments.last(*self.config_options):
            return locate(self._root, written)
        return next(filter(None, map(self.config_in, folders_above(self._root))), None)

    @cached_property
    def _config(self) -> object:
        config = self.workspace.config(self.config_path)
        is_borrowed = self.config_path and not self.config_path.startswith(self._root)
        if is_borrowed and not self.arguments.has(*self.config_options):  # not every version looks above its root
            return Unknown((config,))
        return config

    def read_parts(self) -> Iterator[Part]:
        projects = self._projects()
        if projects is None or not is_known(projects):
            yield from self._parts_of(self._config, self._root, self.config_path)
        if not is_known(projects):
            yield Part(root=self._root, include=UNKNOWN_PATTERNS)
        for inline in possible(projects):
            if isinstance(inline, dict):
                yield from self._parts_of(self._extended(inline), self._root, self.config_path)
        for folder, path in self._matching(possible_strings(projects)).items():
            yield from self._parts_of(self.workspace.config(path), folder_of(folder), path)

    def _projects(self) -> object:
        listed = get(self._config, "test", "projects") or get(self._config, "test", "workspace")
        if self._workspace_file and not any(isinstance(item, dict) for item in possible(listed)):
            return self.workspace.config(self._workspace_file)
        return listed

    @cached_property
    def _workspace_file(self) -> str | None:
        named = self.arguments.last("--workspace") or get(self._config, "test", "workspace")
        if isinstance(named, str):
            return locate(self._root, named)
        return self.tree.first_of(self._root + name for name in _WORKSPACE_NAMES)

    def _extended(self, project: dict[str, object]) -> object:
        extends, base = project.get("extends"), None
        if isinstance(extends, str):
            base = self.workspace.config(locate(self._root, extends))
        elif extends:
            base = self._config if extends is True else UNKNOWN
        return merged(base, project)

    def _matching(self, written: list[str]) -> dict[str, str | None]:
        """The configuration of each project that the globs match, by its folder or its own path."""
        if not written:
            return {}
        patterns = globs(list(written), self._root)
        paths = self.tree.below(self._root)
        folders = {above for folder in set(map(folder_of, paths)) for above in folders_above(folder)}
        projects = {folder: self.config_in(folder) for folder in sorted(folders) if patterns.match(folder[:-1])}
        return projects | {path: path for path in paths if ".config." in path and patterns.match(path)}

    def _parts_of(self, config: object, folder: str, path: str | None) -> Iterator[Part]:
        test = get(config, "test")
        root_setting = get(test, "root") or get(config, "root")
        root = folder_at(folder, root_setting)
        start_setting = self.arguments.last("--dir") or get(test, "dir")
        start = folder_at(root, start_setting)
        include = globs(or_default(get(test, "include"), library.VITEST_INCLUDE), start)
        if not is_known([root_setting, start_setting]):
            include = include.in_doubt() | UNKNOWN_PATTERNS
        if get(test, "typecheck", "enabled") is True or self.arguments.has("--typecheck", "--typecheck.enabled"):
            include |= globs(or_default(get(test, "typecheck", "include"), _TYPE_TESTS), start)
        part = Part(
            root=root,
            include=include,
            exclude=self._exclusions(test, start),
            conditions=(filters(self.arguments.paths, self.folder), self._chosen_by_name(get(test, "name"))),
            config=path,
            loaded=(
                *self.workspace.files_at(root, (get(test, key) for key in _LOADED)),
                *self.workspace.files_at(self._root, [get(self._config, "test", "globalSetup")]),
                *filter(None, [self._workspace_file]),
            ),
            aliases=tuple(_aliases([get(test, "alias"), get(config, "resolve", "alias")], root)),
            jsx_sources=tuple(possible_strings([get(config, *keys) for keys in _JSX_SOURCES])),
        )
        yield part
        if in_source := get(test, "includeSource"):
            yield evolve(part, include=globs(in_source, start), marker=HAS_TESTS_IN_SOURCE)

    def _exclusions(self, test: object, start: str) -> Patterns:
        written = get(test, "exclude")
        excluded = globs(written, start, with_contents=True)
        excluded |= globs(list(self.arguments.values("--exclude")), start, with_contents=True)
        if written is None or library.VITEST_EXCLUDE[-1] in possible_strings(written):
            excluded |= globs(_ONCE_EXCLUDED, start).in_doubt()
        return excluded

    def _chosen_by_name(self, setting: object) -> Patterns:
        """A project with no name of its own is named after its package, its folder or its browser."""
        wanted = self.arguments.values("--project")
        name = get(setting, "label") or setting
        if not wanted:
            return EVERYTHING
        if not isinstance(name, str) or any(pattern.startswith("!") or "(" in pattern for pattern in wanted):
            return UNKNOWN_PATTERNS
        return EVERYTHING if any(fnmatchcase(name.lower(), pattern.lower()) for pattern in wanted) else NOTHING

    def can_name(self, case: Names) -> bool:
        return super().can_name(case) and not list(possible(get(self._config, "test", "testNamePattern")))

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return [f"--testNamePattern={title_expression(cases)}"]

    def partial_options(self) -> list[str]:
        return ["--coverage.enabled=false"] if get(self._config, "test", "coverage", "enabled") else []

    def unattended(self) -> list[str]:
        return [] if self._ends_by_itself else ["--run"]


def _aliases(settings: list[object], root: str) -> Iterator[Alias]:
    """They are written as one object, or as a list of `{find, replacement}`."""
    for item in possible(settings):
        is_rule = isinstance(item, dict) and "find" in item
        for find, target in [(get(item, "find"), get(item, "replacement"))] if is_rule else entries(item):
            if isinstance(find, str | Regex):
                yield from (Alias(find, replacement, root) for replacement in possible_strings(target))
