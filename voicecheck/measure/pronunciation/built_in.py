"""The built-in pronunciation scorer. It needs no model reading of the clip's sentence."""

from voicecheck.core.ruler import Score
from voicecheck.measure import parameters
from voicecheck.measure.inspection import Inspection
from voicecheck.measure.networks import whisper
from voicecheck.measure.networks.piper import MODEL_VOICES
from voicecheck.measure.pronunciation import accent
from voicecheck.measure.pronunciation.marks import mark_words


class BuiltInPronunciation:
    minimum_gap = 0.07
    model_voices: tuple[str, ...] = MODEL_VOICES
    uploads = False

    def __init__(self, _cache: object = None) -> None:
        self._fitted = parameters.load("pronunciation")
        self.name = (
            f"{whisper.name()}.{parameters.version('nativeness', 'phones', 'pronunciation')}"
        )
        self.typical_learner: float | None = round(float(self._fitted["typical_learner"]), 4)

    def score(self, inspection: Inspection) -> Score:
        fitted = self._fitted
        words = inspection.words
        found = accent.segment(
            inspection.heard.states, inspection.usable, words.path, words.aligned.heard
        )
        if found is None:
            return Score(reason="too little of its sentence could be made out")
        alike, native = (
            accent.likeness(found, fitted),
            inspection.heard.nativeness[inspection.usable],
        )
        raw = accent.raw_score(found, alike, native, fitted)
        return Score(raw, words=mark_words(inspection, found, alike, native, raw, fitted))
