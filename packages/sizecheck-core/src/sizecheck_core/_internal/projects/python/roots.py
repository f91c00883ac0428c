"""Where a project's modules are, by its manifests and by what its code adds to `sys.path`."""

import ast
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import as_folder, file_name, join
from sizecheck_core._internal.projects.manifests import at, parse_toml, string, strings, table
from sizecheck_core._internal.projects.python.expressions import Script
from sizecheck_core._internal.projects.python.ini import parse_ini

# Keys below `tool` that name folders with modules in them.
_ROOT_KEYS = (
    ("setuptools", "packages", "find", "where"),
    ("maturin", "python-source"),
    ("pdm", "build", "package-dir"),
    ("uv", "build-backend", "module-root"),
)


class Mount(NamedTuple):
    """A folder that is imported as a package. With no name, it holds top-level modules."""

    package: str
    folder: str


def mounts_in(path: str, text: str) -> Iterator[Mount]:
    """Those that a manifest declares, with their folders as it writes them."""
    if file_name(path) == "pyproject.toml":
        return _of_pyproject(table(parse_toml(text).get("tool")))
    if file_name(path) == "setup.cfg":
        return _of_setup_cfg(parse_ini(text))
    return _of_setup_py(Script(path, text if "package_dir" in text or "where" in text else ""))


def _of_pyproject(tools: Mapping[str, object]) -> Iterator[Mount]:
    yield from _of_package_dir(at(tools, "setuptools", "package-dir"))
    for keys in _ROOT_KEYS:
        yield from _roots(strings(at(tools, *keys)))
    packages = at(tools, "poetry", "packages")
    for package in packages if isinstance(packages, list) else ():
        yield from _roots(strings(at(package, "from")))
    yield from _of_hatch(at(tools, "hatch", "build"))
    yield from _of_hatch(at(tools, "hatch", "build", "targets", "wheel"))
    yield from _of_mypy(at(tools, "mypy", "mypy_path"))


def _of_hatch(build: object) -> Iterator[Mount]:
    yield from _roots(strings(at(build, "dev-mode-dirs")))
    for package in strings(at(build, "packages")):
        yield Mount(file_name(package.rstrip("/")), package)
    sources = at(build, "sources")
    if isinstance(sources, dict):
        for folder, package in sources.items():
            yield Mount(string(package).strip("/").replace("/", "."), folder)
    else:
        yield from _roots(strings(sources))


def _of_setup_cfg(sections: Mapping[str, object]) -> Iterator[Mount]:
    for entry in string(at(sections, "options", "package_dir")).replace(",", "\n").splitlines():
        package, sign, folder = entry.partition("=")
        if sign:
            yield Mount(package.strip(), folder.strip())
    yield from _roots(string(at(sections, "options.packages.find", "where")).split())
    yield from _of_mypy(at(sections, "mypy", "mypy_path"))


def _of_setup_py(script: Script) -> Iterator[Mount]:
    yield from _of_package_dir(script.argument("package_dir"))
    yield from _roots(strings(script.argument("where")))


def _of_package_dir(folders: object) -> Iterator[Mount]:
    for package, folder in table(folders).items():
        yield Mount(string(package), string(folder))


def _of_mypy(setting: object) -> Iterator[Mount]:
    folders = " ".join(strings(setting)).replace("$MYPY_CONFIG_FILE_DIR", ".")
    return _roots(folders.replace(":", " ").replace(",", " ").split())


def _roots(folders: list[str]) -> Iterator[Mount]:
    return (Mount("", folder) for folder in folders)


def folder_at(base: str, relative: str) -> str | None:
    path = join(base, relative)
    return None if path is None else as_folder(path)


class Addition(NamedTuple):
    folder: str
    is_first: bool  # it hides the modules of the same names in other folders


def added_to_path(script: Script, working_folder: str) -> Iterator[Addition]:
    for call in script.calls():
        match call:
            case ast.Call(func=ast.Attribute(value=changed, attr="insert" | "append" as method), args=[*_, added]):
                path = script.path(added, working_folder) if _is_sys_path(changed) else None
                if path is not None:
                    yield Addition(as_folder(path), is_first=method == "insert")


def _is_sys_path(node: ast.expr) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "path" and getattr(node.value, "id", "") == "sys"
