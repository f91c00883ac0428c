"""Both versions of a file in one list of rows, from which it can be written with any of its changes applied."""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from operator import attrgetter

from attrs import Factory, define

from sizecheck_core._internal.basics.text import split_words, text_of
from sizecheck_core._internal.split.text.blocks import Block, Lines, NameList, Sort
from sizecheck_core._internal.split.text.pairing import Pair, pair_up
from sizecheck_core._internal.split.text.spacing import Chunk, Spacing

_ALIKE = 0.6  # the share of their words that a renamed block's two versions have in common


@define(eq=False)
class Stretch:
    """A block on both sides of the change, without the blocks inside it. It lands whole."""

    sort: Sort
    name: str
    parent: "Stretch | None"
    is_new: bool
    is_gone: bool
    is_changed: bool = False
    has_moved: bool = False  # then it is two stretches: one that is gone and one that is new
    children: "list[Stretch]" = Factory(list)


@define
class _Row:
    stretch: Stretch
    old: Chunk | None
    new: Chunk | None
    names: list[tuple[bytes, Stretch]] = Factory(list)  # of an import whose list of names changed
    name_list: NameList | None = None

    def text(self, applied: Container[Stretch]) -> bytes:
        changed = [stretch for _, stretch in self.names if stretch.is_changed] or [self.stretch]
        landed = [stretch in applied for stretch in changed]
        if self.name_list and any(landed) and not all(landed):
            return self.name_list.with_names([name for name, stretch in self.names if _is_there(stretch, applied)])
        chunk = self.new if any(landed) else self.old
        return chunk.text if chunk else b""


def _is_there(stretch: Stretch, applied: Container[Stretch]) -> bool:
    return not stretch.is_gone if stretch in applied else not stretch.is_new


class Weave:
    def __init__(self, old: Lines, new: Lines, old_file: Block | None, new_file: Block) -> None:
        self._old, self._new = old, new
        self._rows: list[_Row] = []
        self._words = cache(lambda side, lines: frozenset(split_words(side.text(lines))))
        self.stretches: list[Stretch] = []
        self.root = self._add(old_file, new_file, None)
        self._spacing = Spacing(old, new, [row.old for row in self._rows], [row.new for row in self._rows])
        self._note_changes()
        self.old_owners = _owners(old, [(row.old, row.stretch) for row in self._rows if row.old])
        self.new_owners = _owners(new, [(row.new, row.stretch) for row in self._rows if row.new])

    def text(self, applied: Container[Stretch]) -> bytes:
        texts = {number: text for number, row in enumerate(self._rows) if (text := row.text(applied))}
        return self._spacing.join(texts, is_applied=lambda number: self._rows[number].stretch in applied)

    def _stretch(self, sort: Sort, name: str, parent: Stretch | None, *, is_new: bool, is_gone: bool) -> Stretch:
        stretch = Stretch(sort, name, parent, is_new, is_gone, is_changed=is_new or is_gone)
        self.stretches.append(stretch)
        if parent:
            parent.children.append(stretch)
        return stretch

    def _add(self, was: Block | None, now: Block | None, parent: Stretch | None) -> Stretch:
        block = now or was
        assert block
        if parent and block.sort is Sort.STATEMENT:
            stretch = parent
        else:
            stretch = self._stretch(block.sort, block.name, parent, is_new=not was, is_gone=not now)
        sides = [side for side in (was, now) if side]
        if all(side.inside is not None for side in sides):
            self._add_row(stretch, _head(was), _head(now))
            self._add_children(was.children if was else (), now.children if now else (), stretch)
            self._add_row(stretch, _tail(was), _tail(now))
            return stretch
        self._add_row(stretch, was.lines if was else range(0), now.lines if now else range(0))
        if all(side.name_list for side in sides):
            self._add_names(self._rows[-1], was.name_list if was else None, now.name_list if now else None)
        return stretch

    def _add_children(self, old: tuple[Block, ...], new: tuple[Block, ...], holder: Stretch) -> None:
        pairs = _statements_first(pair_up(old, new, attrgetter("key"), self._are_alike))
        moved = {was.key for was, now in pairs if was and not now} & {now.key for was, now in pairs if now and not was}
        sections: list[tuple[int, Stretch]] = []  # those that the next block is under, with their levels
        for was, now in pairs:
            block = now or was
            assert block
            while sections and 0 < block.level <= sections[-1][0]:
                sections.pop()
            stretch = self._add(was, now, sections[-1][1] if sections else holder)
            if block.sort is Sort.DEFINITION and block.key in moved:
                stretch.has_moved = True
            if block.level:
                sections.append((block.level, stretch))

    def _are_alike(self, was: Block, now: Block) -> bool:
        if was.name_list and now.name_list:
            return was.name_list.origin == now.name_list.origin
        if was.sort is not now.sort or was.sort in (Sort.IMPORT, Sort.STATEMENT):
            return False
        before, after = self._words(self._old, was.lines), self._words(self._new, now.lines)
        return len(before & after) >= _ALIKE * max(len(before), len(after))

    def _add_row(self, stretch: Stretch, old_lines: range, new_lines: range) -> None:
        old, new = Chunk.of(self._old, old_lines), Chunk.of(self._new, new_lines)
        if old or new:
            self._rows.append(_Row(stretch, old, new))

    def _add_names(self, row: _Row, was: NameList | None, now: NameList | None) -> None:
        old, new = was.names if was else (), now.names if now else ()
        if set(old) == set(new):
            return
        row.name_list = was if len(old) > len(new) else now
        row.stretch.is_changed = False  # its names stand for it
        for before, after in pair_up(old, new, key=bytes):
            name = after or before
            assert name
            if after or name not in new:
                is_new, is_gone = name not in old, name not in new
                stretch = self._stretch(Sort.NAME, text_of(name), row.stretch, is_new=is_new, is_gone=is_gone)
                row.names.append((name, stretch))

    def _note_changes(self) -> None:
        for number, row in enumerate(self._rows):
            is_rewritten = not (row.old and row.new) or row.old.text != row.new.text
            if not row.names and (is_rewritten or self._spacing.was_respaced(number)):
                row.stretch.is_changed = True

    def gives_both_versions(self, changed: Iterable[Stretch]) -> bool:
        """Blank lines at the end aside."""
        old, new = self._old.text(self._old.numbers), self._new.text(self._new.numbers)
        return self.text(()).rstrip() == old.rstrip() and self.text(set(changed)).rstrip() == new.rstrip()


def _statements_first(pairs: Iterable[Pair[Block]]) -> list[Pair[Block]]:
    """A new statement goes above the blocks that it replaces, since it may be a directive that has to come first."""
    ordered: list[Pair[Block]] = []
    for was, now in pairs:
        place = len(ordered)
        if was is None and now and now.sort is Sort.STATEMENT:
            while place and ordered[place - 1][1] is None:
                place -= 1
        ordered.insert(place, (was, now))
    return ordered


def _owners(version: Lines, chunks: Sequence[tuple[Chunk, Stretch]]) -> dict[int, Stretch]:
    """By line number. A blank line between two blocks is the second's."""
    owners: dict[int, Stretch] = {}
    for chunk, stretch in chunks:
        stop = version.numbers.stop if chunk is chunks[-1][0] else chunk.lines.stop
        owners |= dict.fromkeys(range(len(owners) + 1, stop), stretch)
    return owners


def _head(block: Block | None) -> range:
    return range(block.lines.start, block.inside.start) if block and block.inside is not None else range(0)


def _tail(block: Block | None) -> range:
    return range(block.inside.stop, block.lines.stop) if block and block.inside is not None else range(0)
