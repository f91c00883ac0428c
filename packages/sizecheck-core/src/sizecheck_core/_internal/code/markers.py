"""Pseudo-words, by which the index of words knows more about a file than what it spells."""

import re
from functools import cache
from typing import NamedTuple

from sizecheck_core._internal.basics.text import split_words

PSEUDO = "\x01"  # each starts with this, so that no identifier can spell it
HAS_TESTS = f"{PSEUDO}tests"
HAS_PATTERN = f"{PSEUDO}pattern"  # may import by a pattern, and so without naming its target
UNREADABLE = f"{PSEUDO}unreadable"


class Marker(NamedTuple):
    """Gives a file a pseudo-word. The plain text is looked for first, since that is far quicker than a pattern."""

    word: str
    text: bytes
    pattern: bytes = b""

    def is_in(self, source: bytes, words: bytes) -> bool:
        """`words` are the source's distinct ones, which are much less to search."""
        if _longest_word(self.text) not in words or self.text not in source:
            return False
        return not self.pattern or re.search(self.pattern, source) is not None


@cache
def _longest_word(text: bytes) -> bytes:
    return max(split_words(text), key=len, default=b"")
