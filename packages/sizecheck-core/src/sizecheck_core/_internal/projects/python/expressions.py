"""The strings and paths that Python code spells out. Nothing is run."""

import ast
import posixpath
import warnings
from collections.abc import Iterator
from itertools import count

from sizecheck_core._internal.basics.paths import join

_TOP = "/\0"  # stands for wherever the repository is checked out
_NORMALISERS = frozenset("abspath absolute as_posix fspath normpath realpath resolve str".split())
_JOINERS = frozenset(["join", "joinpath", "Path", "PurePath"])
_MOST_STEPS = 100  # for one path, whose variables may refer to themselves, or each many times to the next


class Script:
    """One file. It is empty if it does not parse."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        try:
            with warnings.catch_warnings(action="ignore"):
                self.module = ast.parse(text)
        except (SyntaxError, MemoryError, RecursionError, ValueError):
            self.module = ast.Module([], [])
        self.variables: dict[str, ast.expr] = {}
        for statement in self.module.body:
            if assigned := assignment_in(statement):
                self.variables[assigned[0]] = assigned[1]

    def calls(self) -> list[ast.Call]:
        return [node for node in ast.walk(self.module) if isinstance(node, ast.Call)]

    def argument(self, name: str) -> object:
        """The literal that some call is given under a keyword."""
        for node in ast.walk(self.module):
            if isinstance(node, ast.keyword) and node.arg == name:
                return self.literal(node.value)
        return None

    def literal(self, node: ast.expr) -> object:
        try:
            return ast.literal_eval(self.variables.get(node.id, node) if isinstance(node, ast.Name) else node)
        except (ValueError, TypeError, RecursionError):
            return None

    def path(self, node: ast.expr, folder: str) -> str | None:
        """The place in the repository that an expression means. What is relative starts from `folder`."""
        try:
            written = posixpath.normpath(posixpath.join(f"{_TOP}/{folder}", self._string(node, count())))
        except ValueError:
            return None
        return join("", written.removeprefix(_TOP)) if f"{written}/".startswith(f"{_TOP}/") else None

    def _string(self, node: ast.expr, steps: Iterator[int]) -> str:
        """Raises ValueError for what only running the code would tell."""
        if next(steps) > _MOST_STEPS:
            raise ValueError

        def of(*parts: ast.expr) -> list[str]:
            return [self._string(part, steps) for part in parts]

        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id="__file__"):
                return f"{_TOP}/{self._path}"
            case ast.Name(id=name) if name in self.variables:
                return of(self.variables[name])[0]
            case ast.Attribute(attr="pardir"):
                return ".."
            case ast.Attribute(value=child, attr="parent"):
                return posixpath.dirname(*of(child))
            case ast.Subscript(value=ast.Attribute(value=child, attr="parents"), slice=ast.Constant(value=int(level))):
                return posixpath.normpath(of(child)[0] + "/.." * (min(level, _MOST_STEPS) + 1))
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return posixpath.join(*of(left, right))
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return "".join(of(left, right))
            case ast.JoinedStr(values=parts):
                return "".join(of(*parts))
            case ast.FormattedValue(value=inner):
                return of(inner)[0]
            case ast.Call(
                func=ast.Attribute(value=path, attr="resolve" | "absolute" | "as_posix" | "joinpath" as name)
            ):
                return _result(name, of(path, *node.args))
            case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
                return _result(name, of(*node.args))
        raise ValueError


def _result(function: str, arguments: list[str]) -> str:
    if function in ("getcwd", "cwd"):
        return "."
    if arguments and function == "dirname":
        return posixpath.dirname(arguments[0])
    if arguments and function in _JOINERS:
        return posixpath.join(*arguments)
    if arguments and function in _NORMALISERS:
        return posixpath.normpath(arguments[0])
    raise ValueError


def assignment_in(statement: ast.AST) -> tuple[str, ast.expr] | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            return name, value
    return None


def items_of(node: ast.expr) -> list[ast.expr]:
    """Of a list or a tuple. Anything else is its own only item."""
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
