"""The constraints inside a cut file that leave no name missing, and none defined twice."""

from collections import defaultdict

from sizecheck_core._internal.code.model import EVERYTHING, MODULE, Binding, Definition, Import, Kind
from sizecheck_core._internal.languages.rules import Rules
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.dividing import FilePieces
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules.bindings import Bindings
from sizecheck_core._internal.split.text.blocks import Sort


class BindingRules:
    def __init__(self, constraints: Constraints, file: FilePieces, old: Bindings, new: Bindings, rules: Rules) -> None:
        self._constraints, self._file, self._rules = constraints, file, rules
        self._old, self._new = old, new

    def apply(self) -> None:
        self._tie_halves()
        self._tie_exports()
        self._tie_conditions()
        self._follow_preamble()
        for side in self._old, self._new:
            for imported in side.imports:
                self._follow_import(imported, side)
            for definition in side.facts.definitions.values():
                self._follow_move(definition, side)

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

    def _tie_conditions(self) -> None:
        """An import that changes and yet binds the same is under a new condition, which others may have to share."""
        kept = (piece for piece in self._file.pieces if piece.is_import and not (piece.is_new or piece.is_gone))
        self._constraints.tie_all((piece for piece in kept if not piece.differences), Cause.IN_STEP)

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
                users = side.users_of(definition).pieces
                self._constraints.tie_all([piece, *users], Cause.CHANGES_PLACE, definition.name)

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


def _words(piece: Piece, *, is_new: bool) -> frozenset[str]:
    return piece.added_words if is_new else piece.removed_words
