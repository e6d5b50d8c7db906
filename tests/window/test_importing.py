"""Putting audio and sentences in, from the window."""

import json
import shutil
from itertools import product

from driving import verdict_of
from helpers import LEAKY, READY, STRANGER, files_in
from PySide6.QtWidgets import QTextBrowser

from voicecheck.core.details import Details
from voicecheck.gui.importing.sentences_dialog import SentencesDialog
from voicecheck.measure.networks import piper
from voicecheck.study.database.listening import StoredTest, add_sitting


def test_a_dropped_file_with_another_name_gets_its_sentence_typed(user, bare, tmp_path):
    text = "Purple elephants never travel without their umbrellas."
    piper.speak(text, "john", pace=1.1).save(tmp_path / "Voice_2027.wav")
    user.open(bare.root, "clones")
    user.drop(tmp_path / "Voice_2027.wav")
    user.dialog().name.setText("web")
    user.press("Return")
    user.told("1 not paired")
    user.dialog().says.setCurrentText(text)
    user.press("Return")
    user.until(lambda: verdict_of(user, "web") == "ready")
    assert bare.sentences()["s09"] == text


def test_sentences_are_pasted_or_loaded(user, tmp_path):
    user.open(tmp_path / "new")
    (tmp_path / "mine.txt").write_text("First, mine.\r\n\r\nSecond.\r\n")
    dialog = SentencesDialog(user.window, user.model)
    dialog.load(tmp_path / "mine.txt")
    dialog.editor.appendPlainText("Pasted.")
    dialog.accept()
    user.until(
        lambda: list(user.model.result.sentences.values()) == ["First, mine.", "Second.", "Pasted."]
    )


def test_an_import_asks_the_method_and_shows_its_grouping(user, bare, demo_folder, tmp_path):
    for name, sentence in product((READY, LEAKY), ("s01", "s02")):
        target = tmp_path / f"out/{sentence}_{16 if name == READY else 32}.wav"
        target.parent.mkdir(exist_ok=True)
        shutil.copy(demo_folder / f"clones/{name}/{sentence}.wav", target)
    user.open(bare.root, "clones")
    user.drop(tmp_path / "out")
    assert user.dialog().method.currentText() == "Not known"
    user.press("Tab", "Down", "Down", "Return")
    user.told("to 2 candidates")
    shown = user.dialog().findChild(QTextBrowser).toPlainText()
    assert "out/16: 2 clips from s01_16.wav and s02_16.wav" in shown
    user.until(lambda: "out/32" in user.model.details)
    assert user.model.details["out/32"].method == "trained"
    user.dialog().accept()
    user.until(lambda: "out/32" in user.model.result.judgements)
    page = user.window.clones
    page.table.select("out/32")
    assert page.method.chosen == "trained"
    page.method.setFocus()
    user.press("Up")
    user.until(lambda: bare.database.details()["out/32"].method == "zero-shot")


def test_candidates_are_renamed_merged_and_split_and_it_is_all_undone(user, demo):
    def names():
        return set(user.model.result.judgements) if user.settled() else set()

    before, page = files_in(demo.root / "clones"), user.window.clones
    demo.database.set_details(READY, Details(notes="Best so far"))
    user.open(demo.root, "clones")
    test = StoredTest("abx", None, json.dumps([LEAKY, READY]), json.dumps([["s01", READY, LEAKY]]))
    add_sitting(demo.database, "Mei", test)
    page.table.select(READY)
    user.press("F2")
    user.dialog().name.setText(LEAKY.upper())
    user.press("Return")
    assert "already a candidate" in user.dialog().problem.text()
    user.dialog().name.setText("best")
    user.press("Return")
    user.until(lambda: "best" in names() and "best" in user.model.details)
    assert user.model.sittings[0].test.contestants == ("best", LEAKY)

    page.table.select(STRANGER)
    page.merge.click()
    user.dialog().tick_family.click()
    user.press("Return")
    user.until(lambda: names() == {"best", LEAKY, "stranger"})
    page.table.select("stranger")
    page.split.click()
    user.press("Return")
    user.until(lambda: names() == {"best", LEAKY, "stranger", "stranger-2"})
    assert len(files_in(demo.root / "clones/stranger-2")) == 8

    for _ in range(3):
        user.model.undo()
    user.told("Undone: Renamed")
    assert files_in(demo.root / "clones") == before
    assert demo.database.details()[READY].notes == "Best so far"
    assert READY in user.model.sittings[0].test.contestants
