"""How to start the Python that has a project's dependencies."""

import os
import re
import shutil
from collections.abc import Mapping
from fnmatch import fnmatchcase

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import at, parse_toml, strings, table

_TOOLS = ("uv", "poetry", "pdm")
_PYTEST = re.compile(r"pytest\b")


def python_for(tree: Tree, folder: str) -> tuple[str, ...]:
    manifest = tree.nearest(folder, "pyproject.toml")
    if manifest is None or _is_environment_active():
        return ("python",)
    workspace = _workspace_of(tree, manifest)
    tool = _tool_of(tree, workspace or manifest)
    if tool is None or not shutil.which(tool):
        return ("python",)
    if tool != "uv":
        return (tool, "run", "python")
    members = ["--all-packages"] if workspace else []
    return ("uv", "run", *members, *_flags_for_pytest(parse_toml(tree.text(manifest))), "python")


def _is_environment_active() -> bool:
    """conda's base is active in every shell, so it is nobody's choice."""
    return bool(os.environ.get("VIRTUAL_ENV")) or os.environ.get("CONDA_DEFAULT_ENV", "") not in ("", "base")


def _tool_of(tree: Tree, manifest: str) -> str | None:
    for tool in _TOOLS:
        if f"{folder_of(manifest)}{tool}.lock" in tree.files:
            return tool
    tools = parse_toml(tree.text(manifest)).get("tool")
    if table(at(tools, "uv")).keys() - {"pip", "build-backend"}:  # those two have no use for `uv run`
        return "uv"
    return "poetry" if at(tools, "poetry") else None


def _workspace_of(tree: Tree, manifest: str) -> str | None:
    """The manifest of the uv workspace that a project heads, or is a member of."""
    folder = folder_of(manifest)
    if at(parse_toml(tree.text(manifest)), "tool", "uv", "workspace"):
        return manifest
    above = tree.nearest(folder[:-1], "pyproject.toml") if folder else None
    if above is None:
        return None
    workspace = at(parse_toml(tree.text(above)), "tool", "uv", "workspace")
    member = folder[:-1].removeprefix(folder_of(above))

    def is_among(key: str) -> bool:
        return any(fnmatchcase(member, glob.removeprefix("./").rstrip("/")) for glob in strings(at(workspace, key)))

    return above if is_among("members") and not is_among("exclude") else None


def _flags_for_pytest(manifest: Mapping[str, object]) -> list[str]:
    """uv installs no extras, and only the default groups, unless it is asked to."""
    groups = table(manifest.get("dependency-groups"))
    defaults = strings(at(manifest, "tool", "uv", "default-groups") or "dev")
    installed = [at(manifest, "project", "dependencies"), at(manifest, "tool", "uv", "dev-dependencies")]
    # The strings of a group are its requirements, and the names of the groups that it includes.
    if defaults == ["all"] or _has_pytest([*installed, *walk(defaults, lambda name: strings(groups.get(name)))]):
        return []
    extras = table(at(manifest, "project", "optional-dependencies"))
    for flag, choices in ("--group", groups), ("--extra", extras):
        if names := [name for name, requirements in choices.items() if _has_pytest(requirements)]:
            return [f"{flag}={min(names, key=lambda name: not name.startswith('test'))}"]
    return []


def _has_pytest(requirements: object) -> bool:
    return any(map(_PYTEST.match, strings(requirements)))
