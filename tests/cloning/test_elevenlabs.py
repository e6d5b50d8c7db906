"""ElevenLabs: our requests against those of its own SDK, and no voice left behind."""

import io
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from cloner_mock import a_tone, cloner_server
from helpers import files_in

from voicecheck import VoicecheckError
from voicecheck.cloning import runs
from voicecheck.support.errors import Cancelled
from voicecheck.support.work import Control

KEY = "eleven-secret"


@pytest.fixture(autouse=True)
def key(no_real_keys, monkeypatch, tmp_path):
    monkeypatch.setenv("ELEVENLABS_API_KEY", KEY)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@contextmanager
def service(speak=a_tone, added=lambda: None, deletes=lambda: True):
    """Keeps voices as the service does. Yields its URL, the requests and the voices by id."""
    voices = {}

    def answer(asked):
        if asked.headers["xi-api-key"] != KEY:
            return 401, b""
        if asked.path == "/v1/voices/add":
            voices[voice := f"voice{len(voices)}"] = asked.fields["name"]
            return added() or {"voice_id": voice, "requires_verification": False}
        if asked.method == "GET":
            listed = [{"voice_id": voice, "name": name} for voice, name in voices.items()]
            return {"voices": listed, "has_more": False, "total_count": len(listed)}
        if asked.method == "DELETE":
            if not deletes():
                return 500, b""
            return {"status": "ok"} if voices.pop(asked.path.split("/")[-1], None) else (400, b"")
        return speak(asked)

    with cloner_server(answer) as (url, asked):
        yield url, asked, voices


def comparable(request):
    # For labels that are not given, the SDK sends the word null.
    fields = {k: v for k, v in request.fields.items() if (k, v) != ("labels", "null")}
    kind = (request.headers["Content-Type"] or "").partition(";")[0]
    return request.method, request.path, request.headers["xi-api-key"], kind, fields


def test_our_requests_are_those_that_the_sdk_makes(study, monkeypatch):
    from elevenlabs import ElevenLabs, VoiceSettings
    from helpers import tone

    monkeypatch.setattr(study._meter, "model_reading", lambda _: tone(440))
    study.folder.set_sentences({"a": "The first one."})
    grid = {"voice_changer": [False, True], "stability": 0.4}
    with service() as (url, ours, voices):
        assert study.generate("e", cloner="elevenlabs", url=url, grid=grid, at_once=1).made == 2
        assert not voices
    with service() as (url, theirs, _):
        client = ElevenLabs(base_url=url, api_key=KEY)
        files = [io.BytesIO(study.references()["mine"].wav)]
        voice = client.voices.ivc.create(name=ours[0].fields["name"], files=files).voice_id
        shared = {"output_format": "wav_24000", "seed": 1}
        spoken = client.text_to_speech.convert(
            voice,
            text="The first one.",
            model_id="eleven_multilingual_v2",
            voice_settings=VoiceSettings(stability=0.4),
            **shared,
        )
        changed = client.speech_to_speech.convert(
            voice,
            audio=io.BytesIO(tone(440).encoded("wav")),
            model_id="eleven_multilingual_sts_v2",
            voice_settings='{"stability": 0.4}',
            **shared,
        )
        assert b"".join(spoken) == b"".join(changed)
        client.voices.delete(voice)
    assert list(map(comparable, ours)) == list(map(comparable, theirs))
    assert not any(KEY.encode() in content for content in files_in(study.folder.root).values())


def test_the_voice_is_deleted_after_failures(study):
    with service(lambda _: (402, {"detail": {"message": "No credit"}})) as (url, asked, voices):
        outcome = study.generate("e", cloner="elevenlabs", url=url)
    assert "No credit" in outcome.failures[0]
    assert (voices, asked[-1].method) == ({}, "DELETE")


def test_a_cancel_while_the_voice_is_being_made_still_deletes_it(study):
    control = Control()

    def cancel():
        control.cancel.set()
        threading.Event().wait(0.5)

    with service(added=cancel) as (url, asked, voices), pytest.raises(Cancelled):
        study.generate("e", cloner="elevenlabs", url=url, control=control)
    assert (voices, [request.method for request in asked]) == ({}, ["POST", "DELETE"])


def test_a_voice_whose_reply_was_lost_is_found_by_its_name(study):
    from elevenlabs import ElevenLabs

    with service(added=lambda: (504, b"")) as (url, asked, voices):
        voices["yours"] = "Somebody"
        assert study.generate("e", cloner="elevenlabs", url=url).made == 0
        ElevenLabs(base_url=url, api_key=KEY).voices.search(search=asked[0].fields["name"])
    assert voices == {"yours": "Somebody"}
    assert comparable(asked[1]) == comparable(asked[-1])


def test_a_voice_that_cannot_be_deleted_is_named_and_tried_again(study, caplog):
    works = []
    with service(deletes=lambda: works) as (url, _, voices):
        study.generate("e", cloner="elevenlabs", url=url)
        assert f"{voices['voice0']} may still be at {url}" in caplog.text
        works.append(True)
        runs.clear_leftovers()
    assert not voices


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_the_voice_does_not_outlast_a_killed_run(study, ending):
    speaking, over = threading.Event(), threading.Event()
    with service(lambda _: speaking.set() or over.wait(60)) as (url, _, voices):
        arguments = "--name=e", "--cloner=elevenlabs", f"--url={url}", "--no-score"
        command = [sys.executable, "-m", "voicecheck", "generate", study.folder.root, *arguments]
        with subprocess.Popen(command) as run:
            assert speaking.wait(60)
            getattr(run, ending)()
        over.set()
        if ending == "kill":
            runs.clear_leftovers(offline=True)
            assert voices
            runs.clear_leftovers()
    assert not voices


def test_nothing_is_sent_without_its_own_key(study, monkeypatch):
    monkeypatch.delenv("ELEVENLABS_API_KEY")
    monkeypatch.setenv("VOICECHECK_API_KEY", "another-servers-key")
    with service() as (url, asked, _), pytest.raises(VoicecheckError, match="ELEVENLABS_API_KEY"):
        study.generate("e", cloner="elevenlabs", url=url)
    assert not asked
