"""Keeping what study.db holds about candidates with them when their names change.

No row is dropped. Rows that stand in the way of a name get a name of their own, such as
"f5 (deleted)". The history keeps the names of its day. Each function returns its own undoing.
"""

import json
import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from itertools import count

from voicecheck.core.details import Details
from voicecheck.study.database.connection import Database

Undo = Callable[[], None]
Names = Mapping[str, str]  # From old to new.
_Test = tuple[str, object]  # A table and an id.

# The tables that hold a candidate's name, with the column that does.
_ORIGIN = {
    "candidates": "name",
    "origins": "name",
    "recipes": "candidate",
    "generated_clips": "candidate",
}
_NAMED = {**_ORIGIN, "decisions": "name"}
_TESTS = ("sittings", "pages")  # These hold names as JSON.
_NAMES_IN_TRIAL = slice(1, 4)  # A, B and X.
_DAMAGE = ValueError, TypeError, LookupError  # A row with damaged JSON is left as it is.


def rename(database: Database, old: str, new: str) -> Undo:
    """Give everything that is known of `old` to `new`."""
    with database.transaction() as db:
        aside = _unused(db, new, "deleted")
        _rename_everywhere(db, {new: aside})
        _rename_everywhere(db, {old: new})

    def undo() -> None:
        with database.transaction() as db:
            _rename_everywhere(db, {old: _unused(db, old, "deleted")})
            _rename_everywhere(db, {new: old})
            _rename_everywhere(db, {aside: new})

    return undo


def derive(database: Database, name: str, details: Details, merged: Collection[str] = ()) -> Undo:
    """Start the records of a candidate that is made of other candidates' clips.

    It gets the blind tests of those that were `merged` into it, except tests between them. It gets
    no recipe, since none made just these clips.
    """
    with database.transaction() as db:
        aside = _unused(db, name, "before merging" if name in merged else "deleted")
        if name in merged:
            _rename_rows(db, _ORIGIN, {name: aside})
        else:
            _rename_everywhere(db, {name: aside})
        tests = {old: _rename_tests(db, {old: name}, apart=merged) for old in merged}
    database.set_details(name, details)

    def undo() -> None:
        with database.transaction() as db:
            _rename_rows(db, _ORIGIN, {name: _unused(db, name, "undone")})
            for old, own in tests.items():
                _rename_tests(db, {name: old}, only=own)
            _rename_everywhere(db, {aside: name})

    return undo


def _unused(db: sqlite3.Connection, name: str, why: str) -> str:
    used = {n for t, column in _NAMED.items() for (n,) in db.execute(f"SELECT {column} FROM {t}")}
    used.update(one for _, names, _ in _tests(db) for one in names)
    tries = (f"{name} ({why}{f' {n}' if n > 1 else ''})" for n in count(1))
    return next(one for one in tries if one not in used)


def _rename_everywhere(db: sqlite3.Connection, names: Names) -> None:
    _rename_rows(db, _NAMED, names)
    _rename_tests(db, names)
    # A decision finds its candidate by name in the evidence that it keeps.
    for id_, text in db.execute("SELECT id, evidence FROM decisions").fetchall():
        with suppress(*_DAMAGE):
            evidence = json.loads(text)
            for entry in evidence["candidates"]:
                entry["name"] = names.get(entry["name"], entry["name"])
            db.execute(
                "UPDATE decisions SET evidence = ? WHERE id = ?", (json.dumps(evidence), id_)
            )


def _rename_rows(db: sqlite3.Connection, tables: Mapping[str, str], names: Names) -> None:
    for table, column in tables.items():
        for old, new in names.items():
            db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, old))


def _tests(db: sqlite3.Connection) -> list[tuple[_Test, list[str], str]]:
    """Each blind test with its contestants and its plan."""
    found = []
    for table in _TESTS:
        for id_, names, plan in db.execute(f"SELECT id, candidates, plan FROM {table}"):
            with suppress(*_DAMAGE):
                found.append(((table, id_), list(map(str, json.loads(names))), plan))
    return found


def _rename_tests(
    db: sqlite3.Connection,
    names: Names,
    *,
    apart: Collection[str] = (),
    only: Collection[_Test] | None = None,
) -> set[_Test]:
    """Rename contestants, except in tests between two of `apart`. Returns the tests changed."""
    changed = set()
    for test, contestants, stored in _tests(db):
        between = sum(one in apart for one in contestants) > 1
        if between or names.keys().isdisjoint(contestants) or not (only is None or test in only):
            continue
        with suppress(*_DAMAGE):
            plan = json.loads(stored)
            for trial in plan:
                trial[_NAMES_IN_TRIAL] = [names.get(one, one) for one in trial[_NAMES_IN_TRIAL]]
            renamed = sorted(names.get(one, one) for one in contestants)
            db.execute(
                f"UPDATE {test[0]} SET candidates = ?, plan = ? WHERE id = ?",
                (json.dumps(renamed), json.dumps(plan), test[1]),
            )
            changed.add(test)
    return changed
