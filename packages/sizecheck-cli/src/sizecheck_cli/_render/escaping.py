"""Keeping text from a change as text. Anything that came from outside passes through one of these."""

import json
import re
from collections.abc import Callable

# GitHub Actions obeys `::name::` at the start of a line, wherever wrapping puts it, and `##[name]` anywhere.
# Azure Pipelines obeys `##vso[name]`.
_BRACKET_COMMAND = r"(?<=##)\[|(?<=##vso)\["
_CI_COMMAND = rf"(?<!\S):(?=:)|{_BRACKET_COMMAND}"
_PUNCTUATION = r"[\\`*_\[\]<>|~&!$#]|^[-+=]|(?<=\d)[.)](?= )"
_LONGEST_LABEL = 48
_AUTOLINK = r"(?i)@|#(?=\d)|:(?=//|[\w+-]+:)|www(?=\.)|gh-(?=\d)"


def _spelt_out(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # a byte of a name that is not UTF-8
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else character.encode("unicode_escape").decode()


def plain(text: str) -> str:
    """One line that no terminal or CI log will act on."""
    return _defused(text, _CI_COMMAND)


def source_line(text: str) -> str:
    """The same, for code that is printed after a gutter and is never wrapped. There, `::` can stay."""
    return _defused(text, _BRACKET_COMMAND)


def _defused(text: str, commands: str) -> str:
    if not text.isprintable():
        text = "".join(character if character.isprintable() else _spelt_out(character) for character in text)
    return re.sub(commands, lambda match: _spelt_out(match[0]), text) if "::" in text or "##" in text else text


def fence_for(text: str, *, least: int) -> str:
    """More backticks than any run of them in the text, so that it cannot end what they open."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(least, longest + 1)


def code(text: str) -> str:
    """A Markdown code span, inside which nothing is markup."""
    text = plain(text)
    fence = fence_for(text, least=1)
    padding = " " if "`" in text or not text.strip() else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def prose(text: str) -> str:
    """Markdown that shows as written, with no mention, link or emoji. Words between backticks show as code."""
    pieces = plain(text).split("`")
    if len(pieces) % 2 == 0 or not all(pieces[1:-1]):
        pieces = ["`".join(pieces)]
    return "".join(code(piece) if index % 2 else _literal(piece) for index, piece in enumerate(pieces))


def _literal(text: str) -> str:
    # GitHub finds mentions after it has removed backslashes, so only a zero-width space stops one.
    marked = re.sub(_AUTOLINK, "\\g<0>\0", text)
    return re.sub(_PUNCTUATION, r"\\\g<0>", marked).replace("\0", "&#8203;")


def shortened(path: str, room: int, width: Callable[[str], int] = len) -> str:
    """Without folders from its middle. Its first folder and its name stay, even if that is too long."""
    first, *rest = path.removesuffix("/").split("/")
    ending = "/" if path.endswith("/") else ""
    short = path
    while width(short) > room and len(rest) > 1:
        del rest[0]
        short = "/".join([first, "...", *rest]) + ending
    return min(path, short, key=width)


def label(text: str, *, is_path: bool = True) -> str:
    """For between quotes in Mermaid: short, and with an entity for each character that could be syntax."""
    text = plain(text)
    if len(text) > _LONGEST_LABEL:
        text = shortened(text, _LONGEST_LABEL)[: 3 * _LONGEST_LABEL] if is_path else f"{text[:_LONGEST_LABEL]}..."
    return re.sub(r"[^A-Za-z0-9 /,]", lambda match: f"#{ord(match[0])};", text)


def as_json(data: object) -> str:
    text = json.dumps(data, indent=2)
    return re.sub(_BRACKET_COMMAND, r"\\u005b", text) if "##" in text else text
