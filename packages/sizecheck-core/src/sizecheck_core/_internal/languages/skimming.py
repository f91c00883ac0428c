"""Finding what a file declares and names without parsing it. Every file is skimmed, and few are parsed."""

import heapq
import re
from collections.abc import Iterable, Iterator

_BRACKET = re.compile(r"[{}()]")
_WORD = re.compile(r"\b\w+")
_LONGEST_HEADER = 300  # characters before a brace, in which to look for what it opens


def without_noise(text: str, noise: str) -> str:
    """Without what the pattern matches, which is comments and strings. All else stays on its line."""
    return re.sub(noise, lambda match: " " + "\n" * match[0].count("\n"), text, flags=re.DOTALL)


def first_in_code(text: str, words: Iterable[str], noise: str) -> int | None:
    """Where one of the words first stands outside what the pattern matches, which is comments and strings."""
    noises = re.finditer(noise, text, re.DOTALL)
    nearest = next(noises, None)
    for offset in heapq.merge(*(_offsets_of(word, text) for word in words)):
        while nearest and nearest.end() <= offset:
            nearest = next(noises, None)
        if nearest is None or offset < nearest.start():
            return offset
    return None


def _offsets_of(word: str, text: str) -> Iterator[int]:
    offset = text.find(word)
    while offset >= 0:
        whole = _WORD.match(text, offset)
        if whole and whole[0] == word:
            yield offset
        offset = text.find(word, offset + 1)


def top_level(code: str, see_into: re.Pattern[str] | None = None) -> str:
    """Code with its brackets emptied, but for the braces that follow a match of `see_into`, which ends in `$`.

    If the brackets do not pair up, it is all of the code: a name too many does less harm than one too few.
    """
    kept, kept_to = [], 0
    depth = 0
    seen_into = 0  # of the brackets that are open
    for bracket in _BRACKET.finditer(code):
        if depth == seen_into:
            stretch = code[kept_to : bracket.end()]
            kept.append(stretch)
            if bracket[0] == "{" and see_into and see_into.search(stretch[-_LONGEST_HEADER:-1]):
                seen_into += 1
        depth += 1 if bracket[0] in "{(" else -1
        if depth < 0:
            return code
        if depth == seen_into and bracket[0] in "})":
            kept.append(bracket[0])
        seen_into = min(seen_into, depth)
        kept_to = bracket.end()
    return code if depth else "".join(kept) + code[kept_to:]


def with_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each match, with the line that it starts on."""
    line, counted_to = 1, 0
    for match in pattern.finditer(text):
        line += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        yield match, line


def first_of_each(pattern: re.Pattern[str], text: str) -> dict[str, int]:
    """Each text that matches, with the line on which it first does."""
    lines: dict[str, int] = {}
    for match, line in with_lines(pattern, text):
        lines.setdefault(match[0], line)
    return lines
