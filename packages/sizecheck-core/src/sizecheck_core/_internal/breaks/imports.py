"""Imports of files and names that are not there, and were there or were not imported before."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from sizecheck_core._internal.breaks.bereft import names_in_spec
from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Broken
from sizecheck_core._internal.breaks.side import Side
from sizecheck_core._internal.code.model import DEFAULT, EVERYTHING, Binding, Form, Import, Link, Names, Symbol
from sizecheck_core._internal.index.top_level import Place

_CHECKED = (Binding.NAMES, Binding.DECLARES, Binding.EFFECT)


class _Suspect(NamedTuple):
    """An import that is to be checked, beside what it was before the change."""

    path: str
    imported: Import
    old_path: str | None
    old: Import | None

    @property
    def is_new(self) -> bool:
        """In a file that has moved, each may lead somewhere else."""
        return self.old is None or self.old_path != self.path


class Imports:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._after = context.after

    def broken(self, bereft: Set[str], shifted: Set[str]) -> Iterator[Broken]:
        """`bereft` are the files that lost something which they import, and `shifted` the names that changed."""
        code = self._context.code
        edited = {delta.path for delta in code.live if delta.path in code.after.sources}
        spellers = set(filter(self._after.tree.words.spotter(shifted), self._context.changed_sources))
        suspects = []
        for path in filter(self._context.may_be_blamed, sorted({*bereft, *edited, *spellers})):
            for suspect in self._imports_of(path):
                if path in bereft or suspect.is_new or (path in spellers and self._may_have_lost(suspect, shifted)):
                    suspects.append(suspect)
        self._after.index.scopes.load(sorted(self._files_to_look_in(suspects)))
        return filter(None, map(self._judge, suspects))

    def _imports_of(self, path: str) -> Iterator[_Suspect]:
        old_path = self._context.path_before(path)
        old_imports = self._context.before.tree.outline(old_path).imports if old_path else ()
        old_by_gist = {_gist(imported): imported for imported in old_imports}
        for imported in self._after.tree.outline(path).imports:
            if imported.binding in _CHECKED:
                yield _Suspect(path, imported, old_path, old_by_gist.get(_gist(imported)))

    def _may_have_lost(self, suspect: _Suspect, shifted: Set[str]) -> bool:
        """Whether an old import spells one of the names, or leads nowhere or to a changed file."""
        imported = suspect.imported
        if not shifted.isdisjoint([imported.name, imported.alias, *names_in_spec(imported)]):
            return True
        links = _links_of(self._after, imported, suspect.path)
        return any(not link.target or link.target in self._after.touched for link in links)

    def _files_to_look_in(self, suspects: Iterable[_Suspect]) -> Iterator[str]:
        for path, imported, _, _ in suspects:
            for link in _links_of(self._after, imported, path):
                if isinstance(link.target, str) and not _needs_no_parsing(self._after, link.target, link.names):
                    yield link.target

    def _judge(self, suspect: _Suspect) -> Broken | None:
        path, imported, old_path, old = suspect
        if _leads_somewhere(self._after, imported, path) or self._after.rules(path).may_be_foreign(imported.spec, path):
            return None
        if old and old_path and not _leads_somewhere(self._context.before, old, old_path):
            return None
        broken = self._prove(imported, path, old_path if old else None)
        return broken if broken and self._after.is_plain_use(path, imported.line, broken.symbol) else None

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


def _needs_no_parsing(side: Side, target: str, names: Names) -> bool:
    """Whether what is imported from a file can be taken to be there."""
    sources = side.index.sources
    if target not in sources or not names:
        return True
    if target in side.touched:  # it is parsed anyway, and its words may be of code that is now a comment
        return False
    return len(names) == 1 and sources.language(target).surely_offers(target, names[0])


def _gap_in(side: Side, link: Link, path: str) -> tuple[Place, str] | None:
    """The first of an import's names that is not found, with where it was looked for."""
    place: Place = Symbol(link.target) if isinstance(link.target, str) else link.target
    if isinstance(link.target, str) and _needs_no_parsing(side, link.target, link.names):
        return None
    for name in link.names:
        meaning = side.index.look_up(place, name, path)
        if name == DEFAULT and meaning.places == (place,):  # the index takes a module for a default that it lacks
            return place, name
        if not meaning.places:
            return None if meaning.via else (place, name)
        place = meaning.places[0]
    return None
