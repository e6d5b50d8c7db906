"""The page to send, as a file, and the answers that come back."""

import base64
import io
import json
from dataclasses import replace

import numpy as np
import pyloudnorm
import pytest
import soundfile
from helpers import READY, files_in, tone
from listeners import GOOD, POOR, THIRD, code_for, page_data, tone_study

from voicecheck import Study, VoicecheckError
from voicecheck.listening import sittings
from voicecheck.listening.remote import page

TESTS = [
    ("same-person", [GOOD], None),
    ("native", [GOOD], None),
    ("abx", [GOOD, "takes/"], None),
    ("preference", [GOOD, "takes/"], "voice"),
    ("tournament", [GOOD, POOR, THIRD, "model/"], "pronunciation"),
]


def export(tones, test="native", names=(), question=None, name="test.html", trials=12):
    study, result = tones
    path = study.root.parent / name
    Study(study.root).export_test(
        path, test, *names, question=question, trials=trials, result=result
    )
    return path


def sound(encoded):
    return soundfile.read(io.BytesIO(base64.b64decode(encoded)))


@pytest.mark.parametrize(("test", "names", "question"), TESTS)
def test_the_source_names_nobody_and_its_clips_look_alike(tones, test, names, question):
    path = export(tones, test, names, question)
    data, source = page_data(path), path.read_text("utf-8")
    for clip in data["clips"]:
        source = source.replace(clip, "")
    secrets = "zebra", "nfe", POOR, THIRD, "yak", "takes/", "model/", "clones", ".wav", "anchor"
    assert not [word for word in (*secrets, "http:", "https:") if word in source]
    assert not [clip for clip in tones[1].clips if clip.digest in source]
    assert {tuple(trial) for trial in data["trials"]} == {("clips", "text")}
    sizes = [[len(data["clips"][n]) for n in trial["clips"]] for trial in data["trials"]]
    if test in ("same-person", "native"):
        rated = [data["clips"][trial["clips"][0]] for trial in data["trials"]]
        assert len(set(rated)) == 12
        assert len(set(map(len, rated))) == 1
        assert {trial["text"] for trial in data["trials"]} == {""}
    else:
        assert all(len(set(own[: data["mustHear"]])) == 1 for own in sizes)
        assert all(
            len({data["clips"][n] for n in t["clips"]}) == len(t["clips"]) for t in data["trials"]
        )


def test_every_clip_is_equally_loud(tones):
    loudness = []
    for samples, rate in map(sound, page_data(export(tones, "same-person"))["clips"]):
        first, last = np.flatnonzero(np.abs(samples) > 0.01)[[0, -1]]
        loudness.append(pyloudnorm.Meter(rate).integrated_loudness(np.tile(samples[first:last], 3)))
    assert np.ptp(loudness) < 0.5
    assert np.mean(loudness) == pytest.approx(-23, abs=1)


def test_a_strangers_long_recording_is_cut(tones):
    study, result = tones
    tone(300, 40).save(study.root / result.others[0].file)
    samples, rate = sound(page_data(export(tones, "same-person"))["clips"][0])
    assert len(samples) / rate == pytest.approx(12, abs=0.3)


def test_exporting_says_whose_voices_it_carries(tones, tmp_path):
    study, result = tones
    export_test = Study(study.root).export_test
    alone = str(export_test(tmp_path / "a.html", "native", trials=12, result=result))
    assert GOOD in alone
    assert "carries your voice" in alone
    assert "others/" not in alone
    assert "others/" in str(export_test(tmp_path / "b.html", "same-person", result=result))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "study.db"}, "must end in .html"),
        ({"trials": 201}, "limited to 200 trials"),
        ({"test": "mushra"}, "there are: same-person"),
        ({"test": "preference", "question": "beauty"}, "voice or pronunciation"),
    ],
)
def test_a_refused_export_leaves_nothing(tones, tmp_path, options, message):
    before = files_in(tmp_path)
    with pytest.raises(VoicecheckError, match=message):
        export(tones, **options)
    assert files_in(tmp_path) == before


def test_too_much_audio_and_a_lost_clip_are_named(tones, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(VoicecheckError, match="minutes of audio"):
        patch.setattr(page, "MOST_MINUTES", 0.05)
        export(tones)
    (tones[0].root / "takes/s1.wav").write_text("{}")
    with pytest.raises(VoicecheckError, match=r"takes/s1\.wav cannot be played"):
        export(tones)


def test_importing_is_safe_to_repeat_and_reads_a_code_as_mail_leaves_it(tones, tmp_path):
    path, study = export(tones), Study(tones[0].root)
    ann, bo = code_for(path, "123451234512"), code_for(path, "5" * 12, "ぼう", "0000000b")
    wrapped = "=\r\n> ".join(ann[at : at + 20] for at in range(0, len(ann), 20))
    full_width = bo.translate({letter: letter + 0xFEE0 for letter in range(33, 127)})
    (tmp_path / "mail.txt").write_text(
        f"Hi!\n> {wrapped.upper()}\nbest\n{full_width}.", "utf-8-sig"
    )
    assert study.import_answers(tmp_path / "mail.txt").added == ("Ann", "ぼう")
    again = study.import_answers(ann, f"again: {bo}", str(tmp_path / "mail.txt"))
    assert (again.added, len(again.repeated)) == ((), 4)
    first, _ = sittings.sittings(study.folder.database)
    assert "".join(vote.choice for vote in first.votes) == "123451234512"


def test_a_name_stays_one_short_line_of_text(tones):
    path, study = export(tones), Study(tones[0].root)
    name = "'); DROP TABLE votes;\n\x1b[2J\u202e<b>" + "x" * 500
    (added,) = study.import_answers(code_for(path, "3" * 12, name)).added
    assert added == "'); DROP TABLE votes; [2J<b>xxxxxxxxxxxx"
    assert study.listening_results(tones[1])[0].listeners == (added,)


def test_one_refused_code_imports_nothing(tones, tmp_path):
    path, study = export(tones), Study(tones[0].root)
    elsewhere = export(tone_study(tmp_path / "other"), name="other.html")
    good = code_for(path, "1" * 12)
    for bad, message in [
        (code_for(elsewhere, "1" * 12), "to another test"),
        (good[:-3], "cut short"),
        (good.replace("-111111111111-", "-111111111112-"), "changed on its way"),
        (code_for(path, "1" * 11), "do not fit"),
        (code_for(path, "a" * 12), "do not fit"),
        (path, "the test's page itself"),
        (tones[0].root / "sentences.csv", "holds no answers"),
        (tmp_path / "absent.txt", "cannot be read"),
    ]:
        with pytest.raises(VoicecheckError, match=message):
            study.import_answers(good, bad)
    study.folder.database.write("UPDATE pages SET plan = '[['")
    with pytest.raises(VoicecheckError, match=r"study\.db is damaged"):
        study.import_answers(good)
    assert sittings.sittings(study.folder.database) == []


def test_answers_are_about_the_audio_that_was_sent(tones):
    path, study, result = export(tones), Study(tones[0].root), tones[1]
    study.import_answers(code_for(path, "3" * 12))
    retaken = replace(result, takes=tuple(replace(take, digest="new") for take in result.takes))
    assert "Not counted: 4 votes" in study.listening_results(retaken)[0].title


def test_the_commands_send_a_test_and_show_its_result(demo, voicecheck, tmp_path):
    path = tmp_path / "test.html"
    sent = voicecheck("export-test", demo.root, path, "same-person", "--trials", 12)
    assert f"12 trials of {READY}" in sent.stdout
    assert "carries your voice" in sent.stdout
    ((plan,),) = demo.database.read("SELECT plan FROM pages")
    letters = "".join("1" if "piper" in name else "5" for _, name, *_ in json.loads(plan))
    imported = voicecheck("import-answers", demo.root, code_for(path, letters))
    assert "voice: listeners 100%" in imported.stdout
    (found,) = json.loads(voicecheck("listeners", demo.root, "--json").stdout)["tests"]
    assert (found["listeners"], found["ratings"]["ratio"]) == (["Ann"], 1)
