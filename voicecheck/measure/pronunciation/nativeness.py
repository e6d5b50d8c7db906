"""A classifier's belief, frame by frame and with no text, that the speaker is a native."""

import numpy as np
from numpy.typing import NDArray

from voicecheck.audio.clip import Floats
from voicecheck.measure.networks import heads
from voicecheck.measure.networks.whisper import WIDTH
from voicecheck.measure.parameters import Parameters


def features(states: Floats, spoken: NDArray[np.bool_]) -> Floats:
    """Layer 4 less its mean, which holds most of the voice and the room."""
    centred: Floats = states[:, :WIDTH] - states[spoken, :WIDTH].mean(axis=0)
    return centred


def nativeness(states: Floats, spoken: NDArray[np.bool_], fitted: Parameters) -> Floats:
    """For each frame, from 0 to 1."""
    return heads.sigmoid(heads.run(fitted, "nativeness", features(states, spoken))[:, 0])
