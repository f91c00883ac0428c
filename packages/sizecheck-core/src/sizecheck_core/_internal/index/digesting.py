"""From a blob's bytes to what the cache keeps of it. Run as a program, this is a worker."""

import io
import pickle
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.team import serve
from sizecheck_core._internal.basics.text import as_utf8, decode, split_words
from sizecheck_core._internal.code import model
from sizecheck_core._internal.code.markers import UNREADABLE
from sizecheck_core._internal.index import vocabulary
from sizecheck_core._internal.languages.language import Language

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

# How much is learnt of a blob. Each costs several times what the one before does, but digests are of two blobs at once.
Depth = Literal["words", "outline", "facts", "digests"]
Blob = tuple[str, bytes]  # a file's extension and its content
Batch = dict[str, tuple[Depth, list[Blob]]]  # the arguments of `digest`, by key

MOST_BYTES = 2 * 2**20
_LONGEST_MEAN_LINE = 1000  # past this, a file of any size is taken to be minified
_BINARY_WITHIN = 8000  # bytes, as git has it
UNKNOWN: dict[Depth, object] = {"outline": model.Outline(), "facts": model.UNREAD, "digests": [model.UNREAD] * 2}


class _Code(NamedTuple):
    source: bytes
    extension: str
    language: type[Language]
    is_readable: bool

    @property
    def with_syntax(self) -> "tuple[bytes, Syntax]":
        return self.source, self.language.syntax(self.extension)


def digest_batch(batch: Batch) -> dict[str, bytes]:
    return {key: digest(*job) for key, job in batch.items()}


def digest(depth: Depth, blobs: list[Blob]) -> bytes:
    versions = [_code_in(*blob) for blob in blobs]
    if depth == "words":
        return _words(versions[0])
    try:
        is_readable = all(code.is_readable for code in versions)
        return pickle.dumps(_read(depth, versions) if is_readable else UNKNOWN[depth])
    except RecursionError:  # a thousand braces in an import
        return pickle.dumps(UNKNOWN[depth])


def _code_in(extension: str, content: bytes) -> _Code:
    source = normalised(content)
    is_minified = len(source) > _LONGEST_MEAN_LINE * (source.count(b"\n") + 10)
    is_readable = len(content) <= MOST_BYTES and not is_minified and b"\0" not in source[:_BINARY_WITHIN]
    return _Code(source, extension, languages.load(languages.user_of(f".{extension}")), is_readable)


def _read(depth: Depth, versions: list[_Code]) -> object:
    code = versions[0]
    if depth == "outline":
        return code.language.outline(code.source, code.extension)
    from sizecheck_core._internal.code.reader import read_facts, read_versions

    if depth == "facts":
        return read_facts(*code.with_syntax)
    old, new = versions
    return read_versions(old.with_syntax, new.with_syntax)


def _words(code: _Code) -> bytes:
    source, _, language, is_readable = code
    words = set(split_words(source))
    spelt = b" ".join(words)
    for marker in (*language.markers, *language.build_system.markers):
        word = marker.word.encode()
        if word not in words and marker.is_in(source, spelt):
            words.add(word)
    if not is_readable:
        words.add(UNREADABLE.encode())
    return vocabulary.pack(set(b" ".join(language.import_words(source)).split()), words)


def normalised(content: bytes) -> bytes:
    """As UTF-8, with one kind of line end."""
    source = as_utf8(content)
    if not source.isascii():
        source = decode(source).encode()
    if b"\r" not in source:
        return source
    return source.replace(b"\r\n" if b"\n" in source else b"\r", b"\n")


class _ModelUnpickler(pickle.Unpickler):
    """Makes nothing but the model's own values, so that no entry in a cache can run code."""

    def find_class(self, module: str, name: str) -> type:
        value = vars(model).get(name)
        if module == model.__name__ and isinstance(value, type) and value.__module__ == module:
            return value
        raise pickle.UnpicklingError(f"{module}.{name} is not part of the model")


def load(entry: bytes) -> Any:
    """The outline or the facts that `digest` gave. For digests, it is the facts of both versions."""
    return _ModelUnpickler(io.BytesIO(entry)).load()


if __name__ == "__main__":
    serve(digest_batch)
