"""The programs and the pytest plug-ins that a project installs with itself."""

from collections.abc import Iterator
from typing import NamedTuple

from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import at, parse_toml, strings, table
from sizecheck_core._internal.projects.python.expressions import Script
from sizecheck_core._internal.projects.python.ini import parse_ini
from sizecheck_core._internal.projects.python.modules import Modules


class _EntryPoint(NamedTuple):
    """`name = module:attribute`."""

    name: str
    module: str
    attribute: str


def plug_ins_of(tree: Tree, project: str) -> list[str]:
    """Their modules."""
    tables = [("project", "entry-points", "pytest11"), ("tool", "poetry", "plugins", "pytest11")]
    return [entry.module for entry in _entry_points(tree, project, "pytest11", tables)]


def programs_of(tree: Tree, modules: Modules, project: str) -> dict[Symbol, list[str]]:
    """Their names, by the top-level definition that each starts at."""
    tables = [("project", "scripts"), ("tool", "poetry", "scripts")]
    programs: dict[Symbol, list[str]] = {}
    for name, module, attribute in _entry_points(tree, project, "console_scripts", tables):
        for path in modules.files_of([module], project):
            programs.setdefault(Symbol(path, (attribute.partition(".")[0],)), []).append(name)
    return programs


def _entry_points(tree: Tree, project: str, group: str, tables: list[tuple[str, ...]]) -> Iterator[_EntryPoint]:
    """`tables` are where pyproject.toml has the group."""

    def text_with(word: str, name: str) -> str:
        text = tree.text(project + name)
        return text if word in text else ""

    pyproject = parse_toml(text_with(tables[0][-1], "pyproject.toml"))
    declared = [
        at(parse_ini(text_with(group, "setup.cfg")), "options.entry_points", group),
        at(Script(f"{project}setup.py", text_with(group, "setup.py")).argument("entry_points"), group),
    ]
    lines = "\n".join(strings(declared)).splitlines()
    for keys in tables:
        lines += [f"{name} = {target}" for name, target in table(at(pyproject, *keys)).items()]
    for line in lines:
        name, _, target = line.partition("=")
        module, _, attribute = target.partition(":")
        yield _EntryPoint(name.strip(), module.strip(), attribute.partition("[")[0].strip())
