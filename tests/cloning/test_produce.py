"""Producing, mostly with a hand-made judge: a clip's length says how good it is."""

import json
import subprocess
import sys
import threading

import pyloudnorm
import pytest
from cloner_mock import cloner_server
from helpers import READY, STRANGER, clip, files_in, joined, scale, silence

from voicecheck import Study, VoicecheckError
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.core.checked import judge_clip
from voicecheck.core.ruler import DEFAULT_THRESHOLDS
from voicecheck.measure.networks import piper

GOOD, BETTER, STRANGE, DROPS_A_WORD = 1, 2, 3, 4  # Seconds of silence after the speech.
_SCORES = {
    GOOD: clip(0.99, 0.75),
    BETTER: clip(0.8, 0.8),
    STRANGE: clip(0.2, 0.9),
    DROPS_A_WORD: clip(0.9, 0.9, faults=["missing_words"]),
}


@pytest.fixture(scope="module")
def speech():
    return piper.speak("Please call me tomorrow.", "john")


@pytest.fixture
def produce(study, speech, tmp_path, monkeypatch):
    """Takes, for each text, what each seed gives. Returns the outcome and what was asked."""
    plans = {}

    def answer(asked):
        text, seed = asked.fields["text"], asked.fields["seed"]
        quality = plans.get(text, [GOOD] * 9)[seed - 1]
        said = Clip(speech.samples / (seed + len(text)), speech.rate)
        return joined(said, silence(quality)).encoded("wav") if quality else (500, b"")

    def check(audio, _text):
        quality = round(len(audio[0]) / audio[1] - speech.seconds)
        return judge_clip(_SCORES[quality], scale(), DEFAULT_THRESHOLDS)

    monkeypatch.setattr(study, "check", check)
    monkeypatch.setattr(study, "_require_ruler", lambda _: None)
    with cloner_server(answer) as (url, asked):
        study.generate("fish", cloner="fish", url=url)

        def run(sentences, plan=None, **options):
            asked.clear()
            plans.update(plan or {})
            outcome = study.produce("fish", sentences, tmp_path / "out", agree=True, **options)
            return outcome, sorted((r.fields["text"], r.fields["seed"]) for r in asked)

        yield run


def manifest(tmp_path):
    return json.loads((tmp_path / "out/manifest.json").read_text(encoding="utf-8"))


def wavs(folder):
    return sorted(path.name for path in folder.rglob("*.wav"))


def test_a_failure_is_retried_with_a_new_seed_and_never_shipped(produce, tmp_path):
    plan = {"Late.": [STRANGE, DROPS_A_WORD, GOOD], "Never.": [DROPS_A_WORD] * 3 + [GOOD]}
    texts = {"x": "At once.", "y": "Late.", "z": "Never."}
    outcome, asked = produce(texts, plan)
    assert asked == [("At once.", 1)] + [(t, seed) for t in plan for seed in (1, 2, 3)]
    assert (wavs(tmp_path / "out"), wavs(tmp_path / "out.rejected")) == (
        ["x.wav", "y.wav"],
        ["z.wav"],
    )
    assert outcome.missing == {"z": "missing words: it has missing_words"}
    _, late, never = manifest(tmp_path)["sentences"]
    assert manifest(tmp_path)["missing"] == ["z"]
    assert (late["file"], late["tries"], late["seed"], late["voice"]["ratio"]) == (
        "y.wav",
        3,
        3,
        0.99,
    )
    assert [one["verdict"] for one in late["attempts"]] == ["not_your_voice", "faulty", "ready"]
    assert (never["file"], never["passed"], never["voice"]) == (None, False, None)
    outcome, asked = produce(texts)
    assert (asked, outcome.already_there, outcome.missing) == ([("Never.", 4)], 2, {})


def test_files_are_trimmed_and_at_one_loudness(produce, speech):
    outcome, _ = produce(["Hi.", "A much longer text, which the server speaks far more quietly."])
    for path in outcome.files.values():
        made = decode(path)
        assert made.seconds == pytest.approx(speech.seconds, abs=0.3)
        loudness = pyloudnorm.Meter(made.rate).integrated_loudness(made.samples)
        assert loudness == pytest.approx(-23, abs=0.2)


def test_the_best_is_the_one_whose_weaker_axis_is_highest(produce, tmp_path):
    produce(["One."], {"One.": [GOOD, BETTER, DROPS_A_WORD]}, best_of=3)
    assert manifest(tmp_path)["sentences"][0]["seed"] == 2


def test_a_servers_error_is_a_reason_and_no_try(produce):
    outcome, _ = produce(["One.", "Two."], {"One.": [None]})
    assert (list(outcome.files), outcome.tries) == (["s02"], 1)
    assert "500" in outcome.missing["s01"]


def test_what_cannot_be_checked_is_not_paid_for(produce):
    outcome, asked = produce({"a": "こんにちは", "b": ""})
    assert (asked, list(outcome.missing)) == ([], ["a", "b"])


def test_lines_keep_their_ids_when_the_list_changes(produce, tmp_path):
    produce(["One.", "Two."])
    outcome, asked = produce(["Zero.", "Two."])
    assert (asked, list(outcome.files)) == ([("Zero.", 1)], ["s03", "s02"])
    assert [entry["text"] for entry in manifest(tmp_path)["earlier"]] == ["One."]


def test_a_file_that_is_out_of_date_leaves_even_if_nothing_replaces_it(produce, study, tmp_path):
    produce({"a": "One.", "b": "Two.", "c": "Three."})
    (tmp_path / "out/c.wav").write_bytes(b"cut short")
    _, asked = produce(
        {"a": "One.", "b": "Reworded.", "c": "Three."}, {"Reworded.": [STRANGE]}, tries=1
    )
    assert asked == [("Reworded.", 1), ("Three.", 2)]
    assert wavs(tmp_path / "out") == ["a.wav", "c.wav"]
    (study.folder.root / "reference/mine.txt").write_text("Another transcript.")
    assert produce({"a": "One."})[1] == [("One.", 1)]


def test_nobody_elses_files_are_written_over(produce, study, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.wav").write_bytes(b"mine")
    with pytest.raises(VoicecheckError, match="not made by produce"):
        produce({"a": "One."})
    assert files_in(tmp_path / "out") == {"a.wav": b"mine"}
    with pytest.raises(VoicecheckError, match="part of the study"):
        study.produce("fish", ["One."], study.folder.root / "takes", agree=True)
    with pytest.raises(VoicecheckError, match="cannot name a file"):
        produce({"../a": "One."})


def test_without_takes_nothing_is_paid_for(study, tmp_path):
    with cloner_server() as (url, asked):
        study.generate("fish", cloner="fish", url=url)
        with pytest.raises(VoicecheckError, match="no clip could be checked on voice"):
            study.produce("fish", ["One."], tmp_path / "out", agree=True)
    assert len(asked) == 2


def test_the_command_resumes_after_a_kill_with_the_real_checks(
    bare, demo_folder, voicecheck, tmp_path
):
    texts = {sentence: bare.sentences()[sentence] for sentence in ("s01", "s02", "s04")}
    ids = {text: sentence for sentence, text in texts.items()}
    resumed = threading.Event()
    resumed.set()

    def answer(asked):
        sentence = ids.get(asked.fields["text"], "s01")
        if sentence != "s01":
            resumed.wait(200)
        name = STRANGER if sentence == "s04" else READY
        return (demo_folder / f"clones/{name}/{sentence}.wav").read_bytes()

    (tmp_path / "new.csv").write_text("id,text\n" + "".join(f"{s},{t}\n" for s, t in texts.items()))
    arguments = "produce", bare.root, "fish", tmp_path / "new.csv", tmp_path / "out", "--yes"
    with cloner_server(answer) as (url, asked):
        Study(bare.root).generate("fish", cloner="fish", url=url)
        resumed.clear()
        with subprocess.Popen(
            [sys.executable, "-m", "voicecheck", *arguments, "--at-once=3"]
        ) as run:
            while not (tmp_path / "out/s01.wav").exists():
                assert run.poll() is None
                threading.Event().wait(0.05)
            run.kill()
        asked.clear()
        resumed.set()
        done = voicecheck(*arguments)
    assert done.returncode == 1
    assert sorted(ids[request.fields["text"]] for request in asked) == ["s02", "s04", "s04"]
    assert wavs(tmp_path / "out") == ["s01.wav", "s02.wav"]
    assert "s04: " in done.stdout
    assert "the very same audio" in done.stdout
