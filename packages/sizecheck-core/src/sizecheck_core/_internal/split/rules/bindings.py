"""Which pieces of a cut file bind each name, and which use it, in one version."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from sizecheck_core._internal.code.model import EVERYTHING, NO_CODE, Definition, Form, Import, Kind, Reference, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.split.pieces.dividing import FilePieces
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.held_types import quoted_types


class Users(NamedTuple):
    pieces: list[Piece]
    has_unchanged: bool


class _Use(NamedTuple):
    user: Definition
    reference: Reference


class Bindings:
    def __init__(self, index: Index, file: FilePieces, *, is_new: bool) -> None:
        self._index, self._file, self.is_new = index, file, is_new
        self._path = path = file.path  # a file that is cut keeps its path
        self.facts = index.tree.facts(path) if path in index.sources else NO_CODE
        self.imports = [one for one in self.facts.outline.imports if one.form is not Form.INLINE]
        self._by_meaning = {(one.spec, one.name, one.alias): one for one in self.imports}
        self._uses: defaultdict[str, list[_Use]] = defaultdict(list)  # by the first name
        for definition in self.facts.definitions.values():
            quoted = () if index.sources.language(path).rules.checks_types else quoted_types(definition)
            for reference in *definition.references, *quoted:
                self._uses[reference.names[0]].append(_Use(definition, reference))

    @property
    def text(self) -> str:
        return self._index.tree.text(self._path)

    @cached_property
    def first_definition(self) -> int:
        """Its line."""
        own = (one for one in self.facts.definitions.values() if one.kind not in (Kind.MODULE, Kind.IMPORT))
        return min((definition.line for definition in own), default=0)

    def import_like(self, imported: Import) -> Import | None:
        """For one of the other version's."""
        return self._by_meaning.get((imported.spec, imported.name, imported.alias))

    def importers(self, imported: Import) -> list[Piece]:
        return self._file.importing(imported.line, imported.alias.strip(EVERYTHING), is_new=self.is_new)

    def users_of_import(self, imported: Import) -> Users:
        if imported.alias == EVERYTHING:
            return self._users(self._uses_of_anything_in(imported))
        uses = self._uses.get(imported.alias.partition(".")[0], [])
        return self._users(use for use in uses if use.reference.receiver is None)

    def users_of(self, definition: Definition) -> Users:
        """Other than itself."""
        own = self._file.holding(definition, is_new=self.is_new)
        users = self._users(use for use in self._uses.get(definition.name, ()) if use.user is not definition)
        return users._replace(pieces=[piece for piece in users.pieces if piece not in own])

    def _uses_of_anything_in(self, imported: Import) -> Iterable[_Use]:
        sources: set[str] = set()
        for link in self._index.imports.links(self._path):
            if link.line == imported.line and link.alias == EVERYTHING:
                sources.update(self._index.imports.files_of(link, self._path))
        for uses in self._uses.values() if sources else ():
            for use in uses:
                trail = self._index.follow(Symbol(self._path, use.user.names), use.reference)
                if use.reference.receiver is None and trail.named and trail.named[0].path in sources:
                    yield use

    def _users(self, uses: Iterable[_Use]) -> Users:
        """A definition lists each reference once, though it may be written in several blocks."""
        holders: dict[Piece | None, None] = {}
        for user, reference in uses:
            holders[self._file.at(reference.line, is_new=self.is_new)] = None
            if len(user.spans) > 1:
                holders |= dict.fromkeys(self._file.holding(user, is_new=self.is_new))
        return Users([piece for piece in holders if piece], has_unchanged=None in holders)
