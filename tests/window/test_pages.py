import json
import shutil

import azure_mock
import psutil
import speaker_model
from driving import verdict_of
from helpers import LEAKY, READY, STRANGER, hiss, local_server, silence, tone
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from voicecheck.core.ruler import Axis
from voicecheck.gui.shell.scorers_dialog import ScorersDialog
from voicecheck.present import history


def not_measured(user):
    page = user.window.verdict
    page.tabs.setCurrentWidget(page.not_measured)
    return page.not_measured.notes.toPlainText()


def test_names_stay_text_and_studies_are_remembered(user, demo, tmp_path):
    (demo.root / "clones" / READY).rename(demo.root / "clones" / ("<b>x" + "long name " * 15))
    for root in (tmp_path / "new", demo.root):
        user.open(root)
        user.press("Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4")
    rich = [
        w for w in user.window.findChildren(QLabel) if w.textFormat() != Qt.TextFormat.PlainText
    ]
    assert not any("<b>x" in label.text() for label in rich)
    assert user.model.recent() == [demo.root, tmp_path / "new"]


def test_files_are_scored_as_they_land_and_failures_give_reasons(user, bare, demo_folder):
    user.open(bare.root, "verdict")
    clone = (demo_folder / f"clones/{READY}/s01.wav").read_bytes()
    for sentence, clip in {"s01": silence(), "s02": hiss(), "s03": tone()}.items():
        clip.save(bare.root / f"clones/bad/{sentence}.wav")
    (bare.root / "clones/bad/untitled.wav").write_bytes(clone)
    (bare.root / "clones/slow").mkdir()
    (bare.root / "clones/slow/s01.wav").write_bytes(clone[:9000])
    reasons = (
        "s01.wav: the clip is silent",
        "s03.wav: no speech",
        "text is not known",
        "still being written",
    )
    user.until(
        lambda: user.model.result.candidates and all(r in not_measured(user) for r in reasons)
    )
    assert "Not measured" in user.window.verdict.table.text(0, 1)
    (bare.root / "clones/slow/s01.wav").write_bytes(clone)
    user.until(lambda: verdict_of(user, "slow") == "ready")


def test_a_missing_model_is_a_reason(user, demo, tmp_path, monkeypatch):
    for name, value in {
        "HF_HUB_CACHE": tmp_path,
        "VOICECHECK_CACHE": tmp_path,
        "HF_HUB_OFFLINE": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    user.open(demo.root, "verdict")
    assert "is missing and could not be downloaded" in not_measured(user)
    assert user.window.verdict.table.text(0, 2).endswith("%")
    assert user.window.verdict.table.text(0, 3) == "n/a"


def test_a_dragged_threshold_is_kept_and_reaches_the_commands(user, demo, voicecheck):
    user.open(demo.root, "verdict")
    chart = user.window.verdict.chart
    user.drag(chart, chart.place(0.7, 0.4), chart.place(1.3, 0.4))
    assert verdict_of(user, READY) == "not_your_voice"
    user.until(lambda: len(history.entries(demo.database)) == 2)
    thresholds = json.loads(voicecheck("score", demo.root, "--json").stdout)["thresholds"]
    assert thresholds == user.model.result.thresholds
    user.click(chart, chart.place(*user.model.result.points[STRANGER]))
    assert user.window.verdict.table.key == STRANGER


def test_scoring_can_be_cancelled_and_survives_a_crash(user, demo, tmp_path, monkeypatch):
    monkeypatch.setenv("VOICECHECK_CACHE", str(tmp_path / "cache"))
    user.window.open_study(demo.root)
    user.until(lambda: user.model.update.left)
    user.window.status.action.click()
    user.until(lambda: user.window.status.action.text() == "Resume")
    assert any(candidate.waiting for candidate in user.model.result.candidates)
    psutil.Process(user.model.backend.process.pid).kill()
    user.told("restarted")
    user.until(lambda: verdict_of(user, READY) == "ready")


def test_notes_deleting_and_the_report(user, demo, tmp_path):
    user.open(demo.root, "clones")
    page = user.window.clones
    page.table.select(LEAKY)
    page.notes.setFocus()
    user.qtbot.keyClicks(page.notes, " and slow")
    user.until(lambda: "and slow" in demo.database.details()[LEAKY].notes)
    user.press("Ctrl+S")
    user.dialog().path.setText(str(tmp_path / "report.html"))
    user.press("Return")
    user.told("Wrote")
    assert "and slow" in (tmp_path / "report.html").read_text(encoding="utf-8")
    page.delete.click()
    user.until(lambda: not verdict_of(user, LEAKY))
    user.window.status.undo.click()
    user.until(lambda: verdict_of(user, LEAKY) == "accent_leakage")


def choose_scorers(user, voice="", azure=False):
    dialog = ScorersDialog(user.window, user.model)
    dialog.voice.setText(str(voice))
    dialog.pronunciation.setCurrentIndex(azure)
    dialog.accept()


def test_a_second_voice_model(user, demo, tmp_path):
    user.open(demo.root, "verdict")
    choose_scorers(user, speaker_model.write(tmp_path / "tiny.onnx"))
    notes = user.window.verdict.next_step.notes
    user.until(
        lambda: "by tiny-" in notes.toPlainText() and "by resemblyzer" in notes.toPlainText()
    )


def test_azure_asks_first_and_sends_what_it_said(user, demo, monkeypatch):
    with local_server(azure_mock.assess) as (url, asked):
        monkeypatch.setenv("AZURE_SPEECH_ENDPOINT", url)
        monkeypatch.setenv("AZURE_SPEECH_KEY", azure_mock.KEY)
        user.open(demo.root, "verdict")
        choose_scorers(user, azure=True)
        question = user.dialog()
        assert "It takes up to 53 requests" in question.findChild(QLabel, "quiet").text()
        user.qtbot.wait(300)
        assert not asked
        question.ok.click()
        user.until(lambda: user.settled() and not user.model.update.uploads_to_allow)
        assert len(asked) == 52
        assert user.model.result.baselines[Axis.PRONUNCIATION].scorer.startswith("azure")
        shutil.copy(
            demo.root / "reference/reference.flac", demo.root / f"clones/{READY}/s01.2.flac"
        )
        user.until(lambda: user.model.update.uploads_to_allow)
        user.open(demo.root)
        assert (len(asked), user.model.scorers.pronunciation) == (52, "built-in")
