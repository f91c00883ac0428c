"""How alike the words of two pieces are. A word counts for less the more often the changed files had it before."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from sizecheck_core._internal.files import names
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.pieces.piece import Piece, words_in

_WINDOW = 20  # lines of old text that stand for one piece
_MOST_WINDOWS = 600
_MOST_SIGNS = 40  # of one piece
_MOST_HOLDERS = 40  # a sign that more pieces have tells them apart too little to be worth its time
_MOST_ALIKE = 10  # pieces that one is compared with in the end

Signs = dict[str, float]


class Likeness:
    def __init__(self, pieces: Sequence[Piece], old_texts: Iterable[bytes]) -> None:
        self._parts_of = cache(_parts_of)
        self._signs = list(map(self._signs_of, pieces))
        self._in_pieces: Counter[str] = Counter()
        for signs in self._signs:
            self._in_pieces.update(signs.keys())
        windows = _windows(old_texts)
        self._in_windows: Counter[str] = Counter()
        for window in windows:
            words = words_in(window)
            self._in_windows.update(words.union(*map(self._parts_of, words)))
        self._samples = len(pieces) + len(windows)

    def pairs(self) -> Iterator[tuple[int, int, float]]:
        """The numbers of two pieces, and half the cosine of their signs. Most pairs come twice."""
        vectors = list(map(self._vector, self._signs))
        holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, vector in enumerate(vectors):
            for sign, weight in vector.items():
                holders[sign].append((number, weight))
        for number, vector in enumerate(vectors):
            cosines: defaultdict[int, float] = defaultdict(float)
            for sign, weight in vector.items():
                for other, its_weight in holders[sign]:
                    cosines[other] += weight * its_weight
            cosines.pop(number, None)
            for other in heapq.nlargest(_MOST_ALIKE, cosines, key=cosines.__getitem__):
                yield number, other, cosines[other] / 2

    def _signs_of(self, piece: Piece) -> Signs:
        signs: defaultdict[str, float] = defaultdict(float)

        def note(word: str, weight: float) -> None:
            signs[word] = max(signs[word], weight)
            for part in self._parts_of(word):
                signs[part] = max(signs[part], weight * weights.WORD_PART)

        for word in piece.added_words | piece.removed_words:
            note(word, 1)
        for difference in piece.differences:
            for name in difference.names[-2:]:
                note(name, weights.OWN_NAME)
        note(names.title(piece.path), weights.FILE_NAME)
        return signs

    def _vector(self, signs: Signs) -> Signs:
        """Of length 1, but for the signs that it shares with no other piece, or with too many."""
        weighted = {sign: weight * self._rarity(sign) for sign, weight in signs.items()}
        length = math.sqrt(math.fsum(weight**2 for weight in weighted.values()))
        telling = (sign for sign in weighted if 1 < self._in_pieces[sign] <= _MOST_HOLDERS)
        strongest = sorted(telling, key=lambda sign: (-weighted[sign], sign))[:_MOST_SIGNS]
        return {sign: weighted[sign] / length for sign in strongest}

    def _rarity(self, sign: str) -> float:
        seen = weights.SEEN_IN_A_PIECE * self._in_pieces[sign] + self._in_windows[sign] + 1
        return math.log((self._samples + 2) / seen)


def _windows(texts: Iterable[bytes]) -> list[list[bytes]]:
    """Evenly spread over the texts, if there are too many."""
    windows = []
    for text in texts:
        lines = text.splitlines()
        windows += [lines[start : start + _WINDOW] for start in range(0, len(lines), _WINDOW)]
    return windows[:: 1 + len(windows) // _MOST_WINDOWS]


def _parts_of(word: str) -> list[str]:
    """The stems of the words in it, marked so that none is taken for a whole word."""
    return [f"~{part.removesuffix('s')[: weights.STEM]}" for part in names.words(word) if len(part) > 2]
