"""A synthetic learner: a model voice given the substitutions that learners often make."""

import re

from voicecheck.audio.clip import Clip
from voicecheck.measure.networks import piper
from voicecheck.measure.words import spoken

_SUBSTITUTIONS = str.maketrans(
    {"ɹ": "ɾ", "l": "ɾ", "θ": "s", "ð": "z", "v": "b", "ɪ": "i", "ʊ": "u", "ɚ": "ɑ"}  # noqa: RUF001
)


def read_with_accent(text: str, voice: str, *, pace: float = 1.0) -> Clip:
    sounds = piper.phonemes(spoken.script(text)).translate(_SUBSTITUTIONS)
    with_final_vowels = re.sub(r"([kpbɡd])(?=[ .,?!]|$)", r"\1ʊ", sounds)  # noqa: RUF001
    return piper.speak(f"[[{with_final_vowels}]]", voice, pace=pace)
