"""How likely two pieces are to be about the same thing: by the rare words that they share, and by where they stand."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.constraints import GUESSES, Constraints
from sizecheck_core._internal.split.piece import Piece

_MOST_SIGNS = 40  # of one piece
_MOST_HOLDERS = 40  # a sign that more pieces have tells them apart too little to be worth its time
_MOST_ALIKE = 10  # pieces that one is compared with in the end
_REACH_IN_A_GROUP = 3  # each member of a group is linked to so many of the next

Links = list[dict[int, float]]  # for each piece by its number, how close each other one is


def find_closeness(
    pieces: Sequence[Piece], constraints: Constraints, commits: Mapping[Piece, Sequence[Hashable]]
) -> Links:
    links: Links = [defaultdict(float) for _ in pieces]

    def link(pairs: Iterable[tuple[int, int, float]]) -> None:
        for one, other, closeness in pairs:
            links[one][other] += closeness
            links[other][one] += closeness

    link(_alike(pieces))
    link(_needed(pieces, constraints))
    link(_neighbours(pieces))
    link(_grouped(pieces, lambda piece: commits.get(piece, ()), weights.SAME_COMMIT))
    link(_grouped(pieces, lambda piece: [piece.path], weights.SAME_FILE))
    link(_grouped(pieces, lambda piece: [folder_of(piece.path)], weights.SAME_FOLDER))
    link(_grouped(pieces, lambda piece: [piece.role.bucket == "Code" or piece.role.bucket], weights.SAME_KIND))
    return links


def _alike(pieces: Sequence[Piece]) -> Iterator[tuple[int, int, float]]:
    """The cosine of their signs."""
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    vectors = _vectors(pieces)
    for number, vector in enumerate(vectors):
        for sign, weight in vector.items():
            holders[sign].append((number, weight))
    for number, vector in enumerate(vectors):
        likeness: defaultdict[int, float] = defaultdict(float)
        for sign, weight in vector.items():
            for other, its_weight in holders[sign] if len(holders[sign]) <= _MOST_HOLDERS else ():
                likeness[other] += weight * its_weight
        likeness.pop(number, None)
        for other in heapq.nlargest(_MOST_ALIKE, likeness, key=likeness.__getitem__):
            yield number, other, likeness[other] / 2  # the other may name this one too


def _vectors(pieces: Sequence[Piece]) -> list[dict[str, float]]:
    parts_of = cache(_parts_of)
    all_signs = [_signs(piece, parts_of) for piece in pieces]
    holders: Counter[str] = Counter()
    for signs in all_signs:
        holders.update(signs.keys())
    vectors = []
    for signs in all_signs:
        weighted = {sign: weight * math.log((len(pieces) + 1) / holders[sign]) for sign, weight in signs.items()}
        length = math.sqrt(math.fsum(weight**2 for weight in weighted.values()))
        shared = sorted((sign for sign in weighted if holders[sign] > 1), key=lambda sign: (-weighted[sign], sign))
        vectors.append({sign: weighted[sign] / length for sign in shared[:_MOST_SIGNS]})
    return vectors


def _signs(piece: Piece, parts_of: Callable[[str], Sequence[str]]) -> dict[str, float]:
    signs: defaultdict[str, float] = defaultdict(float)
    for word in piece.added_words | piece.removed_words:
        signs[word] = weights.WORD
        for part in parts_of(word):
            signs[part] = max(signs[part], weights.WORD_PART)
    for difference in piece.differences:
        for name in difference.names[-2:]:
            for sign in name, *parts_of(name):
                signs[sign] = max(signs[sign], weights.OWN_NAME)
    for part in parts_of(names.title(piece.path)):
        signs[part] += weights.FILE_TOPIC
    return signs


def _parts_of(word: str) -> list[str]:
    """In lower case and the singular, and marked so that none is taken for a whole word."""
    return [f"~{part.removesuffix('s')}" for part in names.words(word) if len(part) > 2]


def _needed(pieces: Sequence[Piece], constraints: Constraints) -> Iterator[tuple[int, int, float]]:
    number_of = {piece: number for number, piece in enumerate(pieces)}
    for piece, needs in constraints.needs.items():
        sure = [need.first for need in needs.values() if need.cause not in GUESSES]
        for other in sure:
            yield number_of[piece], number_of[other], weights.ONE_NEEDS_THE_OTHER / len(sure)


def _neighbours(pieces: Sequence[Piece]) -> Iterator[tuple[int, int, float]]:
    """What is written at one time tends to be written in one place."""
    for number, (one, other) in enumerate(pairwise(pieces)):
        if one.path != other.path:
            continue
        for above, below in (one.added, other.added), (one.removed, other.removed):
            if above and below and above[-1].number + 1 == below[0].number:
                yield number, number + 1, weights.NEIGHBOURS


def _grouped(
    pieces: Sequence[Piece], groups_of: Callable[[Piece], Iterable[Hashable]], closeness: float
) -> Iterator[tuple[int, int, float]]:
    groups = defaultdict(list)
    for number, piece in enumerate(pieces):
        for group in groups_of(piece):
            groups[group].append(number)
    for members in groups.values():
        reach = min(_REACH_IN_A_GROUP, len(members) - 1)
        for place, number in enumerate(members):
            for other in members[place + 1 : place + 1 + reach]:
                yield number, other, closeness / reach
