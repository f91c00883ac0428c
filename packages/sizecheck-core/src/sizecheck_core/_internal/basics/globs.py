"""Globs as `.gitignore` spells them."""

import functools
import re
from collections.abc import Iterator

_PIECE = re.compile(r"(?:\*\*/)+|\*\*+|\[!?[^\]/]{1,200}+\]|.", re.DOTALL)
_INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_EXPANSIONS = 1000

_IN_A_NAME, _ANYTHING, _ANY_FOLDERS = "[^/]*", ".*", "(?:.*/)?"
_SHORTEST_FIRST = {_IN_A_NAME: "[^/]*?", _ANYTHING: ".*?", _ANY_FOLDERS: "(?:.*?/)??"}


def translate(glob: str) -> str:
    """A regular expression for exactly the paths that the glob spells. Only `**` crosses folders.

    What stands between two wildcards is matched at its first place and never tried again, since the second wildcard
    can take in all that a later place would skip. Otherwise each wildcard would multiply the time.
    """
    settled: list[str] = []
    since_double_star: list[str] = []
    since_star: list[str] = []
    for piece in _pieces_of(glob):
        if piece in _SHORTEST_FIRST:
            since_double_star.append(_once(since_star))
            since_star = []
        if piece in (_ANYTHING, _ANY_FOLDERS):
            settled.append(_once(since_double_star))
            since_double_star = [piece]
        else:
            since_star.append(piece)
    return "".join(settled + since_double_star + since_star)


def _once(pieces: list[str]) -> str:
    if not pieces or pieces[0] not in _SHORTEST_FIRST:
        return "".join(pieces)
    return f"(?>{_SHORTEST_FIRST[pieces[0]]}{''.join(pieces[1:])})"


def _pieces_of(glob: str) -> Iterator[str]:
    before = "/"
    for piece in _PIECE.findall(glob):
        if not piece.startswith("**"):
            yield _in_a_name(piece)
        elif not piece.endswith("/"):
            yield _ANYTHING
        elif before.endswith("/"):
            yield _ANY_FOLDERS
        else:
            yield from (_ANYTHING, "/")
        before = piece


def _in_a_name(piece: str) -> str:
    if len(piece) == 1:
        return {"*": _IN_A_NAME, "?": "[^/]"}.get(piece) or re.escape(piece)
    members = "^" + piece[2:-1] if piece.startswith("[!") else piece[1:-1]
    escaped = re.sub(r"[\\\[&~|]|-(?=-)", r"\\\g<0>", members)
    try:
        return re.compile(f"(?!/)[{escaped}]").pattern
    except re.error:  # a backward range, as in a folder called `[z-a]`
        return re.escape(piece)


def translate_with_braces(glob: str) -> str:
    """The same, where `{a,b}` is either. One with too many choices is taken as it is written."""
    pending, plain = [glob], []
    for _ in range(_MOST_EXPANSIONS):
        one = pending.pop()
        if braces := _INNERMOST_BRACES.search(one):
            choices = dict.fromkeys(braces[1].split(",", _MOST_EXPANSIONS))
            pending += [one[: braces.start()] + choice + one[braces.end() :] for choice in choices]
        else:
            plain.append(one)
        if not pending:
            return f"(?:{'|'.join(map(translate, dict.fromkeys(plain)))})"
    return re.escape(glob)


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
