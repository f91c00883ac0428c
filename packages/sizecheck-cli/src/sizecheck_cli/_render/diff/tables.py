"""A hunk's rows as HTML. One set of elements serves both views: a block lists its old lines, then its new ones."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import zip_longest

from sizecheck_cli._render.diff.painting import blocks_of
from sizecheck_cli._render.diff.words import Painted
from sizecheck_core import DiffRow

_ROWS_AT_ONCE = 100  # the browser lays out only the groups that are in view
_GAP = {"old": '<div class="gap old"></div>', "new": '<div class="gap new"></div>'}

Remarks = Callable[[DiffRow], Sequence[str]]
_Couple = tuple[Painted | None, Painted | None]


def table(rows: Sequence[Painted], remarks: Remarks) -> str:
    """Rows that are all of one side take the whole width."""
    has_two_sides = any(one.row.old for one in rows) and any(one.row.new for one in rows)
    groups, cells, height = [], [], 0
    for couples in _blocks(rows):
        for side, name in enumerate(("old", "new")):
            for couple in couples:
                if one := couple[side]:
                    cells.append(_cell(one, name, remarks))
                elif has_two_sides:
                    cells.append(_GAP[name])
        height += len(couples)
        if height >= _ROWS_AT_ONCE:
            groups.append(_group(cells, height))
            cells, height = [], 0
    groups.append(_group(cells, height))
    return f'<div class="table{" two" if has_two_sides else ""}">{"".join(groups)}</div>'


def _group(cells: Sequence[str], height: int) -> str:
    return f'<div class="rows" style="--height:{height}">{"".join(cells)}</div>'


def _blocks(rows: Sequence[Painted]) -> Iterator[list[_Couple]]:
    for removed, added in blocks_of(rows):
        couples = list(_side_by_side(removed, added))
        for start in range(0, len(couples), _ROWS_AT_ONCE):
            yield couples[start : start + _ROWS_AT_ONCE]


def _side_by_side(removed: Sequence[Painted], added: Sequence[Painted]) -> Iterator[_Couple]:
    """Each removed line is level with the one that it became."""
    old_start = new_start = 0
    for index, old in enumerate(removed):
        if old.counterpart:
            new_index = added.index(old.counterpart, new_start)
            yield from zip_longest(removed[old_start:index], added[new_start:new_index])
            old_start, new_start = index, new_index
    yield from zip_longest(removed[old_start:], added[new_start:])


def _cell(one: Painted, side: str, remarks: Remarks) -> str:
    row = one.row
    kind = row.mark if row.mark in ("context", "read") else f"aside {row.mark}"
    numbers = f'<i data-old="{row.old or ""}" data-new="{row.new or ""}"></i>'
    notes = "".join(f"<small>{escape(remark)}</small>" for remark in remarks(row)) if side == "new" else ""
    return f'<div class="row {side} {kind}">{numbers}<code>{_pieces(one)}{notes}</code></div>'


def _pieces(one: Painted) -> str:
    marked_up = []
    for text, syntax, is_changed in one.pieces():
        piece = f'<span class="{syntax}">{escape(text, quote=False)}</span>' if syntax else escape(text, quote=False)
        marked_up.append(f"<mark>{piece}</mark>" if is_changed else piece)
    return "".join(marked_up)
