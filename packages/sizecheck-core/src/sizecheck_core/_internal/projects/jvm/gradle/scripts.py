"""Gradle's scripts, in Groovy or Kotlin, as a list of statements. They are programs, so only the plain ones tell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

OWN, ALL, BELOW = "", "allprojects", "subprojects"  # the projects that a statement may be for
CONDITIONS = ("else", "if", "matching", "switch", "when")

_STRING = "|".join(
    (
        r'"{3}(?s:.*?)"{3}',
        r"'{3}(?s:.*?)'{3}",
        r'"(?<!\\")(?:\$\{[^{}\n]*\}|[^"\\\n]|\\.)*+"',
        r"'(?<!\\')(?:[^'\\\n]|\\.)*+'",
    )
)
_PIECE = re.compile(rf"(?P<comment>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))|{_STRING}|[^\"'/(){{}}\[\];\n]+|(?s:.)")
_TOKEN = re.compile(rf"({_STRING})|(\w+)")
_DEPTHS = {"(": 1, "[": 1, ")": -1, "]": -1}
_DEEPEST = 30  # blocks


class Code(NamedTuple):
    text: str
    words: tuple[str, ...]
    strings: tuple[str, ...]
    tokens: tuple[str, ...]  # both, in their order
    vocabulary: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "Code":
        pairs = [(string.strip("\"'").replace("\\$", "$"), word) for string, word in _TOKEN.findall(text)]
        words = tuple(word for _, word in pairs if word)
        strings = tuple(string for string, word in pairs if not word)
        return cls(text, words, strings, tuple(string or word for string, word in pairs), frozenset(words))

    def has(self, *words: str) -> bool:
        return not self.vocabulary.isdisjoint(words)

    def starts_with(self, *words: str) -> bool:
        return bool(self.words) and self.words[0] in words

    @property
    def picks_projects(self) -> bool:
        return self.text.startswith("configure(")

    @property
    def withholds_a_plugin(self) -> bool:
        return self.words[-2:] == ("apply", "false")


class Statement(NamedTuple):
    """What stands before a block is a statement too."""

    code: Code
    within: tuple[Code, ...]  # what stands before each block around it, from the outermost

    @property
    def parts(self) -> tuple[Code, ...]:
        return (*self.within, self.code)

    def has(self, *words: str) -> bool:
        """Itself, or before a block around it."""
        return any(part.has(*words) for part in self.parts)


class Script:
    def __init__(self, text: str) -> None:
        self.statements = list(_statements_of(text))
        self.by_scope: dict[str, list[Statement]] = {}
        self.applied: list[tuple[str, str]] = []  # the ids of plug-ins and the paths of scripts, each after its scope
        for statement in self.statements:
            scope = _scope_of(statement)
            self.by_scope.setdefault(scope, []).append(statement)
            if statement.has("apply", "plugins") and not statement.code.withholds_a_plugin:
                self.applied += [(scope, name) for name in statement.code.strings or [statement.code.text.strip("`")]]


def _scope_of(statement: Statement) -> str:
    """The path of the project that it is for, or one of the three other scopes."""
    for part in statement.parts:
        if part.words == ("project",) and part.strings:
            return absolute(part.strings[0])
        if part.has(ALL) or part.picks_projects:
            return ALL
        if part.has(BELOW):
            return BELOW
    return OWN


def absolute(path: str) -> str:
    return f":{path.lstrip(':')}"


def _statements_of(script: str) -> Iterator[Statement]:
    blocks: list[Code] = []
    last = Code.of("")
    for text, end in _divide(script):
        if text:
            last = Code.of(text)
            yield Statement(last, tuple(blocks[:_DEEPEST]))
        if end == "{":
            blocks.append(last)
        elif end == "}" and blocks:
            last = blocks.pop()


def _divide(script: str) -> Iterator[tuple[str, str]]:
    """The text of each statement without its comments, and the character that ends it."""
    pieces: list[str] = []
    depth = 0
    for match in _PIECE.finditer(script):
        piece = match[0]
        goes_on = depth > 0 or (bool(pieces) and pieces[-1].rstrip().endswith((",", "=", "+")))
        if piece in ("{", "}", ";") or (piece == "\n" and not goes_on):
            yield "".join(pieces).strip(), piece
            pieces, depth = [], 0
        elif not match["comment"] and not piece.isspace():
            pieces.append(piece)
            depth += _DEPTHS.get(piece, 0)
    yield "".join(pieces).strip(), ""


def is_balanced(script: str) -> bool:
    ends = [end for _, end in _divide(script)]
    return ends.count("{") == ends.count("}")


def literal_path(written: str) -> str | None:
    """Without a variable for the folder that it starts from. None if it has any other."""
    path = re.sub(r"^\$\{?(?:\w+\.)?(?:rootDir|projectDir|settingsDir)\}?/", "", written)
    return None if "$" in path else path
