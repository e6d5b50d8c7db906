import os
import signal

import numpy as np
from driving import RATE, locate, needs_sound
from helpers import READY
from PySide6.QtCore import QRectF

from voicecheck.audio.decode import decode
from voicecheck.core.ruler import Axis

pytestmark = needs_sound


def test_from_speech_to_verdict_to_speaker(user, demo_folder, tmp_path):
    window, model = user.window, user.model
    user.open(tmp_path / "new")
    window.go_to("record", "takes")
    needles, ceilings = [], []
    window.record.recorder.needle.connect(needles.append)
    for number in (1, 2, 3):
        assert window.record.prompt.text() == model.result.sentences[f"s0{number}"]
        user.record(demo_folder / f"takes/s0{number}.flac")
        user.until(lambda n=number: len(model.result.takes) == n and user.settled())
        ceilings.append(model.result.baselines[Axis.VOICE].ceiling)
    assert ceilings[0] is None
    assert ceilings[1].mean != ceilings[2].mean
    assert ceilings[2].spread
    spoken, kept = (decode(root / "takes/s01.flac") for root in (demo_folder, tmp_path / "new"))
    assert locate(spoken.at_rate(kept.rate).samples[RATE // 2 :], kept.samples)[1] > 0.99

    def needle_for(path):
        needles.clear()
        user.speak(path)
        return model.result.baselines[Axis.VOICE].ratio(np.median([n for n in needles if n]))

    assert needle_for(demo_folder / "takes/s04.flac") > 0.7
    assert needle_for(demo_folder / "clones/stranger/my-accent/s04.wav") < 0.3

    user.drop(demo_folder / "clones" / READY)
    user.dialog()
    user.press("Down", "Return")
    assert user.dialog().name.text() == "model-english"
    user.press("Return", "Ctrl+3")
    user.until(
        lambda: user.settled() and window.verdict.headline.text().startswith("model-english")
    )
    assert "Ready" in window.verdict.table.text(0, 1)

    user.press("Ctrl+4")
    assert window.record.recorder.microphone is None
    with user.overhearing(tmp_path / "heard") as heard:
        user.press("3")
        user.until_quiet()
    clone = decode(demo_folder / f"clones/{READY}/s01.wav").at_rate(RATE).between(0.2, 1.2)
    assert locate(clone.samples, heard()[:, 0])[1] > 0.99


def test_a_bad_redo_gets_advice_and_can_be_undone(user, demo, tmp_path):
    take = demo.root / "takes/s01.flac"
    original = take.read_bytes()
    decode(take).between(0, 0.5).save(tmp_path / "short.wav")
    user.open(demo.root, "record")
    user.record(tmp_path / "short.wav")
    assert "too short" in user.window.record.status.text()
    user.told("Recorded s01.flac again")
    assert take.read_bytes() != original
    user.press("Ctrl+Z")
    user.told("Undone")
    assert take.read_bytes() == original


def test_an_interrupted_redo_keeps_both_takes(user, demo, demo_folder):
    original = (demo.root / "takes/s01.flac").read_bytes()
    user.open(demo.root, "record")
    user.press("Space")
    user.until(lambda: user.window.record.recorder.seconds > 0.1)
    user.speak(demo_folder / "takes/s02.flac")
    user.press("Ctrl+3")
    user.told("Recorded s01.2.flac")
    assert (demo.root / "takes/s01.flac").read_bytes() == original


def test_a_muted_microphone_names_both_causes(user, tmp_path):
    user.open(tmp_path / "new")
    status = user.window.record.status
    user.until(lambda: "muted" in status.text() and "permission" in status.text())


def test_a_frozen_sound_server_keeps_the_partial_take(user, demo_folder, tmp_path):
    user.open(tmp_path / "new")
    user.window.go_to("record", "takes")
    user.press("Space")
    user.until(lambda: user.window.record.recorder.seconds > 0.1)
    user.speak(demo_folder / "takes/s01.flac")
    server = int(os.environ["VIRTUAL_AUDIO_PID"])
    os.kill(server, signal.SIGSTOP)
    try:
        user.until(lambda: user.model.result.takes)
        assert "stopped responding" in user.window.record.status.text()
    finally:
        os.kill(server, signal.SIGCONT)
    assert decode(tmp_path / "new/takes/s01.flac").seconds > 3


def test_closing_in_mid_recording_keeps_the_reference_and_its_transcript(
    user, demo_folder, tmp_path
):
    user.open(tmp_path / "new")
    user.window.record.transcript.setPlainText("こんにちは")
    user.press("Space")
    user.until(lambda: user.window.record.recorder.seconds > 0.1)
    user.speak(demo_folder / "takes/s01.flac")
    user.window.close()
    assert decode(tmp_path / "new/reference/reference.flac").seconds > 3
    assert (tmp_path / "new/reference/reference.txt").read_text(encoding="utf-8") == "こんにちは\n"


def test_a_second_reference_ends_with_space_and_loses_its_silence(user, bare, demo_folder):
    page = user.window.record
    user.open(bare.root, "record")
    page.show_part("reference")
    page.table.select("reference/japanese")
    assert "私の声" in page.transcript.toPlainText()
    page.transcript.setFocus()
    page.transcript.selectAll()
    user.qtbot.keyClicks(page.transcript, "My words.")
    user.click(page.record, QRectF(page.record.rect()).center())
    user.until(lambda: page.recorder.seconds > 3)
    user.speak(demo_folder / "clones" / READY / "s01.wav")
    user.press("Space")
    assert not page.recorder.recording
    user.until(lambda: "of silence is trimmed" in page.status.text())
    assert (bare.root / "reference/japanese.txt").read_text() == "My words.\n"
    assert (page.slot.label, page.transcript.toPlainText()) == ("japanese", "My words.")
