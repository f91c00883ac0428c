"""Finding the constraints: which piece needs which."""

from typing import TYPE_CHECKING

from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import State
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.pieces.dividing import FilePieces, Pieces
from sizecheck_core._internal.split.rules.bindings import Bindings
from sizecheck_core._internal.split.rules.by_binding import BindingRules
from sizecheck_core._internal.split.rules.by_import import ImportRules
from sizecheck_core._internal.split.rules.by_inference import follow_inferred_types, note_keys
from sizecheck_core._internal.split.rules.by_likeness import follow_likenesses
from sizecheck_core._internal.split.rules.by_member import follow_members
from sizecheck_core._internal.split.rules.by_name import NameRules
from sizecheck_core._internal.split.rules.by_string import follow_strings
from sizecheck_core._internal.split.rules.by_text import follow_moves, keep_well_formed
from sizecheck_core._internal.split.rules.by_tidiness import TidinessRules
from sizecheck_core._internal.split.rules.by_use import follow_uses
from sizecheck_core._internal.split.rules.effects import Effects

if TYPE_CHECKING:
    from sizecheck_core._internal.analysis import Analysis


def find_constraints(analysis: "Analysis", pieces: Pieces) -> Constraints:
    """All but those of `by_test`, which go by the concerns. The first reason for a need is the one that is shown."""
    constraints = Constraints()
    parsed: set[str] = set()
    if not analysis.why_no_code:
        _follow_code(constraints, analysis.code, pieces)
        parsed = {path for path, delta in analysis.code.deltas.items() if delta.state is State.COMPARED}
    follow_moves(constraints, pieces, analysis.review.sifted.moves)
    NameRules(constraints, pieces, parsed).apply()
    return constraints


def _follow_code(constraints: Constraints, code: ChangedCode, pieces: Pieces) -> None:
    effects = Effects(code, pieces)
    for side in effects.new, effects.old:
        note_keys(side)
    ImportRules(constraints, code, pieces).apply()
    follow_uses(constraints, effects, pieces)
    follow_members(constraints, effects)
    follow_likenesses(constraints, effects)
    follow_strings(constraints, effects, pieces)
    follow_inferred_types(constraints, effects)
    for file in pieces.files.values():
        if file.cut:
            _follow_cut_file(constraints, code, file)


def _follow_cut_file(constraints: Constraints, code: ChangedCode, file: FilePieces) -> None:
    keep_well_formed(constraints, file)
    if file.path in code.after.sources:
        old, new = Bindings(code.before, file, is_new=False), Bindings(code.after, file, is_new=True)
        rules = code.after.sources.language(file.path).rules
        BindingRules(constraints, file, old, new, rules).apply()
        TidinessRules(constraints, file, old, new, rules).apply()
