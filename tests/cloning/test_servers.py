"""Cloners that take one request, and what can go wrong between us and a server."""

import base64
import io
import os
import socket
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest
import soundfile
from cloner_mock import a_tone, cloner_server
from helpers import files_in, tone

from voicecheck import VoicecheckError
from voicecheck.cloning.cloners.choose import cloner_for
from voicecheck.support import web


def seconds(wav):
    return soundfile.info(io.BytesIO(wav)).duration


def first_request(study, cloner, grid=None):
    """Its path and fields, with the audio that any path among them held at the time."""
    on_disk = []

    def answer(asked):
        paths = [Path(v) for v in asked.fields.values() if str(v).endswith(".wav")]
        on_disk.extend(path.read_bytes() for path in paths)
        return a_tone(asked)

    with cloner_server(answer) as (url, asked):
        assert study.generate("x", cloner=cloner, url=url, grid=grid, at_once=1).made == 2
    return asked[0].path, asked[0].fields, on_disk[:1]


def test_vllm_omni_gets_a_data_url(study):
    path, fields, _ = first_request(study, "vllm-omni", {"language": "English"})
    scheme, _, audio = fields.pop("ref_audio").partition(",")
    assert (path, scheme) == ("/v1/audio/speech", "data:audio/wav;base64")
    assert seconds(base64.b64decode(audio)) == 5
    said = {"input": "The first one.", "ref_text": "This is my voice.", "language": "English"}
    assert fields == said | {"seed": 1, "response_format": "wav"}


def test_mlx_audio_gets_a_path_and_a_model(study):
    with cloner_server() as (url, _), pytest.raises(VoicecheckError, match="setting model"):
        study.generate("x", cloner="mlx-audio", url=url)
    path, fields, (audio,) = first_request(study, "mlx-audio", {"model": "1"})
    assert (path, seconds(audio), fields["model"]) == ("/v1/audio/speech", 5, "1")
    assert set(fields) == {"model", "input", "ref_audio", "ref_text", "response_format"}
    assert not Path(fields["ref_audio"]).exists()


def test_fish_gets_plain_base64(study):
    path, fields, _ = first_request(study, "fish", {"temperature": 0.7})
    (reference,) = fields["references"]
    assert (path, fields["temperature"], reference["text"]) == ("/v1/tts", 0.7, "This is my voice.")
    assert seconds(base64.b64decode(reference["audio"], validate=True)) == 5


@pytest.mark.parametrize(
    ("transcript", "language"),
    [("私の声です。", "ja"), ("제 목소리", "ko"), ("我的声音", "zh"), ("Hello.", "en")],
)
def test_gpt_sovits_is_told_the_references_language(study, transcript, language):
    (study.folder.root / "reference/mine.txt").write_text(transcript, encoding="utf-8")
    path, fields, (audio,) = first_request(study, "gpt-sovits")
    assert (path, seconds(audio), fields["text_lang"]) == ("/tts", 5, "en")
    assert (fields["prompt_text"], fields["prompt_lang"]) == (transcript, language)


@pytest.mark.parametrize(
    ("cloner", "grid", "route", "text", "file"),
    [
        ("chatterbox", {"cfg_weight": "0.5"}, "/v1/audio/speech/upload", "input", "voice_file"),
        ("pocket-tts", {}, "/tts", "text", "voice_wav"),
    ],
)
def test_a_form_carries_the_reference(study, cloner, grid, route, text, file):
    path, fields, _ = first_request(study, cloner, grid)
    assert seconds(fields.pop(file)) == 5
    assert (path, fields) == (route, {text: "The first one.", **grid})


def test_a_user_describes_a_cloner_without_code(study):
    Path(os.environ["VOICECHECK_CLONERS"]).write_text(
        '[Mine]\npath = "/say"\ndefaults = { mood = "calm", steps = 8 }\n'
        'fields = { words = "[{mood}] {text}", options = { steps = "{steps}" } }\n'
    )
    path, fields, _ = first_request(study, "mine", {"top_k": 5})
    sent = {"words": "[calm] The first one.", "options": {"steps": 8}, "top_k": 5}
    assert (path, fields) == ("/say", sent)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("[mine", "not valid TOML"),
        ("mine = 1", "is a table"),
        ("[mine]\nfeilds = {}", "“feilds” is not one of"),
        ("[mine]\nfields = 1", "type dict"),
        ("[mine]\nlimit_seconds = [3]", "two numbers"),
        ("[mine]\nfields = { a = 1 }", "no field holds"),
        ("[mine]\nfields = { a = '{text}', b = '{reference}' }", "JSON cannot hold a file"),
        ("[other]\nfields = { a = '{text}' }", "no cloner “mine”"),
    ],
)
def test_a_mistake_in_the_table_is_named(study, table, cause):
    Path(os.environ["VOICECHECK_CLONERS"]).write_text(table)
    with cloner_server() as (url, _), pytest.raises(VoicecheckError, match=cause):
        study.generate("x", cloner="mine", url=url)


@pytest.mark.parametrize(
    ("cloner", "length", "transcript", "grid", "cause"),
    [
        ("gpt-sovits", 11, "Hi.", {}, "is 11.0 s, and gpt-sovits takes 3 to 10 s; trim it"),
        ("gpt-sovits", 2, "Hi.", {}, "record a longer one"),
        ("f5", 13, "Hi.", {}, "at most 12 s"),
        ("f5", 5, "Hi.", {"steps": 8}, "no setting steps"),
        ("fish", 5, "Hi.", {"references": "x"}, "already in use"),
        ("vllm-omni", 5, "", {}, "no transcript"),
        ("vllm-omni", 5, "", {"x_vector_only_mode": True}, None),
        ("fish", 40, "", {}, None),
    ],
)
def test_only_a_hard_limit_is_a_refusal(study, cloner, length, transcript, grid, cause):
    tone(seconds=length).save(study.folder.root / "reference/mine.wav")
    (study.folder.root / "reference/mine.txt").write_text(transcript)
    with cloner_server() as (url, asked):
        if cause:
            with pytest.raises(VoicecheckError, match=cause):
                study.generate("x", cloner=cloner, url=url, grid=grid)
        else:
            assert (
                "no transcript" in study.generate("x", cloner=cloner, url=url, grid=grid).advice[-1]
            )
    assert len(asked) == (0 if cause else 2)


def test_another_machine_is_named_and_gets_no_key_in_the_clear(study, monkeypatch):
    """The server is ours, and is taken for a far one."""
    monkeypatch.setattr(web, "is_loopback", lambda _: False)
    notices = []
    with cloner_server() as (url, asked):
        with pytest.raises(VoicecheckError, match="not agreed"):
            study.generate("x", cloner="fish", url=url, agree=notices.append)
        with pytest.raises(VoicecheckError, match="its own disk"):
            study.generate("x", cloner="gpt-sovits", url=url)
        monkeypatch.setenv("VOICECHECK_API_KEY", "secret-key")
        with pytest.raises(VoicecheckError, match="only sent over https"):
            study.generate("x", cloner="fish", url=url)
    assert notices[0].uploads
    assert f"reference to {url}, on another machine, unencrypted" in str(notices[0])
    assert "2 requests" in str(notices[0])
    assert not asked
    assert not study.recipes()


def test_a_plain_server_gets_the_key_and_the_query_and_the_study_gets_neither(study, monkeypatch):
    monkeypatch.setenv("VOICECHECK_API_KEY", "secret-key")
    grid = {"model": "tts-1", "voice": "1", "speed": ["0.9", "1.1"]}

    def answer(asked):
        return {"error": 1} if b"second" in asked.body else a_tone(asked)

    with cloner_server(answer) as (url, asked):
        outcome = study.generate("api", server=f"{url}/v1?code=secret-code", grid=grid)
    assert (outcome.made, len(outcome.failures)) == (2, 2)
    assert asked[0].path == "/v1/audio/speech?code=secret-code"
    assert asked[0].headers["Authorization"] == "Bearer secret-key"
    fields = {"model": "tts-1", "voice": "1", "speed": 0.9, "response_format": "wav"}
    assert asked[0].fields == fields | {"input": "The first one."}
    assert not any(b"secret-" in content for content in files_in(study.folder.root).values())


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("/", "/v1/audio/speech"),
        ("/v1/", "/v1/audio/speech"),
        ("/v1/audio/speech", "/v1/audio/speech"),
        ("/gpu/v1?a=/v1", "/gpu/v1/audio/speech?a=/v1"),
        ("/v10", "/v10/v1/audio/speech"),
    ],
)
def test_an_address_may_hold_any_start_of_the_route(given, path):
    with cloner_server() as (url, _):
        assert cloner_for("server", url + given, 1).url("/v1/audio/speech") == url + path


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ({"message": "tts failed", "Exception": "too long"}, ": tts failed; too long"),
        ({"error": {"message": "no key secret-key here"}}, ": no key … here"),
        (
            {"detail": [{"loc": ["body", "seed"], "msg": "Too big", "input": "x"}]},
            ": seed: Too big",
        ),
        (b"plain\nwords", ": plain words"),
        (b"<html>Bad</html>", ""),
    ],
)
def test_a_refusals_explanation_is_shown(study, monkeypatch, body, shown):
    monkeypatch.setenv("VOICECHECK_API_KEY", "secret-key")
    with cloner_server(lambda _: (400, body)) as (url, _):
        outcome = study.generate("x", server=url)
    assert outcome.failures_by_cause == [
        f"x a and x b: the server answered 400 (Bad Request){shown}"
    ]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(study, as_date):
    times = []

    def answer(asked):
        times.append(time.monotonic())
        later = formatdate(time.time() + 3, usegmt=True) if as_date else "2"
        return a_tone(asked) if times[1:] else (429, b"", {"Retry-After": later})

    with cloner_server(answer) as (url, _):
        assert study.generate("x", server=url).made == 2
    assert times[1] - times[0] > 1.9


def test_a_server_that_refuses_the_key_is_left_alone(study):
    with cloner_server(lambda _: (401, b"")) as (url, asked):
        outcome = study.generate("x", server=url, seeds=10)
    assert (len(asked), len(outcome.failures), len(outcome.failures_by_cause)) == (5, 20, 1)


def test_headers_that_drip_do_not_outlast_the_timeout():
    hung_up = threading.Event()

    def drip(listener):
        with listener.accept()[0] as client:
            try:
                client.sendall(b"HTTP/1.1 200 OK\r\nSlow: ")
                for _ in range(300):
                    client.sendall(b"x")
                    time.sleep(0.1)
            except OSError:
                hung_up.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=[listener], daemon=True).start()
        with pytest.raises(VoicecheckError, match="within 1 s"):
            web.post(f"http://127.0.0.1:{listener.getsockname()[1]}", b"", {}, 1)
    assert hung_up.wait(20)


def test_a_redirect_is_not_followed(study):
    with (
        cloner_server() as (elsewhere, reached),
        cloner_server(lambda _: (302, b"", {"Location": elsewhere})) as (url, _),
    ):
        assert "302" in study.generate("x", cloner="fish", url=url).failures[0]
    assert not reached
