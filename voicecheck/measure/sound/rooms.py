"""Simulated rooms and microphones: an echo that dies away, a coloured response, and noise."""

from dataclasses import dataclass

import numpy as np

from voicecheck.audio.clip import Clip


@dataclass(frozen=True)
class Room:
    name: str
    decay: float  # Seconds for the echo to fall by 60 dB.
    direct_db: float  # The direct sound over the echo.
    noise_db: float  # Speech over noise.
    low_cut: float  # Hz
    high_cut: float  # Hz
    colour_db: float  # The spread of the microphone's peaks and dips.
    seed: int
    tilt_db: float = 0.0  # For each octave. A far microphone in a real room hears little treble.

    def __str__(self) -> str:
        return (
            f"{self.name}: {self.decay:g} s echo, noise {self.noise_db:g} dB below the speech, "
            f"{self.low_cut:g} to {self.high_cut:g} Hz"
        )

    def record(self, clip: Clip) -> Clip:
        """The clip as heard in this room, sample for sample in step with the original."""
        random = np.random.default_rng(self.seed)
        time = np.arange(round(self.decay * clip.rate)) / clip.rate
        echo = random.standard_normal(len(time)) * 10 ** (-3 * time / self.decay) * (time > 0.002)
        echo *= 10 ** (-self.direct_db / 20) / np.linalg.norm(echo)
        echo[0] = 1
        size = 1 << (len(clip.samples) + len(echo)).bit_length()
        hertz = np.fft.rfftfreq(size, 1 / clip.rate) + 1
        bumps = random.normal(0, self.colour_db, 8)
        colour = 10 ** (np.interp(np.log(hertz), np.linspace(np.log(100), 9, 8), bumps) / 20)
        colour *= np.maximum(hertz / 400, 1) ** (self.tilt_db / 6)
        band = ((1 + (self.low_cut / hertz) ** 4) * (1 + (hertz / self.high_cut) ** 8)) ** -0.5
        heard = np.fft.rfft(clip.samples, size) * np.fft.rfft(echo, size) * colour * band
        wet = np.fft.irfft(heard)[: len(clip.samples)]
        slope = np.maximum(hertz, 80) ** -random.uniform(0, 0.8)
        noise = np.fft.irfft(np.fft.rfft(random.standard_normal(size)) * slope)[: len(wet)]
        wet += noise * wet.std() / noise.std() * 10 ** (-self.noise_db / 20)
        return Clip((wet * clip.samples.std() / wet.std()).astype(np.float32), clip.rate)


def random_room(seed: int) -> Room:
    between = np.random.default_rng([seed, 1]).uniform
    return Room(
        name=f"room {seed}",
        decay=between(0.15, 0.7),
        direct_db=between(-4, 14),
        noise_db=between(10, 35),
        low_cut=float(np.exp(between(np.log(50), np.log(350)))),
        high_cut=between(3500, 10_000),
        colour_db=between(0, 4),
        seed=seed,
        tilt_db=float(min(between(-7, 7), 0)),
    )
