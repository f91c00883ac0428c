"""The files that only the tooling finds for an import: mocks, aliases, variants for a platform, the runtime of JSX.

None of them need be there, or offer the same names, outside the tests. So they are only ever linked as a whole.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import extension, file_name, folder_of, stem
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.javascript.resolve import Resolver, VariantResolver
from sizecheck_core._internal.languages.javascript.specs import JSX
from sizecheck_core._internal.languages.javascript.tsconfig import Configs
from sizecheck_core._internal.projects.node import NodeProjects
from sizecheck_core._internal.projects.node.suite import Alias
from sizecheck_core._internal.projects.node.values import TOP, Regex
from sizecheck_core._internal.projects.regexes import compiled

_MOCKS = "__mocks__/"
_PLATFORMS = (".ios", ".android", ".native", ".web")
_GROUP = re.compile(r"\$(\d)")
_ENDING = re.compile(r"(?:/index)?\.[cm]?[jt]sx?\Z|\.json\Z")


class _Settings(NamedTuple):
    """All that may apply to the code in a folder."""

    aliases: list[Alias]
    jsx_sources: list[tuple[str, str]]  # each with the folder that it starts from
    suffixes: tuple[str, ...]
    mocks_everything: bool


class Substitutes:
    def __init__(self, tree: Tree, projects: NodeProjects, configs: Configs, resolver: Resolver) -> None:
        self._tree, self._projects, self._configs, self._resolver = tree, projects, configs, resolver
        self._settings: dict[str, _Settings] = {}
        self._variants: dict[tuple[str, ...], Resolver] = {}
        self._replacing: dict[tuple[str, str], list[str]] = {}

    def of(self, spec: str, path: str, *, may_mock: bool) -> list[str]:
        """`may_mock` is for an import that may be a call of `jest.mock` or `vi.mock`."""
        folder = folder_of(path)
        if spec.startswith(JSX):
            return self._runtimes(spec, folder) if extension(path) in ("jsx", "tsx", "js") else []
        files = self.replacing(spec, folder)
        if not self._mocks_by_name:
            return files
        files = [*files, *self._mocks_of_package(spec, folder)]
        words = self._tree.words
        is_mocked = may_mock and (words.has(path, "mock") or words.has(path, "doMock"))
        if is_mocked or self._settings_in(folder).mocks_everything:
            for module in [*self._resolver.resolve(spec, folder), *files]:
                files += self._resolver.resolve(f"./{_MOCKS}{file_name(module).rpartition('.')[0]}", folder_of(module))
        return list(dict.fromkeys(files))

    def replacing(self, spec: str, folder: str) -> list[str]:
        """What an alias or a platform leads to, beyond what the import means by itself."""
        settings = self._settings_in(folder)
        if not settings.aliases and not settings.suffixes:
            return []
        if (spec, folder) not in self._replacing:
            files = []
            for alias in settings.aliases:
                files += self._through(alias, spec.partition("?")[0], folder)
            if settings.suffixes:
                files += self._variant_resolver(settings.suffixes).resolve(spec, folder)
            plain = self._resolver.resolve(spec, folder)
            self._replacing[spec, folder] = [file for file in dict.fromkeys(files) if file not in plain]
        return self._replacing[spec, folder]

    def _through(self, alias: Alias, spec: str, folder: str) -> list[str]:
        """A relative replacement starts from the importer, though it is often meant from the root."""
        find = alias.find
        pattern = compiled(find.source if isinstance(find, Regex) else f"^{re.escape(find.rstrip('/'))}(?=/|$)")
        match = pattern.search(spec) if pattern else None
        if match is None:
            return []
        groups = {str(number): text for number, text in enumerate((match[0], *match.groups("")))}
        replacement = _GROUP.sub(lambda group: groups.get(group[1], ""), alias.replacement)
        written = spec[: match.start()] + replacement + spec[match.end() :]
        return self._replacement(written, alias, folder) or self._replacement(written, alias, alias.root)

    def _replacement(self, written: str, alias: Alias, folder: str) -> list[str]:
        return self._resolver.resolve(written.replace("<rootDir>", TOP + alias.root), folder) if written else []

    def _variant_resolver(self, suffixes: tuple[str, ...]) -> Resolver:
        if suffixes not in self._variants:
            self._variants[suffixes] = VariantResolver(self._tree, self._projects, self._configs, suffixes)
        return self._variants[suffixes]

    def _runtimes(self, spec: str, folder: str) -> list[str]:
        files: list[str] = []
        for source, start in self._settings_in(folder).jsx_sources:
            runtime = source + spec.removeprefix(JSX)
            files += (*self._resolver.resolve(runtime, start), *self.replacing(runtime, start))
        return list(dict.fromkeys(files))

    def _mocks_of_package(self, spec: str, folder: str) -> list[str]:
        """Jest uses these without being asked, from wherever in its project they lie."""
        mocks = self._mocks_by_name.get(spec.removeprefix("node:"), ())
        return [mock for mock in mocks if folder.startswith(self._projects.root_of(mock))]

    @cached_property
    def _mocks_by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted(path for path in self._tree.files if _MOCKS in path):
            by_name.setdefault(_ENDING.sub("", path.rpartition(_MOCKS)[2]), []).append(path)
        return by_name

    def _settings_in(self, folder: str) -> _Settings:
        if folder not in self._settings:
            parts, options = self._projects.parts_above(folder), self._configs.options_for(folder)
            sources = [(source, part.root) for part in parts for source in part.jsx_sources]
            sources += [(one.jsx_source, folder) for one in options if one.jsx_source]
            suffixes = [suffix for one in options for suffix in one.suffixes]
            if self._has_platforms(self._projects.root_of(folder)):
                suffixes += _PLATFORMS
            self._settings[folder] = _Settings(
                aliases=list(dict.fromkeys(alias for part in parts for alias in part.aliases)),
                jsx_sources=list(dict.fromkeys(sources)),
                suffixes=tuple(dict.fromkeys([*suffixes, *(suffix for part in parts for suffix in part.suffixes)])),
                mocks_everything=any(part.mocks_everything for part in parts),
            )
        return self._settings[folder]

    def _has_platforms(self, package: str) -> bool:
        return not {"react-native", "expo"}.isdisjoint(self._projects.workspace.dependencies(package))

    def names_for(self, target: str) -> Iterator[str]:
        """What a file that reaches the target may spell in place of its name. Empty stands for anything."""
        name = stem(target)
        for suffix in self._settings_in(folder_of(target)).suffixes:
            yield name.removesuffix(suffix) or name
        if "jsx" in target and "runtime" in target:
            yield JSX
        yield from self._alias_names.get(target, ())

    @cached_property
    def _alias_names(self) -> dict[str, list[str]]:
        return self._tree.survey("aliases", self._find_alias_names)

    def _find_alias_names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for alias in dict.fromkeys(alias for part in self._projects.all_parts for alias in part.aliases):
            for target in self._replacement(_GROUP.sub("", alias.replacement), alias, alias.root):
                names.setdefault(target, []).append(alias.find if isinstance(alias.find, str) else "")
        return names
