"""Panels on disk, through the real models."""

import json
import shutil

import pytest
from cloner_mock import cloner_server
from helpers import LEAKY, READY, files_in, read_csv, tone

from voicecheck import Panel, Study, VoicecheckError
from voicecheck.study.panel import people
from voicecheck.support.errors import Cancelled
from voicecheck.support.work import Control


@pytest.fixture
def panel(demo_folder, tmp_path):
    """Two people, of whom one gets the accented clones under the good name, and a broken study."""
    root = tmp_path / "panel"
    for person in ("aiko", "ben"):
        shutil.copytree(demo_folder, root / person)
    shutil.rmtree(root / "ben/clones" / READY)
    (root / "ben/clones" / LEAKY).rename(root / "ben/clones" / READY)
    (root / "broken").mkdir()
    (root / "broken/sentences.csv").write_text("no header")
    return root


def test_which_folders_are_panels(tmp_path):
    for path in (
        "panel/b10/takes",
        "panel/b9/Clones",
        "panel/.git/takes",
        "panel/notes",
        "new/kit",
    ):
        (tmp_path / path).mkdir(parents=True)
    for folder in ("panel", "new", "new/kit"):
        (tmp_path / folder / "sentences.csv").write_text("id,text")
    assert Panel(tmp_path / "panel").people == ["b9", "b10"]
    assert people(tmp_path / "new") == people(tmp_path / "panel/b9") == []
    with pytest.raises(VoicecheckError, match="is a panel, not one study"):
        Study(tmp_path / "panel", create=True)
    with pytest.raises(VoicecheckError, match="is one study"):
        Panel(tmp_path / "panel/b9")
    with pytest.raises(VoicecheckError, match="no studies"):
        Panel(tmp_path / "panel/notes").score()


def test_one_broken_study_does_not_stop_the_rest(voicecheck, panel, tmp_path):
    run = voicecheck("panel", panel, "--json", "--csv", tmp_path / "out.csv")
    printed = json.loads(run.stdout)
    entry = next(entry for entry in printed["candidates"] if entry["name"] == READY)
    assert (run.returncode, entry["people"], entry["ready"]) == (0, 2, 1)
    assert entry["verdicts"] == {"aiko": "ready", "ben": "accent_leakage", "broken": "not_measured"}
    assert "needs a header row" in printed["problems"]["broken"]
    assert read_csv(tmp_path / "out.csv")[0]["verdict_ben"] == "accent_leakage"
    assert Panel(panel).score()[READY].failures == entry["failures"]


def test_the_other_commands_on_a_panel(voicecheck, panel, tmp_path):
    def run(command, *arguments):
        done = voicecheck(command, panel, *arguments)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout

    assert run("panel", "--require-ready", READY)[0] == 1
    assert run("panel", "--require-ready", READY, "--target", "0.01")[0] == 0
    assert run("panel", "--target", "90")[0] == run("score")[0] == 2
    assert run("panel", "--csv", panel / "ben/sentences.csv")[0] == 2
    assert "for 2 people" in run("note", READY, "--method", "trained")[1]
    assert f"Only {READY} is ready for aiko" in run("compare", READY, LEAKY)[1]
    assert "with training" in run("report", tmp_path / "report.html")[1]
    assert sorted(path.name for path in panel.iterdir()) == ["aiko", "ben", "broken"]


def test_everybody_shares_the_models_and_cancelling_stops_them_all(panel):
    opened, control, seen = Panel(panel), Control(), []
    assert opened.study("aiko")._meter is opened.study("ben")._meter
    with pytest.raises(Cancelled):
        opened.score(control=control, on_person=lambda p: (seen.append(p), control.cancel.set()))
    assert [person.name for person in seen] == ["aiko"]


def test_generating_for_everybody_with_their_own_reference(tmp_path):
    for number, person in enumerate(("aiko", "ben", "chen")):
        tone(200 + 50 * number, 5).save(tmp_path / person / "reference/mine.wav")
        (tmp_path / person / "reference/mine.txt").write_text("This is my voice.")
        (tmp_path / person / "sentences.csv").write_text("id,text\na,The first one.\n")
    (tmp_path / "ben/reference/mine.wav").write_text("broken")
    panel = Panel(tmp_path)
    with cloner_server() as (url, asked):
        panel.study("chen").generate("fish", cloner="fish", url=url, grid={"top_k": 1})
        outcome = panel.generate("fish", cloner="fish", url=url, grid={"top_k": [1, 2]})
    assert {person: made.made for person, made in outcome.done.items()} == {"aiko": 2, "chen": 1}
    assert "mine.wav" in outcome.failed["ben"]
    assert len({request.fields["references"][0]["audio"] for request in asked}) == 2
    assert panel.study("aiko").candidates() == panel.study("chen").candidates()
    with pytest.raises(TypeError, match="clonr"):
        panel.generate("fish", clonr="fish")


def test_importing_a_tree_as_an_app_would_export_it(demo_folder, tmp_path):
    tree, panel = tmp_path / "export", Panel(tmp_path / "panel", create=True)
    for person in ("あいこ", "ben"):
        shutil.copytree(demo_folder / "takes", tree / person / "Recordings")
        shutil.copytree(demo_folder / "clones" / READY, tree / person / "f5")
        for file in (demo_folder / "reference").iterdir():
            shutil.copy(file, tree / person)
    (tree / "empty").mkdir()
    (tree / "stray").mkdir()
    shutil.copy(demo_folder / "takes/s01.flac", tree / "stray")
    assert "sentences are not known" in panel.import_tree(tree).failed["ben"]
    assert panel.people == []
    shutil.copy(demo_folder / "sentences.csv", tree)
    outcome = panel.import_tree(tree)
    assert outcome.done["ben"].keys() == {"reference", "takes", "clones/f5"}
    assert "no audio" in outcome.failed["empty"] and "--into takes" in outcome.failed["stray"]
    assert panel.score()["f5"].verdicts == {"ben": "ready", "あいこ": "ready"}
    before = files_in(panel.root)
    assert "ben/reference/reference.txt" in before
    panel.import_tree(tree)
    assert files_in(panel.root) == before


def test_takes_and_clones_can_come_in_separate_trees(demo_folder, tmp_path):
    panel, texts = Panel(tmp_path / "panel", create=True), Study(demo_folder).folder.sentences()
    takes = shutil.copytree(demo_folder / "takes", tmp_path / "real/ben")
    for take in list(takes.iterdir()):
        take.with_suffix(".txt").write_text(texts[take.stem], encoding="utf-8")
    shutil.copytree(demo_folder / "clones" / LEAKY, tmp_path / "made/Ben")
    panel.import_tree(tmp_path / "real", into="takes")
    panel.import_tree(tmp_path / "made", name="xtts", method="trained")
    (xtts,) = panel.score()
    assert (xtts.verdicts, xtts.details.method) == ({"ben": "accent_leakage"}, "trained")
    (tmp_path / "made/sentences.csv").write_text("id,text\ns01,Another sentence.\n")
    assert "another text" in panel.import_tree(tmp_path / "made", name="xtts").failed["Ben"]
