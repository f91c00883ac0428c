"""The sizes of the changes that have landed: from the cache, or else measured on every core."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from sizecheck_core._internal.basics.team import Team, spare_cores
from sizecheck_core._internal.git.history import Landing, download_blobs
from sizecheck_core._internal.git.objects import list_tree, native_path
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.index.cache import Cache
from sizecheck_core._internal.index.keys import version
from sizecheck_core._internal.mainline import measuring
from sizecheck_core._internal.mainline.sizes import Size
from sizecheck_core._internal.settings.values import Settings

_SETTINGS_FOR_LINES = ("exclude", "sensitive", "generated", "test", "docs")
_AT_A_TIME = 8  # changes
_WORTH_A_TEAM = 24
_WORTH_SHOWING = 24
_MOST_ATTRIBUTE_BYTES = 2**22


class LandedSizes:
    """All are rated by the same settings, and by the attributes at `tip`. Workers find the repository by `root`."""

    def __init__(self, root: str | None, repository: Repository, tip: str, settings: Settings) -> None:
        self._root, self._repository, self._tip = root, repository, tip
        self._settings = {name: getattr(settings, name) for name in _SETTINGS_FOR_LINES}

    def of(self, landings: Sequence[Landing], cache: Cache, progress: Callable[[int, int], None] | None) -> list[Size]:
        conditions = self._conditions()
        keys = {landing.id: f"size {conditions} {landing.parent} {landing.id}" for landing in landings}
        entries = cache.get(list(keys.values()))
        unknown = [landing for landing in landings if keys[landing.id] not in entries]
        show = progress if progress and len(unknown) >= _WORTH_SHOWING else lambda done, total: None
        done = 0
        show(done, len(unknown))
        for sizes in self._measure(unknown):
            new = {keys[commit]: size for commit, size in sizes.items()}
            cache.put(new)
            entries |= new
            done += len(new)
            show(done, len(unknown))
        return [Size.load(entries[key]) for key in keys.values()]

    def _conditions(self) -> str:
        """All that a size depends on beside its two commits. With the tip in it, each merge would empty the cache."""
        digest = hashlib.sha256(ascii((version(), self._settings)).encode())
        for path, blob in list_tree(self._repository.git, self._tip).items():
            if path.endswith(".gitattributes"):
                digest.update(ascii((path, blob, self._on_disk(path))).encode())
        return digest.hexdigest()[:32]

    def _on_disk(self, path: str) -> bytes:
        """Git goes by the checkout's attributes even between two commits."""
        place = os.path.join(self._repository.top, native_path(path))
        if os.path.islink(place) or not os.path.isfile(place):
            return b""
        with open(place, "rb") as file:
            return file.read(_MOST_ATTRIBUTE_BYTES)

    def _measure(self, landings: Sequence[Landing]) -> Iterator[dict[str, bytes]]:
        if self._repository.is_partial:
            download_blobs(self._repository, landings)
        steps = [(landing.parent, landing.id) for landing in landings]
        batches = (steps[start : start + _AT_A_TIME] for start in range(0, len(steps), _AT_A_TIME))
        requests = [(self._root, self._tip, self._settings, batch) for batch in batches]
        here = functools.partial(measuring.measure, self._repository)
        if len(steps) < _WORTH_A_TEAM or not spare_cores():
            yield from map(here, requests)
            return
        # A worker that is stopped cannot remove its temporary files, so they go where this process will.
        with tempfile.TemporaryDirectory(prefix="sizecheck-", ignore_cleanup_errors=True) as scratch:
            workers = min(spare_cores(), len(requests) - 1)
            with closing(Team(measuring.__name__, workers, os.environ | {"TMPDIR": scratch})) as team:
                yield from team.share(requests, here)
