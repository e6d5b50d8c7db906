"""The built-in pronunciation scorer. It needs no model reading of the clip's sentence."""

from statistics import fmean

from voicecheck.core.ruler import Score
from voicecheck.measure import parameters
from voicecheck.measure.inspection import Inspection, hear
from voicecheck.measure.networks import whisper
from voicecheck.measure.networks.piper import MODEL_VOICES
from voicecheck.measure.pronunciation import accent
from voicecheck.measure.pronunciation.marks import Marks, mark_tokens, timed_words

_FEWEST_FRAMES, _MARGIN_FRAMES = 75, 9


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
        """The mean over the clip's sentences, so that a paragraph scores as they would apart."""
        fitted, words, spans = self._fitted, inspection.words, _sentences(inspection)
        raws = []
        marks: Marks = {}
        for span in spans:
            # The encoder pools what it hears over its whole input, so each is heard on its own.
            heard = hear(inspection.heard.speech.part(span)) if spans[1:] else inspection.heard
            usable = inspection.usable[span]
            found = accent.segment(
                heard.states, usable, words.path.part(span), words.aligned.heard[span]
            )
            if found:
                alike, native = accent.likeness(found, fitted), heard.nativeness[usable]
                raws.append(accent.raw_score(found, alike, native, fitted))
                marks |= mark_tokens(found, alike, native, raws[-1], fitted)
        if not raws:
            return Score(reason="too little of its sentence could be made out")
        return Score(fmean(raws), words=timed_words(inspection, marks))


def _sentences(inspection: Inspection) -> list[slice]:
    """The frames of each sentence. A short one goes with its neighbour."""
    path, usable = inspection.words.path, inspection.usable
    spans, start = [], 0
    for index, token in enumerate(inspection.words.aligned.tokens[:-1]):
        gap = path.frames(2 * index + 2)
        middle = (gap.start + gap.stop) // 2
        if (
            token.ends_sentence
            and min(usable[start:middle].sum(), usable[middle:].sum()) >= _FEWEST_FRAMES
        ):
            spans.append(slice(start, min(middle, gap.start + _MARGIN_FRAMES)))
            start = max(middle, gap.stop - _MARGIN_FRAMES)
    return [*spans, slice(start, len(usable))]
