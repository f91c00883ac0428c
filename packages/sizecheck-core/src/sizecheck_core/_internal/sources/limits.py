"""The limits on pasted input. They are tried on its bytes, since parsing a million files takes many seconds."""

import re

from sizecheck_core._internal.basics.errors import InputError

MOST_BYTES = 256 * 2**20
MOST_FILES = 1_000_000
MOST_NESTING = 64

_BYTES_AT_A_TIME = 2**22
_TOO_MANY_OPEN = b"[" * (MOST_NESTING + 1)
_BRACKETS_ALIKE = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'"[]{}')


def refuse_too_many(files: int) -> None:
    if files > MOST_FILES:
        raise InputError(f"the input lists more than {MOST_FILES:,} files", "Size a part of the change at a time.")


def refuse_too_many_names(data: bytes, lead: bytes, name: bytes) -> None:
    """Each file's entry has the text `lead`, and then the pattern `name`. A series names a file many times."""
    if data.count(lead) < MOST_FILES:
        return
    entry = re.compile(re.escape(lead) + name)
    names: set[bytes] = set()
    start = 0
    while start < len(data):
        end = data.find(lead, start + _BYTES_AT_A_TIME)
        end = len(data) if end < 0 else end
        names.update(entry.findall(data, start, end))
        refuse_too_many(len(names))
        start = end


def is_nested_too_deep(json: bytes) -> bool:
    if b"\\" in json:
        json = json.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = json.translate(_BRACKETS_ALIKE, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])  # those outside strings
    for _ in range(MOST_NESTING):
        if _TOO_MANY_OPEN in brackets:
            return True
        brackets = brackets.replace(b"[]", b"")  # the innermost level
    return b"[]" in brackets or _TOO_MANY_OPEN in brackets
