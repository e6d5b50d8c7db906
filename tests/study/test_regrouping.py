"""Renaming, merging and splitting candidates."""

import errno
import json
import shutil
from dataclasses import replace

import pytest
from helpers import files_in, result_of
from listeners import GOOD, POOR, sit, tone_study

from voicecheck import Study, VoicecheckError
from voicecheck.core.details import Details
from voicecheck.core.recipe import Recipe
from voicecheck.core.ruler import Axis
from voicecheck.listening import sittings
from voicecheck.listening.blind import Kind
from voicecheck.present import decision
from voicecheck.present.remarks import Records
from voicecheck.study import edits
from voicecheck.study.database import listening, recipes, renaming

RECIPE = Recipe("a", "command", "", {"nfe": "16"})


def blind_test(a, b):
    # The sentence's id is a candidate's name too, and must not be taken for it.
    plan = [["a", a, b, a, None]]
    return listening.StoredTest("abx", None, json.dumps(sorted([a, b])), json.dumps(plan))


@pytest.fixture
def study(tmp_path):
    """Candidates a, b and c. Each has notes and a recipe, and two tests have been started."""
    made = Study(tmp_path / "study", create=True)
    database = made.folder.database
    for name in "abc":
        (made.folder.root / "clones" / name).mkdir()
        for file in ("s01.wav", "s02.wav"):
            (made.folder.root / "clones" / name / file).write_text(name + file)
        details = Details({"cfg": "2", "model": name}, f"On {name}", "$1", "zero-shot")
        database.set_details(name, details)
        recipes.set_recipe(database, name, replace(RECIPE, system=name))
        recipes.add_made(database, recipes.Made(name, "s01.wav", "digest", "Hi.", name))
    for pair in ("ab", "bc"):
        listening.add_sitting(database, "Mei", blind_test(*pair))
    listening.add_page(database, "page", blind_test("b", "c"), "[]")
    decision.decide(database, result_of(**{name: [(1, 1)] for name in "abc"}), [], "b", "Cheap")
    return made


def state(study):
    """The clips, and all that is known of the candidates that have any."""
    database, names = study.folder.database, study.candidates()
    return {
        "files": files_in(study.folder.root / "clones"),
        "details": {k: v for k, v in database.details().items() if k in names},
        "recipes": {k: v.system for k, v in recipes.recipes(database).items() if k in names},
        "made": {m.candidate: m.inputs for m in recipes.made_clips(database)},
        "tests": [(s.test.contestants, s.plan[0][:4]) for s in sittings.sittings(database)],
        "page": listening.read_page(database, "page")[0],
        "decision": decision.in_force(database),
    }


def test_everything_follows_a_new_name_and_comes_back(study):
    before = state(study)
    change = study.rename("b", "z/best")
    after = state(study)
    assert after["files"]["z/best/s02.wav"] == b"bs02.wav"
    assert not (study.folder.root / "clones/b").exists()
    assert after["details"]["z/best"] == before["details"]["b"]
    assert after["recipes"] == after["made"] == {"a": "a", "z/best": "b", "c": "c"}
    assert after["tests"][1] == (("c", "z/best"), ("a", "z/best", "c", "z/best"))
    assert after["page"] == blind_test("z/best", "c")
    assert after["decision"].name == "z/best"
    study.undo(change)
    assert state(study) == before


def test_a_sentence_id_is_not_renamed_with_a_candidate(study):
    study.rename("a", "d")
    assert state(study)["tests"][0] == (("b", "d"), ("a", "d", "b", "d"))


def test_the_name_of_a_deleted_candidate_comes_without_its_records(study):
    edits.delete(study.folder, ["clones/b/s01.wav", "clones/b/s02.wav"], "")
    before = state(study)
    change = study.rename("a", "b")
    after = state(study)
    assert (after["recipes"]["b"], after["details"]["b"].notes) == ("a", "On a")
    assert [names for names, _ in after["tests"]] == [("b", "b (deleted)"), ("b (deleted)", "c")]
    assert after["decision"].name == "b (deleted)"
    study.undo(change)
    assert state(study) == before


@pytest.mark.parametrize("into", ["a", "b", "both"])
def test_a_merge_keeps_clips_notes_and_votes_but_claims_no_recipe(study, into):
    before = state(study)
    change = study.merge("a", "b", into=into)
    after = state(study)
    assert sorted(after["files"].values()) == sorted(before["files"].values())
    merged = [e.sentence for e in study.folder.contents().entries if e.group == into]
    assert merged == ["s01", "s01", "s02", "s02"]
    details = after["details"][into]
    assert (details.settings, details.cost, details.method) == ({"cfg": "2"}, "$1", "zero-shot")
    assert all(f"model={name}; On {name}" in details.notes for name in "ab")
    assert after["recipes"] == {"c": "c"}
    assert [names for names, _ in after["tests"]] == [("a", "b"), (into, "c")]
    study.undo(change)
    assert state(study) == before


def test_a_merge_of_trained_and_zero_shot_is_neither(study):
    study.note("a", method="trained")
    study.merge("a", "b", into="a")
    assert state(study)["details"]["a"].method is None


def test_a_split_takes_the_last_seeds_or_the_files_named(study):
    study.merge("a", "b", into="a")
    before = state(study)
    change = study.split("a", "new")
    after = state(study)
    assert files_in(study.folder.root / "clones/new") == {
        "s01.wav": b"bs01.wav",
        "s02.wav": b"bs02.wav",
    }
    assert after["details"]["new"] == after["details"]["a"]
    study.undo(change)
    assert state(study) == before
    study.split("c", "d", ["s02.wav"])
    assert files_in(study.folder.root / "clones/d") == {"s02.wav": b"cs02.wav"}
    assert state(study)["recipes"] == {"c": "c"}


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda s: s.rename("a", "B"), "already a candidate “b”"),
        (lambda s: s.rename("a", "../x"), "cannot name a file"),
        (lambda s: s.rename("x", "y"), "no candidate “x”"),
        (lambda s: s.merge("a", "b", into="c"), "already a candidate"),
        (lambda s: s.merge("a", "a", into="x"), "two candidates"),
        (lambda s: s.split("a", "x"), "which clips"),
        (lambda s: s.split("a", "x", ["clones/b/s01.wav"]), "a has no file"),
        (lambda s: s.split("a", "x", ["s01.wav", "s02.wav"]), "every clip"),
    ],
)
def test_a_refusal_changes_nothing(study, attempt, cause):
    before = state(study)
    with pytest.raises(VoicecheckError, match=cause):
        attempt(study)
    assert state(study) == before


def test_a_move_that_fails_part_way_changes_nothing(study, monkeypatch):
    before, move = state(study), shutil.move

    def fail(origin, target):
        if origin.name == "s02.wav":
            raise OSError(errno.EACCES, "In use")
        return move(origin, target)

    monkeypatch.setattr(shutil, "move", fail)
    with pytest.raises(OSError, match="In use"):
        study.rename("b", "x")
    assert state(study) == before


def test_files_are_never_taken_out_of_a_linked_folder(study, tmp_path):
    shutil.copytree(study.folder.root / "clones/a", tmp_path / "mine")
    (study.folder.root / "clones/link").symlink_to(tmp_path / "mine")
    with pytest.raises(VoicecheckError, match="through a link"):
        study.rename("link", "x")


def test_every_table_that_names_a_candidate_is_renamed(study):
    columns = study.folder.database.read(
        """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
           WHERE t.type = 'table' AND c.name IN ('name', 'candidate', 'candidates')"""
    )
    assert {table for (table,) in columns} == {*renaming._NAMED, *renaming._TESTS}


def test_the_commands(study, voicecheck):
    for arguments in (
        ["merge", "a", "b", "--into", "x"],
        ["split", "x", "y"],
        ["rename", "y", "z"],
    ):
        assert voicecheck(arguments[0], study.folder.root, *arguments[1:]).returncode == 0
    assert study.candidates() == ["c", "x", "z"]


@pytest.mark.parametrize("design", [(Kind.ABX, None), (Kind.PREFERENCE, Axis.VOICE)])
def test_a_new_name_is_no_change_in_a_decisions_evidence(tmp_path, design):
    folder, result = tone_study(tmp_path)
    sit(folder, result, (*design, [GOOD, POOR], 4), lambda _: "a")
    Study(tmp_path).decide(GOOD, result=result)
    Study(tmp_path).rename(GOOD, "a")
    renamed = (replace(c, name="a") if c.name == GOOD else c for c in result.candidates)
    result = replace(result, candidates=tuple(renamed))
    assert Records.read(folder.database, result).decision.changes == ()
    sit(folder, result, (*design, ["a", POOR], 4), lambda _: "a", "Ann")
    (change,) = Records.read(folder.database, result).decision.changes
    assert "listening tests changed" in change
