"""Which of the study's sentences a clip says, even through a heavy accent."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from voicecheck.measure.inspection import Heard
from voicecheck.measure.networks import wav2vec2
from voicecheck.measure.words import spoken
from voicecheck.measure.words.check import expected_phones, heard_phones
from voicecheck.support import limits

# Phones in common, out of 100, and the lead over the next sentence that each then needs.
_ENOUGH = ((48, 19), (60, 15), (75, 7), (90, 1))


@dataclass(frozen=True)
class Identified:
    heard: str  # A transcript, where it is not sure.
    nearest: str | None
    sure: bool


def identify(heard: Heard, sentences: Mapping[str, str]) -> Identified:
    choices = {sentence: _phones(text) for sentence, text in sentences.items()}
    found = process.extract(heard_phones(heard.phones), choices, scorer=fuzz.ratio, limit=2)
    (_, best, nearest), (_, second, _) = [*found, ((), 0, None), ((), 0, None)][:2]
    if any(best >= alike and best - second >= lead for alike, lead in _ENOUGH):
        return Identified("", nearest, True)
    return Identified(wav2vec2.transcript(wav2vec2.letters(heard.speech.samples)), nearest, False)


@lru_cache(maxsize=limits.SENTENCES)
def _phones(text: str) -> list[int]:
    return expected_phones(spoken.tokens(text))
