"""Who uses a definition, and which tests reach it. This needs no change."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from attrs import frozen

from sizecheck_core._internal.api.opening import open_change, os_errors_explained
from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.code.model import Definition, Kind, Names, Role, Symbol
from sizecheck_core._internal.deltas.blind_spots import unseen_users
from sizecheck_core._internal.files import names
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.index.index import Index, Use
from sizecheck_core._internal.selection.chains import hits_of
from sizecheck_core._internal.selection.reach import Reach
from sizecheck_core._internal.selection.report import CUT_SHORT
from sizecheck_core._internal.selection.search import Search
from sizecheck_core._internal.settings.values import Settings


@frozen
class Usage:
    path: str
    line: int
    within: Annotated[str, "The definition that makes it; empty at the top of a file"]
    certain: Annotated[bool, "False if it is only possible: through an interface, or on a value of unknown type"]


@frozen
class UsedDefinition:
    name: Annotated[str, "Empty for a file that defines nothing"]
    path: str
    line: int
    uses: Annotated[tuple[Usage, ...], "The certain ones first. One that a definition repeats is listed once"]


@frozen
class UsesReport:
    """The users of everything that a name or a path stands for."""

    schema_version: int
    definitions: tuple[UsedDefinition, ...]
    tests: Annotated[tuple[str, ...], "The test files that reach any of them, the nearest first"]
    notes: tuple[str, ...]


@os_errors_explained()
def find_uses(
    name: str,
    *,
    root: str | os.PathLike[str] | None = None,
    head: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> UsesReport:
    """`name` is a definition, which may be dotted, a path, or `PATH:NAME`. It reads `head`, or the working tree."""
    if head is None and not Repository.find(None if root is None else os.fspath(root)).has_working_tree:
        head = "HEAD"
    since = "HEAD" if head is None else None
    with open_change(root=root, base=head, head=head, since=since, config=Settings(), progress=progress) as change:
        code = change._analysis.code
        index = code.after
        symbols = _find(index, name)
        reach = Reach(index, Search(index, symbols, removed={}, overloads={}))
        hits = hits_of(reach, symbols)
        notes = list(unseen_users(code, [symbol.path for symbol in symbols if symbol.path in index.sources]))
        if reach.search.was_cut_short:
            notes.append(CUT_SHORT)
        return UsesReport(
            schema_version=1,
            definitions=tuple(_with_uses(index, symbol) for symbol in symbols),
            tests=tuple(sorted(hits, key=lambda test: (-hits[test].chance, test))),
            notes=(*notes, *code.sides.store.cache.notes),
        )


def _find(index: Index, wanted: str) -> list[Symbol]:
    if paths := _files_called(index, wanted):
        symbols: list[Symbol] = []
        for path in paths:
            symbols += list(_defined_in(index, [path], ())) or [Symbol(path)]
        return symbols
    path, _, name = wanted.replace("::", ".").rpartition(":")
    dotted = tuple(name.split("."))
    if not all(dotted):
        raise InputError(
            f"{wanted!r} is no name, and no file here", "Give a name such as Cart.total, a path, or PATH:NAME."
        )
    paths = _files_called(index, path) if path else sorted(index.tree.words.files_with(dotted[-1]))
    if path and not paths:
        raise InputError(
            f"there is no file {path}", "Give its path from the top of the repository, or the end of that."
        )
    if symbols := list(_defined_in(index, paths, dotted)):
        return symbols
    hint = f"The word is in {some(paths)}." if paths and not path else "Check its spelling and its capitals."
    raise InputError(f"nothing called {name} is defined in {path or 'the code that sizecheck can read'}", hint)


def _files_called(index: Index, written: str) -> list[str]:
    """By their whole path, or else by its end."""
    path = written.replace("\\", "/").removeprefix("./")
    paths = [path] if path in index.tree.files else sorted(one for one in index.tree.files if one.endswith(f"/{path}"))
    if path not in index.tree.files and not {".", "/"} & set(path):
        return []  # a plain word is a name
    for one in paths:
        if names.is_program(one) and one not in index.sources:
            raise InputError(
                f"the uses of {one} are unknown", "Search for its names: sizecheck cannot read its language."
            )
    return paths


def _defined_in(index: Index, paths: Sequence[str], ending: Names) -> Iterator[Symbol]:
    """With no ending, all that is at the top of the files."""
    index.scopes.load(paths)
    for path in paths:
        for definition in index.scopes[path].definitions.values():
            is_wanted = definition.names[-len(ending) :] == ending if ending else definition.is_top_level
            if is_wanted and _can_have_users(definition):
                yield Symbol(path, definition.names)


def _can_have_users(definition: Definition) -> bool:
    is_plumbing = definition.kind in (Kind.IMPORT, Kind.TEST, Kind.EXTENSION)
    return not is_plumbing and Role.EXPORT_LIST not in definition.roles


def _with_uses(index: Index, symbol: Symbol) -> UsedDefinition:
    definition = index.definition(symbol)
    if definition is None or not symbol.names:
        lines = index.imports.dependents_of([symbol.path])[symbol.path]
        return UsedDefinition("", symbol.path, 1, tuple(Usage(path, lines[path], "", True) for path in sorted(lines)))
    uses = index.users_of(symbol)
    if Role.CONSTRUCTOR in definition.roles:
        uses += [use for use in index.users_of(symbol.parent) if use.call]
    by_place: dict[tuple[str, int], Usage] = {}
    for use in sorted(uses, key=lambda use: (not use.certain, use.user.path, use.line)):
        by_place.setdefault((use.user.path, use.line), Usage(use.user.path, use.line, _within(index, use), use.certain))
    line = definition.signatures[0].line if definition.signatures else definition.line
    return UsedDefinition(symbol.dotted, symbol.path, line, tuple(by_place.values()))


def _within(index: Index, use: Use) -> str:
    user = index.definition(use.user)
    return use.user.dotted if user and user.kind is not Kind.IMPORT else ""
