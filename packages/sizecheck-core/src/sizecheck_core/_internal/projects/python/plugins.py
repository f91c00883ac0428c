"""The pytest plug-ins that a project installs with itself."""

from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import at, parse_toml, strings
from sizecheck_core._internal.projects.python.expressions import Script
from sizecheck_core._internal.projects.python.ini import parse_ini

_GROUP = "pytest11"


def entry_points_of(tree: Tree, project: str) -> list[str]:
    """Their modules."""

    def text_of(name: str) -> str:
        text = tree.text(project + name)
        return text if _GROUP in text else ""

    pyproject = parse_toml(text_of("pyproject.toml"))
    declared = [
        at(pyproject, "project", "entry-points", _GROUP),
        at(pyproject, "tool", "poetry", "plugins", _GROUP),
        at(parse_ini(text_of("setup.cfg")), "options.entry_points", _GROUP),
        at(Script(f"{project}setup.py", text_of("setup.py")).argument("entry_points"), _GROUP),
    ]
    entries = "\n".join(strings(declared)).splitlines()  # `name = module:object`, or only the right of that
    return [entry.rpartition("=")[2].partition(":")[0].strip() for entry in entries]
