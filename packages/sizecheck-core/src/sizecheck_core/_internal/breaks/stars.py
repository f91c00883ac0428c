"""The names that a changed file used to get by importing everything from another, and no longer has."""

from collections.abc import Iterator

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import EVERYTHING, Binding, Definition, Outline, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.index.index import Index


def withdrawn_by(delta: Delta, code: ChangedCode) -> Iterator[tuple[Symbol, Definition]]:
    """Only those that live on where they are defined, and that a file which could have had them this way spells."""
    old_path = delta.file.path_before
    if delta.path not in code.after.sources or _stars(delta.old.outline) <= _stars(delta.new.outline):
        return
    lost_files = sorted(_wholly_imported(old_path, code.before) - _wholly_imported(delta.path, code.after))
    code.before.scopes.load(lost_files)
    takers = _takers(old_path, code.before) if lost_files else set()
    for path in lost_files:
        for definition in code.before.scopes[path].definitions.values():
            symbol = Symbol(path, definition.names)
            names = [name for name in definition.exported_as if not code.after.member(Symbol(delta.path), name)]
            if any(code.after.tree.words.among(takers, name) for name in names) and code.after.definition(symbol):
                yield symbol, definition


def _stars(outline: Outline) -> set[tuple[str, bool]]:
    return {(imported.spec, imported.reexported) for imported in outline.imports if imported.alias == EVERYTHING}


def _wholly_imported(start: str, index: Index) -> set[str]:
    """The file itself, and those whose names it gets: at first hand, or as they are passed on."""

    def sources_of(path: str) -> Iterator[str]:
        for link in index.imports.links(path):
            is_all_of_a_file = link.alias == EVERYTHING and link.binding is not Binding.IMPLIED and not link.names
            if is_all_of_a_file and isinstance(link.target, str) and (link.passes_on or path == start):
                yield link.target

    return set(walk([start], sources_of))


def _takers(start: str, index: Index) -> set[str]:
    """The file itself, and those that can get names from it."""
    takers = {start}

    def passing_on(path: str) -> Iterator[str]:
        for importer, link in index.imports.edges_to(path):
            takers.add(importer)
            if link.passes_on and not link.names:
                yield importer

    walk([start], passing_on)
    return takers
