"""Which file a JavaScript import means: relative paths, tsconfig paths, workspace packages and their exports maps."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import as_folder, closest, file_name, folder_of, is_fixture, join
from sizecheck_core._internal.languages.facts import Import, Link, link_to, unresolved
from sizecheck_core._internal.languages.manifests import at, parse_json, string, strings, table
from sizecheck_core._internal.languages.tree import Tree

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte")
_SOURCES_OF = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".jsx"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
}
_BUILT = re.compile(r"^(?:dist|build|lib|out|esm?|cjs)/(?:(?:esm?|cjs|types|src)/)?")
_COMPILED_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_CONFIG_NAME = re.compile(r"[tj]sconfig.*\.json")
_BUILT_IN = frozenset(
    """assert buffer child_process cluster console constants crypto dns domain events fs http http2 https module net os
    path process querystring readline stream timers tls tty url util v8 vm worker_threads zlib""".split()
)
# Frameworks set these up in code, or in generated files that are not committed.
_CONVENTIONS = {"@/*": ["src/*", "*"], "~/*": ["src/*", "app/*", "*"], "$lib/*": ["src/lib/*"], "$lib": ["src/lib"]}


class _Options(NamedTuple):
    """A tsconfig's effective options. Folders are relative to the top of the repository."""

    paths: Mapping[str, Any] = {}
    paths_from: str = ""
    base_url: str | None = None
    out_dir: str | None = None
    root_dir: str | None = None


class Resolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._resolved: dict[tuple[str, str], list[str]] = {}
        self._options: dict[str, _Options] = {}

    @cached_property
    def packages(self) -> dict[str, dict[str, Any]]:
        """Each package.json, by its folder."""
        paths = [path for path in self._tree.named("package.json") if "node_modules/" not in path]
        return {folder_of(path): parse_json(text) for path, text in self._tree.texts(paths).items()}

    def links(self, path: str) -> Iterator[Link]:
        folder = folder_of(path)
        for found in self._tree.imports(path).imports:
            targets = self._glob(found, folder) if found.form == "glob" else self._resolve(found.spec, folder)
            yield from (link_to(target, found) for target in targets)
            if not targets and not found.form and found.spec.startswith((".", "#", "@/", "~/")):
                yield unresolved(found)

    @cached_property
    def other_names(self) -> dict[str, list[str]]:
        """For a file, the specifiers that reach it without spelling its name."""
        names = defaultdict(list)
        for folder, package in self.packages.items():
            for subpath in self._exports(package) or ["."]:
                for target in self._in_package(folder, subpath) if "*" not in subpath else ():
                    names[target].append(string(package.get("name")) + subpath[1:])
            for key in table(package.get("imports")):
                for target in self._resolve(key, folder) if "*" not in key else ():
                    names[target].append(key)
        for config in self._configs:
            options = self._options_of(config)
            for key in options.paths:
                for target in self._through_paths(key, options) if "*" not in key else ():
                    names[target].append(key)
        return names

    def _glob(self, found: Import, folder: str) -> list[str]:
        glob = join(folder, found.spec) or ""
        choices = re.sub(r"\\\{([^{}]*)\\\}", lambda match: f"(?:{match[1].replace(',', '|')})", translate(glob))
        try:
            pattern = re.compile(choices + r"(?:\.\w+)?")
        except re.error:
            return []
        return [path for path in self._tree.below(re.split(r"[*?{\[]", glob)[0]) if pattern.fullmatch(path)]

    def _resolve(self, spec: str, folder: str) -> list[str]:
        if (folder, spec) not in self._resolved:
            self._resolved[folder, spec] = list(dict.fromkeys(self._search(spec.partition("?")[0], folder)))
        return self._resolved[folder, spec]

    def _search(self, spec: str, folder: str) -> list[str]:
        if spec in (".", "..") or spec.startswith(("./", "../")):
            return self._file_or_folder(join(folder, spec), only_folder=file_name(spec) in ("", ".", ".."))
        for options in self._options_for(folder):
            if found := self._through_paths(spec, options):
                return found
            by_base_url = options.base_url is not None and spec not in _BUILT_IN
            if by_base_url and (found := self._file_or_folder(join(options.base_url or "", spec))):
                return found
        own = folder_of(self._tree.nearest(folder, "package.json") or "")
        if spec.startswith("#"):
            mapped = _through_map(spec, table(at(self.packages.get(own), "imports")))
            return [path for target in mapped for path in self._source_of(own, target)]
        if spec.startswith("/"):
            return self._file_or_folder(join(own, spec))
        name = "/".join(spec.split("/")[: 2 if spec.startswith("@") else 1])
        if name not in _BUILT_IN and (package := self._package_called(name, folder, own)) is not None:
            return self._in_package(package, "." + spec.removeprefix(name))
        return self._through_paths(spec, _Options(_CONVENTIONS, own))

    def _through_paths(self, spec: str, options: _Options) -> list[str]:
        folder = options.paths_from if options.base_url is None else options.base_url
        attempts = (self._file_or_folder(join(folder, target)) for target in _through_map(spec, options.paths))
        return next(filter(None, attempts), [])

    def _file(self, location: str | None) -> list[str]:
        """A script may have its types in a file beside it. Then both are meant."""
        if not location:
            return []
        start, _, ending = location.rpartition(".")
        attempts = [*(start + other for other in _SOURCES_OF.get(ending, ())), location]
        present = [path for path in (*attempts, *(location + other for other in _ENDINGS)) if path in self._tree.files]
        if len(present) > 1 and (".d." in present[0]) != (".d." in present[1]):
            return present[:2]
        return [*present[:1], *([location] if location in present[1:] else [])]

    def _file_or_folder(self, location: str | None, *, only_folder: bool = False) -> list[str]:
        if location is None:
            return []
        found = [] if only_folder else self._file(location)
        folder = as_folder(location)
        return found or (self._entry(folder) if folder in self.packages else self._file(f"{folder}index"))

    @cached_property
    def _packages_by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for folder, package in self.packages.items():
            index[string(package.get("name"))].append(folder)
        return index

    def _package_called(self, name: str, folder: str, own: str) -> str | None:
        for kind in ("dependencies", "devDependencies"):
            protocol, _, place = string(at(self.packages.get(own), kind, name)).partition(":")
            if protocol in ("file", "link", "portal") and (linked := join(own, place)) is not None:
                return as_folder(linked)
        folders = [other for other in self._packages_by_name.get(name, ()) if is_fixture(other) <= is_fixture(folder)]
        return closest(folders, folder)[0] if folders else None

    @staticmethod
    def _exports(package: dict[str, Any]) -> dict[str, Any]:
        exports = package.get("exports")
        by_subpath = any(key.startswith(".") for key in table(exports))
        return table(exports) if by_subpath else {".": exports} if exports else {}

    def _in_package(self, folder: str, subpath: str) -> list[str]:
        """Every condition of an exports map counts, since any of them may be the one in use."""
        if exports := self._exports(self.packages.get(folder, {})):
            return [path for target in _through_map(subpath, exports) for path in self._source_of(folder, target)]
        return self._entry(folder) if subpath == "." else self._source_of(folder, subpath)

    def _entry(self, folder: str) -> list[str]:
        fields = (string(at(self.packages.get(folder), key)) for key in ("source", "module", "main", "types"))
        found = [path for target in fields if target for path in self._source_of(folder, target)]
        return found or self._file(f"{folder}index") or self._file(f"{folder}src/index")

    def _source_of(self, folder: str, target: str) -> list[str]:
        """A package's file, or the source that it is built from when it is not committed."""
        location = join(folder, target) or ""
        bare = _COMPILED_ENDING.sub("", location)
        unbuilt = _BUILT.sub("", bare.removeprefix(folder))
        attempts = [location, f"{folder}src/{unbuilt}", folder + unbuilt]
        for options in self._options_for(folder):
            if options.out_dir and bare.startswith(options.out_dir):
                attempts.insert(1, (options.root_dir or f"{folder}src/") + bare.removeprefix(options.out_dir))
        return next(filter(None, (self._file(path) or self._file(f"{path}/index") for path in attempts)), [])

    @cached_property
    def _configs(self) -> dict[str, dict[str, Any]]:
        paths = [
            path for path in self._tree.files if path.endswith(".json") and _CONFIG_NAME.fullmatch(file_name(path))
        ]
        return {path: parse_json(text) for path, text in self._tree.texts(sorted(paths)).items()}

    def _options_for(self, folder: str) -> list[_Options]:
        """The nearest config's options, then those of its neighbours, as `tsconfig.app.json` often holds the paths."""
        nearest = self._tree.nearest(folder, "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
        beside = [path for path in self._tree.folders[folder_of(nearest)] if path in self._configs] if nearest else []
        return [self._options_of(path) for path in sorted(beside, key=lambda path: path != nearest)]

    def _options_of(self, path: str) -> _Options:
        if path in self._options:
            return self._options[path]
        options = self._options[path] = _Options()  # set early, in case the config extends itself
        folder = folder_of(path)
        config = self._configs[path] if path in self._configs else parse_json(self._tree.text(path))
        for parent in filter(None, (self._config_called(name, folder) for name in strings(config.get("extends")))):
            inherited = self._options_of(parent)._asdict()
            options = options._replace(
                **{key: value for key, value in inherited.items() if value != _Options._field_defaults[key]}
            )
        own = table(config.get("compilerOptions"))
        if "paths" in own:
            options = options._replace(paths=table(own["paths"]), paths_from=folder)
        for key, name in {"baseUrl": "base_url", "outDir": "out_dir", "rootDir": "root_dir"}.items():
            if key in own and (location := join(folder, string(own[key]))) is not None:
                folders: dict[str, Any] = {name: as_folder(location)}
                options = options._replace(**folders)
        self._options[path] = options
        return options

    def _config_called(self, name: str, folder: str) -> str | None:
        if not name.startswith("."):
            package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
            if not (homes := self._packages_by_name.get(package)):
                return None
            folder, name = homes[0], name.removeprefix(package)
        location = join(folder, name) or ""
        attempts = (location, f"{location}.json", f"{as_folder(location)}tsconfig.json")
        return next((path for path in attempts if path in self._tree.files), None)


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
