"""The constraints inside a cut file that leave no import unused, nor anything else that a compiler refuses so."""

from sizecheck_core._internal.code.model import Definition, Import, Kind
from sizecheck_core._internal.languages.rules import Rules
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.dividing import FilePieces
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.bindings import Bindings, Users
from sizecheck_core._internal.split.text.blocks import Sort


class TidinessRules:
    def __init__(self, constraints: Constraints, file: FilePieces, old: Bindings, new: Bindings, rules: Rules) -> None:
        self._constraints, self._file, self._rules = constraints, file, rules
        self._old, self._new = old, new

    def apply(self) -> None:
        for imported in self._new.imports:
            self._keep_import_in_use(imported)
        for imported in self._old.imports:
            if not self._new.import_like(imported):
                self._drop_import_in_time(imported)
        old, new = self._old.facts.definitions, self._new.facts.definitions
        for names in dict.fromkeys([*old, *new]):
            self._keep_definition_in_use(old.get(names), new.get(names))
        for piece in self._file.pieces:
            if piece.stretch.sort is Sort.DEFINITION and piece.stretch.children:
                self._keep_locals_in_use(piece)

    def _keep_locals_in_use(self, group: Piece) -> None:
        """The variables of a group of tests come with a test that uses each, and go with one."""
        inside = [piece for piece in self._file.pieces if piece.parent is group]
        for name in self._rules.refused_if_unused([line.text for line in group.added], group.path):
            users = [piece for piece in inside if name in piece.added_words]
            self._constraints.need_all([group], users[:1], Cause.KEEPS_IN_USE, name)
        for name in self._rules.refused_if_unused([line.text for line in group.removed], group.path):
            users = [piece for piece in inside if name in piece.removed_words]
            self._constraints.need_all(users[-1:], [group], Cause.KEEPS_IN_USE, name)

    def _keep_import_in_use(self, imported: Import) -> None:
        users = self._new.users_of_import(imported)
        if was := self._old.import_like(imported):
            self._hand_over(self._old.users_of_import(was), users, imported.alias)
            return
        for importer in self._new.importers(imported):
            if users.pieces and not _is_placed_by_its_users(importer) and not users.has_unchanged:
                self._constraints.need(importer, users.pieces[0], Cause.KEEPS_IN_USE, imported.alias)
            elif not users.pieces and imported.alias and self._rules.refuses_unused_imports:
                code = [piece for piece in self._file.pieces if not piece.is_import]  # one uses it under another name
                self._constraints.need_all([importer], code, Cause.KEEPS_IN_USE, imported.spec)

    def _drop_import_in_time(self, imported: Import) -> None:
        users = self._old.users_of_import(imported)
        for importer in self._old.importers(imported):
            if users.pieces and not _is_placed_by_its_users(importer):
                self._constraints.need(users.pieces[-1], importer, Cause.KEEPS_IN_USE, imported.alias)
            elif not users.pieces and imported.alias and self._rules.refuses_unused_imports:
                code = [piece for piece in self._file.pieces if not piece.is_import]
                self._constraints.need_all(code, [importer], Cause.KEEPS_IN_USE, imported.spec)

    def _keep_definition_in_use(self, was: Definition | None, now: Definition | None) -> None:
        """One that may not stand unused comes with a user, and goes with one."""
        definition = now or was
        assert definition
        if definition.kind is Kind.IMPORT or not self._rules.refuses_unused(definition, self._file.path):
            return
        name = definition.name
        if was and now:
            self._hand_over(self._old.users_of(was), self._new.users_of(now), name)
        elif now and not (users := self._new.users_of(now)).has_unchanged:
            self._constraints.need_all(self._file.holding(now, is_new=True), users.pieces[:1], Cause.KEEPS_IN_USE, name)
        elif was:
            last_user = self._old.users_of(was).pieces[-1:]
            self._constraints.need_all(last_user, self._file.holding(was, is_new=False), Cause.KEEPS_IN_USE, name)

    def _hand_over(self, old: Users, new: Users, name: str) -> None:
        """A name that stays gains a new user before it loses the last old one."""
        if not new.has_unchanged and set(new.pieces).isdisjoint(old.pieces):
            self._constraints.need_all(old.pieces[-1:], new.pieces[:1], Cause.KEEPS_IN_USE, name)


def _is_placed_by_its_users(importer: Piece) -> bool:
    """An import of one name lands with whichever of them comes first, or goes with whichever comes last."""
    return importer.is_import and len(importer.differences) <= 1
