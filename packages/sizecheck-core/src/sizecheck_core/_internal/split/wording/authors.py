"""Titles in the author's own words: from the subject of a commit, or from an entry in the changelog."""

import re

from sizecheck_core._internal.basics.text import text_of
from sizecheck_core._internal.split.pieces.piece import Piece

LONGEST_TITLE = 72

_SAYS_NOTHING = re.compile(
    r"(?:fixup|squash|amend)!.*|merge .*|\S*|(?:wip|tmp|temp)\b.*|(?:\w+ )?(?:changes|fixes|stuff|work|updates?|commit)"
    r"|.*\b(?:review|pr) (?:comments|feedback).*",
    re.IGNORECASE,
)
_PULL_REQUEST = re.compile(r"\s*\(#\d+\)$")
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_REFERENCE = re.compile(r"[:{](?:issue|pr|pull|gh\w*)[:}]`[^`]*`|\(?(?:#|GH-)\d+\)?|<?https?://\S+")
_ROLE = re.compile(r"[:{]\w+[:}]`~?(?:[\w.]+\.(?=\w+\.\w+`))?")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?:\s|$)")
_CLAUSE = re.compile(r"; | \(| (?:so that|so|which|because|instead of|rather than|when|while) ")
_FEWEST_WORDS = 3
_IMPERATIVES = {
    form: verb
    for verb, forms in {
        "Add": "Added Adds",
        "Change": "Changed Changes",
        "Deprecate": "Deprecated Deprecates",
        "Fix": "Fixed Fixes",
        "Improve": "Improved Improves",
        "Remove": "Removed Removes",
        "Update": "Updated Updates",
    }.items()
    for form in forms.split()
}


def title_from_subject(subject: str) -> str:
    """Empty if it says nothing of the change. The number of a pull request is of another one."""
    title = _PULL_REQUEST.sub("", subject.strip())
    return "" if _SAYS_NOTHING.fullmatch(title) else title


def title_from_entry(entry: Piece) -> str:
    """Its first sentence, or as many of that one's clauses as fit. Empty if none does."""
    text = " ".join(text_of(b" ".join(line.text for line in entry.added)).split()).lstrip("-*+ ")
    text = _ROLE.sub("", _REFERENCE.sub("", _LINK.sub(r"\1", text))).replace("`", "").replace("**", "")
    title = " ".join(_SENTENCE_END.split(text)[0].split())
    if len(title) > LONGEST_TITLE:
        ends = [clause.start() for clause in _CLAUSE.finditer(title) if clause.start() <= LONGEST_TITLE]
        title = title[: max(ends, default=0)]
    words = title.rstrip(" ,:;").split()
    if len(words) < _FEWEST_WORDS or title.count("(") != title.count(")"):
        return ""
    return " ".join([_IMPERATIVES.get(words[0], words[0]), *words[1:]])
