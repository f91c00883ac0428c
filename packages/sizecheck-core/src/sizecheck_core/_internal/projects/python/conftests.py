"""What conftest.py files spell out: the paths that pytest is to pass over, and its plug-ins."""

import ast
from collections.abc import Iterator
from enum import IntEnum
from fnmatch import fnmatchcase

from sizecheck_core._internal.basics.paths import folder_of, folders_above
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import strings
from sizecheck_core._internal.projects.python.expressions import Script, assignment_in, items_of
from sizecheck_core._internal.projects.python.scripts import django_settings_in


class Ignored(IntEnum):
    NEVER = 0
    SOMETIMES = 1  # under a condition, such as the platform
    ALWAYS = 2


class Conftests:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._lists: dict[tuple[str, str], dict[str, Ignored]] = {}

    def ignored(self, place: str) -> Ignored:
        """For a file, or a folder without its slash."""
        verdicts = [self._nearest_list("collect_ignore", folder_of(place)).get(place, Ignored.NEVER)]
        for glob, verdict in self._nearest_list("collect_ignore_glob", folder_of(place)).items():
            if fnmatchcase(place, glob):
                verdicts.append(verdict)
        return max(verdicts)

    def modules_named_by(self, conftest: str) -> list[str]:
        """Its plug-ins, and Django's settings."""
        if not any(self._tree.words.has(conftest, word) for word in ("pytest_plugins", "DJANGO_SETTINGS_MODULE")):
            return []
        text = self._tree.text(conftest)
        script = Script(conftest, text)
        listed = script.variables.get("pytest_plugins")
        plugins = strings([script.literal(item) for item in items_of(listed)]) if listed else []
        return plugins + django_settings_in(text)

    def above(self, path: str) -> list[str]:
        """The nearest first."""
        conftests = (f"{folder}conftest.py" for folder in folders_above(path))
        return [conftest for conftest in conftests if conftest in self._tree.files]

    def _nearest_list(self, name: str, folder: str) -> dict[str, Ignored]:
        """pytest heeds no other."""
        if (name, folder) not in self._lists:
            conftest = f"{folder}conftest.py"
            if self._tree.words.has(conftest, name):
                self._lists[name, folder] = _paths_in(name, Script(conftest, self._tree.text(conftest)), folder)
            else:
                self._lists[name, folder] = self._nearest_list(name, folder_of(folder[:-1])) if folder else {}
        return self._lists[name, folder]


def _paths_in(name: str, script: Script, folder: str) -> dict[str, Ignored]:
    statements = [node for node in ast.walk(script.module) if isinstance(node, ast.stmt)]
    may_shrink = _may_shrink(name, statements)
    paths: dict[str, Ignored] = {}
    for statement in statements:
        for item in _added_to(name, statement):
            is_sure = statement in script.module.body and not may_shrink
            if path := script.path(item, folder):
                paths.setdefault(path, Ignored.ALWAYS if is_sure else Ignored.SOMETIMES)
    return paths


def _added_to(name: str, statement: ast.stmt) -> Iterator[ast.expr]:
    target, value = assignment_in(statement) or ("", None)
    match statement:
        case ast.AugAssign(target=ast.Name(id=target), value=value):
            pass
        case ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(id=target), attr="append" | "extend"), args=[value])):
            pass
    if target == name and value is not None:
        yield from items_of(value)


def _may_shrink(name: str, statements: list[ast.stmt]) -> bool:
    assignments = 0
    for statement in statements:
        assigned = assignment_in(statement)
        assignments += bool(assigned and assigned[0] == name)
        match statement:
            case ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(id=target), attr="remove" | "pop" | "clear"))):
                if target == name:
                    return True
    return assignments > 1
