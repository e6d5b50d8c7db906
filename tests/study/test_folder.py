import errno
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from helpers import files_in, read_csv, tone

from voicecheck.audio.decode import decode
from voicecheck.core.details import Details, parse_settings
from voicecheck.listening import sittings
from voicecheck.listening.blind import Answer
from voicecheck.present import history
from voicecheck.study import edits, recordings, sentences
from voicecheck.study.folder import StudyFolder
from voicecheck.study.names import check_candidate, safe_part
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError


@pytest.fixture
def study(tmp_path):
    return StudyFolder.open(tmp_path / "study", create=True)


def run_sql(root, script):
    with closing(sqlite3.connect(root / "study.db")) as db:
        db.executescript(script)


def record(study, clip, replaces=()):
    recording = recordings.Recording(study, "takes/s01", clip.rate)
    recording.write(clip.samples)
    return recording.finish(clip, list(replaces))


def test_a_new_study_has_twenty_sentences(study):
    assert len(study.sentences()) == 20


def test_case_and_script_do_not_matter_and_clutter_is_ignored(study):
    study.set_sentences({"s01": "One.", "絆 é": "Two.", "7": "Three."})
    names = ["S01.WAV", "s01.2.mp3", "絆 e\u0301.wav", "007.wav", "other.wav"]
    folder = study.root / "clones/f5/nfe32"
    folder.mkdir(parents=True)
    for name in [*names, ".DS_Store", "._s01.wav", "Thumbs.db", "notes.txt"]:
        (folder / name).touch()
    (folder / "loop").symlink_to(folder.parent)
    found = {entry.path.name: (entry.group, entry.sentence) for entry in study.contents().entries}
    expected = ["s01", "s01", "絆 é", "7", None]
    assert found == {n: ("f5/nfe32", s) for n, s in zip(names, expected, strict=True)}


def test_a_link_to_a_candidate_does_not_hide_it(study):
    tone().save(study.root / "clones/f5/s01.wav")
    (study.root / "clones/best").symlink_to("f5")
    assert [entry.group for entry in study.contents().entries] == ["best", "f5"]


def test_a_database_that_lacks_a_table_is_set_aside(study):
    study.database.set_details("a", Details())
    run_sql(study.root, "DROP TABLE thresholds")
    assert "damaged" in StudyFolder.open(study.root).notice


def test_typed_sentences_may_hold_bare_commas_and_quotes(study):
    (study.root / "sentences.csv").write_text('ID,Text\na,Yes, he said "no", twice.\nb,\n')
    assert study.sentences() == {"a": 'Yes, he said "no", twice.', "b": ""}


@pytest.mark.parametrize("row", ["../x,Hi", "a/b,Hi", "a\\b,Hi", "C:x,Hi", ",Hi", "a,Hi\nA,Ho"])
def test_an_unusable_id_names_its_line(study, row):
    (study.root / "sentences.csv").write_text(f"id,text\n{row}\n")
    with pytest.raises(VoicecheckError, match=r"line \d"):
        StudyFolder.open(study.root)


@pytest.mark.parametrize("name", ["", "..", "a/../../b", "/etc", "a\\..\\b", ".hidden", "x" * 999])
def test_a_candidate_name_stays_inside_the_study(name):
    with pytest.raises(VoicecheckError):
        check_candidate(name)


@pytest.mark.parametrize("name", ["f5:v1", "what?", "nul", "COM1.x", "v1.", 'a"b'])
def test_names_that_windows_refuses_are_not_made_but_still_open(study, name):
    for make in (check_candidate, lambda id_: study.set_sentences({id_: "Hi."})):
        with pytest.raises(VoicecheckError, match="on Windows"):
            make(name)
    assert check_candidate(safe_part(name)) != name
    (study.root / "sentences.csv").write_text(f"id,text\n{name},Hi.\n")
    tone().save(study.root / f"clones/{name}/{name}.wav")
    StudyFolder.open(study.root).add_sentence("Another.")
    assert [(e.group, e.sentence) for e in study.contents().entries] == [(name, name)]


def test_columns_of_the_users_own_outlast_an_edit(study):
    path = study.root / "sentences.csv"
    path.write_text('Level,ID,Text,note\n-5,a,One.,"x, y"\n=1+1,b,Two.,\n')
    study.add_sentence("Well, three")
    study.set_sentences(study.sentences() | {"a": "Reworded."})
    assert read_csv(path) == [
        {"Level": "-5", "ID": "a", "Text": "Reworded.", "note": "x, y"},
        {"Level": "=1+1", "ID": "b", "Text": "Two.", "note": ""},
        {"Level": "", "ID": "s01", "Text": "Well, three", "note": ""},
    ]


@pytest.mark.parametrize(
    "row",
    [
        "a,Well, I think so.",
        "a, Well, I think so.",
        "a,Well, I think so",
        "a,We need 1,084 chairs.",
    ],
)
def test_a_sentence_is_never_cut_at_its_comma(study, row):
    (study.root / "sentences.csv").write_text(f"id,text,note\n{row}\n")
    with pytest.raises(VoicecheckError, match=r"line 2: .* put quotes"):
        study.sentences()


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ('a,"Well", I think so.', "Well"),
        ("a,Good morning,A greeting.", "Good morning"),
        ("a,Go home., an order.", "Go home."),
        ("a, Good morning, easy", "Good morning"),
    ],
)
def test_a_note_is_not_taken_for_the_rest_of_a_sentence(study, row, text):
    (study.root / "sentences.csv").write_text(f"id,text,note\n{row}\n")
    assert study.sentences() == {"a": text}


def test_files_and_sentences_added_at_the_same_moment_are_all_kept(study):
    def add(number):
        edits.add_audio(study, bytes([number]), study.root / "takes/s01.wav")
        study.add_sentence(f"Number {number}.")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(24)))
    assert sorted(files_in(study.root / "takes").values()) == [bytes([n]) for n in range(24)]
    assert len(study.sentences()) == 20 + 24


def test_a_new_sentence_never_inherits_an_old_ones_recordings():
    typed = "s01: Reworded.\nNote: this is new.\n\n"
    edited = sentences.from_lines(typed, {"s01": "One.", "s02": "Two."}, used_ids={"s03"})
    assert edited == {"s01": "Reworded.", "s04": "Note: this is new."}


def test_too_many_clips_are_refused(study, monkeypatch):
    monkeypatch.setattr(limits, "CLIPS_IN_STUDY", 2)
    for number in range(3):
        (study.root / f"takes/{number}.wav").touch()
    with pytest.raises(VoicecheckError, match="limit of 2 clips"):
        study.contents()


def test_a_study_of_format_one_opens_whole(study):
    run_sql(study.root, (Path(__file__).parent.parent / "stored/format-1.sql").read_text())
    database = StudyFolder.open(study.root).database
    assert database.thresholds() == {"voice": 0.65, "pronunciation": 0.7}
    assert database.details() == {"f5/nfe32": Details({"nfe": "32"}, "Best so far", "$2")}
    assert history.entries(database)[0].lines()[-1].startswith("f5/nfe32: Ready; voice 90%")
    (sitting,) = sittings.sittings(database)
    assert (sitting.listener, sitting.finished, sitting.votes[0].choice) == (
        "Mei",
        False,
        Answer.B,
    )


def test_a_newer_format_is_refused_untouched(study):
    run_sql(study.root, "CREATE TABLE future (x); PRAGMA user_version = 3;")
    before = files_in(study.root)
    with pytest.raises(VoicecheckError, match="format 3"):
        StudyFolder.open(study.root, create=True)
    assert files_in(study.root) == before


@pytest.mark.parametrize("kept", [0, 4200])
def test_a_damaged_database_is_set_aside(study, kept):
    study.database.set_details("a", Details(notes="x"))
    damaged = (study.root / "study.db").read_bytes()[:kept] + b"\x07" * 30_000
    (study.root / "study.db").write_bytes(damaged)
    reopened = StudyFolder.open(study.root)
    (aside,) = study.root.glob("study.damaged-*.db")
    assert aside.name in reopened.notice
    assert (aside.read_bytes(), reopened.database.details()) == (damaged, {})


def test_read_only_and_moved_studies_say_so(study, tmp_path):
    study.root.chmod(0o555)
    for change in (
        lambda: record(study, tone()),
        lambda: study.database.set_details("a", Details()),
    ):
        with pytest.raises(VoicecheckError, match="read-only"):
            change()
    study.root.chmod(0o755)
    shutil.move(study.root, tmp_path / "elsewhere")
    for use in (
        study.contents,
        lambda: record(study, tone()),
        lambda: study.database.set_details("a", Details()),
    ):
        with pytest.raises(VoicecheckError, match="moved or deleted"):
            use()
    assert not study.root.exists()


def test_redoing_and_deleting_a_take_can_be_undone(study):
    take = study.root / "takes/s01.flac"
    record(study, tone(seconds=1))
    redo = record(study, tone(seconds=2), [take])
    deletion = edits.delete(study, ["takes/s01.flac"], "")
    assert not study.contents().entries
    deletion.undo(study)
    assert decode(take).seconds == 2
    redo.undo(study)
    assert [decode(entry.path).seconds for entry in study.contents().entries] == [1]


def test_a_muted_redo_replaces_nothing(study):
    record(study, tone())
    assert record(study, tone(level=0), [study.root / "takes/s01.flac"]) is None
    assert decode(study.root / "takes/s01.flac").peak > 0.2


def test_a_full_disk_loses_neither_the_old_take_nor_the_new(study, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    record(study, tone(seconds=1))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        with pytest.raises(OSError, match="No space"):
            record(study, tone(seconds=2), [study.root / "takes/s01.flac"])
    recordings.recover(study)
    assert [decode(entry.path).seconds for entry in study.contents().entries] == [1, 2]


def test_a_recording_in_progress_is_left_to_its_window(study):
    recording = recordings.Recording(study, "takes/s01", 16_000)
    recording.write(tone().samples)
    assert recordings.recover(study) == []
    assert recording.finish(tone(), []).added == (study.root / "takes/s01.flac",)


def test_settings_survive_their_text_form():
    details = Details({"nfe": "32", "style": "calm, slow"})
    assert parse_settings(details.settings_text) == details.settings
