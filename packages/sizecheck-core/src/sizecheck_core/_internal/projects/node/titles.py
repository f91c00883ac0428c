"""Patterns for the full names of tests.

Runners, and their versions, differ in what they put between and around the titles, so that is left open. A character
that could mean something to a pattern or a shell becomes a wildcard. Both can only match more tests.
"""

import re
from collections.abc import Iterable

from sizecheck_core._internal.code.model import Names

_SPECIAL = re.compile(r"[^\w ,:-]")


def inert(text: str) -> str:
    """A regular expression that matches at least the text. To JavaScript, an emoji is two characters."""
    return _SPECIAL.sub(lambda special: "." if ord(special[0]) <= 0xFFFF else ".+", text)


def title_expression(cases: Iterable[Names]) -> str:
    """It ends in an optional space so that Windows quotes it, or cmd.exe would take its bars for pipes."""
    choices = (".*".join(inert(title[1:-1]) for title in case) for case in cases)
    return f"({'|'.join(dict.fromkeys(choices))}) ?"


def title_wildcard(case: Names) -> str:
    return _SPECIAL.sub("*", case[-1][1:-1])
