"""What a composer.json says: where classes lie, and which test runner gets installed."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import as_folder, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import at, parse_json, string, strings, table

MANIFEST = "composer.json"
LOCKFILE = "composer.lock"
AUTOLOAD, AUTOLOAD_DEV = "autoload", "autoload-dev"

_PEST, _PHPUNIT = "pestphp/pest", "phpunit/phpunit"
_FIRST_WITH_SEVERAL_PATHS = {_PEST: (2, 21), _PHPUNIT: (10, 4)}  # older ones run the first path and ignore the rest
_LOWEST_VERSION = re.compile(r"\s*+(?:[\^~v]|>=?)?\s*+(\d{1,9})(?:\.(\d{1,9}))?")


class Rule(NamedTuple):
    """Of PSR-4, or else of PSR-0."""

    prefix: str
    folder: str
    is_psr4: bool

    def path_of(self, name: str) -> str:
        if self.is_psr4:
            inside = name.removeprefix(self.prefix)
        else:
            namespace, separator, short_name = name.rpartition("\\")
            inside = namespace + separator + short_name.replace("_", "/")
        return self.folder + inside.replace("\\", "/") + ".php"


class Tool(NamedTuple):
    folder: str  # to start it from
    program: str
    is_pest: bool = False
    takes_several_paths: bool = False


def place(folder: str, written: str) -> str | None:
    """A path as a manifest or a setting spells it. None if it lies outside the repository."""
    relative = written.strip().replace("\\", "/")
    return None if relative.startswith("/") else join(folder, relative)


class Package:
    def __init__(self, tree: Tree, root: str) -> None:
        self._tree = tree
        self.root = root
        self.manifest = parse_json(tree.text(root + MANIFEST))
        self.requirements = table(self.manifest.get("require")) | table(self.manifest.get("require-dev"))

    def rules(self, section: str) -> Iterator[Rule]:
        for standard in "psr-4", "psr-0":
            for prefix, folders in table(at(self.manifest, section, standard)).items():
                for folder in self._places(folders):
                    yield Rule(prefix.lstrip("\\"), as_folder(folder), is_psr4=standard == "psr-4")

    def autoloaded(self, *kinds: str) -> list[str]:
        """The files and folders that either section lists under these keys."""
        paths = []
        for section in AUTOLOAD, AUTOLOAD_DEV:
            paths += self._places([at(self.manifest, section, kind) for kind in kinds])
        return paths

    def _places(self, value: object) -> list[str]:
        places = (place(self.root, written) for written in strings(value))
        return [path for path in places if path is not None]

    @cached_property
    def tool(self) -> Tool | None:
        """The test runner that it asks for."""
        if _PEST in self.requirements or f"{self.root}tests/Pest.php" in self._tree.files:
            return Tool(self.root, self.installed("pest"), True, self._takes_several_paths(_PEST))
        if _PHPUNIT in self.requirements:
            return Tool(self.root, self.installed("phpunit"), False, self._takes_several_paths(_PHPUNIT))
        if "symfony/phpunit-bridge" in self.requirements:
            return Tool(self.root, self.installed("simple-phpunit"))
        return None

    def installed(self, program: str) -> str:
        """Where Composer puts a program, from the package's folder."""
        vendor = string(at(self.manifest, "config", "vendor-dir")).rstrip("/") or "vendor"
        folder = string(at(self.manifest, "config", "bin-dir")).rstrip("/") or "{$vendor-dir}/bin"
        path = f"{folder.replace('{$vendor-dir}', vendor)}/{program}"
        return f"./{path}" if path.startswith("-") else path

    def _takes_several_paths(self, name: str) -> bool:
        """Whether the locked version does, or else every version that the manifest allows."""
        allowed = self._locked_version(name) or string(self.requirements.get(name))
        for alternative in re.split(r"\|+", allowed):
            lowest = _LOWEST_VERSION.match(alternative)
            if not lowest or (int(lowest[1]), int(lowest[2] or 0)) < _FIRST_WITH_SEVERAL_PATHS[name]:
                return False
        return True

    @cached_property
    def lock(self) -> dict[str, object]:
        return parse_json(self._tree.text(self.root + LOCKFILE))

    def _locked_version(self, name: str) -> str:
        for packages in self.lock.get("packages"), self.lock.get("packages-dev"):
            for package in packages if isinstance(packages, list) else ():
                if at(package, "name") == name:
                    return string(at(package, "version"))
        return ""
