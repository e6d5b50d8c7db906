"""Whether two clips hold the same recording, in whole or in part.

A fingerprint is how the balance between neighbouring mel bands changes over time, after Haitsma
and Kalker (2002). It survives re-encoding, trimming and a change of level. Saying the sentence
again does not reproduce it, even in the same voice and rhythm.
"""

import numpy as np
from numpy.typing import NDArray

from voicecheck.audio.clip import Floats
from voicecheck.measure.networks.mel import mel_frames

Fingerprint = NDArray[np.int8]  # Steps by bands, each 1 or -1.
STEP_SECONDS = 0.02
_BANDS, _KEPT_BANDS = 24, 17  # The lower ones, which a telephone keeps too.
_AGREEMENT = 0.47  # Of the signs: 1 is identical, and 0 is chance.
_FEWEST_STEPS = 45


def fingerprint(samples: Floats) -> Fingerprint:
    power = mel_frames(samples, _BANDS)[:, 1 : _KEPT_BANDS + 1]
    # Smoothed, since two copies need not be cut into steps at the same samples.
    totals = np.cumsum(power, axis=0, dtype=float)
    levels = np.log(totals[6::2] - totals[:-6:2] + 1e-4 * power.mean() + 1e-12)
    found: Fingerprint = np.where(np.diff(levels[2:] - levels[:-2], axis=1) > 0, 1, -1).astype(
        np.int8
    )
    return found


def pack_fingerprint(signs: Fingerprint) -> str:
    return np.packbits(signs > 0, axis=1).tobytes().hex()


def unpack_fingerprint(packed: str) -> Fingerprint:
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(packed), np.uint8)).astype(np.int8)
    return 2 * bits.reshape(-1, _KEPT_BANDS - 1) - 1


def agreement(a: Fingerprint, b: Fingerprint) -> tuple[float, int]:
    """The best agreement at any offset, and the steps that the two then have in common."""
    if min(len(a), len(b)) < _FEWEST_STEPS:
        return 0.0, 0
    size = 1 << (len(a) + len(b)).bit_length()
    first, second = (np.fft.rfft(x.T.astype(np.float32), size) for x in (a, b[::-1]))
    sums = np.fft.irfft((first * second).sum(axis=0), size)[: len(a) + len(b) - 1]
    ends = np.arange(1, len(sums) + 1)
    common = np.minimum(np.minimum(ends, ends[::-1]), min(len(a), len(b)))
    means = sums / a.shape[1] / common * (common >= _FEWEST_STEPS)
    return float(means.max()), int(common[means.argmax()])


def shared_steps(a: Fingerprint, b: Fingerprint) -> int:
    """How much of one recording the two hold, or 0."""
    alike, steps = agreement(a, b)
    return steps if alike > _AGREEMENT else 0
