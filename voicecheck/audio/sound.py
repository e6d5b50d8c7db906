"""A clip made ready to hear beside others. The file that it came from is never altered."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecheck.audio.clip import Clip, Floats

RATE = 48_000
_TARGET_LUFS = -23.0
_HIGHEST_PEAK = 0.9  # Leaves room for peaks between samples, and for a device's resampling.
_OUTLINE_STEPS = 600
_MARGIN_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Sound:
    """A clip with what is needed to play and draw it."""

    clip: Clip  # At RATE, with a peak of 1 unless it is silent.
    loudness: float | None  # ITU-R BS.1770, in LUFS.
    outline: Floats
    start: float  # The part that is not padding.
    end: float


def prepare(clip: Clip) -> Sound:
    """Resample a clip, and find its loudness, its outline and its padding."""
    import pyloudnorm

    clip = clip.at_rate(RATE)
    if not clip.peak:
        return Sound(clip, None, outline(clip), 0.0, clip.seconds)
    clip = Clip(clip.samples / clip.peak, RATE)
    # The standard measures in blocks of 400 ms, so a shorter clip is repeated.
    measured = np.resize(clip.samples, max(len(clip.samples), RATE // 2))
    loudness = float(pyloudnorm.Meter(RATE).integrated_loudness(measured))
    first, last = np.flatnonzero(np.abs(clip.samples) > 0.01)[[0, -1]] / RATE
    start, end = max(0.0, first - _MARGIN_SECONDS), min(clip.seconds, last + _MARGIN_SECONDS)
    return Sound(clip, loudness if np.isfinite(loudness) else None, outline(clip), start, end)


def outline(clip: Clip, steps: int = _OUTLINE_STEPS) -> Floats:
    """The peak in each of `steps` equal parts."""
    if not len(clip.samples):
        return np.zeros(steps, np.float32)
    edges = np.arange(steps) * len(clip.samples) // steps
    return np.maximum.reduceat(np.abs(clip.samples), edges)


def matched_gains(sounds: Sequence[Sound]) -> list[float]:
    """Gains that make all equally loud. If one would clip, all are turned down together."""
    headroom = 20 * float(np.log10(_HIGHEST_PEAK))
    limits = [sound.loudness + headroom for sound in sounds if sound.loudness is not None]
    target = min([_TARGET_LUFS, *limits])
    return [0.0 if s.loudness is None else 10 ** ((target - s.loudness) / 20) for s in sounds]
