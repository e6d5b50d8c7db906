"""The built-in pronunciation scorer: one minus the distance to two model readings."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean
from weakref import WeakValueDictionary

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.core.ruler import Grade, Score, Word
from voicecheck.measure import parameters
from voicecheck.measure.cache import Cache, pack, unpack
from voicecheck.measure.networks.piper import MODEL_VOICES
from voicecheck.measure.networks.wav2vec2 import FRAME_SECONDS, recogniser, recogniser_name
from voicecheck.measure.parameters import unit
from voicecheck.measure.pronunciation import comparison
from voicecheck.measure.pronunciation.comparison import Comparison
from voicecheck.measure.pronunciation.readings import model_reading
from voicecheck.measure.sound.speech import Speech, find_speech
from voicecheck.measure.words import spoken
from voicecheck.measure.words.alignment import Indices
from voicecheck.support.errors import ScorerUnavailable

# In the order of the fitted classes. The first is a clip that says its sentence.
MISSPOKEN = (
    None,
    "the clip says something other than its sentence",
    "the clip stops before the end of its sentence",
    "the clip repeats itself or runs on past its sentence",
)
_HOPELESSLY_LONG = 6  # Times the model's length. Aligning such a clip would only cost memory.


@dataclass(frozen=True)
class _Frames:
    vectors: Floats
    times: Floats  # Seconds into the file.
    penalty: float


@dataclass(frozen=True)
class _Template:
    frames: _Frames
    word_edges: Indices


class BuiltInPronunciation:
    minimum_gap = 0.08
    model_voices: tuple[str, ...] = MODEL_VOICES
    uploads = False

    def __init__(self, cache: Cache, *, quantised: bool = True) -> None:
        self._cache, self._quantised = cache, quantised
        self._fitted = parameters.load("pronunciation")
        self.name = f"{recogniser_name(quantised=quantised)}.{parameters.version('pronunciation')}"
        self.typical_learner: float | None = round(float(self._fitted["typical_learner"]), 4)
        self._missing: ScorerUnavailable | None = None
        self._one_maker: WeakValueDictionary[object, threading.Lock] = WeakValueDictionary()

    def score(self, speech: Speech, text: str, *, model_voice: str | None = None) -> Score:
        with self._remembering_failure():
            # A model voice is measured against the other only, or the ceiling would be perfect.
            models = [self._template(text, v) for v in MODEL_VOICES if v != model_voice]
            if model_voice:
                return self._measure(self._template(text, model_voice).frames, models, text)
            if _hopelessly_long(speech, models):
                return Score(reason=MISSPOKEN[-1], misspoken=True)
            frames = self._frames(speech)
        if reason := MISSPOKEN[int(self._content(frames, models).argmax())]:
            return Score(reason=reason, misspoken=True)
        return self._measure(frames, models, text)

    def odds_of_saying(self, speech: Speech, text: str) -> float:
        """Log-odds that the clip is an attempt at `text`, however spoiled, and not at another."""
        with self._remembering_failure():
            models = [self._template(text, voice) for voice in MODEL_VOICES]
            if _hopelessly_long(speech, models):
                return -np.inf
            right, other, *spoiled = self._content(self._frames(speech), models)
        return float(max(right, *spoiled) - other)

    @contextmanager
    def _remembering_failure(self) -> Iterator[None]:
        """One failed download is enough for a batch."""
        if self._missing:
            raise ScorerUnavailable(str(self._missing))
        try:
            yield
        except ScorerUnavailable as error:
            self._missing = error
            raise

    def _content(self, frames: _Frames, models: list[_Template]) -> Floats:
        """A logit for each entry of MISSPOKEN."""
        evidence = [comparison.content_features(frames.vectors, m.frames.vectors) for m in models]
        terms = comparison.content_terms(np.mean(evidence, axis=0), self._fitted)
        logits: Floats = self._fitted["content"] @ terms
        return logits

    def _measure(self, frames: _Frames, models: list[_Template], text: str) -> Score:
        compared = [
            comparison.compare(frames.vectors, m.frames.vectors, m.word_edges) for m in models
        ]
        distance = fmean(c.distance for c in compared) - frames.penalty
        return Score(1 - distance, words=self._words(frames, compared, text))

    def _words(self, frames: _Frames, compared: list[Comparison], text: str) -> tuple[Word, ...]:
        logits = comparison.word_features(compared, frames.penalty) @ self._fitted["word_weights"]
        grades = (logits[:, None] < self._fitted["word_grade_limits"]).sum(axis=1)
        starts, ends = np.mean([frames.times[c.spans] for c in compared], axis=0).T
        ends = np.minimum(ends + FRAME_SECONDS, [*starts[1:], np.inf])
        directions = unit(np.mean([c.deviations for c in compared], axis=0))
        deviations = np.round(127 * directions).astype(np.int8)
        scores = 10 / (1 + np.exp(-logits))
        return spoken.written_words(
            text,
            [
                Word(
                    "",
                    round(float(starts[i]), 3),
                    round(float(ends[i]), 3),
                    round(float(scores[i]), 2),
                    int(grades[i]),
                    b"" if grades[i] == Grade.LIKE_THE_MODEL else deviations[i].tobytes(),
                )
                for i in range(len(scores))
            ],
        )

    def _frames(self, speech: Speech) -> _Frames:
        states = recogniser(quantised=self._quantised).states(speech)
        kept = comparison.spoken_frames(speech, len(states))
        return _Frames(
            comparison.project(states, self._fitted)[kept],
            (speech.start + kept * FRAME_SECONDS).astype(np.float32),
            comparison.room_penalty(states[kept], self._fitted),
        )

    def _template(self, text: str, voice: str) -> _Template:
        key = ("template", self.name, voice, spoken.tokens(text))
        with self._one_maker.setdefault(key, threading.Lock()):
            if (stored := self._cache.get(key)) is None:
                speech = find_speech(model_reading(text, voice, self._cache), at_least=0)
                frames = self._frames(speech)
                letters = recogniser(quantised=self._quantised).letters(speech)
                kept = comparison.spoken_frames(speech, len(letters))
                edges = comparison.word_edges(letters[kept], text).tolist()
                stored = [pack(frames.vectors, "<f2"), pack(frames.times), frames.penalty, edges]
                self._cache.put(key, stored)
        vectors, times, penalty, edges = stored
        return _Template(_Frames(unpack(vectors), unpack(times), penalty), np.array(edges))


def _hopelessly_long(speech: Speech, models: list[_Template]) -> bool:
    return speech.seconds > _HOPELESSLY_LONG * FRAME_SECONDS * len(models[0].frames.times)
