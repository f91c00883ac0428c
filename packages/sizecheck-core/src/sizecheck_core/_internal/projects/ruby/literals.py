"""What can be told from the Ruby in a Gemfile, a gemspec or a Rakefile without running it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sizecheck_core._internal.basics.globs import translate_with_braces

_QUOTED = r""""(?<!\\")(?:[^"\\\n]|\\.)*+"|'(?<!\\')(?:[^'\\\n]|\\.)*+'"""
_COMMENT = re.compile(rf"({_QUOTED})|#.*|^=begin\b(?s:.*?)(?:^=end|\Z)", re.MULTILINE)
_STRING_OR_LIST = re.compile(rf"({_QUOTED})|%[wW](?:\[([^\]]*)|\(([^)]*)|\{{([^}}]*))")
_NOT_CODE = re.compile(r"\0|^<{7} ", re.MULTILINE)
_OUTER_BLOCK = re.compile(r"^\S.* do(?: \|[^|\n]*\|)?[ \t]*$", re.MULTILINE)


def without_comments(text: str) -> str:
    return _COMMENT.sub(r"\1", "\n".join(text.splitlines()))


def is_damaged(text: str) -> bool:
    """Whether it is no text, has the marks of a merge, or stops in the middle of a block."""
    if _NOT_CODE.search(text):
        return True
    _, *blocks = _OUTER_BLOCK.split(without_comments(text))
    return bool(blocks) and re.search(r"\bend\b", blocks[-1]) is None


def strings_in(code: str) -> list[str]:
    """Quoted ones and the words of `%w[...]`, but none that is computed."""
    strings: list[str] = []
    for quoted, *lists in _STRING_OR_LIST.findall(code):
        strings += [quoted[1:-1]] if quoted else "".join(lists).split()
    return [string for string in strings if string and "#{" not in string]


def matches_any(globs: Iterable[str], path: str) -> bool:
    """As `Dir.glob` reads them, with `{a,b}`."""
    return any(_compiled(glob).fullmatch(path) for glob in globs)


@lru_cache(maxsize=256)
def _compiled(glob: str) -> re.Pattern[str]:
    glob = glob.removeprefix("./").replace("**{,/*/**}", "**")  # RSpec's way to follow symbolic links
    return re.compile(translate_with_braces(glob))
