"""The fitting speech as the encoder hears it: as recorded, and through ordinary channels."""

import zlib
from dataclasses import dataclass

import numpy as np

from lab import channels
from lab.corpus import Utterance
from lab.synthetic import BOOK_READER
from lab.tools import each, speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.measure import parameters
from voicecheck.measure.networks import heads, wav2vec2, whisper
from voicecheck.measure.pronunciation.nativeness import nativeness
from voicecheck.measure.sound.speech import RATE

# Readers are few, and are the only real natives.
READER_VARIANTS, OTHER_VARIANTS = 4, 2
TUNING_PERCENT = 15


@dataclass(eq=False)
class Example:
    utterance: Utterance
    variant: int  # 0 is the clip as recorded.
    text: str
    states: np.ndarray
    spoken: np.ndarray  # For each frame: false in a pause.

    @property
    def upper(self):
        return self.states[:, whisper.WIDTH :].astype(np.float32)

    def phones(self):
        return heads.log_softmax(heads.run(parameters.load("phones"), "phones", self.upper))

    def nativeness(self):
        return nativeness(self.upper, self.spoken, parameters.load("nativeness"))

    @property
    def tuning(self):
        """Whether it is kept from the phone head, so that the word check can be fitted on it."""
        speaker = self.utterance.speaker
        drawn = zlib.crc32(f"{speaker} tuning".encode()) % 100 < TUNING_PERCENT
        return drawn or speaker == BOOK_READER


def speech_of(utterance, variant):
    clip = decode(utterance.path).at_rate(RATE)
    if variant:
        clip = channels.ordinary(clip, zlib.crc32(f"{utterance.path.name} {variant}".encode()))
    return speech_or_none(clip, at_least=0.5)


def hear(utterance):
    found, text = [], utterance.text
    for variant in range(OTHER_VARIANTS if text else READER_VARIANTS):
        if speech := speech_of(utterance, variant):
            # Readers come without their text, so the recogniser supplies it.
            text = text or wav2vec2.transcript(wav2vec2.letters(speech.samples))
            states = whisper.states(speech.samples).astype(np.float16)
            found.append(Example(utterance, variant, text, states, speech.frames(len(states))))
    return found


def excerpt(job):
    """A second or two of a recording, heard on its own. It has no text."""
    number, utterance = job
    random = np.random.default_rng([number, 4])
    if not (whole := speech_of(utterance, number % 2 * number)):
        return None
    seconds = random.uniform(0.9, 2.4)
    # Most start or end as a sentence does, since a short sentence is all start and end.
    start = max(whole.clip.seconds - seconds, 0) * random.choice([0, 1, random.random()])
    if not (speech := speech_or_none(whole.clip.between(start, start + seconds), at_least=0.5)):
        return None
    states = whisper.states(speech.samples).astype(np.float16)
    return Example(utterance, number, "", states, speech.frames(len(states)))


def excerpts(utterances):
    """Our natives' clips are long and our learners' short, and length must not tell them apart."""
    natives = [u for u in utterances if u.native for _ in range(3 if u.synthetic else 6)]
    jobs = enumerate(natives + [u for u in utterances if not u.native and u.adult])
    return list(filter(None, each(excerpt, jobs, "Hearing excerpts")))


def listen(utterances):
    return [example for found in each(hear, utterances, "Hearing") for example in found]
