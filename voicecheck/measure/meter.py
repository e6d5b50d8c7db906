"""One clip in, its voiceprint, pronunciation and faults out, through the cache.

Takes, model readings and clones all come this way.
"""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from voicecheck.audio.clip import Clip
from voicecheck.core.candidate import NOT_SCORED
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.ruler import Score, Word
from voicecheck.measure import inspection
from voicecheck.measure.cache import Cache, Key
from voicecheck.measure.inspection import Heard
from voicecheck.measure.measurement import Measurement, Request, Role, Said
from voicecheck.measure.networks.runtime import once
from voicecheck.measure.pronunciation.imposed_accent import read_with_accent
from voicecheck.measure.pronunciation.readings import model_reading
from voicecheck.measure.saying import judge_saying
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.sound.speech import Speech, find_speech, require_speech
from voicecheck.measure.voice.voiceprint import Voiceprint, voiceprint
from voicecheck.measure.words import spoken
from voicecheck.measure.words.identify import Identified, identify
from voicecheck.support import limits
from voicecheck.support.errors import (
    BadAudio,
    NoSpeech,
    ScorerUnavailable,
    VoicecheckError,
    explain,
)
from voicecheck.support.files import digest

log = logging.getLogger(__name__)
T = TypeVar("T")

# Raise this when decoding, a rule for faults or a stored form changes.
_VERSION = 4
_WARM_UP = "This sentence wakes up the models."
_BRIEFEST_SECONDS = 0.2
NO_TEXT = "its sentence text is not known: pair the file with a sentence, or name it by its id"
OUR_BUG = "a bug in voicecheck stopped it"


class _Audio:
    """One clip, and what has been worked out from it so far."""

    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        self.speech: Speech = find_speech(clip, at_least=_BRIEFEST_SECONDS)
        self.heard: Heard | None = None


class Meter:
    def __init__(self, scorers: Scorers) -> None:
        self.cache = Cache()
        self.voice = scorers.make_voice(self.cache)
        self.pronunciation = scorers.make_pronunciation(self.cache)
        self._missing_model: str | None = None

    def start_batch(self) -> None:
        """Try again for a missing model. Within a batch, one failed download is enough."""
        self._missing_model = None

    def stored(self, request: Request) -> Measurement | None:
        """The measurement if it needs no work, and so no model."""
        voice, said = self._stored_voice(request), self._stored_said(request)
        return Measurement(voice, said) if voice and said else None

    def would_upload(self, request: Request) -> bool:
        if not self.pronunciation.uploads or text_problem(request.text):
            return False
        return self._stored_said(request) is None

    def measure(self, request: Request) -> Measurement:
        """Never raises: whatever goes wrong becomes this clip's reason."""
        try:
            return self._measure(request, _Audio(self._clip(request)))
        except Exception as error:
            found = _failure(error)
            if isinstance(error, BadAudio):
                self.cache.put(self._voice_key(request), {"reason": explain(error)})
                self.cache.put(self._said_key(request), found.said.packed())
            return found

    def measure_clip(self, load: Callable[[], Clip], text: str) -> Measurement:
        """Measure audio that is in no study. Nothing of it is cached."""
        try:
            audio = _Audio(load())
        except BadAudio as error:
            return _failure(error)
        return Measurement(self._voice_of(audio, take=False), self._said(audio, text))

    def identify(self, path: Path, sentences: Mapping[str, str], *, take: bool) -> Identified:
        """Find which sentence a file says. If that is sure, it is also measured as that one."""
        assert not self.pronunciation.uploads, "importing never uploads"
        identity = digest(path)
        audio = _Audio(_decode_unchanged(path, identity))
        found = identify(self._hear(audio), sentences)
        if found.sure and found.nearest:
            role = Role.TAKE if take else Role.CLIP
            self._measure(Request(role, identity, sentences[found.nearest], path), audio)
        return found

    def model_reading(self, text: str) -> Clip:
        """A model voice reading `text`."""
        return model_reading(text, self.pronunciation.model_voices[0], self.cache)

    def model_words(self, text: str) -> tuple[Word, ...]:
        """The words of `model_reading(text)`, with their times."""
        request = Request(Role.MODEL_VOICE, self.pronunciation.model_voices[0], text)
        return (self._stored_said(request) or self.measure(request).said).pronunciation.words

    def prepare(self, text: str) -> None:
        """Measure the model readings of `text`, so that a take of it need not wait for them."""
        for voice in self.pronunciation.model_voices:
            if not self.stored(request := Request(Role.MODEL_VOICE, voice, text)):
                self.measure(request)
        _warm_up()

    def _clip(self, request: Request) -> Clip:
        if request.path:
            return _decode_unchanged(request.path, request.identity)
        assert request.text
        if request.role is Role.LEARNER_VOICE:
            return read_with_accent(request.text, request.identity)
        return self._needing_model(
            lambda: model_reading(request.text or "", request.identity, self.cache)
        )

    def _measure(self, request: Request, audio: _Audio) -> Measurement:
        """An axis that fails leaves the other standing, and is not cached."""
        voice, said = self._stored_voice(request), self._stored_said(request)
        try:
            if voice is None:
                voice = self._voice_of(audio, take=request.role is Role.TAKE)
                stored = (
                    {"reason": voice.reason}
                    if isinstance(voice, Score)
                    else {"print": voice.packed()}
                )
                self.cache.put(self._voice_key(request), stored)
        except Exception as error:
            voice = _failure(error).voice
        try:
            if said is None:
                said = self._said(audio, request.text)
                self.cache.put(self._said_key(request), said.packed())
        except Exception as error:
            said = _failure(error).said
        return Measurement(voice, said)

    def _voice_of(self, audio: _Audio, *, take: bool) -> Voiceprint | Score:
        try:
            require_speech(audio.speech.seconds)
        except NoSpeech as error:
            return Score(reason=str(error))
        return voiceprint(audio.speech, self.voice, take=take)

    def _said(self, audio: _Audio, text: str | None) -> Said:
        problem = text_problem(text)
        said = judge_saying(
            audio.clip, self._hear(audio), None if problem else text, self.pronunciation.score
        )
        return replace(said, pronunciation=Score(reason=problem)) if problem else said

    def _hear(self, audio: _Audio) -> Heard:
        audio.heard = audio.heard or self._needing_model(lambda: inspection.hear(audio.speech))
        return audio.heard

    def _needing_model(self, work: Callable[[], T]) -> T:
        if self._missing_model:
            raise ScorerUnavailable(self._missing_model)
        try:
            return work()
        except ScorerUnavailable as error:
            self._missing_model = str(error)
            raise

    def _stored_voice(self, request: Request) -> Voiceprint | Score | None:
        if request.path is None:
            return NOT_SCORED
        if (stored := self.cache.get(self._voice_key(request))) is None:
            return None
        return (
            Voiceprint.unpacked(stored["print"])
            if "print" in stored
            else Score(reason=stored["reason"])
        )

    def _stored_said(self, request: Request) -> Said | None:
        if request.role is Role.VOICE_ONLY:
            return Said(NOT_SCORED)
        stored = self.cache.get(self._said_key(request))
        return Said.unpacked(stored) if stored else None

    def _voice_key(self, request: Request) -> Key:
        return _VERSION, self.voice.name, request.identity, request.role is Role.TAKE

    def _said_key(self, request: Request) -> Key:
        accented = request.role is Role.LEARNER_VOICE
        return (
            _VERSION,
            self._checks,
            self.pronunciation.name,
            request.identity,
            accented,
            request.text,
        )

    @cached_property
    def _checks(self) -> str:
        return inspection.version()


def text_problem(text: str | None) -> str | None:
    """Why a clip cannot be checked against `text`, if it cannot."""
    if text is None:
        return NO_TEXT
    if not text:
        return "its sentence has no text in sentences.csv"
    if len(text) > limits.SENTENCE_CHARACTERS:
        return f"its sentence is over the limit of {limits.SENTENCE_CHARACTERS:,} characters"
    if not spoken.is_english_script(text):
        return "its sentence is not written as English words"
    return None


@once
def _warm_up() -> None:
    """Load the models now, so that the next clip does not wait for them."""
    from voicecheck.audio import decode  # noqa: F401

    meter = Meter(Scorers())
    meter.measure_clip(lambda: meter.model_reading(_WARM_UP), _WARM_UP)


def _decode_unchanged(path: Path, identity: str) -> Clip:
    """A file that changes meanwhile must not be cached under the digest of its old content."""
    from voicecheck.audio.decode import decode

    try:
        return decode(path)
    finally:
        if digest(path) != identity:
            raise VoicecheckError("the file is still being written")


def _failure(error: Exception) -> Measurement:
    log.debug("A clip could not be measured", exc_info=error)
    reason = explain(error)
    if not isinstance(error, VoicecheckError | OSError):
        reason = f"{OUR_BUG} ({reason})"
    silent = (Fault(FaultKind.MISSING_WORDS, reason),) if isinstance(error, NoSpeech) else ()
    return Measurement(Score(reason=reason), Said(Score(reason=reason), silent))
