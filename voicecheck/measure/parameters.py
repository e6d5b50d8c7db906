"""The fitted parameters that ship with voicecheck. `benchmarks/fit` rebuilds them."""

from functools import cache

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.support.files import digest
from voicecheck.support.places import DATA

Parameters = dict[str, Floats]


@cache
def load(name: str) -> Parameters:
    with np.load(DATA / f"{name}.npz") as stored:
        return {key: stored[key].astype(np.float32) for key in stored}


def version(*names: str) -> str:
    """Part of a scorer's name, so that refitting can never mix two scales."""
    return f"{sum(int(digest(DATA / f'{name}.npz'), 16) for name in names):x}"[-6:]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
