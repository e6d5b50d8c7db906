"""A caller's array of samples as a clip."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from voicecheck.audio.clip import Clip
from voicecheck.support import limits
from voicecheck.support.errors import BadAudio, VoicecheckError

_RATES = 4_000, 384_000


def from_samples(samples: ArrayLike, rate: int) -> Clip:
    """Floats or integers, of one channel or several either way round. The loudest is kept."""
    array = np.squeeze(np.asarray(samples))
    if (
        not (isinstance(rate, Real) and _RATES[0] <= rate <= _RATES[1])
        or array.ndim > 2
        or array.dtype.kind not in "fiu"
    ):
        raise VoicecheckError(
            "give audio as (samples, rate): an array of numbers, and its rate in Hz"
        )
    channels = np.atleast_2d(array.T if array.ndim == 2 and len(array) > array.shape[1] else array)
    if channels.shape[1] > limits.CLIP_SECONDS * rate:
        raise BadAudio(f"the clip is longer than the limit of {limits.CLIP_SECONDS} s")
    floats = channels.astype(np.float32)
    if not np.isfinite(floats).all():
        raise BadAudio("the clip holds samples that are not numbers (NaN or infinity)")
    if array.dtype.kind != "f":
        span = np.iinfo(array.dtype)
        floats = (floats - (span.max + span.min + 1) / 2) / max(
            float(np.abs(floats).max(initial=0)), 1
        )
    return Clip(floats[np.square(floats).sum(axis=1).argmax()], int(rate))
