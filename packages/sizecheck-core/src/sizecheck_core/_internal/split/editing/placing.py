"""From a plan as it is reported, or as someone has edited it, back to the pieces of each part."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.split.editing.written import WrittenPart, WrittenPlan
from sizecheck_core._internal.split.followers import Groups
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.report import Part, Plan

_PLAN_AGAIN = "Plan the change again with `sizecheck split --json`."


def groups_of(plan: Plan | WrittenPlan, groundwork: Groundwork) -> Groups:
    """A file that one part lists goes there whole. One that several list is shared out by their `definitions`."""
    if plan.fingerprint and plan.fingerprint != groundwork.fingerprint:
        raise InputError("the plan is not for this change: some files have changed since it was made", _PLAN_AGAIN)
    parts: Sequence[Part | WrittenPart] = plan.parts
    listing = _parts_by_file(parts, groundwork)
    groups: Groups = [[] for _ in parts]
    if all(part.commit for part in parts):
        return groups
    followers = groundwork.followers
    naming = defaultdict(list)
    for number, part in enumerate(parts):
        for address in dict.fromkeys(part.definitions):
            naming[address].append(number)
    _refuse_unknown(naming.keys(), listing, groundwork)
    for piece in groundwork.pieces.all:
        if len(listing[piece.path]) == 1:
            groups[listing[piece.path][0]].append(piece)
        elif piece not in followers:
            groups[_part_of(piece, naming[piece.address])].append(piece)
    return followers.settled(groups)


def _parts_by_file(parts: Sequence[Part | WrittenPart], groundwork: Groundwork) -> dict[str, list[int]]:
    listing = defaultdict(list)
    for number, part in enumerate(parts):
        for path in dict.fromkeys(part.files):
            listing[path].append(number)
    if strange := sorted(listing.keys() - groundwork.pieces.files.keys()):
        raise InputError(f"the plan is not for this change, which does not touch {some(strange)}", _PLAN_AGAIN)
    if missing := sorted(groundwork.pieces.files.keys() - listing.keys()):
        raise InputError(f"the plan leaves out {some(missing)}", "Put each changed file in the `files` of a part.")
    return listing


def _refuse_unknown(addresses: Iterable[str], listing: Mapping[str, Sequence[int]], groundwork: Groundwork) -> None:
    known = {piece.address for piece in groundwork.pieces.all}
    if unknown := sorted(set(addresses) - known - listing.keys()):
        raise InputError(f"the plan has {some(unknown)}, which this change does not", _PLAN_AGAIN)


def _part_of(piece: Piece, naming: Sequence[int]) -> int:
    if piece.is_whole_file:
        raise InputError(f"{piece.path} cannot be cut, but several parts list it", "Leave it in the `files` of one.")
    if len(naming) != 1:
        where = "several parts" if naming else "no part"
        raise InputError(f"the plan has {piece.address} in {where}", "Put it in the `definitions` of exactly one.")
    return naming[0]
