"""Finding the calls of a name in source text, to tell a caller from a file that only mentions it."""

import re
from collections.abc import Iterator

_PIECE = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|<[\w\s,.?]*>|\S""")
_LONGEST_CALL = 5000


def calls_of(text: str, name: str) -> Iterator[tuple[int, int]]:
    """The line of each call, and its number of arguments."""
    line, counted_to = 1, 0
    for call in re.finditer(rf"(?<![\w$]){re.escape(name)}\s*(?:<[^()\n]*>)?\(", text):
        line, counted_to = line + text.count("\n", counted_to, call.start()), call.start()
        depth, commas, is_empty = 1, 0, True
        for piece in _PIECE.findall(text, call.end(), call.end() + _LONGEST_CALL):
            depth += (piece in "([{") - (piece in ")]}")
            if not depth:
                break
            commas += depth == 1 and piece == ","
            is_empty = False
        yield line, 0 if is_empty else commas + 1
