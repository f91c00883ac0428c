"""How likely two pieces are to be about the same thing: by their words, their uses, and where they stand."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise

from sizecheck_core._internal.basics.paths import PathsByFolder, folder_of
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.constraints import GUESSES, Constraints, Need
from sizecheck_core._internal.split.grouping.likeness import Likeness
from sizecheck_core._internal.split.pieces.piece import Piece

_REACH_IN_A_GROUP = 3  # each member of a group is linked to so many of the next
_MOST_OF_A_TOPIC = 5

Links = list[dict[int, float]]  # for each piece by its number, how close each other one is
Pairs = Iterator[tuple[int, int, float]]


def find_closeness(
    pieces: Sequence[Piece], likeness: Likeness, constraints: Constraints, commits: Mapping[Piece, Sequence[Hashable]]
) -> Links:
    links: Links = [defaultdict(float) for _ in pieces]

    in_changelog = [names.is_changelog(piece.path) for piece in pieces]

    def link(pairs: Pairs) -> None:
        for one, other, closeness in pairs:
            if not (in_changelog[one] and in_changelog[other]):  # its entries are alike, and yet each is another matter
                links[one][other] += closeness
                links[other][one] += closeness

    link(likeness.pairs())
    link(_needed(pieces, constraints))
    link(_neighbours(pieces))
    link(_of_one_topic(pieces))
    link(_grouped(pieces, lambda piece: commits.get(piece, ()), weights.SAME_COMMIT))
    link(_grouped(pieces, lambda piece: [piece.path], weights.SAME_FILE))
    link(_grouped(pieces, lambda piece: [folder_of(piece.path)], weights.SAME_FOLDER))
    link(_grouped(pieces, lambda piece: [] if piece.role.bucket == "Code" else [piece.role.bucket], weights.SAME_KIND))
    return links


def _needed(pieces: Sequence[Piece], constraints: Constraints) -> Pairs:
    number_of = {piece: number for number, piece in enumerate(pieces)}
    for piece, needs in constraints.needs.items():
        sure = [need for need in needs.values() if need.cause not in GUESSES]
        for need in sure:
            weight = weights.NEED_IN_PASSING if _is_in_passing(need) else weights.NEED
            yield number_of[piece], number_of[need.first], weight / len(sure) ** 0.5


def _is_in_passing(need: Need) -> bool:
    """The two only happen to meet: what is used was there before, and the edits to it are not about each other."""
    return bool(need.name) and not (need.first.is_new or need.then.is_gone)


def _neighbours(pieces: Sequence[Piece]) -> Pairs:
    """What is written at one time tends to be written in one place."""
    for number, (one, other) in enumerate(pairwise(pieces)):
        if one.path != other.path:
            continue
        for above, below in (one.added, other.added), (one.removed, other.removed):
            if above and below and above[-1].number + 1 == below[0].number:
                yield number, number + 1, weights.NEIGHBOURS


def _of_one_topic(pieces: Sequence[Piece]) -> Pairs:
    """A test or a page, and the largest pieces of the code that its file is named after."""
    largest_first = defaultdict(list)
    for number in sorted(range(len(pieces)), key=lambda number: -pieces[number].churn):
        if pieces[number].changes_code:
            largest_first[pieces[number].path].append(number)
    by_topic: defaultdict[tuple[str, ...], PathsByFolder] = defaultdict(PathsByFolder)
    for path in largest_first:
        by_topic[names.topic(path)].add(path)

    @cache
    def namesakes_of(path: str) -> list[int]:
        files = by_topic[names.topic(path)].closest(path)[:_MOST_OF_A_TOPIC]
        return list(chain.from_iterable(largest_first[file] for file in files))[:_MOST_OF_A_TOPIC]

    for number, piece in enumerate(pieces):
        namesakes = [] if piece.is_code else namesakes_of(piece.path)
        for other in namesakes:
            yield number, other, weights.SAME_TOPIC / len(namesakes) ** 0.5


def _grouped(pieces: Sequence[Piece], groups_of: Callable[[Piece], Iterable[Hashable]], closeness: float) -> Pairs:
    groups = defaultdict(list)
    for number, piece in enumerate(pieces):
        for group in groups_of(piece) if not piece.is_import else ():
            groups[group].append(number)
    for members in groups.values():
        reach = min(_REACH_IN_A_GROUP, len(members) - 1)
        for place, number in enumerate(members):
            for other in members[place + 1 : place + 1 + reach]:
                yield number, other, closeness / reach
