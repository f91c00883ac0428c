"""The constraints inside a cut file that leave no name missing, and none unused."""

from collections import defaultdict
from typing import NamedTuple

from sizecheck_core._internal.code.model import EVERYTHING, MODULE, Binding, Definition, Facts, Form, Import, Kind
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.piece import Piece
from sizecheck_core._internal.split.pieces import FilePieces
from sizecheck_core._internal.split.text.blocks import Sort


class _Users(NamedTuple):
    pieces: list[Piece]
    has_unchanged: bool


class _Side:
    """Who binds and who uses each name, in one version."""

    def __init__(self, facts: Facts, file: FilePieces, *, is_new: bool) -> None:
        self.facts, self._file, self.is_new = facts, file, is_new
        self.imports = [one for one in facts.outline.imports if one.form is not Form.INLINE]
        self._users: defaultdict[str, dict[Piece | None, None]] = defaultdict(dict)
        for definition in facts.definitions.values():
            holders = file.holding(definition, is_new=is_new)
            for reference in definition.references:
                name = reference.names[0] if reference.receiver is None else f".{reference.names[0]}"
                self._users[name][file.at(reference.line, is_new=is_new)] = None
                self._users[name].update(dict.fromkeys(holders if len(definition.spans) > 1 else ()))

    def importers(self, imported: Import) -> list[Piece]:
        return self._file.importing(imported.line, imported.alias, is_new=self.is_new)

    def users(self, name: str) -> _Users:
        users = self._users.get(name.partition(".")[0] or name, {})
        return _Users([piece for piece in users if piece], has_unchanged=None in users)

    def users_of(self, definition: Definition) -> _Users:
        by_scope, as_member = self.users(definition.name), self.users(f".{definition.name}")
        own = self._file.holding(definition, is_new=self.is_new)
        others = [piece for piece in by_scope.pieces + as_member.pieces if piece not in own]
        return _Users(others, by_scope.has_unchanged or as_member.has_unchanged)


class BindingRules:
    def __init__(self, constraints: Constraints, code: ChangedCode, delta: Delta, file: FilePieces) -> None:
        self._constraints, self._delta, self._file = constraints, delta, file
        self._code, self._rules = code, code.after.sources.language(delta.path).rules
        self._old, self._new = _Side(delta.old, file, is_new=False), _Side(delta.new, file, is_new=True)

    def apply(self) -> None:
        self._tie_halves()
        self._tie_exports()
        for piece in self._file.pieces:
            self._keep_locals_in_use(piece)
        for side in self._old, self._new:
            for imported in side.imports:
                self._follow_import(imported, side)
            for definition in side.facts.definitions.values():
                self._follow_move(definition, side)
        for definition in self._delta.new.definitions.values():
            if definition.kind is Kind.IMPORT or self._rules.refuses_unused(definition):
                self._keep_in_use(definition)
        for definition in self._delta.old.definitions.values():
            if definition.names not in self._delta.new.definitions and self._rules.refuses_unused(definition):
                self._drop_with_last_user(definition)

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

    def _follow_move(self, definition: Definition, side: _Side) -> None:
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
        for name in self._rules.refused_if_unused(line.text for line in group.added):
            users = [piece for piece in inside if name in piece.added_words]
            self._constraints.need_all([group], users[:1], Cause.KEEPS_IN_USE, name)
        for name in self._rules.refused_if_unused(line.text for line in group.removed):
            users = [piece for piece in inside if name in piece.removed_words]
            self._constraints.need_all(users[-1:], [group], Cause.KEEPS_IN_USE, name)

    def _follow_import(self, imported: Import, side: _Side) -> None:
        """It lands no later than its first user, and goes no earlier than its last."""
        for importer in side.importers(imported):
            if importer.stretch.sort is Sort.DEFINITION and not importer.stretch.children:
                continue  # it is local to a function
            users = self._users_of_import(imported, side, importer)
            if side.is_new:
                self._constraints.need_all(users, [importer], Cause.USES_IMPORT)
            else:
                self._constraints.need_all([importer], users, Cause.USED_IMPORT)

    def _users_of_import(self, imported: Import, side: _Side, importer: Piece) -> list[Piece]:
        """One that nothing names may be for any code in the file."""
        alias = imported.alias
        users = side.users(alias).pieces if alias else []
        if imported.reexported or imported.binding is Binding.DECLARES:
            return users
        text = (self._code.after if side.is_new else self._code.before).tree.text(self._delta.path)
        if users and not self._rules.may_act_unnamed(alias, text):
            return users
        on_this_side = [one for one in self._file.pieces if not (one.is_gone if side.is_new else one.is_new)]
        code = [one for one in on_this_side if not one.is_import]
        if not users and (naming := [one for one in code if alias in _words(one, is_new=side.is_new)]):
            return naming  # in a comment, a string or a macro
        if alias == EVERYTHING:
            return [one for one in self._file.pieces if one.is_import and one.is_new is not side.is_new] + code
        return [one for one in code if one is not importer.parent]

    def _keep_in_use(self, definition: Definition) -> None:
        """It comes with a user, and gains a new user before it loses the last old one."""
        new_users = self._new.users_of(definition)
        was = self._delta.old.definitions.get(definition.names)
        if was:
            old_users = self._old.users_of(was)
            if not (new_users.has_unchanged or set(new_users.pieces) & set(old_users.pieces)):
                self._keep(old_users.pieces[-1:], new_users.pieces[:1], definition)
            return
        for piece in self._file.holding(definition, is_new=True):
            if not (new_users.has_unchanged or self._follows_by_itself(piece, new_users)):
                self._keep([piece], new_users.pieces[:1] or self._all_code(piece), definition)

    def _drop_with_last_user(self, definition: Definition) -> None:
        users = self._old.users_of(definition)
        for piece in self._file.holding(definition, is_new=False):
            if not self._follows_by_itself(piece, users):
                self._keep(users.pieces[-1:], [piece], definition)

    def _follows_by_itself(self, piece: Piece, users: _Users) -> bool:
        """An import of just one name is placed by its users, whichever of them that turns out to be."""
        return piece.is_import and len(piece.differences) == 1 and bool(users.pieces)

    def _all_code(self, importer: Piece) -> list[Piece]:
        """Whichever uses a package under a name that we could not tell."""
        is_refused = any(self._rules.refuses_unused(one.definition) for one in importer.differences)
        return [one for one in self._file.pieces if not one.is_import] if importer.is_import and is_refused else []

    def _keep(self, thens: list[Piece], firsts: list[Piece], definition: Definition) -> None:
        self._constraints.need_all(thens, firsts, Cause.KEEPS_IN_USE, definition.name)


def _words(piece: Piece, *, is_new: bool) -> frozenset[str]:
    return piece.added_words if is_new else piece.removed_words
