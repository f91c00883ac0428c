"""File names as git prints them for people."""

import re

from attrs import evolve

from sizecheck_core._internal.basics.text import decode_path
from sizecheck_core._internal.change import FileChange

QUOTED = rb'"(?:[^"\\]|\\.)*+"'
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_CONTROLS = dict(zip(b"abtnvfr", b"\a\b\t\n\v\f\r", strict=True))


def unquote(name: bytes) -> str:
    """Undo git's C-style quoting, in which an octal escape is one byte."""
    if len(name) > 1 and name.startswith(b'"') and name.endswith(b'"'):
        name = _ESCAPE.sub(_unescape, name[1:-1])
    return decode_path(name)


def _unescape(match: re.Match[bytes]) -> bytes:
    code = match[1]
    return bytes([int(code, 8) if len(code) == 3 else _CONTROLS.get(code[0], code[0])])


def accumulate(files: dict[str, FileChange], file: FileChange) -> None:
    """Add `file`, summing it with an earlier entry for it: a series of commits may touch a path many times."""
    for path in (file.old_path, file.path):
        if path not in files:
            continue
        entry = files.pop(path)
        status, old_path = file.status, entry.old_path or file.old_path
        if entry.status == "D" and status == "A":
            status = "M"  # a file that became a symlink, or the reverse
        elif entry.status in ("A", "R") and status != "D":
            status = entry.status
        file = evolve(
            file,
            added=entry.added + file.added,
            deleted=entry.deleted + file.deleted,
            status=status,
            old_path=None if status == "A" else old_path,
        )
    files[file.path] = file
