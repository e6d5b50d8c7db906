"""The mel spectrogram that both Resemblyzer and Whisper take."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicecheck.audio.clip import Floats

_FFT, _HOP = 400, 160
_WINDOW = np.hanning(_FFT + 1)[:-1].astype(np.float32)


def mel_frames(samples: Floats, bands: int) -> Floats:
    """100 frames a second of Slaney mel power (not its logarithm), from 16 kHz samples."""
    frames = sliding_window_view(np.pad(samples, _FFT // 2), _FFT)[::_HOP]
    spectra = (np.fft.rfft(frames[i : i + 512] * _WINDOW) for i in range(0, len(frames), 512))
    return np.vstack([(s.real**2 + s.imag**2) @ _filters(bands) for s in spectra], dtype=np.float32)


@cache
def _filters(bands: int) -> Floats:
    step = np.log(6.4) / 27  # Linear up to 1 kHz, which is mel 15, and logarithmic above.
    mels = np.linspace(0, 15 + np.log(8) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.linspace(0, 8000, _FFT // 2 + 1)
    triangles = [
        np.interp(hertz, edges[band : band + 3], [0, 2 / (edges[band + 2] - edges[band]), 0])
        for band in range(bands)
    ]
    return np.array(triangles, np.float32).T
