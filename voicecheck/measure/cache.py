"""Measurements by content, in one SQLite file that may be lost at any time."""

import base64
import hashlib
import json
import logging
import sqlite3
import threading
import time
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.support import limits
from voicecheck.support.places import cache_folder

log = logging.getLogger(__name__)

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, used INTEGER, value BLOB);
CREATE INDEX IF NOT EXISTS by_use ON entries (used);
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
Key = tuple[object, ...]


class Cache:
    """Holds JSON values. Past its size limit, the least recently used go first."""

    def __init__(self, path: Path | None = None, limit: int = limits.CACHE_BYTES) -> None:
        self._path = path or cache_folder() / "measurements.db"
        self._limit = limit
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._warned = False

    def get(self, key: Key) -> Any:
        name = _name(key)
        for used, value in self._run("SELECT used, value FROM entries WHERE key = ?", name):
            if used != _today():
                self._run("UPDATE entries SET used = ? WHERE key = ?", _today(), name)
            try:
                return json.loads(zlib.decompress(value))
            except (zlib.error, TypeError):  # zlib's checksum is what notices a damaged value.
                return None
        return None

    def put(self, key: Key, value: object) -> None:
        packed = zlib.compress(json.dumps(value).encode(), 1)
        self._run("REPLACE INTO entries VALUES (?, ?, ?)", _name(key), _today(), packed)
        size = """SELECT (page_count - freelist_count) * page_size
                  FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
        oldest = """DELETE FROM entries WHERE rowid IN
                    (SELECT rowid FROM entries ORDER BY used, rowid LIMIT 8) RETURNING 1"""
        while any(used > self._limit for (used,) in self._run(size)) and self._run(oldest):
            pass

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                if self._db is None:
                    self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                    self._db = sqlite3.connect(
                        self._path, timeout=10, isolation_level=None, check_same_thread=False
                    )
                    self._db.executescript(_SCHEMA)
                return self._db.execute(statement, values).fetchall()
            except (sqlite3.Error, OSError) as error:
                self._give_up(error)
                return []

    def _give_up(self, error: Exception) -> None:
        if self._db:
            self._db.close()
            self._db = None
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            log.info("The measurement cache was damaged, so clips are measured again")
            for ending in ("", "-wal", "-shm"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)
        elif not self._warned:
            self._warned = True
            log.warning("Measurements cannot be cached in %s: %s", self._path.parent, error)


def pack(array: Floats, kind: str = "<f4") -> list[Any]:
    return [kind, array.shape, base64.b64encode(array.astype(kind).tobytes()).decode()]


def unpack(packed: list[Any]) -> Floats:
    kind, shape, data = packed
    return np.frombuffer(base64.b64decode(data), kind).reshape(shape).astype(np.float32)


def _name(key: Key) -> bytes:
    return hashlib.sha256(json.dumps(key).encode()).digest()


def _today() -> int:
    return int(time.time() // 86_400)
