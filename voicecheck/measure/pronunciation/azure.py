"""Azure Pronunciation Assessment, through the speech-to-text REST API for short audio."""

import base64
import json
import os
import threading
import time
from typing import Any

from voicecheck.core.numbers import as_number
from voicecheck.core.ruler import Score, Word
from voicecheck.measure.inspection import Inspection
from voicecheck.measure.networks.piper import MODEL_VOICES
from voicecheck.measure.sound.speech import Speech
from voicecheck.measure.words import spoken
from voicecheck.support import web
from voicecheck.support.errors import ScorerUnavailable, VoicecheckError

_PATH = "/speech/recognition/conversation/cognitiveservices/v1?language=en-US&format=detailed"
_RESOURCE_HOSTS = ".cognitiveservices.azure.com", ".services.ai.azure.com"
_LONGEST_SECONDS = 30
_TICKS_PER_SECOND = 10_000_000
_FAILURES_BEFORE_STOPPING = 5
_ACCENTED_BELOW, _FAR_OFF_BELOW = 80, 60
_MOST_WORDS_OMITTED = 0.4


class Azure:
    name = "azure-en-US-1"
    minimum_gap = 5.0
    model_voices: tuple[str, ...] = MODEL_VOICES[:1]  # Each reading is a paid request.
    typical_learner: float | None = None
    uploads = True
    timeout = 30.0
    waits: tuple[float, ...] = (1, 2, 4, 8)  # Seconds before each retry when throttled.

    def __init__(self, endpoint: str, key: str) -> None:
        # The portal shows a region's general endpoint, which does not recognise speech.
        parts = web.address(
            endpoint.replace(".api.cognitive.microsoft.com", ".stt.speech.microsoft.com")
        )
        secure = parts.scheme == "https" or (parts.scheme == "http" and web.is_loopback(endpoint))
        if not (secure and parts.hostname):
            raise VoicecheckError("AZURE_SPEECH_ENDPOINT must be an https:// address")
        # A resource's own endpoint serves speech to text under /stt, and a region's at its root.
        own = parts.hostname.endswith(_RESOURCE_HOSTS) or parts.path.startswith("/stt")
        self.url, self._key = f"{parts.scheme}://{parts.netloc}{'/stt' * own}{_PATH}", key
        self._one_at_a_time = threading.Lock()  # The free tier takes no more.
        self._failures = 0
        self._last_failure = ""

    def score(self, inspection: Inspection) -> Score:
        """Upload a clip. Azure scores it whole, so one with a word fault is not sent."""
        if inspection.words.faults:
            return Score(reason=inspection.words.faults[0].detail)
        return self.assess(inspection.heard.speech, inspection.text)

    def assess(self, speech: Speech, text: str) -> Score:
        if speech.clip.seconds > _LONGEST_SECONDS:
            return Score(reason=f"Azure assesses at most {_LONGEST_SECONDS} s of speech")
        with self._one_at_a_time:
            if self._failures >= _FAILURES_BEFORE_STOPPING:
                raise ScorerUnavailable(self._last_failure)
            try:
                reply = self._ask(speech, text)
            except VoicecheckError as error:
                self._failures += 1
                self._last_failure = f"Azure: {error}"
                raise ScorerUnavailable(self._last_failure) from error
            self._failures = 0
        try:
            return _read_reply(json.loads(reply), speech, text)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ScorerUnavailable("Azure's reply holds no score") from error

    def _ask(self, speech: Speech, text: str) -> bytes:
        assessment = {
            "ReferenceText": " ".join(spoken.words(text)),
            "GradingSystem": "HundredMark",
            "Granularity": "Word",
            "Dimension": "Comprehensive",
            "EnableMiscue": True,
        }
        headers = {
            "Ocp-Apim-Subscription-Key": self._key,
            "Content-Type": "audio/wav; codecs=audio/pcm; samplerate=16000",
            "Accept": "application/json",
            "Pronunciation-Assessment": base64.b64encode(json.dumps(assessment).encode()).decode(),
        }
        body = speech.clip.encoded("wav")
        waits = iter(self.waits)
        while True:
            try:
                return web.post(self.url, body, headers, self.timeout)
            except web.Refused as refusal:
                if refusal.status != web.THROTTLED or (wait := next(waits, None)) is None:
                    raise
                time.sleep(max(wait, refusal.retry_after))


def from_environment(_cache: object = None) -> Azure:
    """The scorer for the endpoint and the key that the environment names."""
    names = "AZURE_SPEECH_ENDPOINT", "AZURE_SPEECH_KEY"
    values = [os.environ.get(name, "").strip() for name in names]
    if not all(values):
        raise VoicecheckError(f"to score with Azure, set {' and '.join(names)}")
    return Azure(*values)


def _read_reply(reply: Any, speech: Speech, text: str) -> Score:
    if (status := reply["RecognitionStatus"]) != "Success":
        raise ScorerUnavailable(f"Azure recognised nothing ({status})")
    best = reply["NBest"][0]
    raw = as_number(best["AccuracyScore"])
    if raw is None:
        raise ValueError("the score is not a number")
    words = [word for word in best.get("Words", []) if word.get("ErrorType") != "Insertion"]
    if sum(word.get("ErrorType") == "Omission" for word in words) > _MOST_WORDS_OMITTED * len(
        words
    ):
        return Score(reason="the clip leaves out much of its sentence")
    return Score(raw, words=_words(words, speech, text))


def _words(words: list[Any], speech: Speech, text: str) -> tuple[Word, ...]:
    """Azure's spoken words, joined back into the written ones. Without a match, none."""
    fields = [[as_number(w.get(k)) for k in ("Offset", "Duration", "AccuracyScore")] for w in words]
    timed = [(o, o + d, s) for o, d, s in fields if o is not None and d and s is not None]
    if len(timed) != len(spoken.words(text)):
        return ()
    said = []
    for *ticks, score in timed:
        start, end = (round(speech.start + tick / _TICKS_PER_SECOND, 3) for tick in ticks)
        said.append(
            Word("", start, end, score, (score < _ACCENTED_BELOW) + (score < _FAR_OFF_BELOW))
        )
    return spoken.written_words(text, said)
