"""The constraints between code and the changed files that its strings name."""

from collections import defaultdict
from functools import cache

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.dividing import Pieces
from sizecheck_core._internal.split.rules.effects import Effects, Side

_MOST_NAMESAKES = 20


def follow_strings(constraints: Constraints, effects: Effects, pieces: Pieces) -> None:
    by_name = defaultdict(list)
    for path in pieces.files:
        by_name[file_name(path)].append(path)

    @cache
    def named_by(text: str, side: Side) -> list[str]:
        return _named(text, by_name.get(file_name(text), []), side)

    for side in effects.new, effects.old:
        for user in side.changed:
            for text in user.definition.strings:
                for path in named_by(text, side):
                    named = pieces.of(path)
                    if side.is_new and named[0].file.status != "D":
                        constraints.need_all([user.piece], named, Cause.NAMES)
                    elif not side.is_new and named[0].file.status != "A":
                        constraints.need_all(named, [user.piece], Cause.NAMED)


def _named(text: str, namesakes: list[str], side: Side) -> list[str]:
    """The end of a template, such as `/index.ts`, fits many source files and picks out none."""
    if "." not in text or not namesakes:
        return []
    ending = "/" + text.lstrip("./")
    fitting = [path for path in side.index.tree.named(file_name(text)) if f"/{path}".endswith(ending)]
    if sum(path in side.index.sources for path in fitting) > 1:
        return []
    return [path for path in namesakes if f"/{path}".endswith(ending)][:_MOST_NAMESAKES]
