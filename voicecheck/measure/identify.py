"""Which of the study's sentences a clip says, even through a heavy accent."""

from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from voicecheck.measure import spoken
from voicecheck.measure.networks.wav2vec2 import recogniser
from voicecheck.measure.speech import Speech

# Letters in common, out of 100. A heavy accent ruins the words but leaves most of the letters.
_SURE, _CLEAR_LEAD = 55, 10
_SURE_WITH_ANY_LEAD = 92


@dataclass(frozen=True)
class Identified:
    heard: str
    nearest: str | None
    sure: bool


def identify(speech: Speech, sentences: Mapping[str, str]) -> Identified:
    heard = recogniser().transcribe(speech)
    choices = {sentence: spoken.letters(text) for sentence, text in sentences.items() if text}
    matches = process.extract(heard, choices, scorer=fuzz.ratio, limit=2)
    if not matches:
        return Identified(heard.lower(), None, False)
    best = matches[0][1]
    lead = best - (matches[1][1] if len(matches) > 1 else 0)
    sure = (best >= _SURE and lead >= _CLEAR_LEAD) or (best >= _SURE_WITH_ANY_LEAD and lead > 0)
    return Identified(heard.lower(), matches[0][2], sure)
