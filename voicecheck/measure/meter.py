"""One clip in, both axes out, through the cache. Takes, models and clones all come this way."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from voicecheck.audio.clip import Clip
from voicecheck.core.candidate import NOT_SCORED
from voicecheck.core.ruler import Score, Word
from voicecheck.measure.cache import Cache, Key
from voicecheck.measure.networks.runtime import once
from voicecheck.measure.pronunciation.built_in import BuiltInPronunciation
from voicecheck.measure.pronunciation.imposed_accent import read_with_accent
from voicecheck.measure.pronunciation.readings import model_reading
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.sound.speech import Speech, find_speech
from voicecheck.measure.voice.voiceprint import Voiceprint, voiceprint
from voicecheck.measure.words import spoken
from voicecheck.measure.words.identify import Identified, identify
from voicecheck.support import limits
from voicecheck.support.errors import BadAudio, NoSpeech, VoicecheckError, explain
from voicecheck.support.files import digest

log = logging.getLogger(__name__)

# Raise this when decoding, the speech check or a stored form changes.
_VERSION = 1
# Under a second of speech is the cloner's failure only if the sentence could not be that short.
_WORDS_IN_A_SECOND = 4
_WARM_UP = "This sentence wakes up the models."
NO_TEXT = "its sentence text is not known: pair the file with a sentence, or name it by its id"


class Role(Enum):
    TAKE = auto()
    CLIP = auto()
    VOICE_ONLY = auto()
    MODEL_VOICE = auto()
    LEARNER_VOICE = auto()


@dataclass(frozen=True)
class Request:
    role: Role
    identity: str  # The file's digest, or the name of the synthetic voice.
    text: str | None
    path: Path | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Measurement:
    voice: Voiceprint | Score  # A score here only ever holds a reason.
    pronunciation: Score


class Meter:
    def __init__(self, scorers: Scorers) -> None:
        self.cache = Cache()
        self.voice = scorers.make_voice(self.cache)
        self.pronunciation = scorers.make_pronunciation(self.cache)

    def stored(self, request: Request) -> Measurement | None:
        """The measurement if it needs no work, and so no model."""
        voice, pronunciation = self._stored_voice(request), self._stored_pronunciation(request)
        return Measurement(voice, pronunciation) if voice and pronunciation else None

    def warm_up(self) -> None:
        """Load the models now, so that the next clip does not wait for them."""
        from voicecheck.audio import decode  # noqa: F401

        speech = find_speech(
            model_reading(_WARM_UP, self.pronunciation.model_voices[0], self.cache)
        )
        self.voice.embed(speech)
        if not self.pronunciation.uploads:
            self.pronunciation.score(speech, _WARM_UP)

    def would_upload(self, request: Request) -> bool:
        return self.pronunciation.uploads and self._stored_pronunciation(request) is None

    def measure(self, request: Request, speech: Speech | None = None) -> Measurement:
        """Never raises: whatever goes wrong becomes this clip's reason."""
        voice, pronunciation = self._stored_voice(request), self._stored_pronunciation(request)
        try:
            heard = speech or self._speech(request)
        except Exception as error:
            failure = _failure(error, request.text)
            if isinstance(error, BadAudio):
                self.cache.put(self._voice_key(request), {"score": _pack(_failure(error, None))})
                self.cache.put(self._pronunciation_key(request), _pack(failure))
            return Measurement(_failure(error, None), failure)
        return Measurement(
            voice or _attempt(lambda: self._measure_voice(request, heard)),
            pronunciation or _attempt(lambda: self._measure_pronunciation(request, heard)),
        )

    def measure_clip(self, clip: Clip, text: str) -> Measurement:
        """Measure audio that is in no study. Nothing of it is cached."""
        try:
            speech = find_speech(clip)
        except BadAudio as error:
            return Measurement(_failure(error, None), _failure(error, text))
        return Measurement(
            voiceprint(speech, self.voice, take=False), self.pronunciation.score(speech, text)
        )

    def identify(self, path: Path, sentences: Mapping[str, str], *, take: bool) -> Identified:
        """Find which sentence a file says. If that is sure, it is also measured as that one."""
        from voicecheck.audio.decode import decode

        assert isinstance(self.pronunciation, BuiltInPronunciation), "importing never uploads"
        speech = find_speech(decode(path))
        found = identify(speech, sentences, self.pronunciation)
        if found.sure and found.nearest:
            role = Role.TAKE if take else Role.CLIP
            self.measure(Request(role, digest(path), sentences[found.nearest], path), speech)
        return found

    def model_reading(self, text: str) -> Clip:
        """A model voice reading `text`."""
        return model_reading(text, self.pronunciation.model_voices[0], self.cache)

    def model_words(self, text: str) -> tuple[Word, ...]:
        """The words of `model_reading(text)`, with their times."""
        request = Request(Role.MODEL_VOICE, self.pronunciation.model_voices[0], text)
        return self.measure(request).pronunciation.words

    def prepare(self, text: str) -> None:
        """Measure the model readings of `text`, so that a take of it need not wait for them."""
        for voice in self.pronunciation.model_voices:
            self.measure(Request(Role.MODEL_VOICE, voice, text))
        _warm_up()

    def _speech(self, request: Request) -> Speech:
        if request.path:
            return find_speech(_decode_unchanged(request.path, request.identity))
        assert request.text
        if request.role is Role.LEARNER_VOICE:
            return find_speech(read_with_accent(request.text, request.identity), at_least=0)
        return find_speech(model_reading(request.text, request.identity, self.cache), at_least=0)

    def _measure_voice(self, request: Request, speech: Speech) -> Voiceprint:
        found = voiceprint(speech, self.voice, take=request.role is Role.TAKE)
        self.cache.put(self._voice_key(request), {"print": found.packed()})
        return found

    def _measure_pronunciation(self, request: Request, speech: Speech) -> Score:
        assert request.text
        voice = request.identity if request.role is Role.MODEL_VOICE else None
        score = self.pronunciation.score(speech, request.text, model_voice=voice)
        self.cache.put(self._pronunciation_key(request), _pack(score))
        return score

    def _stored_voice(self, request: Request) -> Voiceprint | Score | None:
        if request.path is None:
            return NOT_SCORED
        stored = self.cache.get(self._voice_key(request))
        if stored is None:
            return None
        if "print" in stored:
            return Voiceprint.unpacked(stored["print"])
        return _unpack(stored["score"])

    def _stored_pronunciation(self, request: Request) -> Score | None:
        if request.role is Role.VOICE_ONLY:
            return NOT_SCORED
        if stored := self.cache.get(self._pronunciation_key(request)):
            return _unpack(stored)
        problem = text_problem(request.text)
        return Score(reason=problem) if problem else None

    def _voice_key(self, request: Request) -> Key:
        return _VERSION, self.voice.name, request.identity, request.role is Role.TAKE

    def _pronunciation_key(self, request: Request) -> Key:
        accented = request.role is Role.LEARNER_VOICE
        return _VERSION, self.pronunciation.name, request.identity, accented, request.text


@once
def _warm_up() -> None:
    Meter(Scorers()).warm_up()


def text_problem(text: str | None) -> str | None:
    if text is None:
        return NO_TEXT
    if not text:
        return "its sentence has no text in sentences.csv"
    if len(text) > limits.SENTENCE_CHARACTERS:
        return f"its sentence is over the limit of {limits.SENTENCE_CHARACTERS:,} characters"
    if not spoken.is_english_script(text):
        return "its sentence is not written as English words"
    return None


def _decode_unchanged(path: Path, identity: str) -> Clip:
    """A file that changes meanwhile must not be cached under the digest of its old content."""
    from voicecheck.audio.decode import decode

    try:
        return decode(path)
    finally:
        if digest(path) != identity:
            raise VoicecheckError("the file is still being written")


def _attempt(measure: Callable[[], Any]) -> Any:
    try:
        return measure()
    except Exception as error:
        return _failure(error, None)


def _failure(error: Exception, text: str | None) -> Score:
    log.debug("A clip could not be measured", exc_info=error)
    too_little = isinstance(error, NoSpeech) and (
        not error.seconds or len((text or "").split()) > _WORDS_IN_A_SECOND
    )
    return Score(reason=explain(error), misspoken=too_little)


def _pack(score: Score) -> list[Any]:
    words = [[*word[:-1], word.deviation.hex()] for word in score.words]
    return [score.raw, score.reason, score.misspoken, words]


def _unpack(packed: list[Any]) -> Score:
    raw, reason, misspoken, words = packed
    unpacked = (Word._make([*word[:-1], bytes.fromhex(word[-1])]) for word in words)
    return Score(raw, reason, misspoken, tuple(unpacked))
