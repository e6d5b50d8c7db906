"""A spectrogram and a pitch contour, for looking at."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicecheck.audio.clip import Clip, Floats

LOWEST_PITCH, HIGHEST_PITCH = 60, 500
_RATE = 16_000
_MOST_COLUMNS = 1200
_RANGE_DB = 65
_PITCH_WINDOW = 640
_VOICED_BELOW = 0.25


@dataclass(frozen=True, eq=False)
class Pictures:
    """What can be drawn of a clip besides its waveform."""

    spectrogram: NDArray[np.uint8]  # Rows from 8 kHz down to 0, by time.
    pitch: Floats  # Hz over time; NaN where unvoiced.


def pictures(clip: Clip) -> Pictures:
    """Compute a clip's spectrogram and pitch contour."""
    samples = clip.at_rate(_RATE).samples
    hop = max(80, len(samples) // _MOST_COLUMNS)

    def frames(size: int) -> Floats:
        return sliding_window_view(np.pad(samples, size // 2), size)[::hop]

    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames(256) * np.hanning(256))) + 1e-9)
    shade = np.clip(1 + (decibels - max(decibels.max(), -60)) / _RANGE_DB, 0, 1)
    image = np.ascontiguousarray((255 * shade.T[::-1]).astype(np.uint8))
    return Pictures(image, _pitch(frames(_PITCH_WINDOW)))


def _pitch(frames: Floats) -> Floats:
    """YIN (de Cheveigné and Kawahara, 2002): the first lag at which a frame repeats itself."""
    longest, shortest = _RATE // LOWEST_PITCH, _RATE // HIGHEST_PITCH
    size = _PITCH_WINDOW - longest
    head = frames[:, :size]
    changes = [np.square(head - frames[:, lag : lag + size]).sum(1) for lag in range(1, longest)]
    change = np.column_stack(changes) + 1e-12
    relative = change * np.arange(1, longest) / change.cumsum(axis=1)
    dips = (relative[:, :-1] < _VOICED_BELOW) & (relative[:, :-1] <= relative[:, 1:])
    dips[:, : shortest - 1] = False
    levels = head.std(axis=1)
    voiced = dips.any(axis=1) & (levels > 0.03 * levels.max())
    found: Floats = np.where(voiced, _RATE / (dips.argmax(axis=1) + 1), np.nan).astype(np.float32)
    return found
