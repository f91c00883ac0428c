"""The globs and regular expressions by which runners find their tests."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum

from attrs import frozen

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.projects.node.values import TOP, Regex, as_list, possible
from sizecheck_core._internal.projects.regexes import compiled

_GLOB_PIECE = re.compile(r"\\.|[?*+@!]?\(|(?:\*\*/)+|\*\*+|\[[^\]/]{1,200}+\]|.", re.DOTALL)
_CLOSINGS = {"(": ")", "@(": ")", "?(": ")?", "*(": ")*", "+(": ")+", "{": ")", "!(": ")(?![^./]))[^/]*"}
_WILDCARD = re.compile(r"[*?{}\[\]()!]")


class Verdict(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2

    def opposite(self) -> "Verdict":
        return Verdict(Verdict.YES - self)


@frozen
class Patterns:
    """Each is searched for in a file's absolute path."""

    certain: Sequence[re.Pattern[str]] = ()
    doubtful: Sequence[re.Pattern[str]] = ()
    taken_back: Sequence[re.Pattern[str]] = ()
    has_unknown: bool = False

    def match(self, path: str, *, may_fit_unknown: bool = True) -> Verdict:
        absolute = TOP + path
        if _any_in(self.certain, absolute):
            verdict = Verdict.YES
        elif (self.has_unknown and may_fit_unknown) or _any_in(self.doubtful, absolute):
            verdict = Verdict.MAYBE
        else:
            return Verdict.NO
        return Verdict.NO if _any_in(self.taken_back, absolute) else verdict

    def __or__(self, other: "Patterns") -> "Patterns":
        return Patterns(
            (*self.certain, *other.certain),
            (*self.doubtful, *other.doubtful),
            (*self.taken_back, *other.taken_back),
            self.has_unknown or other.has_unknown,
        )

    def in_doubt(self) -> "Patterns":
        return Patterns((), (*self.certain, *self.doubtful), self.taken_back, self.has_unknown)


NOTHING = Patterns()
EVERYTHING = Patterns([re.compile("")])
UNKNOWN_PATTERNS = Patterns(has_unknown=True)


def _any_in(patterns: Sequence[re.Pattern[str]], text: str) -> bool:
    return bool(patterns) and any(pattern.search(text) for pattern in patterns)


def globs(setting: object, folder: str, *, with_contents: bool = False) -> Patterns:
    """`!glob` takes back. `with_contents`, a glob that matches a folder matches all below it."""
    patterns, end = NOTHING, "(?:/|$)" if with_contents else "/?$"
    for item in as_list(setting):
        if isinstance(item, str) and item.startswith("!") and not item.startswith("!("):
            patterns |= Patterns(taken_back=globs(item[1:], folder, with_contents=True).certain)
        else:
            patterns |= _patterns(item, lambda glob: glob_expression(glob, folder) + end)
    return patterns


def expressions(setting: object, root: str = "") -> Patterns:
    """Regular expressions, which may be written as strings."""
    return _patterns(setting, lambda source: source.replace("<rootDir>", re.escape((TOP + root).rstrip("/"))))


def filters(words: Sequence[str], folder: str) -> Patterns:
    """What a script's arguments leave of a suite. Each may be part of a path, an expression or a glob."""
    if not words:
        return EVERYTHING
    plain = [f"(?i){re.escape(word.removeprefix('./'))}" for word in words]
    valid = [word for word in words if compiled(word)]
    return expressions([*plain, *valid]) | globs(list(words), folder, with_contents=True)


def _patterns(setting: object, as_expression: Callable[[str], str]) -> Patterns:
    patterns = NOTHING
    for item in as_list(setting):
        if isinstance(item, str | Regex):
            pattern = compiled(item.source if isinstance(item, Regex) else as_expression(item))
            patterns |= Patterns([pattern]) if pattern else UNKNOWN_PATTERNS
        else:
            hints = [hint for hint in possible(item) if isinstance(hint, str | Regex)]
            patterns |= UNKNOWN_PATTERNS | _patterns(hints, as_expression).in_doubt()
    return patterns


def has_wildcard(text: str) -> bool:
    return bool(_WILDCARD.search(text))


def glob_expression(glob: str, folder: str) -> str:
    """As picomatch reads a glob, with its `{a,b}` and `+(a|b)`."""
    if f"{glob}/".startswith(TOP):
        folder, glob = "", glob[len(TOP) :]
    parts = [part for part in glob.removeprefix("<rootDir>").split("/") if part not in ("", ".")]
    while parts[:1] == [".."]:
        folder, parts = folder_of(folder[:-1]), parts[1:]
    start = TOP + folder if parts else (TOP + folder).rstrip("/")
    return f"^{re.escape(start)}{_translated('/'.join(parts))}"


def _translated(glob: str) -> str:
    pieces = []
    groups: list[str] = []
    for piece in _GLOB_PIECE.findall(glob):
        closing, separator = ("}", ",") if groups[-1:] == ["{"] else (")", "|")
        if piece in _CLOSINGS:
            groups.append(piece)
            pieces.append("(?!(?:" if piece == "!(" else "(?:")
        elif groups and piece == closing:
            pieces.append(_CLOSINGS[groups.pop()])
        elif groups and piece == separator:
            pieces.append("|")
        else:
            pieces.append(re.escape(piece[1:]) if piece.startswith("\\") else translate(piece))
    return "".join(pieces)
