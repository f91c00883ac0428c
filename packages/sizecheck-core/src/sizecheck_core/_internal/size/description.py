"""The only two things that a change's description can tell the rubric."""

import re

LEAST_CHARACTERS = 100

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING_OR_UNTICKED = re.compile(r"#{1,6}(?:\s|$)|(?:[-*+]|\d+[.)])\s+\[ ?\]|[-=*_]{3,}$")
_LOCATION = r"(?:`[^`]|[\w.-]{0,80}/\w|[\w-]{1,80}\.[a-z])"
_PLACES_TESTS = re.compile(
    rf"(?<!\bno )(?<!\bwithout )\btests?(?: are| is| live| lives)?"
    rf"(?: at\s+(?!all\b|this\b)\S|(?: in| under|:)\s+{_LOCATION})"
    r"|\binline `?#\[cfg\(test\)\]`?(?: \w+)? in\s+\S",
    re.IGNORECASE,
)


def _visible(description: str) -> str:
    return _COMMENT.sub("", description)


def _own_words(description: str) -> list[str]:
    """The lines that are not part of an unfilled template."""
    lines = map(str.strip, _visible(description).splitlines())
    return [line for line in lines if line and not _HEADING_OR_UNTICKED.match(line)]


def why_vague(description: str) -> str | None:
    characters = len("".join(_visible(description).split()))
    if characters < LEAST_CHARACTERS:
        return f"the description has {characters} characters, under {LEAST_CHARACTERS}"
    return None if _own_words(description) else "the description is only headings and unticked boxes"


def places_tests(description: str) -> bool:
    return any(map(_PLACES_TESTS.search, _own_words(description)))
