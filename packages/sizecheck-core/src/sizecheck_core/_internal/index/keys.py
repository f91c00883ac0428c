"""What the cache's entries are called. A key names all that its entry was made from, so that none goes stale."""

import functools
import hashlib
import os
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from itertools import pairwise

from sizecheck_core import _internal
from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.index.digesting import Depth

File = tuple[str, str]  # a path and a blob's id
Versions = tuple[File, ...]  # of a changed file, the old one first. One that was added or deleted has only one


@functools.cache
def version() -> str:
    """Changes with the grammars, with any of core's own code and queries, and with Python, whose parser we use too."""
    spec = find_spec("tree_sitter")
    installed = os.listdir(os.path.dirname(os.path.dirname(spec.origin))) if spec and spec.origin else []
    grammars = sorted(name for name in installed if name.startswith("tree_sitter"))
    stamp = zlib.crc32(repr((sys.version_info[:2], grammars)).encode())
    for folder, _, names in sorted(os.walk(_internal.__path__[0])):
        for name in sorted(names):
            if name.endswith((".py", ".scm")):
                with open(os.path.join(folder, name), "rb") as file:
                    stamp = zlib.crc32(file.read(), stamp)
    return f"{stamp:08x}"


def key_of(depth: Depth, *files: File) -> str:
    """Of a path, only its extension matters."""
    return " ".join([version(), depth, *(f"{path.rpartition('.')[2]} {blob}" for path, blob in files)])


def extensions_in(key: str) -> list[str]:
    return key.split()[2::2]


def blobs_in(key: str) -> list[str]:
    return key.split()[3::2]


def keys_by_path(depth: Depth, files: Mapping[str, str]) -> dict[str, str]:
    return {path: key_of(depth, (path, blob)) for path, blob in files.items()}


def keys_of_versions(files: Sequence[Versions]) -> dict[Depth, dict[Versions, str]]:
    return {
        "digests": {versions: key_of("digests", *versions) for versions in files if len(versions) == 2},
        "facts": {versions: key_of("facts", *versions) for versions in files if len(versions) == 1},
    }


def bundles_of(files: Mapping[str, str]) -> Iterator[tuple[str, list[str]]]:
    """Runs of files, each with its key. Their ids say where one ends, so an edit leaves the other runs as they were."""
    paths, blobs = list(files), list(files.values())
    ends = [place for place, blob in enumerate(blobs, 1) if blob.endswith("00")]
    for start, end in pairwise([0, *ends, len(paths)]):
        digest = hashlib.sha256(encode_path("\0".join(paths[start:end] + blobs[start:end])))
        yield f"{version()} bundle {digest.hexdigest()}", paths[start:end]
