"""The constraints inside a cut file that leave no name missing, and none unused."""

from collections import defaultdict

from sizecheck_core._internal.code.model import EVERYTHING, MODULE, Binding, Definition, Import, Kind
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.piece import Piece
from sizecheck_core._internal.split.pieces import FilePieces
from sizecheck_core._internal.split.rules.bindings import Bindings, Users
from sizecheck_core._internal.split.text.blocks import Sort


class BindingRules:
    def __init__(self, constraints: Constraints, code: ChangedCode, delta: Delta, file: FilePieces) -> None:
        self._constraints, self._delta, self._file = constraints, delta, file
        self._code, self._rules = code, code.after.sources.language(delta.path).rules
        self._old, self._new = (
            Bindings(code.before, delta.file.path_before, file, is_new=False),
            Bindings(code.after, delta.path, file, is_new=True),
        )

    def apply(self) -> None:
        self._tie_halves()
        self._tie_exports()
        self._follow_preamble()
        for piece in self._file.pieces:
            self._keep_locals_in_use(piece)
        for side in self._old, self._new:
            for imported in side.imports:
                self._follow_import(imported, side)
            for definition in side.facts.definitions.values():
                self._follow_move(definition, side)
        for imported in self._new.imports:
            self._keep_import_in_use(imported)
        for names in dict.fromkeys([*self._delta.old.definitions, *self._delta.new.definitions]):
            self._keep_definition_in_use(self._delta.old.definitions.get(names), self._delta.new.definitions.get(names))
        for imported in self._old.imports:
            if not self._new.import_like(imported):
                self._drop_import_in_time(imported)

    def _tie_halves(self) -> None:
        """A name may be defined in several blocks, or leave one for another."""
        by_name: defaultdict[object, dict[Piece, None]] = defaultdict(dict)
        for piece in self._file.pieces:
            for difference in piece.differences:
                by_name[difference.names][piece] = None
        for side in self._old, self._new:
            for names, definition in side.facts.definitions.items():
                if definition.kind is not Kind.ATTRIBUTE:
                    by_name[names].update(dict.fromkeys(self._file.holding(definition, is_new=side.is_new)))
            for imported in side.imports:
                if imported.alias not in ("", EVERYTHING):
                    statements = [piece for piece in side.importers(imported) if piece.is_import]
                    by_name[(imported.alias,)].update(dict.fromkeys(statements))
        for pieces in by_name.values():
            self._constraints.tie_all(pieces, Cause.SAME_DEFINITION)

    def _tie_exports(self) -> None:
        """A statement that exports a definition lands with it."""
        for side, other in (self._old, self._new), (self._new, self._old):
            definitions = side.facts.definitions
            statements = self._file.holding(definitions[MODULE], is_new=side.is_new) if definitions else []
            for name, _ in sorted(set(side.facts.outline.exports) - set(other.facts.outline.exports)):
                if definition := definitions.get((name,)):
                    holders = self._file.holding(definition, is_new=side.is_new)
                    self._constraints.tie_all([*statements, *holders], Cause.EXPORTED, name)

    def _follow_preamble(self) -> None:
        """Code above all of a file's definitions may say how the rest is to be read."""
        top, *others = self._file.pieces
        if top.stretch.sort is not Sort.FILE or not top.differences:
            return
        code = [piece for piece in others if piece.differences and not piece.is_import]
        if any(line.new < self._new.first_definition for line in top.added if line.is_substantial):
            self._constraints.need_all((piece for piece in code if not piece.is_gone), [top], Cause.INSIDE)
        if any(line.old < self._old.first_definition for line in top.removed if line.is_substantial):
            self._constraints.need_all([top], (piece for piece in code if not piece.is_new), Cause.WAS_INSIDE)

    def _follow_move(self, definition: Definition, side: Bindings) -> None:
        """Code that runs as its file loads can use only what stands above it."""
        for piece in self._file.holding(definition, is_new=side.is_new):
            if piece.stretch.has_moved:
                self._constraints.tie_all(
                    [piece, *side.users_of(definition).pieces], Cause.CHANGES_PLACE, definition.name
                )

    def _keep_locals_in_use(self, group: Piece) -> None:
        """The variables of a group of tests come with a test that uses each, and go with one."""
        inside = [piece for piece in self._file.pieces if piece.parent is group] if group.stretch.children else []
        if group.stretch.sort is not Sort.DEFINITION:
            return
        for name in self._rules.refused_if_unused([line.text for line in group.added], group.path):
            users = [piece for piece in inside if name in piece.added_words]
            self._constraints.need_all([group], users[:1], Cause.KEEPS_IN_USE, name)
        for name in self._rules.refused_if_unused([line.text for line in group.removed], group.path):
            users = [piece for piece in inside if name in piece.removed_words]
            self._constraints.need_all(users[-1:], [group], Cause.KEEPS_IN_USE, name)

    def _follow_import(self, imported: Import, side: Bindings) -> None:
        """It lands no later than its first user, and goes no earlier than its last."""
        for importer in side.importers(imported):
            if importer.stretch.sort is Sort.DEFINITION and not importer.stretch.children:
                continue  # it is local to a function
            users = self._users_of_import(imported, side, importer)
            if side.is_new:
                self._constraints.need_all(users, [importer], Cause.USES_IMPORT)
            else:
                self._constraints.need_all([importer], users, Cause.USED_IMPORT)

    def _users_of_import(self, imported: Import, side: Bindings, importer: Piece) -> list[Piece]:
        """One that nothing is seen to use may be for any code in the file."""
        users = side.users_of_import(imported).pieces
        if imported.reexported or imported.binding is Binding.DECLARES:
            return users
        on_this_side = [one for one in self._file.pieces if not (one.is_gone if side.is_new else one.is_new)]
        code = [one for one in on_this_side if not one.is_import and one is not importer.parent]
        if imported.alias == EVERYTHING:  # it may stand in for some that the other side has
            other_imports = [one for one in self._file.pieces if one.is_import and one not in on_this_side]
            return other_imports + (users if users and self._rules.refuses_unused_imports else code)
        if self._rules.may_act_unnamed(imported.alias, side.text):
            return code
        return users or [one for one in code if imported.alias in _words(one, is_new=side.is_new)] or code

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
        if definition.kind is Kind.IMPORT or not self._rules.refuses_unused(definition, self._delta.path):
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


def _words(piece: Piece, *, is_new: bool) -> frozenset[str]:
    return piece.added_words if is_new else piece.removed_words
