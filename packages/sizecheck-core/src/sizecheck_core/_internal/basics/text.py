"""Decoding files as people save them, and the small words that messages are made of."""

import codecs
from collections.abc import Sequence

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))


def as_utf8(data: bytes) -> bytes:
    """Drop a byte-order mark and transcode UTF-16 or UTF-32. Other bytes pass through."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data[:8])
    if encoding:
        return data.decode(encoding, "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _unmarked_utf16(start: bytes) -> str | None:
    if start[1::2] == bytes(4) and all(start[::2]):
        return "utf-16-le"
    if start[::2] == bytes(4) and all(start[1::2]):
        return "utf-16-be"
    return None


def decode(data: bytes) -> str:
    """Prose or configuration as text: UTF-8 or UTF-16, or else what Windows calls ANSI."""
    return text_of(as_utf8(data))


def text_of(data: bytes) -> str:
    """UTF-8, or else ANSI. A byte-order mark stays, since in a line of a change it may be the edit."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def decode_path(name: bytes) -> str:
    """A path from git, which need not be UTF-8. `encode_path` gives the same bytes back."""
    return name.decode("utf-8", "surrogateescape")


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def split_words(text: bytes) -> list[bytes]:
    """Runs of letters, digits and underscores. This is many times faster than a regular expression."""
    return text.translate(_SEPARATORS).split()


def counted(count: int, noun: str) -> str:
    """`1 file`, `2,000 files`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    """`a, b, c and 4 more`."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """How many items the two start with in common."""
    pairs = zip(first, second, strict=False)
    return next((at for at, (one, other) in enumerate(pairs) if one != other), min(len(first), len(second)))
