"""Globs as `.gitignore` spells them."""

import functools
import re

_PIECE = re.compile(r"(?:\*\*/)+|\*\*+|\[!?[^\]/]+\]|.", re.DOTALL)
_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}


def translate(glob: str) -> str:
    """A regular expression for exactly the paths that the glob spells. Only `**` crosses folders."""
    return "".join(map(_translate_piece, _PIECE.findall(glob)))


def _translate_piece(piece: str) -> str:
    if piece.startswith("**"):
        return "(?:.*/)?" if piece.endswith("/") else ".*"
    if len(piece) > 2:
        members = "[^" + piece[2:-1] if piece.startswith("[!") else "[" + piece[1:-1]
        members = members[0] + re.sub(r"[\\\[&~|]", r"\\\g<0>", members[1:]) + "]"
        try:
            return re.compile(members).pattern
        except re.error:  # a backward range, as in a folder called `[z-a]`
            return re.escape(piece)
    return _WILDCARDS.get(piece) or re.escape(piece)


def matches(globs: tuple[str, ...], path: str) -> bool:
    """A glob with no slash matches at any depth, a folder matches all below it, and a later `!glob` takes back."""
    for keeps, pattern in _compile(globs):
        if pattern.fullmatch(path):
            return keeps
    return False


@functools.lru_cache(maxsize=64)
def _compile(globs: tuple[str, ...]) -> list[tuple[bool, re.Pattern[str]]]:
    compiled = []
    for written in reversed(globs):
        glob = written.removeprefix("!").replace("\\", "/")
        start = "" if "/" in glob.rstrip("/") else "(?:.*/)?"
        end = "/.*" if glob.endswith("/") else "(?:/.*)?"
        middle = translate(glob.removeprefix("./").strip("/"))
        compiled.append((not written.startswith("!"), re.compile(start + middle + end, re.DOTALL)))
    return compiled
