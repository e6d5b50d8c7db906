"""Which of the study's sentences a clip says, even through a heavy accent."""

from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from voicecheck.measure.networks.wav2vec2 import recogniser
from voicecheck.measure.pronunciation.built_in import BuiltInPronunciation
from voicecheck.measure.sound.speech import Speech
from voicecheck.measure.words import spoken

# Letters in common, out of 100. An accent ruins the words but leaves most of the letters.
_CLEAR_MATCH, _CLEAR_LEAD = 70, 15
_NEAR_PERFECT = 95
# Where the letters leave doubt, the nearest sentences are compared by sound.
_FEWEST_BY_SOUND, _MOST_BY_SOUND = 2, 12
_SURE_ODDS, _SURE_LEAD, _BEYOND_DOUBT = 5.0, 4.0, 8.0


@dataclass(frozen=True)
class Identified:
    heard: str
    nearest: str | None
    sure: bool


def identify(
    speech: Speech, sentences: Mapping[str, str], scorer: BuiltInPronunciation
) -> Identified:
    heard = recogniser().transcribe(speech)
    choices = {sentence: spoken.letters(text) for sentence, text in sentences.items()}
    matches = process.extract(heard, choices, scorer=fuzz.ratio, limit=_MOST_BY_SOUND)
    if not matches:
        return Identified(heard.lower(), None, False)
    nearest, letters, lead = _leader({sentence: score for _, score, sentence in matches})
    if (letters >= _CLEAR_MATCH and lead >= _CLEAR_LEAD) or (letters >= _NEAR_PERFECT and lead):
        return Identified(heard.lower(), nearest, True)
    by_sound: dict[str, float] = {}
    for *_, sentence in matches:
        by_sound[sentence] = scorer.odds_of_saying(speech, sentences[sentence])
        nearest, odds, lead = _leader(by_sound)
        if len(by_sound) >= _FEWEST_BY_SOUND and min(odds, lead) >= _BEYOND_DOUBT:
            break
    return Identified(heard.lower(), nearest, odds >= _SURE_ODDS and lead >= _SURE_LEAD)


def _leader(scores: Mapping[str, float]) -> tuple[str, float, float]:
    """The best sentence, its score, and its lead over the next."""
    best, *rest = sorted(scores, key=lambda sentence: -scores[sentence])
    return best, scores[best], scores[best] - (scores[rest[0]] if rest else float("-inf"))
