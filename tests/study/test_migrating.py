"""Studies that earlier releases stored."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from helpers import files_in, result_of

import voicecheck
from voicecheck.core.details import Details, Method
from voicecheck.core.ruler import Axis
from voicecheck.listening import sittings
from voicecheck.present import history
from voicecheck.study.database import connection, recipes

STORED = Path(__file__).parent.parent / "stored"


def stored(root, number):
    with closing(sqlite3.connect(root / "study.db")) as db:
        db.executescript((STORED / f"format-{number}.sql").read_text(encoding="utf-8"))
    return voicecheck.Study(root)


def contents(path):
    """The format, and the rows of each table that has any."""
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {name: db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables}
        return db.execute("PRAGMA user_version").fetchone()[0], {n: r for n, r in rows.items() if r}


def test_reading_format_one_changes_nothing(tmp_path):
    study = stored(tmp_path, 1)
    before = files_in(tmp_path)
    assert (len(study.history()), study.decisions()) == (1, [])
    assert study.folder.database.details()["f5/nfe32"].price.amount == 2
    assert files_in(tmp_path) == before


def test_the_first_write_migrates_every_row(tmp_path):
    database = stored(tmp_path, 1).folder.database
    _, rows = contents(database.path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: database.set_threshold(Axis.VOICE, 0.65), range(4)))
    assert contents(database.path) == (2, rows)
    assert list(files_in(tmp_path)) == ["study.db"]
    database.set_details("f5/nfe32", Details(method=Method.TRAINED))
    assert database.details()["f5/nfe32"].method is Method.TRAINED


def test_a_failed_migration_leaves_the_study_and_a_copy(tmp_path, monkeypatch):
    root, tables = tmp_path / "study", tmp_path / "tables"
    root.mkdir()
    tables.mkdir()
    database = stored(root, 1).folder.database
    before = contents(database.path)
    (tables / "a.sql").write_text("DELETE FROM votes; INSERT INTO nowhere VALUES (1);")
    with monkeypatch.context() as failing:
        failing.setattr(connection, "_TABLES", tables)
        with pytest.raises(voicecheck.VoicecheckError, match="nowhere"):
            database.set_threshold(Axis.VOICE, 0.9)
    (copy,) = root.glob("study.format-1-*.db")
    assert contents(copy) == contents(database.path) == before
    database.set_threshold(Axis.VOICE, 0.9)
    assert database.thresholds()[Axis.VOICE] == 0.9


def test_a_new_result_is_compared_with_an_entry_of_format_one(tmp_path):
    study = stored(tmp_path, 1)
    history.record(study.folder.database, result_of(**{"f5/nfe32": [(0.1, 0.9)] * 3}))
    changes = study.history()[0].changes
    assert "The voice scorer changed from v1 to test." in changes
    assert changes[-1].startswith("f5/nfe32: was “Ready”, now “Not your voice”; its clips or")


def test_a_study_of_format_two_opens_whole(tmp_path, caplog):
    study, chosen = stored(tmp_path, 2), "zebra/nfe=32"
    database, before = study.folder.database, files_in(tmp_path)
    assert database.thresholds()[Axis.VOICE] == 0.65
    noted = Details({"nfe": "32"}, "Best so far", "10,000 yen", Method.TRAINED)
    assert database.details()[chosen] == noted
    assert study.history()[0].lines()[-1].startswith(f"{chosen}: Ready; voice 90%")
    assert [(made.name, made.why) for made in study.decisions()] == [(chosen, "It is me")]
    assert study.recipes()["fish"].settings["top_k"] == "1"
    assert [made.text for made in recipes.made_clips(database)] == ["Sentence number 1."]
    (sitting,) = sittings.sittings(database)
    assert (sitting.listener, sitting.finished) == ("Ann", True)
    assert (caplog.text, files_in(tmp_path)) == ("", before)


def test_the_newest_stored_study_has_every_table_with_a_row(tmp_path):
    def columns(database):
        query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        return set(database.read(query))

    database = stored(tmp_path, connection.FORMAT).folder.database
    today = columns(connection.Database(tmp_path / "new.db"))
    assert columns(database) == today
    assert contents(database.path)[1].keys() == {table for table, _ in today}
