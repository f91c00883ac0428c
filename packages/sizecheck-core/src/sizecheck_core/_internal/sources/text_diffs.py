"""Git's own diff of texts that are in no commit."""

import os
import tempfile
from collections.abc import Sequence
from itertools import chain

from sizecheck_core._internal.change import Patch
from sizecheck_core._internal.git.comparison import DIFF_OPTIONS
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.git.snapshot import scratch_git
from sizecheck_core._internal.sources.unified import read_git_patches


def patches_between(repository: Repository, pairs: Sequence[tuple[bytes, bytes]]) -> list[Patch | None]:
    """From the first of each pair to the second. None where they are the same."""
    if not pairs:
        return []
    with tempfile.TemporaryDirectory(prefix="sizecheck-") as scratch:
        git = scratch_git(repository, scratch)
        paths = []
        for number, text in enumerate(chain.from_iterable(pairs)):
            paths.append(os.path.join(scratch, str(number)))
            with open(paths[-1], "wb") as file:
                file.write(text)
        blobs = git.line(
            "hash-object", "-w", "--no-filters", "--stdin-paths", stdin=os.fsencode("\n".join(paths))
        ).split()
        listings = (_listing(blobs[0::2]), _listing(blobs[1::2]))
        trees = git.line("mktree", "--batch", stdin="\n".join(listings).encode()).split()
        patches = read_git_patches(git.run("diff-tree", *DIFF_OPTIONS, "-p", "--text", *trees, "--"))
    return [patches.get(str(number)) for number in range(len(pairs))]


def _listing(blobs: Sequence[str]) -> str:
    return "".join(f"100644 blob {blob}\t{number}\n" for number, blob in enumerate(blobs))
