"""Running a cloner from the window."""

import json
import shutil
import sys
import time

import psutil
from cloner_mock import cloner_server
from driving import verdict_of
from helpers import READY

from voicecheck import Study
from voicecheck.audio.decode import decode
from voicecheck.cloning.consent import Notice
from voicecheck.core.recipe import Recipe
from voicecheck.gui.generate.dialog import GenerateDialog
from voicecheck.gui.generate.produce_dialog import ProduceDialog
from voicecheck.gui.generate.running import NoticeDialog
from voicecheck.study.database.recipes import set_recipe


def generating(user, kind, target):
    dialog = GenerateDialog(user.window, user.model)
    dialog.open()
    dialog.kind.setCurrentText(kind)
    dialog.target.setText(target)
    return dialog


def notice(user):
    user.until(lambda: isinstance(user.dialog(), NoticeDialog))
    return user.dialog()


def test_generate_and_closing_in_mid_work(user, bare, demo_folder):
    def run(name, code):
        dialog = generating(user, "A command", f'"{sys.executable}" -c "{code}" {{id}} {{output}}')
        dialog.name.setText(name)
        dialog.accept()

    user.open(bare.root, "clones")
    made = f"'{demo_folder}/clones/{READY}/' + sys.argv[1] + '.wav'"
    run("copy", f"import shutil, sys; shutil.copy({made}, sys.argv[2])")
    user.told("Made 8 clips")
    user.until(lambda: verdict_of(user, "copy") == "ready")
    run("stuck", "import time; time.sleep(99)")
    worker = psutil.Process(user.model.backend.process.pid)
    user.until(worker.children)
    (cloner,) = worker.children()
    user.window.close()
    assert not cloner.is_running()


def test_produce_offers_the_candidate_in_view(user, crowd):
    best, other, imported = (judged.candidate.name for judged in user.model.result.ranked[:3])
    for name in best, other:
        set_recipe(user.model.study.database, name, Recipe("fish", "fish", "http://localhost", {}))
    for in_view, offered in (other, other), (imported, best):
        user.model.select(in_view)
        assert ProduceDialog(crowd, user.model).candidate.currentData() == offered


def test_from_two_references_to_produced_audio(user, bare, demo_folder, tmp_path):
    texts = dict(list(bare.sentences().items())[:3])
    clips = {t: (demo_folder / f"clones/{READY}/{s}.wav").read_bytes() for s, t in texts.items()}
    bare.set_sentences(texts)
    shutil.copy(bare.root / "reference/reference.flac", bare.root / "reference/second.flac")

    def slowly(asked):
        time.sleep(0.7)  # Scoring catches up between clips.
        return clips[asked.fields["input"]]

    user.open(bare.root, "clones")
    with cloner_server(slowly) as (url, asked):
        dialog = generating(user, "Chatterbox (chatterbox-tts-api)", url)
        assert (dialog.name.text(), dialog.grid.toPlainText()) == ("chatterbox", "cfg_weight=0,0.5")
        dialog.grid.setPlainText("voice_file=x")
        user.press("Return")
        user.until(lambda: "already in use" in dialog.problem.text())
        dialog.grid.setPlainText("cfg_weight=0")
        user.press("Return")
        user.until(lambda: user.model.jobs and user.model.result.candidates)
        user.told("Made 6 clips")
        user.until(lambda: user.settled() and bare.database.read("SELECT id FROM history"))
        names = {f"chatterbox/reference={name}" for name in ("reference", "second")}
        assert set(user.model.result.judgements) == names
        assert len(bare.database.read("SELECT id FROM history")) == 1

        (tmp_path / "new.txt").write_text("\n".join(texts.values()))
        dialog = ProduceDialog(user.window, user.model)
        dialog.open()
        dialog.sentences.setText(str(tmp_path / "new.txt"))
        dialog.out.setText(str(tmp_path / "out"))
        user.press("Return")
        assert url in notice(user).notes.toPlainText()
        user.press("Return")  # A second Enter is no consent.
        user.until(lambda: user.dialog() is dialog)
        assert len(asked) == 6
        user.press("Return")
        notice(user).ok.click()
        user.told("3 of 3 sentences passed")
    assert json.loads((tmp_path / "out/manifest.json").read_text())["missing"] == []


def test_a_stored_recipe_is_shown_before_it_runs_again(user, bare):
    bare.set_sentences({"a": "One."})
    with cloner_server() as (url, asked):
        Study(bare.root).generate("old", cloner="pocket-tts", url=url)
        bare.add_sentence("Two.")
        user.open(bare.root, "clones")
        generating(user, "old, as before", "").accept()
        shown = notice(user)
        assert "1 request" in shown.notes.toPlainText()
        assert len(asked) == 1
        shown.ok.click()
        user.told("Made 1 clip; 1 already there")


def test_the_voice_leaves_the_machine_only_after_a_yes(user, bare, monkeypatch):
    """The worker's answer is made by hand, so that no far server need be named."""
    far, jobs = Notice(("To another machine.",), (), stored=False, uploads=True), []
    user.open(bare.root, "clones")
    monkeypatch.setattr(user.model.backend, "call", lambda _, done=bool, **__: done(far))
    monkeypatch.setattr(user.model, "start_job", lambda _, job, done: jobs.append(job))
    with cloner_server() as (url, _):
        generating(user, "Fish Speech", url).accept()
    assert (notice(user).ok.text(), jobs) == ("Send my voice", [])
    notice(user).ok.click()
    assert [job.agreed for job in jobs] == [far]


def test_a_reference_is_renamed_and_trimmed_and_that_is_undone(user, bare):
    page, folder = user.window.record, bare.root / "reference"
    transcript = (folder / "reference.txt").read_text()
    user.open(bare.root, "record")
    page.show_part("reference")
    page.rename.click()
    user.dialog().name.setText("en")
    user.press("Return")
    user.until(lambda: page.slot.label == "en" and page.trim.isEnabled())
    page.trim.click()
    user.dialog().end.setValue(1.5)
    user.dialog().transcript.setPlainText("This is my voice,")
    user.dialog().accept()
    user.until(lambda: page.transcript.toPlainText() == "This is my voice,")
    assert decode(folder / "en.flac").seconds == 1.5
    user.model.undo()
    user.until(lambda: page.transcript.toPlainText() == transcript.strip())
    assert decode(folder / "en.flac").seconds > 3
