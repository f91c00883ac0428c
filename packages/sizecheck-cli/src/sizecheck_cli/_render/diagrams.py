"""Mermaid pictures, small enough to read at a glance."""

from collections import Counter
from collections.abc import Sequence

from sizecheck_cli._render.escaping import label
from sizecheck_cli._render.layout import counted
from sizecheck_core import ImpactedFile, Part

_MOST_CHANGED, _MOST_FOLDERS = 4, 5


def impact_diagram(files: Sequence[ImpactedFile]) -> str:
    """The changed files with the most dependents, and the folders that those are in."""
    direct = [(via.from_, _folder(file.path)) for file in files if file.distance == 1 for via in file.via]
    changed = [path for path, _ in Counter(path for path, _ in direct).most_common(_MOST_CHANGED)]
    sizes = Counter(_folder(file.path) for file in files if file.distance == 1)
    reached = {folder for path, folder in direct if path in changed}
    folders = [folder for folder, _ in sizes.most_common() if folder in reached][:_MOST_FOLDERS]
    if not folders:
        return ""
    lines = [f'c{index}["{label(path)}"]:::changed' for index, path in enumerate(changed)]
    lines += [
        f'd{index}("{label(folder)}<br>{counted(sizes[folder], "dependent")}")' for index, folder in enumerate(folders)
    ]
    lines += [
        f"c{changed.index(path)} --> d{folders.index(folder)}"
        for path, folder in dict.fromkeys(direct)
        if path in changed and folder in folders
    ]
    if others := sum(bool(file.distance) for file in files) - sum(sizes[folder] for folder in folders):
        lines.append(f'rest("and {counted(others, "more file")}<br>within two hops")')
    return _flowchart([*lines, "classDef changed stroke-width:3px"])


def stack_diagram(parts: Sequence[Part]) -> str:
    lines = []
    below: list[set[int]] = []
    for index, part in enumerate(parts):
        title = label(part.title, is_path=False)
        lines.append(f'p{index}["Part {index + 1}<br>{title}<br>{counted(part.lines, "line")}"]')
        implied = {earlier for other in part.after for earlier in below[other]}
        lines += [f"p{other} --> p{index}" for other in part.after if other not in implied]
        below.append(implied.union(part.after))
    return _flowchart(lines)


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1] or "(root)"


def _flowchart(lines: Sequence[str]) -> str:
    return "\n  ".join(["```mermaid\nflowchart LR", *lines]) + "\n```"
