"""Finding the calls of a name in source text, to tell a caller from a file that only mentions it."""

import re
from collections.abc import Iterator

_PIECE = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|<[\w\s,.?]*>|\.\.\.|\S""")
_MANY = 1000
_LONGEST_CALL = 5000


def calls_of(text: str, name: str) -> Iterator[tuple[int, int]]:
    """The line of each call, and its number of arguments. A spread counts as many."""
    line, counted_to = 1, 0
    for call in re.finditer(rf"(?<![\w$]){re.escape(name)}\s*(?:<[^()\n]*>)?\(", text):
        line, counted_to = line + text.count("\n", counted_to, call.start()), call.start()
        depth, commas, previous = 1, 0, "("
        for piece in _PIECE.findall(text, call.end(), call.end() + _LONGEST_CALL):
            depth += (piece in "([{") - (piece in ")]}")
            if not depth:
                break
            commas += (piece == ",") + _MANY * (piece in ("*", "...") and previous in "(,") if depth == 1 else 0
            previous = piece
        yield line, 0 if previous == "(" else commas + 1
