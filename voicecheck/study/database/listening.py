"""Blind tests in study.db: sittings, their votes, and the pages that were sent out."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from voicecheck.study.database.connection import Database, now


class StoredTest(NamedTuple):
    """A test with its trials. The last two are JSON."""

    kind: str
    question: str | None
    candidates: str
    plan: str


class StoredVote(NamedTuple):
    at: str
    choice: str
    audio_a: str
    audio_b: str


class StoredSitting(NamedTuple):
    id: int
    listener: str
    test: StoredTest
    votes: Sequence[StoredVote]


class PageSitting(NamedTuple):
    """One browser's finished run through a page."""

    page: str
    run: str
    listener: str
    test: StoredTest
    votes: Sequence[StoredVote]


def read_sittings(database: Database) -> list[StoredSitting]:
    """Every sitting, oldest first."""
    # Sittings first: an import in between then adds nothing that is seen without its votes.
    rows = database.read(
        "SELECT id, listener, kind, question, candidates, plan FROM sittings ORDER BY id"
    )
    votes = defaultdict(list)
    for sitting, *vote in database.read(
        "SELECT sitting, at, choice, audio_a, audio_b FROM votes ORDER BY trial"
    ):
        votes[sitting].append(StoredVote(*vote))
    return [StoredSitting(id_, who, StoredTest(*test), votes[id_]) for id_, who, *test in rows]


def add_sitting(database: Database, listener: str, test: StoredTest) -> int:
    """Store a sitting that has no votes yet, and return its id."""
    with database.transaction() as db:
        return _insert_sitting(db, listener, test)


def add_vote(database: Database, sitting: int, trial: int, vote: StoredVote) -> None:
    """Store the vote on one trial, counted from 0."""
    with database.transaction() as db:
        _insert_vote(db, sitting, trial, vote)


def remove_vote(database: Database, sitting: int, trial: int) -> None:
    """Take back the vote on one trial."""
    database.write("DELETE FROM votes WHERE sitting = ? AND trial = ?", sitting, trial)


def add_page(database: Database, page: str, test: StoredTest, audio: str) -> None:
    """Store an exported test. `audio` is JSON: the digests of each trial's clips."""
    database.write(
        """INSERT INTO pages (id, at, kind, question, candidates, plan, audio)
           VALUES (?, ?, ?, ?, ?, ?, ?)""",
        *(page, now(), *test, audio),
    )


def read_page(database: Database, page: str) -> tuple[StoredTest, str] | None:
    """What `add_page` stored, if this study made that page."""
    rows = database.read(
        "SELECT kind, question, candidates, plan, audio FROM pages WHERE id = ?", page
    )
    return next(((StoredTest(*test), audio) for *test, audio in rows), None)


def add_page_sittings(database: Database, runs: Iterable[PageSitting]) -> list[bool]:
    """Store all the runs or none. Returns, for each, whether it was new."""
    with database.transaction() as db:
        return [_insert_page_sitting(db, run) for run in runs]


def _insert_page_sitting(db: sqlite3.Connection, one: PageSitting) -> bool:
    key = one.page, one.run
    if db.execute("SELECT sitting FROM page_sittings WHERE page = ? AND run = ?", key).fetchone():
        return False
    sitting = _insert_sitting(db, one.listener, one.test)
    for trial, vote in enumerate(one.votes):
        _insert_vote(db, sitting, trial, vote)
    db.execute("INSERT INTO page_sittings (page, run, sitting) VALUES (?, ?, ?)", (*key, sitting))
    return True


def _insert_sitting(db: sqlite3.Connection, listener: str, test: StoredTest) -> int:
    inserted = db.execute(
        """INSERT INTO sittings (at, listener, kind, question, candidates, plan)
           VALUES (?, ?, ?, ?, ?, ?)""",
        (now(), listener, *test),
    )
    return inserted.lastrowid or 0


def _insert_vote(db: sqlite3.Connection, sitting: int, trial: int, vote: StoredVote) -> None:
    db.execute(
        """INSERT INTO votes (sitting, trial, at, choice, audio_a, audio_b)
           VALUES (?, ?, ?, ?, ?, ?)""",
        (sitting, trial, *vote),
    )
