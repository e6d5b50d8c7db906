"""The one audio type: mono samples together with their rate."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from voicecheck.support.files import write_bytes

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Floats
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def peak(self) -> float:
        return float(np.abs(self.samples).max(initial=0.0))

    def at_rate(self, rate: int) -> "Clip":
        if rate == self.rate:
            return self
        return Clip(soxr.resample(self.samples, self.rate, rate), rate)

    def between(self, start: float, end: float) -> "Clip":
        return Clip(self.samples[round(start * self.rate) : round(end * self.rate)], self.rate)

    def frame_levels(self, seconds: float) -> Floats:
        """The RMS of each whole frame of the given length."""
        size = round(seconds * self.rate)
        frames = self.samples[: len(self.samples) // size * size].reshape(-1, size)
        levels: Floats = np.sqrt(np.square(frames).mean(axis=1))
        return levels

    def encoded(self, container: str) -> bytes:
        """As 16-bit WAV or FLAC, which every tool reads."""
        import soundfile

        data = io.BytesIO()
        soundfile.write(
            data, self.samples / max(self.peak, 1.0), self.rate, "PCM_16", format=container
        )
        return data.getvalue()

    def save(self, path: Path) -> None:
        write_bytes(path, self.encoded(path.suffix[1:]))
