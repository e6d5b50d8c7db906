"""Opening study.db, and bringing an older format up to date.

Each call opens its own short connection, so a window and a command can share a study.
"""

import json
import logging
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from voicecheck.core.details import Details, Method
from voicecheck.core.numbers import as_number
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Thresholds
from voicecheck.support.errors import VoicecheckError

log = logging.getLogger(__name__)

FORMAT = 2
# Formats have only added tables, so creating those that are missing is the whole migration.
_TABLES = Path(__file__).parent / "tables"
_IN_EVERY_FORMAT = {"thresholds", "candidates", "history", "sittings", "votes"}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Damaged(VoicecheckError):
    """SQLite cannot read the file."""


def now() -> str:
    """The local time, as every table stores it."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def is_writable(path: Path) -> bool:
    """Whether we may write there. Root can write anywhere, so the mode counts too."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


class Database:
    """One study's study.db, which need not exist until something is written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unusable = False

    @property
    def writable(self) -> bool:
        """Whether anything can be stored."""
        paths = [self.path.parent, *([self.path] if self.path.exists() else [])]
        return all(map(is_writable, paths)) and not self._unusable

    def check(self) -> str | None:
        """Refuse a newer format, and set a damaged file aside. Returns what to tell the user."""
        try:
            tables = {name for (name,) in self.read("SELECT name FROM sqlite_master")}
            if tables >= _IN_EVERY_FORMAT and self.read("PRAGMA quick_check(1)") == [("ok",)]:
                return None
        except Damaged:
            pass
        lost = "Your audio is untouched; thresholds, notes, history and votes"
        if not self.writable:
            self._unusable = True
            return f"{self.path} is damaged. {lost} are not shown."
        stamp = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        aside = self.path.rename(self.path.with_name(f"study.damaged-{stamp}.db"))
        return f"{self.path} was damaged and is kept as {aside.name}. {lost} start afresh."

    def read(self, query: str, *values: object) -> list[Any]:
        """The rows of one query."""
        with self._connect(writing=False) as db:
            return db.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> int:
        """Run one statement. Returns the id of the row inserted, if one was."""
        with self.transaction() as db:
            return db.execute(statement, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection whose statements all take effect, or none does."""
        if self.path.parent.is_dir() and not self.writable:
            raise VoicecheckError(f"the study is read-only, so {self.path.name} was not changed")
        with self._connect(writing=True) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def skipping_damage(self, what: str) -> Iterator[None]:
        """Wrap the parsing of one row. If its JSON is damaged, say so once and carry on.

        The row stays in the file. `what` names it for the user, as in "history entry 3".
        """
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError):
            _warn_once(f"{self.path}: {what} is damaged and is not used; it is still in the file")

    @contextmanager
    def _connect(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        absent = self._unusable or not (self.path.exists() and self.path.stat().st_size)
        try:
            with closing(_open(":memory:" if absent and not writing else self.path)) as db:
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise VoicecheckError(
                        f"{self.path.parent} has study format {version}, and this voicecheck "
                        f"reads up to {FORMAT}; update voicecheck to open it"
                    )
                if version == FORMAT:
                    yield db
                elif writing:
                    self._migrate(db, version)
                    yield db
                else:  # Reading never changes a study, so an older one is migrated in memory.
                    with closing(_open(":memory:")) as copy:
                        db.backup(copy)
                        _create_tables(copy)
                        yield copy
        except sqlite3.Error as error:
            if not self.path.parent.is_dir():
                raise VoicecheckError(f"{self.path.parent} has been moved or deleted") from error
            damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
            raise (Damaged if damaged else VoicecheckError)(f"{self.path}: {error}") from error

    def thresholds(self) -> Thresholds:
        """The study's threshold on each axis."""
        rows = self.read("SELECT axis, value FROM thresholds")
        stored = {axis: as_number(value) for axis, value in rows}
        return {
            axis: default if (value := stored.get(axis)) is None else value
            for axis, default in DEFAULT_THRESHOLDS.items()
        }

    def set_threshold(self, axis: Axis, value: float) -> None:
        """Store one axis's threshold."""
        self.write("REPLACE INTO thresholds (axis, value) VALUES (?, ?)", axis.value, value)

    def details(self) -> dict[str, Details]:
        """What has been noted about each candidate, by name."""
        rows = self.read(
            """SELECT name, settings, notes, cost, method, coalesce(accent_cure, '')
               FROM candidates LEFT JOIN origins USING (name)"""
        )
        found = {}
        for name, stored, notes, cost, method, cure in rows:
            # Damaged text stands as one setting, so that storing these details again keeps it.
            settings, known_method = {str(stored): ""}, None
            with self.skipping_damage(f"the list of settings of “{name}”"):
                settings = {key: str(value) for key, value in json.loads(stored).items()}
            with self.skipping_damage(f"the method of “{name}”"):
                known_method = Method(method) if method else None
            found[name] = Details(settings, notes, cost, known_method, cure)
        return found

    def set_details(self, name: str, details: Details) -> None:
        """Replace all that is noted about a candidate."""
        with self.transaction() as db:
            db.execute(
                "REPLACE INTO candidates (name, settings, notes, cost) VALUES (?, ?, ?, ?)",
                (name, json.dumps(details.settings), details.notes, details.cost),
            )
            db.execute(
                "REPLACE INTO origins (name, method, accent_cure) VALUES (?, ?, ?)",
                (name, details.method, details.accent_cure),
            )

    def _migrate(self, db: sqlite3.Connection, version: int) -> None:
        """Bring the file up to FORMAT, with a copy beside it until that has succeeded."""
        kept = self.path.with_name(f"study.format-{version}-{uuid.uuid4().hex[:8]}.db")
        if version:
            with closing(_open(kept)) as copy:
                db.backup(copy)
        _create_tables(db)
        kept.unlink(missing_ok=True)


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def _open(target: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(target, timeout=10, isolation_level=None)


def _create_tables(db: sqlite3.Connection) -> None:
    tables = "".join(path.read_text(encoding="utf-8") for path in sorted(_TABLES.glob("*.sql")))
    db.executescript(f"BEGIN IMMEDIATE; {tables} PRAGMA user_version = {FORMAT}; COMMIT;")
