"""From a blob's bytes to what the cache keeps of it. Run as a program, this is a worker that does a batch."""

import marshal
import sys
from typing import Literal

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.text import as_utf8, decode
from sizecheck_core._internal.languages.facts import UNREAD, Facts
from sizecheck_core._internal.languages.language import UNREADABLE

Depth = Literal["words", "imports", "facts"]

MOST_BYTES = 2 * 2**20
_LONGEST_MEAN_LINE = 1000  # past this, a file of any size is taken to be minified
_MARSHAL_VERSION = 4
_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256))


def split_words(text: bytes) -> list[bytes]:
    return text.translate(_SEPARATORS).split()


def digest(depth: Depth, extension: str, content: bytes) -> bytes:
    language = languages.load(languages.language_of(f".{extension}"))
    source = _normalised(content)
    is_minified = len(source) > _LONGEST_MEAN_LINE * (source.count(b"\n") + 10)
    is_unreadable = len(content) > MOST_BYTES or is_minified or b"\0" in source[:8000]
    if depth == "words":
        marks = [marker.word for marker in language.markers if marker.is_in(source)] + [UNREADABLE] * is_unreadable
        words = b" ".join([b"", *set(split_words(source)), *map(str.encode, marks), b""])
        return b" ".join(set(split_words(language.import_text(source)))) + b"\n" + words
    try:
        if is_unreadable:
            facts = UNREAD
        elif depth == "imports" and language.scan_imports:
            facts = Facts(language.scan_imports(source))
        else:
            facts = language.extract(source, extension)
    except RecursionError:  # definitions nested a thousand deep
        facts = UNREAD
    return marshal.dumps(facts.plain(), _MARSHAL_VERSION)


def _normalised(content: bytes) -> bytes:
    source = as_utf8(content)
    if not source.isascii():
        source = decode(source).encode()
    if b"\r" not in source:
        return source
    return source.replace(b"\r\n" if b"\n" in source else b"\r", b"\n")


if __name__ == "__main__":
    sys.stdout.buffer.write(marshal.dumps([digest(*job) for job in marshal.loads(sys.stdin.buffer.read())]))
