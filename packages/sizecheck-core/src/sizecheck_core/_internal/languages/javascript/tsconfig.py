"""What tsconfig.json and its kin say about where imports lead."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from attrs import Factory, evolve, frozen

from sizecheck_core._internal.basics.paths import as_folder, file_name, folder_of, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import parse_json, string, strings, table
from sizecheck_core._internal.projects.node.values import TOP, locate

_CONFIG_NAME = re.compile(r"[tj]sconfig.*\.json")
_MOST_ANCESTORS = 100


@frozen(kw_only=True)
class Options:
    """A config's effective options. Folders are from the top of the repository, and None is not set."""

    paths: Mapping[str, Any] = Factory(dict)
    paths_from: str | None = None
    base_url: str | None = None
    out_dir: str | None = None
    root_dir: str | None = None
    jsx_source: str | None = None
    suffixes: tuple[str, ...] = ()

    def over(self, inherited: "Options") -> "Options":
        with_paths = inherited if self.paths_from is None else self
        return evolve(
            with_paths,
            base_url=_first_set(self.base_url, inherited.base_url),
            out_dir=_first_set(self.out_dir, inherited.out_dir),
            root_dir=_first_set(self.root_dir, inherited.root_dir),
            jsx_source=_first_set(self.jsx_source, inherited.jsx_source),
            suffixes=self.suffixes or inherited.suffixes,
        )


def _first_set(own: str | None, inherited: str | None) -> str | None:
    return inherited if own is None else own


def split_package(spec: str) -> tuple[str, str]:
    """`@scope/name/sub` is `@scope/name` and `/sub`."""
    name = "/".join(spec.split("/")[: 2 if spec.startswith("@") else 1])
    return name, spec.removeprefix(name)


class Configs:
    def __init__(self, tree: Tree, packages_by_name: Mapping[str, list[str]]) -> None:
        self._tree = tree
        self._packages_by_name = packages_by_name
        self._options: dict[tuple[str, str], Options] = {}
        self._with_kin: dict[str, list[Options]] = {}

    @cached_property
    def paths(self) -> list[str]:
        json_files = (path for path in self._tree.files if path.endswith(".json"))
        return list(self._tree.texts(sorted(path for path in json_files if _CONFIG_NAME.fullmatch(file_name(path)))))

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in self.paths:
            by_folder.setdefault(folder_of(path), []).append(path)
        return by_folder

    def options_for(self, folder: str) -> list[Options]:
        """The nearest config's options, then those of its neighbours and of the configs that it refers to."""
        nearest = self._tree.nearest(folder, "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
        if nearest is None:
            return []
        if nearest not in self._with_kin:
            kin = dict.fromkeys([nearest, *self._by_folder.get(folder_of(nearest), ()), *self._references(nearest)])
            self._with_kin[nearest] = [self.options_of(path) for path in kin]
        return self._with_kin[nearest]

    def _references(self, path: str) -> Iterator[str]:
        """Those in another package have their own files, to which they are the nearest."""
        package = self._tree.nearest(path, "package.json")
        for written in strings(parse_json(self._tree.text(path)).get("references")):
            config = self._config_called(f"./{written}", folder_of(path))
            if config and self._tree.nearest(config, "package.json") == package:
                yield config

    def options_of(self, path: str, heir: str | None = None, depth: int = 0) -> Options:
        """`heir` is the folder of the config that extends this one, which is what `${configDir}` means."""
        key = (path, folder_of(path) if heir is None else heir)
        if key in self._options:
            return self._options[key]
        inherited = self._options[key] = Options()  # set early, in case the config extends itself
        config = parse_json(self._tree.text(path))
        for name in strings(config.get("extends")):
            if depth < _MOST_ANCESTORS and (parent := self._config_called(name, folder_of(path))):
                inherited = self.options_of(parent, key[1], depth + 1).over(inherited)
        self._options[key] = _own_options(table(config.get("compilerOptions")), *key).over(inherited)
        return self._options[key]

    def _config_called(self, name: str, folder: str) -> str | None:
        if not name.startswith("."):
            package, name = split_package(name)
            if package not in self._packages_by_name:
                return None
            folder = self._packages_by_name[package][0]
        location = join(folder, name) or ""
        return self._tree.first_of([location, f"{location}.json", f"{as_folder(location)}tsconfig.json"])


def _own_options(written: Mapping[str, Any], path: str, heir: str) -> Options:
    def expanded(setting: str) -> str:
        return setting.replace("${configDir}", (TOP + heir).rstrip("/"))

    def folder_at(key: str) -> str | None:
        location = locate(folder_of(path), expanded(string(written[key]))) if key in written else None
        return None if location is None else as_folder(location)

    return Options(
        paths={key: list(map(expanded, strings(targets))) for key, targets in table(written.get("paths")).items()},
        paths_from=folder_of(path) if "paths" in written else None,
        base_url=folder_at("baseUrl"),
        out_dir=folder_at("outDir"),
        root_dir=folder_at("rootDir"),
        jsx_source=string(written.get("jsxImportSource")) or None,
        suffixes=tuple(filter(None, strings(written.get("moduleSuffixes")))),
    )
