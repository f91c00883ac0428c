"""Recognising the comment that a generator puts at the top of its output."""

import re
from collections.abc import Iterable

from sizecheck_core._internal.basics.text import as_utf8

_OPENERS = {b"/*": b"*/", b"<!--": b"-->", b'"""': b'"""', b"'''": b"'''"}
_LINE_COMMENTS = (b"//", b"#", b"--", b";", b"%", b"..")
_PREAMBLE = (b"<?", b"package ", b'"use ', b"'use ")
_MARK = re.compile(
    rb"(?<![\w`'\"])@generated\b|<auto-?generated|\bgenerated\b.*\bdo not (?:edit|modify)"
    rb"|\bdo not (?:edit|modify).*generated"
    rb"|^\W*(?:this (?:file|code) (?:is|was|has been) (?:auto(?:matically)?[- ]?)?generated\b"
    rb"|auto(?:matically)?[- ]?generated (?:by|from|file|code|with)\b|generated (?:automatically )?by\b)",
    re.IGNORECASE,
)


def has_generator_header(top: Iterable[bytes]) -> bool:
    """Only comments before the first line of code count: a generator's own source quotes its header further down."""
    closer = None
    for raw in top:
        line = as_utf8(raw[:400]).strip()
        rest = line
        if not closer and (opener := next(filter(line.startswith, _OPENERS), None)):
            closer, rest = _OPENERS[opener], line[len(opener) :]
        if closer or line.startswith(_LINE_COMMENTS):
            if _MARK.search(line):
                return True
        elif line and not line.startswith(_PREAMBLE):
            return False
        if closer and closer in rest:
            closer = None
    return False
