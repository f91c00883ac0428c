"""Reading blobs by id."""

import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import IO

from sizecheck_core._internal.basics.errors import GitError
from sizecheck_core._internal.git.process import Git

_FEW = 20  # ids that any pipe holds, so that asking cannot block


class BlobReader:
    """Small requests share one git process, since a walk through the graph makes hundreds of them."""

    def __init__(self, git: Git, cleanup: ExitStack) -> None:
        self._git, self._cleanup = git, cleanup

    @cached_property
    def _process(self) -> "subprocess.Popen[bytes]":
        return self._cleanup.enter_context(
            self._git.start(("cat-file", "--batch"), subprocess.PIPE, subprocess.DEVNULL)
        )

    def read(self, ids: Sequence[str], most_bytes: int) -> Iterator[tuple[str, bytes]]:
        if not 0 < len(ids) <= _FEW:
            return read_blobs(self._git, ids, most_bytes)
        request, answers = self._process.stdin, self._process.stdout
        assert request
        assert answers
        request.write(_lines(ids))
        request.flush()
        return iter(list(_answers(answers, ids, most_bytes)))


def read_blobs(git: Git, ids: Sequence[str], most_bytes: int) -> Iterator[tuple[str, bytes]]:
    """Each blob's id and first `most_bytes`. A blob that the repository lacks is passed over."""
    if ids:
        with git.stream("cat-file", "--batch", "--buffer", stdin=_lines(ids)) as output:
            yield from _answers(output, ids, most_bytes)


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{blob}\n" for blob in ids).encode()


def _answers(output: IO[bytes], ids: Sequence[str], most_bytes: int) -> Iterator[tuple[str, bytes]]:
    for blob in ids:
        header = output.readline().split()
        if header[1:] == [b"missing"]:
            continue
        size = int(header[2]) if header else 0
        content = output.read(min(size, most_bytes))
        rest = size - len(content) + 1
        while rest and (skipped := len(output.read(min(rest, 2**20)))):
            rest -= skipped
        if rest:
            hint = "Check the repository with `git fsck`. In a partial clone, check that `git fetch` works."
            raise GitError(f"git could not read the blob {blob}", hint)
        yield blob, content


class Downloader:
    """Fetches a partial clone's missing blobs many at a time. Left to itself, git makes a request for each."""

    def __init__(self, git: Git, trees: Sequence[str]) -> None:
        self._git, self._trees = git, trees

    @cached_property
    def _missing(self) -> set[str]:
        options = ("--objects", "--no-object-names", "--no-walk", "--missing=print")
        return {row[1:] for row in self._git.line("rev-list", *options, *self._trees, "--").split() if row[0] == "?"}

    def fetch(self, ids: Iterable[str] | None) -> None:
        """None is every missing blob."""
        wanted = set(self._missing) if ids is None else self._missing.intersection(ids)
        if wanted and (promisors := self._git.lookup("config", "--get-regexp", r"^remote\..*\.promisor$")):
            remote = promisors.split()[0].removeprefix("remote.").removesuffix(".promisor")
            options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
            fetcher = self._git.using("-c", "fetch.negotiationAlgorithm=noop")
            fetcher.run("fetch", *options, "--", remote, stdin=_lines(sorted(wanted)))
            self._missing.difference_update(wanted)
