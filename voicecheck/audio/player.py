"""Sound output. The stream stays open between clips, so a key sounds at once and no end is lost."""

from collections.abc import Sequence

import numpy as np
import soxr

from voicecheck.audio.clip import Floats
from voicecheck.audio.devices import Stream
from voicecheck.audio.mixer import Cue, Mixer
from voicecheck.audio.sound import RATE


class Player:
    """Feeds a mixer to the named output device, or to the default one."""

    def __init__(self, name: str | None) -> None:
        self.mixer = Mixer()
        self._resampler: soxr.ResampleStream | None = None
        self._spare = np.zeros(0, np.float32)
        self.stream = Stream("output", name, self._fill, RATE)

    def play(self, cues: Sequence[Cue]) -> None:
        """Play these in turn, in place of whatever is playing."""
        self.mixer.play(cues)

    def _fill(self, block: Floats, rate: int) -> None:
        frames = len(block)
        mono = self.mixer.render(frames) if rate == RATE else self._resampled(frames, rate)
        block[:] = mono[:, None]

    def _resampled(self, frames: int, rate: int) -> Floats:
        self._resampler = self._resampler or soxr.ResampleStream(RATE, rate, 1, quality="MQ")
        while len(self._spare) < frames:
            more = self._resampler.resample_chunk(self.mixer.render(frames))
            self._spare = np.concatenate([self._spare, more])
        ready, self._spare = self._spare[:frames], self._spare[frames:]
        return ready
