"""Pseudo-words, by which the index of words knows more about a file than what it spells."""

import re
from typing import NamedTuple

PSEUDO = "\x01"  # each starts with this, so that no identifier can spell it
HAS_TESTS = f"{PSEUDO}tests"
HAS_PATTERN = f"{PSEUDO}pattern"  # may import by a pattern, and so without naming its target
UNREADABLE = f"{PSEUDO}unreadable"


class Marker(NamedTuple):
    """Gives a file a pseudo-word. The plain text is looked for first, since that is far quicker than a pattern."""

    word: str
    text: bytes
    pattern: bytes = b""

    def is_in(self, source: bytes) -> bool:
        return self.text in source and (not self.pattern or re.search(self.pattern, source) is not None)
