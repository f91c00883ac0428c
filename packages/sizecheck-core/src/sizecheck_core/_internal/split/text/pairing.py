"""Which block of the old version became which of the new."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from sizecheck_core._internal.basics.text import shared_length

T = TypeVar("T")

Pair = tuple[T | None, T | None]

_MOST_COMPARED = 2500  # pairs of blocks, in looking for those that were renamed
_LOOKAHEAD = 10


def pair_up(
    old: Sequence[T], new: Sequence[T], key: Callable[[T], Hashable], are_alike: Callable[[T, T], bool] | None = None
) -> Iterator[Pair[T]]:
    """Everything on either side, in an order that keeps both sides' own. What moved comes twice, alone."""
    old_keys, new_keys = list(map(key, old)), list(map(key, new))
    start = shared_length(old_keys, new_keys)
    end = shared_length(old_keys[start:][::-1], new_keys[start:][::-1])
    old_end, new_end = len(old) - end, len(new) - end
    on_both_sides = set(old_keys[start:old_end]) & set(new_keys[start:new_end])

    def is_renamed(was: T, now: T) -> bool:
        return bool(are_alike and on_both_sides.isdisjoint((key(was), key(now))) and are_alike(was, now))

    yield from zip(old[:start], new[:start], strict=True)
    matcher = SequenceMatcher(None, old_keys[start:old_end], new_keys[start:new_end])
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        before, after = old[start + old_from : start + old_to], new[start + new_from : start + new_to]
        yield from zip(before, after, strict=True) if tag == "equal" else _replaced(before, after, is_renamed)
    yield from zip(old[old_end:], new[new_end:], strict=True)


def _replaced(old: Sequence[T], new: Sequence[T], is_renamed: Callable[[T, T], bool]) -> Iterator[Pair[T]]:
    lookahead = len(new) if len(old) * len(new) <= _MOST_COMPARED else _LOOKAHEAD
    done = 0
    for was in old:
        ahead = range(done, min(done + lookahead, len(new)))
        match = next((place for place in ahead if is_renamed(was, new[place])), None)
        if match is None:
            yield was, None
            continue
        yield from ((None, now) for now in new[done:match])
        yield was, new[match]
        done = match + 1
    yield from ((None, now) for now in new[done:])
