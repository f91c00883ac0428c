"""Jest, and the tools that start it with a configuration of their own."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.node.arguments import Syntax, flags
from sizecheck_core._internal.projects.node.patterns import (
    EVERYTHING,
    NOTHING,
    UNKNOWN_PATTERNS,
    Patterns,
    expressions,
    filters,
    globs,
)
from sizecheck_core._internal.projects.node.suite import Alias, Part, Suite
from sizecheck_core._internal.projects.node.titles import title_expression
from sizecheck_core._internal.projects.node.values import (
    UNKNOWN,
    Regex,
    Unknown,
    as_list,
    entries,
    folder_at,
    get,
    is_known,
    merged,
    or_default,
    possible,
    possible_strings,
    spread,
)
from sizecheck_core._internal.projects.node.workspace import SCRIPT_ENDINGS

_DEFAULT = globs(["**/__tests__/**/*.[jt]s?(x)", "**/?(*.)@(spec|test).[jt]s?(x)"], "")
_SINCE_30 = globs(["**/__tests__/**/*.[cm][jt]s", "**/?(*.)@(spec|test).[cm][jt]s"], "").in_doubt()
_LOADED = """setupFiles setupFilesAfterEnv globalSetup globalTeardown testEnvironment resolver snapshotSerializers
snapshotResolver testRunner runner preset""".split()
_FINDING = flags("--testMatch --testRegex --roots --testPathIgnorePatterns --modulePathIgnorePatterns --projects")
_PRESETS_THAT_FIND_AS_USUAL = ("ts-jest", "react-native", "jest-expo", "jest-preset-angular")
_BY_PATH = ("--testPathPattern", "--testPathPatterns")


class Jest(Suite):
    programs = (
        ("jest",),
        ("react-scripts", "test"),
        ("react-app-rewired", "test"),
        ("craco", "test"),
    )
    package_name = "jest"
    config_names = tuple(f"jest.config{ending}" for ending in (*SCRIPT_ENDINGS, ".json"))
    lenient = ("--passWithNoTests",)
    syntax = Syntax(
        switches=flags(
            """--ci --coverage --collectCoverage --runInBand -i --verbose --silent --colors --color --forceExit
            --detectOpenHandles --passWithNoTests --watch --watchAll --updateSnapshot -u --onlyChanged -o --noStackTrace
            --logHeapUsage --errorOnDeprecated --randomize --json --expand -e --cache --runTestsByPath --useStderr"""
        ),
        lists=_FINDING
        | flags("--selectProjects --ignoreProjects --reporters --setupFiles --setupFilesAfterEnv --testPathPatterns"),
        interactive=flags(
            """--watch --watchAll --updateSnapshot -u --onlyChanged -o --changedSince --lastCommit --onlyFailures -f
            --findRelatedTests --listTests --clearCache --showConfig"""
        ),
        whole_only=("--coverage", "--collectCoverage", "--shard", "--runTestsByPath", *_BY_PATH),
        by_title=flags("-t --testNamePattern"),
    )

    @cached_property
    def _is_wrapped(self) -> bool:
        return len(self.launch.program) > 1

    @cached_property
    def _config(self) -> object:
        config = self._read(self.config_path or f"{self.folder}package.json")
        if self._is_wrapped:
            return Unknown((config, {"setupFilesAfterEnv": "src/setupTests"}))
        return config

    def _read(self, path: str) -> object:
        if file_name(path) == "package.json":
            return get(self.workspace.packages.get(folder_of(path)), "jest") or {}
        return self.workspace.config(path)

    def _with_options(self, config: object) -> object:
        for option in self.arguments.options:
            if option.name in _FINDING or option.name[2:] in _LOADED:
                config = spread(config, {option.name[2:]: list(self.arguments.values(option.name))})
        return config

    def read_parts(self) -> Iterator[Part]:
        config = self._with_options(self._config)
        folder = folder_of(self.config_path or self.folder)
        root = folder_at(folder, get(config, "rootDir"))
        if written := self.arguments.last("--rootDir"):
            root = folder_at(self.folder, written)
        projects = get(config, "projects")
        if not projects or not is_known(projects):
            yield self._part(config, root, self.config_path)
        if not is_known(projects):
            yield Part(root=root, include=UNKNOWN_PATTERNS)
        for inline in possible(projects):
            if isinstance(inline, dict):
                yield self._part(self._with_options(inline), folder_at(root, get(inline, "rootDir")), self.config_path)
        for path in self._matching(possible_strings(projects), root):
            project = self._with_options(self._read(path))
            yield self._part(project, folder_at(folder_of(path), get(project, "rootDir")), path)

    def _matching(self, written: list[str], root: str) -> list[str]:
        """A project is named by its configuration, or by the folder that holds one."""
        if not written:
            return []
        patterns = globs(list(written), root)
        by_folder = {folder_of(path): path for path in self.tree.named("package.json", *self.config_names)}
        named = [path for path in self.tree.below(root) if "jest" in file_name(path) and patterns.match(path)]
        return named + [path for folder, path in by_folder.items() if patterns.match(folder[:-1])]

    def _part(self, own: object, root: str, path: str | None) -> Part:
        preset = self._preset(get(own, "preset"), root)
        config, both = spread(preset, own), merged(preset, own)
        ignored = [*as_list(get(config, "testPathIgnorePatterns")), *as_list(get(config, "modulePathIgnorePatterns"))]
        include = _included(config, root)
        if not is_known(get(own, "rootDir")):
            include = include.in_doubt() | UNKNOWN_PATTERNS
        loaded = [get(both, key) for key in _LOADED]
        loaded += [get(self._config, "globalSetup"), get(self._config, "globalTeardown")]
        loaded += [transformer for _, transformer in entries(get(both, "transform"))]
        return Part(
            root=root,
            include=include,
            exclude=expressions(ignored, root),
            conditions=(
                globs(or_default(get(config, "roots"), "."), root, with_contents=True),
                filters([*self.arguments.paths, *self.arguments.values(*_BY_PATH)], self.folder),
                self._chosen_by_name(get(config, "displayName")),
            ),
            config=path if path and file_name(path) != "package.json" else None,
            loaded=self.workspace.files_at(root, loaded),
            aliases=tuple(_aliases(both, root)),
            suffixes=tuple(f".{platform}" for platform in possible_strings(get(config, "haste", "platforms"))),
            mocks_everything=True in possible(get(config, "automock")),
        )

    def _preset(self, name: object, root: str) -> object:
        if name is None or (isinstance(name, str) and name.startswith(_PRESETS_THAT_FIND_AS_USUAL)):
            return {}
        files = self.workspace.files_at(root, [name, *(f"{folder}/jest-preset" for folder in possible_strings(name))])
        return self.workspace.config(files[0]) if files else UNKNOWN

    def _chosen_by_name(self, setting: object) -> Patterns:
        wanted, unwanted = self.arguments.values("--selectProjects"), self.arguments.values("--ignoreProjects")
        name = get(setting, "name") or setting
        if isinstance(name, Unknown) and (wanted or unwanted):
            return UNKNOWN_PATTERNS
        return NOTHING if name in unwanted or (wanted and name not in wanted) else EVERYTHING

    def naming(self, paths: Sequence[str]) -> list[str]:
        return ["--runTestsByPath", *paths]

    def can_name(self, case: Names) -> bool:
        return super().can_name(case) and not list(possible(get(self._config, "testNamePattern")))

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return [f"--testNamePattern={title_expression(cases)}"]

    def partial_options(self) -> list[str]:
        return ["--coverage=false"] if get(self._config, "collectCoverage") else []

    def command(self, chosen: Sequence[str], options: Sequence[str]) -> list[str]:
        return super().command(chosen, [*options, *self.unattended()])

    def unattended(self) -> list[str]:
        return ["--watchAll=false"] if self._is_wrapped and "--watchAll=false" not in self.launch.arguments else []


def _included(config: object, root: str) -> Patterns:
    """Globs are matched against the whole path, so `**` may stand for folders above the root."""
    matches, regexes = get(config, "testMatch"), get(config, "testRegex")
    if not matches and not regexes:
        return _DEFAULT | _SINCE_30
    patterns = expressions(regexes or None, root)
    for glob in as_list(matches):
        patterns |= globs(glob, "" if isinstance(glob, str) and glob.lstrip("!").startswith("**") else root)
    if patterns.has_unknown and not patterns.certain:
        return patterns | _DEFAULT.in_doubt()
    return patterns


def _aliases(config: object, root: str) -> Iterator[Alias]:
    """Unlike a bundler, jest replaces the whole of a name of which a part matches."""
    for find, targets in entries(get(config, "moduleNameMapper")):
        whole_name = Regex(f"^.*?(?:{find}).*")
        yield from (Alias(whole_name, target, root) for target in possible_strings(targets))
    for folder in possible_strings([get(config, "modulePaths"), get(config, "moduleDirectories")]):
        if folder != "node_modules":
            yield Alias(Regex(r"^(?=[\w@])"), re.sub(r"^(?=\w)", "./", folder) + "/", root)
