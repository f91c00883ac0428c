"""`git diff --numstat` output, with or without `-z`."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import decode_path
from sizecheck_core._internal.change import Change, FileChange
from sizecheck_core._internal.sources.limits import refuse_too_many, refuse_too_many_names
from sizecheck_core._internal.sources.paths import QUOTED, accumulate, unquote

# A terminal turns the tabs into spaces when the rows are copied from it.
_COUNTS = rb"(\d{1,15}|-)(?:\t| +)(\d{1,15}|-)(?:\t| +)"
_ROW = re.compile(_COUNTS + rb"(.*)", re.DOTALL)
_ANY_ROW = re.compile(rb"^ {0,3}" + _COUNTS, re.MULTILINE)
_LOG_LINE = re.compile(rb"commit [0-9a-f]{7}|(?:Author|Commit)?(?:Author|Commit|Date|Merge): |    ")
_QUOTED_RENAME = re.compile(rb"(%s) => (.+)|(.+) => (%s)" % (QUOTED, QUOTED))
_HINT = "Pass the whole output of `git diff --numstat`, and nothing else."


def looks_like_numstat(data: bytes) -> bool:
    return _ANY_ROW.search(data) is not None


def read_numstat(data: bytes) -> Change:
    end = b"\0" if b"\0" in data else b"\n"
    refuse_too_many_names(end + data, end, rb"[\d-]++[\t ]++[\d-]++[\t ]++([^%s]+)" % end)
    files: dict[str, FileChange] = {}
    for file in _nul_rows(data) if b"\0" in data else _text_rows(data):
        accumulate(files, file)
        refuse_too_many(len(files))
    return Change(files.values())


def _text_rows(data: bytes) -> Iterator[FileChange]:
    in_log = False
    for number, line in enumerate(data.splitlines(), 1):
        in_log = in_log or line.startswith(b"commit ")
        if not line.strip() or (in_log and _LOG_LINE.match(line)):
            continue
        row = _ROW.fullmatch(line.strip())
        if not row or (row[1] == b"-") != (row[2] == b"-"):
            raise InputError(f"line {number} is not a numstat row: added, deleted, path", _HINT)
        yield _file(row, *_names(row[3]))


def _nul_rows(data: bytes) -> Iterator[FileChange]:
    *whole, rest = data.split(b"\0")
    if rest.strip():
        raise InputError("the numstat ends in the middle of a record", _HINT)
    records = iter(whole)
    for number, record in enumerate(records, 1):
        row = _ROW.fullmatch(record.lstrip(b"\r\n"))
        if not row:
            raise InputError(f"record {number} is not a numstat row: added, deleted, path", _HINT)
        if row[3]:
            yield _file(row, None, decode_path(row[3]))
            continue
        old, new = next(records, b""), next(records, b"")
        if not old or not new:
            raise InputError(f"the numstat ends inside the rename in record {number}", _HINT)
        yield _file(row, decode_path(old), decode_path(new))


def _file(row: re.Match[bytes], old_path: str | None, path: str) -> FileChange:
    if not path:
        raise InputError("a numstat row has an empty path", _HINT)
    added, deleted = (0 if count == b"-" else int(count) for count in (row[1], row[2]))
    return FileChange(path, added, deleted, "R" if old_path else None, old_path, binary=row[1] == b"-")


def _names(text: bytes) -> tuple[str | None, str]:
    """The old path, if this is a rename, and the new one."""
    if b" => " not in text or re.fullmatch(QUOTED, text):
        return None, unquote(text)
    if quoted := _QUOTED_RENAME.fullmatch(text):
        return unquote(quoted[1] or quoted[3]), unquote(quoted[2] or quoted[4])
    left, _, right = decode_path(text).partition(" => ")
    # Git folds shared folders: `src/{old => new}/a.py`. Its braces always touch a slash or an end.
    opening, closing = f"/{left}".rfind("/{"), f"{right}/".find("}/")
    if opening < 0 or closing < 0:
        return left, right
    prefix, suffix = left[:opening], right[closing + 1 :]
    old, new = (
        (prefix + middle + suffix).replace("//", "/").lstrip("/") for middle in (left[opening + 1 :], right[:closing])
    )
    return old, new
