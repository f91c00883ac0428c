"""Which files a JavaScript import means: relative paths, tsconfig paths, workspace packages and their exports maps."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from sizecheck_core._internal.basics.globs import translate_with_braces
from sizecheck_core._internal.basics.paths import as_folder, closest, file_name, is_fixture, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.javascript.tsconfig import Configs, Options, split_package
from sizecheck_core._internal.projects.manifests import at, string, strings, table
from sizecheck_core._internal.projects.node import NodeProjects
from sizecheck_core._internal.projects.node.values import TOP, locate

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte")
_SOURCES_OF = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".jsx"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
}
_BUILT = re.compile(r"^(?:dist|build|lib|out|esm?|cjs)/(?:(?:esm?|cjs|types|src)/)?")
_COMPILED_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_WILDCARD = re.compile(r"[*?{\[]")
_BUILT_IN = frozenset(
    """assert buffer child_process cluster console constants crypto dns domain events fs http http2 https module net os
    path process querystring readline stream timers tls tty url util v8 vm worker_threads zlib""".split()
)
# Frameworks set these up in code, or in generated files that are not committed.
_CONVENTIONS = {"@/*": ["src/*", "*"], "~/*": ["src/*", "app/*", "*"], "$lib/*": ["src/lib/*"], "$lib": ["src/lib"]}


class Resolver:
    def __init__(self, tree: Tree, projects: NodeProjects, configs: Configs) -> None:
        self._tree = tree
        self._projects = projects
        self._packages = projects.workspace.packages
        self._configs = configs
        self._resolved: dict[tuple[str, str], list[str]] = {}

    def resolve(self, spec: str, folder: str) -> list[str]:
        if (folder, spec) not in self._resolved:
            self._resolved[folder, spec] = []  # in case maps lead round in a circle
            without_query = spec.partition("?")[0]
            self._resolved[folder, spec] = list(dict.fromkeys(self._search(without_query, folder)))
        return self._resolved[folder, spec]

    def matching(self, glob: str, folder: str) -> list[str]:
        whole = join(folder, glob) or ""
        with_any_ending = re.compile(translate_with_braces(whole) + r"(?:\.\w+)?")
        return list(filter(with_any_ending.fullmatch, self._tree.below(_WILDCARD.split(whole)[0])))

    @cached_property
    def other_names(self) -> dict[str, list[str]]:
        """For a file, the specifiers that reach it without spelling its name."""
        other_names = defaultdict(list)
        for spec, targets in self._mapped_specs():
            for target in targets:
                other_names[target].append(spec)
        return dict(other_names)

    def _mapped_specs(self) -> Iterator[tuple[str, list[str]]]:
        for folder, package in self._packages.items():
            for subpath in _exact_keys(_exports(package) or {".": None}):
                yield string(package.get("name")) + subpath[1:], self._in_package(folder, subpath)
            yield from self._renamed_packages(folder)
            for key in _exact_keys(table(package.get("imports"))):
                yield key, self.resolve(key, folder)
        for options in map(self._configs.options_of, self._configs.paths):
            for key in _exact_keys(options.paths):
                yield key, self._through_paths(key, options)

    def _renamed_packages(self, folder: str) -> Iterator[tuple[str, list[str]]]:
        for name, version in self._projects.workspace.dependencies(folder).items():
            package = self._package_called(name, folder) if ":" in version else None
            if package is not None and name != at(self._packages.get(package), "name"):
                for subpath in _exact_keys(_exports(self._packages.get(package, {})) or {".": None}):
                    yield name + subpath[1:], self._in_package(package, subpath)

    def _search(self, spec: str, folder: str) -> list[str]:
        if spec.startswith(TOP):
            return self._file_or_folder(locate(folder, spec))
        if spec in (".", "..") or spec.startswith(("./", "../")):
            location = join(folder, spec)
            is_folder = file_name(spec) in ("", ".", "..")
            return self._folder(location) if is_folder else self._file_or_folder(location)
        if configured := self._through_configs(spec, folder):
            return configured
        own = self._projects.root_of(folder)
        if spec.startswith("#"):
            return self._through_imports(spec, own)
        if spec.startswith("/"):
            return self._file_or_folder(join(own, spec))
        name, subpath = split_package(spec)
        package = None if name in _BUILT_IN else self._package_called(name, folder)
        if package is not None:
            return self._in_package(package, f".{subpath}")
        return self._through_paths(spec, Options(paths=_CONVENTIONS, paths_from=own))

    def _through_imports(self, spec: str, package: str) -> list[str]:
        """A target that is not relative is another package."""
        files = []
        for target in _through_map(spec, table(at(self._packages.get(package), "imports"))):
            files += (
                self._source_of(package, target) if target.startswith((".", "#")) else self.resolve(target, package)
            )
        return files

    def _through_configs(self, spec: str, folder: str) -> list[str]:
        for options in self._configs.options_for(folder):
            files = self._through_paths(spec, options)
            if not files and options.base_url is not None and spec not in _BUILT_IN:
                files = self._file_or_folder(join(options.base_url, spec))
            if files:
                return files
        return []

    def _through_paths(self, spec: str, options: Options) -> list[str]:
        folder = options.paths_from if options.base_url is None else options.base_url
        for target in _through_map(spec, options.paths):
            if files := self._file_or_folder(locate(folder or "", target)):
                return files
        return []

    def _file(self, location: str | None) -> list[str]:
        """A script may have its types in a file beside it. Then both are meant."""
        if not location:
            return []
        start, _, ending = location.rpartition(".")
        attempts = [start + other for other in _SOURCES_OF.get(ending, ())]
        attempts += [location + other for other in ("", *_ENDINGS)]
        present = [path for path in attempts if path in self._tree.files]
        if len(present) > 1 and (".d." in present[0]) != (".d." in present[1]):
            return present[:2]
        if location in present[1:]:
            return [present[0], location]
        return present[:1]

    def _folder(self, location: str | None) -> list[str]:
        if location is None:
            return []
        folder = as_folder(location)
        return self._entry(folder) if folder in self._packages else self._file(f"{folder}index")

    def _file_or_folder(self, location: str | None) -> list[str]:
        return self._file(location) or self._folder(location)

    def _package_called(self, name: str, folder: str) -> str | None:
        own = self._projects.root_of(folder)
        protocol, _, place = self._projects.workspace.dependencies(own).get(name, "").partition(":")
        is_path = protocol in ("file", "link", "portal") or (protocol == "workspace" and place.startswith("."))
        if is_path and (linked := join(own, place)) is not None:
            return as_folder(linked)
        by_name = self._projects.workspace.folders_by_name
        aliased = place.rpartition("@")[0] or place if protocol in ("workspace", "npm") else ""
        namesakes = by_name.get(aliased if aliased and aliased in by_name else name, [])
        if not is_fixture(folder):
            namesakes = [other for other in namesakes if not is_fixture(other)]
        return closest(namesakes, folder)[0] if namesakes else None

    def _in_package(self, folder: str, subpath: str) -> list[str]:
        """Every condition of an exports map counts, since any of them may be the one in use."""
        if exports := _exports(self._packages.get(folder, {})):
            return self._sources_of(folder, _through_map(subpath, exports))
        return self._entry(folder) if subpath == "." else self._source_of(folder, subpath)

    def _entry(self, folder: str) -> list[str]:
        fields = (string(at(self._packages.get(folder), key)) for key in ("source", "module", "main", "types"))
        declared = self._sources_of(folder, list(filter(None, fields)))
        return declared or self._file(f"{folder}index") or self._file(f"{folder}src/index")

    def _sources_of(self, folder: str, targets: list[str]) -> list[str]:
        sources = []
        for target in targets:
            sources += self._source_of(folder, target)
        return sources

    def _source_of(self, folder: str, target: str) -> list[str]:
        """A package's file, or the source that it is built from when it is not committed."""
        location = join(folder, target) or ""
        bare = _COMPILED_ENDING.sub("", location)
        unbuilt = _BUILT.sub("", bare.removeprefix(folder))
        attempts = [location, f"{folder}src/{unbuilt}", folder + unbuilt]
        for options in self._configs.options_for(folder):
            if options.out_dir and bare.startswith(options.out_dir):
                attempts.insert(1, (options.root_dir or f"{folder}src/") + bare.removeprefix(options.out_dir))
        for attempt in attempts:
            if files := self._file(attempt) or self._file(f"{attempt}/index"):
                return files
        return []


class VariantResolver(Resolver):
    """Finds what takes a file's place on some platforms, as `a.ios.js` does that of `a.js`."""

    def __init__(self, tree: Tree, projects: NodeProjects, configs: Configs, suffixes: Sequence[str]) -> None:
        super().__init__(tree, projects, configs)
        self._suffixes = suffixes

    def _file(self, location: str | None) -> list[str]:
        variants = []
        for suffix in self._suffixes if location else ():
            variants += super()._file(_COMPILED_ENDING.sub("", location or "") + suffix)
        return variants or super()._file(location)


def _exports(package: Mapping[str, Any]) -> dict[str, Any]:
    """By subpath, however it was written."""
    exports = package.get("exports")
    if any(key.startswith(".") for key in table(exports)):
        return table(exports)
    return {".": exports} if exports else {}


def _exact_keys(mapping: Mapping[str, Any]) -> list[str]:
    return [key for key in mapping if "*" not in key]


def _through_map(spec: str, mapping: Mapping[str, Any]) -> list[str]:
    """The targets of the exact key, or else of the pattern with the longest prefix."""
    if spec in mapping:
        return strings(mapping[spec])
    for key in sorted(mapping, key=lambda key: -key.find("*")):
        prefix, star, suffix = key.partition("*")
        if star and spec.startswith(prefix) and spec[len(prefix) :].endswith(suffix):
            middle = spec[len(prefix) : len(spec) - len(suffix)]
            return [target.replace("*", middle) for target in strings(mapping[key])]
    return []
