"""The constraints that follow from where lines stand: inside a block, or in two places in turn."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sizecheck_core._internal.reading.moved import MovedBlock
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.dividing import FilePieces, Pieces
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.text.blocks import Lines, Sort

LEAST_MOVED_LINES = 8  # fewer may be boilerplate that two places happen to share
_SHORTEST_TELLING_LINE = 12


def keep_well_formed(constraints: Constraints, file: FilePieces) -> None:
    for piece in file.pieces:
        if piece.parent:
            _place_inside(constraints, piece, piece.parent)
    _keep_blocks_filled(constraints, file.pieces)
    for (origin, target), lines in Counter(_lines_changing_hands(file)).items():
        if lines >= LEAST_MOVED_LINES:
            constraints.tie(origin, target, Cause.CODE_MOVES)


def _place_inside(constraints: Constraints, piece: Piece, holder: Piece) -> None:
    """A type's new base may demand one member and replace another. A change to the set-up of tests may be for any."""
    is_edited = not (holder.is_new or holder.is_gone) and bool(holder.differences)
    is_felt = is_edited and bool(piece.differences) and not piece.is_import
    if is_felt and holder.stretch.sort is Sort.DEFINITION and not holder.is_test:
        constraints.tie(piece, holder, Cause.INSIDE)
    if not piece.is_gone and (holder.is_new or (is_felt and holder.is_test)):
        constraints.need(piece, holder, Cause.INSIDE)
    if not piece.is_new and (holder.is_gone or (is_felt and holder.is_test)):
        constraints.need(holder, piece, Cause.WAS_INSIDE)


def _keep_blocks_filled(constraints: Constraints, pieces: Sequence[Piece]) -> None:
    """A body that keeps nothing gains its first new block before it loses the old ones."""
    by_holder = defaultdict(list)
    by_stretch = {piece.stretch: piece for piece in pieces}
    for piece in pieces:
        holder = piece.stretch.parent
        if holder and holder.sort in (Sort.DEFINITION, Sort.IMPORT) and piece.stretch.sort is not Sort.NAME:
            by_holder[holder].append(piece)
    for holder, inside in by_holder.items():
        if holder.is_new or holder.is_gone or not all(one.is_new or one.is_gone for one in holder.children):
            continue
        new, gone = [one for one in inside if one.is_new], [one for one in inside if one.is_gone]
        own = [by_stretch[holder]] if holder in by_stretch else []
        if not new:
            constraints.need_all(gone[-1:], own, Cause.LEAVES_EMPTY)
        else:
            constraints.need_all(gone[-1:] or own, new[:1], Cause.LEAVES_EMPTY)


def _lines_changing_hands(file: FilePieces) -> Iterator[tuple[Piece, Piece]]:
    """Git takes some lines for unchanged that were in one block and are now in another."""
    assert file.cut
    removed, added = set[int](), set[int]()
    for piece in file.pieces:
        removed.update(line.old for line in piece.removed)
        added.update(line.new for line in piece.added)
    old, new = Lines(file.cut.old), Lines(file.cut.new)
    kept_old = (number for number in old.numbers if number not in removed)
    kept_new = (number for number in new.numbers if number not in added)
    for was, now in zip(kept_old, kept_new, strict=False):
        origin, target = file.at(was, is_new=False), file.at(now, is_new=True)
        if origin and target and origin is not target and len(old[was].strip()) >= _SHORTEST_TELLING_LINE:
            yield origin, target


def follow_moves(constraints: Constraints, pieces: Pieces, moves: Sequence[MovedBlock]) -> None:
    """Both halves of a move land together, or each would have to be read."""
    routes: Counter[tuple[Piece, Piece]] = Counter()
    for move in moves:
        origins, targets = (pieces.files.get(side.file.change.path) for side in (move.origin, move.target))
        if not (origins and targets):
            continue
        for old, new in move.pairs:
            origin, target = origins.at(old.old, is_new=False), targets.at(new.new, is_new=True)
            if origin and target:
                routes[origin, target] += 1
    for (origin, target), lines in routes.items():
        is_most_of_it = not target.is_follower and 2 * lines > max(len(target.added), 2)
        if lines >= LEAST_MOVED_LINES or is_most_of_it:
            constraints.tie(origin, target, Cause.CODE_MOVES)
