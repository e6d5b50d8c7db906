"""The built-in voice scorer: Resemblyzer, with the room projected out.

Each 1.6 s window goes through two linear discriminant projections, fitted so that one person in
many rooms stays together.
"""

import math
from functools import cache

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.measure import parameters
from voicecheck.measure.networks import resemblyzer
from voicecheck.measure.networks.mel import mel_frames
from voicecheck.measure.parameters import Parameters, unit
from voicecheck.measure.sound.speech import Speech
from voicecheck.measure.voice.cohort import Cohort

_WINDOW, _LONGEST_HOP = 160, 100  # Frames of 10 ms.
_WINDOWS_AT_ONCE = 8
# The encoder needs this many frames before its outputs mean something.
_EMBEDDING_SETTLES, _FIRST_LAYER_SETTLES = 60, 10
_NEAREST_SHARE = 0.31
VIEWS = ("embedding", "embedding_and_first_layer")


def window_features(speech: Speech) -> Floats:
    """For each window, the mean over its frames of the embedding and of the first layer."""
    mels = mel_frames(speech.samples[speech.active], resemblyzer.BANDS)
    length = min(_WINDOW, len(mels))
    starts = np.linspace(0, len(mels) - length, math.ceil((len(mels) - length) / _LONGEST_HOP) + 1)
    rows = []
    for batch in np.array_split(starts.astype(int), math.ceil(len(starts) / _WINDOWS_AT_ONCE)):
        embeddings, first = resemblyzer.run(np.stack([mels[s : s + length] for s in batch]))
        settled = embeddings[min(_EMBEDDING_SETTLES, length - 1) :], first[_FIRST_LAYER_SETTLES:]
        rows.append(np.hstack([frames.mean(axis=0) for frames in settled]))
    return np.vstack(rows)


def project(windows: Floats, fitted: Parameters) -> Floats:
    centred = windows - fitted["centre"]
    views = [unit(centred[:, : len(fitted[view])] @ fitted[view]) for view in VIEWS]
    embeddings: Floats = np.hstack(views) / math.sqrt(len(views))
    return embeddings


class BuiltInVoice:
    minimum_gap = 0.05

    def __init__(self) -> None:
        self.name = f"resemblyzer-2.{parameters.version('voice')}"

    def embed(self, speech: Speech) -> Floats:
        return project(window_features(speech), parameters.load("voice"))

    @staticmethod
    @cache
    def cohort() -> Cohort:
        by_person = parameters.load("voice")["cohort"]
        people, conditions, _ = by_person.shape
        description = (
            f"the {_NEAREST_SHARE:.0%} most like you of {people} public speakers (LibriSpeech and "
            f"speechocean762), each as recorded and in {conditions - 1} simulated rooms"
        )
        return Cohort(by_person, _NEAREST_SHARE, description)
