"""The checks that come before the axes: is the sound usable, and are these the words?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicecheck.audio.clip import Floats
from voicecheck.measure import parameters
from voicecheck.measure.networks import heads, wav2vec2, whisper
from voicecheck.measure.pronunciation.nativeness import nativeness
from voicecheck.measure.sound import quality
from voicecheck.measure.sound.quality import Quality
from voicecheck.measure.sound.speech import Speech
from voicecheck.measure.words import spoken
from voicecheck.measure.words.check import WordCheck, check_words


@dataclass(frozen=True)
class Heard:
    """What the encoder and its heads make of some speech, whatever its text."""

    speech: Speech
    states: Floats  # Of the encoder's upper layers, for each frame.
    phones: Floats  # Log probabilities, for each frame.
    quality: Quality
    nativeness: Floats  # For each frame, from 0 to 1.

    @property
    def mean_nativeness(self) -> float:
        return float(self.nativeness[self.speech.frames(len(self.nativeness))].mean())


@dataclass(frozen=True)
class Inspection:
    """Speech lined up with its text: what a pronunciation scorer is given."""

    heard: Heard
    text: str
    words: WordCheck

    @property
    def usable(self) -> NDArray[np.bool_]:
        """For each frame, whether it is speech and clear of any fault."""
        return self.words.sound & self.heard.speech.frames(len(self.words.sound))


def version() -> str:
    """Changes whenever the faults that are found could."""
    fitted = parameters.version("nativeness", "phones", "sound", "words")
    return " ".join([whisper.name(), wav2vec2.name(), fitted])


def hear(speech: Speech) -> Heard:
    states = whisper.states(speech.samples)
    upper = states[:, whisper.WIDTH :]
    phones = heads.log_softmax(heads.run(parameters.load("phones"), "phones", upper))
    return Heard(
        speech,
        upper,
        phones,
        quality.estimate(speech, states),
        nativeness(upper, speech.frames(len(upper)), parameters.load("nativeness")),
    )


def inspect(heard: Heard, text: str) -> Inspection:
    words = check_words(heard.speech, heard.phones, spoken.tokens(text), heard.mean_nativeness)
    return Inspection(heard, text, words)
