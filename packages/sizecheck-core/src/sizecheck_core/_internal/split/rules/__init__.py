"""Finding the constraints: which changed file needs which."""

from typing import TYPE_CHECKING

from sizecheck_core._internal.deltas.files import State
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.rules.by_import import ImportRules
from sizecheck_core._internal.split.rules.by_name import NameRules
from sizecheck_core._internal.split.rules.by_test import TestRules
from sizecheck_core._internal.split.rules.by_use import UseRules
from sizecheck_core._internal.split.rules.edited_words import EditedWords

if TYPE_CHECKING:
    from sizecheck_core._internal.analysis import Analysis


def find_constraints(analysis: "Analysis") -> Constraints:
    """The surest rules come first, since the first reason for a need is the one that is shown."""
    constraints = Constraints()
    roles = {file.path: analysis.roles[file.path] for file in analysis.files}
    patches = analysis.source.patches()
    words = EditedWords(patches, (path for path, role in roles.items() if not role.origin))
    parsed = set()
    homes: dict[str, str] = {}
    if not analysis.why_no_code:
        code = analysis.code
        ImportRules(constraints, code, roles, words).apply()
        UseRules(constraints, code, words).apply()
        if any(roles[delta.path].is_test and delta.differences for delta in code.live):
            TestRules(constraints, code, roles, words).apply(analysis.selection.reach, patches)
        for path, delta in code.deltas.items():
            if delta.state is State.COMPARED:
                parsed.add(path)
            if not roles[path].is_test:
                homes.update((export.names[0], path) for export in code.exports[path] if export.is_top_level)
    NameRules(constraints, analysis.files, roles, words).apply(analysis.review.sifted.routes(), parsed, homes)
    return constraints
