"""A disposable store of bytes by key, in SQLite. Whatever goes wrong with it, the caller only sees misses."""

import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.index.planted import is_planted

try:
    import sqlite3
except ImportError:  # Python can be built without it
    _HAS_SQLITE = False
else:
    _HAS_SQLITE = True

MOST_BYTES = 2**30
_BYTES_PER_WRITE = 8 * 2**20
_KEYS_PER_QUERY = 900
_LOCK_WAIT_SECONDS = 0.5
_PLANTED = "The cache was not used, since it is committed here. Point SIZECHECK_CACHE_DIR outside the working tree."


def cache_folder() -> str | None:
    if chosen := os.environ.get("SIZECHECK_CACHE_DIR"):
        return chosen
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    parent = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME") or os.path.expanduser(usual)
    return os.path.join(parent, "sizecheck") if os.path.isabs(parent) else None


class Cache:
    def __init__(self, repository: Repository) -> None:
        folder = cache_folder()
        self._path = os.path.join(folder, "facts.sqlite") if folder else None
        self.notes: list[str] = []
        if self._path and is_planted(self._path, repository):
            self._path, self.notes = None, [_PLANTED]
        self._connection: sqlite3.Connection | None = None
        self._unsaved: dict[str, bytes] = {}
        self._unsaved_bytes = 0
        self.is_working = _HAS_SQLITE and self._path is not None

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        entries: dict[str, bytes] = {}
        if not self.is_working:
            return entries
        with self._forgiving():
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                batch = keys[start : start + _KEYS_PER_QUERY]
                query = f"SELECT key, checksum, value FROM entries WHERE key IN ({','.join('?' * len(batch))})"
                for key, checksum, value in self._connect().execute(query, batch):
                    # SQLite does not notice damage inside a value.
                    if isinstance(value, bytes) and isinstance(key, str) and checksum == _checksum(key, value):
                        entries[key] = value
        return entries

    def put(self, entries: Mapping[str, bytes]) -> None:
        """Entries are written some megabytes at a time, and on closing."""
        self._unsaved.update(entries)
        self._unsaved_bytes += sum(map(len, entries.values()))
        if self._unsaved_bytes > _BYTES_PER_WRITE:
            self.save()

    def save(self) -> None:
        entries, self._unsaved, self._unsaved_bytes = self._unsaved, {}, 0
        if not (entries and self.is_working):
            return
        rows: Iterable[tuple[str, int, bytes]] = ((key, _checksum(key, value), value) for key, value in entries.items())
        with self._forgiving(), self._connect() as connection:
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            pages, free, size = (
                connection.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
            if (pages - free) * size > MOST_BYTES:  # drop the older half, whose pages are then used again
                connection.execute(
                    "DELETE FROM entries WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM entries)"
                )

    def close(self) -> None:
        self.save()
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connect(self) -> "sqlite3.Connection":
        if not self._connection:
            assert self._path
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = OFF")
            self._connection.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum, value)")
        return self._connection

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            self.is_working = False
            self.close()
            # Not a database, damaged, or of another layout: start again next time. Busy or read-only: leave it.
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")):
                with suppress(OSError):
                    os.remove(str(self._path))


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))
