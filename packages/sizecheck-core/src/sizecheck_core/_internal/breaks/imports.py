"""Imports of files and names that are not there, and were there or were not imported before."""

from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Broken
from sizecheck_core._internal.breaks.side import Side
from sizecheck_core._internal.code.model import DEFAULT, EVERYTHING, Binding, Form, Import, Link, Symbol
from sizecheck_core._internal.index.top_level import Place

_CHECKED = (Binding.NAMES, Binding.DECLARES, Binding.EFFECT)


class Imports:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._after = context.after

    def importers_of_gone_files(self) -> set[str]:
        code = self._context.code
        files = (delta.file for delta in code.live)
        gone = [file.path_before for file in files if file.old_mode and file.path_before not in code.sides.listing]
        importers: set[str] = set()
        if gone:
            code.before.imports.search(gone)
        for path in gone:
            importers.update(code.before.imports.importers_of(path, ignoring=[Binding.PARENT]))
        return {path for path in importers if path in code.after.sources}

    def broken_in(self, path: str, *, only_new: bool) -> Iterator[Broken]:
        """With `only_new`, those that the file had before are passed over, since nothing has been taken from them."""
        if not self._context.may_be_blamed(path):
            return
        old_path, rules = self._context.path_before(path), self._after.rules(path)
        old_imports = self._context.before.tree.outline(old_path).imports if old_path else ()
        old_by_gist = {_gist(imported): imported for imported in old_imports}
        for imported in self._after.tree.outline(path).imports:
            old = old_by_gist.get(_gist(imported))
            if imported.binding not in _CHECKED or (old and only_new and old_path == path):
                continue
            if _leads_somewhere(self._after, imported, path) or rules.may_be_foreign(imported.spec, path):
                continue
            if old and old_path and not _leads_somewhere(self._context.before, old, old_path):
                continue
            broken = self._prove(imported, path, old_path if old else None)
            if broken and self._after.is_plain_use(path, imported.line, broken.symbol):
                yield broken

    def _prove(self, imported: Import, path: str, old_path: str | None) -> Broken | None:
        links = [link for link in _links_of(self._after, imported, path) if link.target]
        if not links:
            if not self._file_is_absent(imported, path, old_path):
                return None
            module = imported.spec if imported.spec.strip(".") else imported.spec + imported.name
            return Broken(path, imported.line, "use", module, f"`{module}` is imported, and no such file exists")
        gaps = [_gap_in(self._after, link, path) for link in links]
        lacks = self._context.absence.lacks if old_path else self._context.absence.never_had
        if not all(gap and lacks(*gap, path) for gap in gaps):
            return None
        place, name = gaps[0] or (Symbol(path), "")
        holder = (place.dotted or place.path) if isinstance(place, Symbol) else place.name
        lack = "default export" if name == DEFAULT else "such name"
        name = imported.alias if name == DEFAULT else name
        return Broken(path, imported.line, "use", name, f"`{name}` is imported from {holder}, which has no {lack}")

    def _file_is_absent(self, imported: Import, path: str, old_path: str | None) -> bool:
        supply = self._context.supply
        if location := self._after.rules(path).location_of(imported, path):
            return not supply.may_provide(location)
        if old_path is None or imported.form is not Form.MODULE or supply.is_a_dependency(imported.spec, path):
            return False
        before = self._context.before
        old = next(one for one in before.tree.outline(old_path).imports if _gist(one) == _gist(imported))
        links = (link for link in _links_of(before, old, old_path) if link.binding is not Binding.OPAQUE)  # no mock
        targets = [link.target for link in links if isinstance(link.target, str)]
        is_gone = [target not in self._after.tree.files and not supply.may_replace(target) for target in targets]
        return bool(is_gone) and all(is_gone)


def _gist(imported: Import) -> object:
    return imported.spec, imported.name, imported.form


def _links_of(side: Side, imported: Import, path: str) -> list[Link]:
    links = (link for link in side.index.imports.links(path) if link.line == imported.line)
    alias = imported.alias
    return [link for link in links if link.binding is not Binding.PARENT and link.alias == alias]


def _leads_somewhere(side: Side, imported: Import, path: str) -> bool:
    if imported.form is Form.INLINE or (imported.alias == EVERYTHING and imported.form is not Form.MODULE):
        return True
    return any(link.target and _gap_in(side, link, path) is None for link in _links_of(side, imported, path))


def _gap_in(side: Side, link: Link, path: str) -> tuple[Place, str] | None:
    """The first of an import's names that is not found, with where it was looked for."""
    place: Place = Symbol(link.target) if isinstance(link.target, str) else link.target
    if isinstance(link.target, str) and link.target not in side.index.sources:
        return None
    for name in link.names:
        meaning = side.index.look_up(place, name, path)
        if name == DEFAULT and meaning.places == (place,):  # the index takes a module for a default that it lacks
            return place, name
        if not meaning.places:
            return None if meaning.via else (place, name)
        place = meaning.places[0]
    return None
