import json
import time

import azure_mock
import numpy as np
import pytest
import speaker_model
from helpers import READY, STRANGER, hiss, local_server

from voicecheck.audio.decode import decode
from voicecheck.measure.meter import Meter
from voicecheck.measure.pronunciation.azure import Azure
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.sound.speech import find_speech
from voicecheck.measure.voice.onnx_model import filterbanks
from voicecheck.support.errors import ScorerUnavailable, VoicecheckError

TEXT = "Please review the $20 report."


@pytest.fixture(scope="module")
def speech(demo_folder):
    return find_speech(decode(demo_folder / "takes/s01.flac"))


def azure_at(url, key=azure_mock.KEY):
    scorer = Azure(url, key)
    scorer.timeout, scorer.waits = 0.5, (0.01, 0.02)
    return scorer


def test_azure_words_are_joined_back_into_the_written_ones(speech):
    with local_server(azure_mock.assess) as (url, _):
        score = azure_at(url).assess(speech, TEXT)
    assert [word.text for word in score.words] == TEXT.split()
    assert 0 < score.raw <= 100


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((500, b""), "500"),
        ((403, b""), "check the key"),
        ((429, b""), "429"),
        ((307, b"", {"Location": "/elsewhere"}), "307"),
        ((200, b"<html>"), "no score"),
        ((200, {"RecognitionStatus": "NoMatch"}), "NoMatch"),
        ((200, {"RecognitionStatus": "Success", "NBest": [{"AccuracyScore": None}]}), "no score"),
    ],
)
def test_an_azure_failure_is_a_reason_and_never_a_low_score(speech, reply, reason):
    with local_server(lambda *_: reply) as (url, _), pytest.raises(ScorerUnavailable, match=reason):
        azure_at(url).assess(speech, TEXT)


def test_azure_timing_out(speech):
    slow = local_server(lambda *_: (time.sleep(1.5), (200, b""))[1])
    with slow as (url, _), pytest.raises(ScorerUnavailable, match="did not answer"):
        azure_at(url).assess(speech, TEXT)


def test_throttling_is_retried(speech):
    refusals = [(429, b"")] * 2
    with local_server(lambda *r: refusals.pop() if refusals else azure_mock.assess(*r)) as (
        url,
        asked,
    ):
        assert azure_at(url).assess(speech, TEXT).raw
    assert len(asked) == 3


@pytest.mark.parametrize("endpoint", ["http://speech.example", "speech.example", "ftp://127.0.0.1"])
def test_the_endpoint_must_be_https(endpoint):
    with pytest.raises(VoicecheckError, match="https"):
        Azure(endpoint, "key")


@pytest.mark.parametrize(
    ("endpoint", "root"),
    [
        ("https://westus.stt.speech.microsoft.com/", "https://westus.stt.speech.microsoft.com"),
        ("https://westus.api.cognitive.microsoft.com/", "https://westus.stt.speech.microsoft.com"),
        (
            "https://mine.cognitiveservices.azure.com",
            "https://mine.cognitiveservices.azure.com/stt",
        ),
        (f"https://a.example{azure_mock.PATH}".replace("en-US", "de-DE"), "https://a.example"),
        (f"https://a.example/stt{azure_mock.PATH}", "https://a.example/stt"),
    ],
)
def test_each_form_of_the_endpoint_gets_microsofts_path(endpoint, root):
    assert Azure(endpoint, "key").url == root + azure_mock.PATH


def test_a_study_through_azure_pays_once_and_only_when_asked(demo, voicecheck, tmp_path):
    with local_server(azure_mock.assess) as (url, asked):

        def score(*flags, key=azure_mock.KEY):
            return voicecheck(
                "score",
                demo.root,
                *flags,
                AZURE_SPEECH_ENDPOINT=url,
                AZURE_SPEECH_KEY=key,
                VOICECHECK_CACHE=tmp_path / "cache",
            ).stdout

        refused = json.loads(score("--pronunciation-scorer", "azure", "--json", key="wrong"))
        assert "check the key" in refused["candidates"][0]["pronunciation"]["reason"]
        assert len(asked) == 5  # It stops asking.
        asked.clear()
        scored = json.loads(score("--pronunciation-scorer", "azure", "--json"))
        assert scored["baselines"]["pronunciation"]["scorer"] == Azure.name
        assert scored["baselines"]["pronunciation"]["reason"] is None
        assert len(asked) == 8 + 31 + 8 + 5  # Takes, clones, model readings, synthetic learner.
        asked.clear()
        score("--pronunciation-scorer", "azure")
        assert f"by {Azure.name}" in score()
        assert not asked
    assert azure_mock.KEY.encode() not in (demo.root / "study.db").read_bytes()


@pytest.mark.parametrize("wespeaker", [True, False])
def test_filterbanks_follow_kaldis_definition(wespeaker):
    samples = hiss(0.5, 0.05).samples
    frames = np.lib.stride_tricks.sliding_window_view(samples.astype(float), 400)[::160]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames = frames - 0.97 * np.column_stack([frames[:, 0], frames[:, :-1]])
    window = np.hamming(400) if wespeaker else np.hanning(400) ** 0.85
    power = np.abs(np.fft.rfft(frames * window, 512)) ** 2
    mels = 1127 * np.log1p(np.fft.rfftfreq(512, 1 / 16_000) / 700)
    edges = np.linspace(1127 * np.log1p(20 / 700), mels[-1], 82)
    bands = np.log(
        power @ np.array([np.interp(mels, edges[b : b + 3], [0, 1, 0]) for b in range(80)]).T
    )
    assert filterbanks(samples, wespeaker=wespeaker) == pytest.approx(
        bands - bands.mean(0), abs=0.01
    )


def test_another_speaker_model_gets_its_own_baselines(demo, voicecheck, tmp_path):
    voicecheck("score", demo.root)
    model = speaker_model.write(tmp_path / "tiny.onnx")
    scored = json.loads(voicecheck("score", demo.root, "--voice-model", model, "--json").stdout)
    ratios = {c["name"]: c["voice"]["ratio"] for c in scored["candidates"]}
    assert ratios[READY] > 0.5 > ratios[STRANGER]
    assert scored["baselines"]["voice"]["scorer"].startswith("tiny-")
    assert "thin" in scored["baselines"]["voice"]["notes"][0]
    for threshold, words in (("0.5", "voice scorers agree"), ("0.9", "voice scorers DISAGREE")):
        printed = voicecheck("score", demo.root, "--voice-threshold", threshold).stdout
        assert words in printed.split(f"\n{READY}\n")[1].split("\n\n")[0]


def test_a_model_that_cannot_tell_voices_apart_is_refused(tmp_path):
    with pytest.raises(VoicecheckError, match="failed the self-check"):
        Meter(Scorers(str(speaker_model.write(tmp_path / "deaf.onnx", deaf=True))))
    (tmp_path / "text.onnx").write_text("hello")
    with pytest.raises(VoicecheckError, match="not an ONNX model"):
        Meter(Scorers(str(tmp_path / "text.onnx")))
    with pytest.raises(VoicecheckError, match="neither a file nor a hub id"):
        Meter(Scorers("models/missing.onnx"))
