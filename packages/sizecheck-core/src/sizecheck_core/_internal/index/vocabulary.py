"""How the cache keeps one file's words: three lines of bytes, which are searched as they are.

The first has the words of its imports, each between tabs. The second has all of its words, each between spaces. The
third has a sign for each word of both. That is one character, which is found ten times faster than a word.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from zlib import crc32

from sizecheck_core._internal.basics.text import encode_path, split_words
from sizecheck_core._internal.code.markers import PSEUDO

NO_WORDS = b"\n\n"
IMPORT_WORD, WORD = b"\t%s\t", b" %s "  # how each stands in its line
SIGN_BYTES = 4
_FIRST_SIGN = 0x10000  # past the surrogates and the line breaks
_SIGNS = 0x100000


@lru_cache(maxsize=2**12)
def parts_of(text: str) -> list[bytes]:
    """The words that a file has if it holds the text."""
    return [text.encode()] if text.startswith(PSEUDO) else split_words(encode_path(text))


def pack(import_words: Collection[bytes], words: Collection[bytes]) -> bytes:
    signs = signs_for(import_words) + signs_for(words)
    return b"\n".join([IMPORT_WORD % b"\t".join(import_words), WORD % b" ".join(words), signs.encode()])


def signs_for(words: Iterable[bytes]) -> str:
    """Two words may share one."""
    return "".join([chr(_FIRST_SIGN + crc32(word) % _SIGNS) for word in words])


def import_words_in(packed: bytes) -> bytes:
    return packed[: packed.index(b"\n")]


def words_in(packed: bytes) -> bytes:
    return packed[packed.index(b"\n") + 1 : packed.rindex(b"\n")]


def signs_in(packed: bytes) -> bytes:
    """In UTF-8, which takes `SIGN_BYTES` for each."""
    return packed[packed.rindex(b"\n") + 1 :]
