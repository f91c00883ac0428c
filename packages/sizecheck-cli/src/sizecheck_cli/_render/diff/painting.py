"""A hunk's rows as text that is safe to print, cut into pieces by syntax and by the words that changed."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sizecheck_cli._render.diff.words import LONGEST_PAINTED, Painted, mark_words
from sizecheck_cli._render.escaping import source_line
from sizecheck_core import DiffHunk, DiffRow

if TYPE_CHECKING:
    from pygments.lexer import Lexer

TAB = 4
_SYNTAX_BY_TOKEN = {  # the first that fits
    "Token.Comment.Preproc": "keyword",
    "Token.Comment": "comment",
    "Token.Literal.String.Doc": "comment",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "number",
    "Token.Keyword.Constant": "number",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    **dict.fromkeys(["Token.Name.Function", "Token.Name.Class", "Token.Name.Decorator", "Token.Name.Tag"], "name"),
    **dict.fromkeys(["Token.Generic.Heading", "Token.Generic.Subheading"], "name"),
}


def texts_of(rows: Sequence[DiffRow]) -> list[str]:
    """Spacing is spelt out on lines that would otherwise seem not to have changed."""
    versions = defaultdict(set)  # of each look
    for row in rows:
        if row.mark == "read":
            versions[_look(row)].add((row.text, row.crlf))
    texts = []
    for row in rows:
        is_deceptive = row.mark == "read" and len(versions[_look(row)]) > 1
        texts.append(source_line(_spelt_out(row) if is_deceptive else row.text.expandtabs(TAB)))
    return texts


def _look(row: DiffRow) -> str:
    return row.text.expandtabs(TAB).rstrip()


def _spelt_out(row: DiffRow) -> str:
    text = row.text.rstrip(" ")
    return text + "\\x20" * (len(row.text) - len(text)) + "\r" * row.crlf


def paint(hunk: DiffHunk, path: str | None) -> list[Painted]:
    """With no path to tell the language by, the syntax is left out."""
    rows = [Painted(row, text) for row, text in zip(hunk.rows, texts_of(hunk.rows), strict=True)]
    if path and (lexer := _lexer_for(path.rpartition("/")[2])):
        if any(not one.row.new for one in rows):
            _mark_syntax([one for one in rows if one.row.old], hunk.opening, lexer)
        _mark_syntax([one for one in rows if one.row.new], hunk.opening, lexer)
    for removed, added in blocks_of(rows):
        if removed and added and removed[0].row.mark != "context":
            mark_words(removed, added)
    return rows


def blocks_of(rows: Sequence[Painted]) -> Iterator[tuple[list[Painted], list[Painted]]]:
    """Old lines with the new ones that took their place. Unchanged lines are on both sides."""
    removed: list[Painted] = []
    added: list[Painted] = []
    for one in rows:
        first = (removed or added or [one])[0]
        if (first.row.mark == "context") != (one.row.mark == "context") or (added and not one.row.new):
            yield removed, added
            removed, added = [], []
        if one.row.old:
            removed.append(one)
        if one.row.new:
            added.append(one)
    if removed or added:
        yield removed, added


@functools.cache
def _lexers_by_pattern() -> dict[str, str]:
    """Pygments' own search by file name would also load every installed plug-in."""
    from pygments.lexers import get_all_lexers

    aliases: dict[str, str] = {}
    for _, names, patterns, _ in get_all_lexers(plugins=False):
        for pattern in patterns if names else ():
            if pattern not in aliases or pattern.removeprefix("*.") in names:
                aliases[pattern] = names[0]
    return aliases


def _lexer_for(name: str) -> "Lexer | None":
    aliases = _lexers_by_pattern()
    alias = aliases.get(name) or aliases.get(f"*.{name.rpartition('.')[2]}")
    return _lexer(alias) if alias else None


@functools.cache
def _lexer(alias: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(alias)


def _mark_syntax(rows: Sequence[Painted], opening: str, lexer: "Lexer") -> None:
    rows = [one for one in rows if len(one.text) <= LONGEST_PAINTED]
    # Some lexers know a docstring or a comment only by its end, which may lie past the hunk's.
    source = "\n".join([opening, *(one.text for one in rows), '"""*/\n'])
    syntax = [""] * len(source)
    for start, token, text in lexer.get_tokens_unprocessed(source):
        if source.startswith(text, start):  # a lexer that hands a part to another may misplace it
            syntax[start : start + len(text)] = [_syntax_of(token)] * len(text)
    start = len(opening) + 1
    for one in rows:
        one.syntax = syntax[start : start + len(one.text)]
        start += len(one.text) + 1


@functools.cache
def _syntax_of(token: object) -> str:
    return next((syntax for prefix, syntax in _SYNTAX_BY_TOKEN.items() if str(token).startswith(prefix)), "")
