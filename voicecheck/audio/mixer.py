"""What is played next. Every start, stop and switch is a short fade, so none clicks."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.audio.sound import RATE, Sound

_FADE = round(0.008 * RATE)
_BETWEEN_CUES = round(0.3 * RATE)
_BETWEEN_LOOPS = round(0.15 * RATE)


@dataclass(frozen=True, eq=False)
class Cue:
    """A part of a sound to play, once or in a loop. Times are in seconds."""

    tag: object  # Whatever tells the caller which this is.
    sound: Sound
    gain: float
    start: float = 0.0
    end: float | None = None
    loop_from: float | None = None


class _Playing:
    def __init__(self, cue: Cue, start: float, delay: int = 0) -> None:
        self.cue, self._length = cue, len(cue.sound.clip.samples)
        self._end = self._length if cue.end is None else min(self._length, round(cue.end * RATE))
        self._first = min(round(start * RATE), self._end)
        self.at = self._first - delay
        self._stop_at: int | None = None

    @property
    def ended(self) -> bool:
        return self.at >= min(self._end, self._end if self._stop_at is None else self._stop_at)

    @property
    def seconds(self) -> float:
        return max(self.at, self._first) / RATE

    def fade_out(self) -> None:
        self._stop_at = self.at + _FADE

    def add_to(self, block: Floats) -> None:
        begin, end = max(self.at, self._first), min(self.at + len(block), self._end)
        if begin < end:
            times = np.arange(begin, end, dtype=np.float32)
            # A clip's own ending is left whole. Only an ending that we make is faded.
            cuts = [self._stop_at, self._end if self._end < self._length else None]
            ramp = times - self._first + 1
            for cut in filter(None, cuts):
                ramp = np.minimum(ramp, cut - times)
            gain = self.cue.gain * np.clip(ramp / _FADE, 0, 1)
            block[begin - self.at : end - self.at] += self.cue.sound.clip.samples[begin:end] * gain
        self.at += len(block)


class Mixer:
    """Turns cues into samples. `render` is for the device's thread, the rest for the caller's."""

    def __init__(self) -> None:
        self._orders: deque[Sequence[Cue]] = deque()
        self._queue: deque[Cue] = deque()
        self._current: _Playing | None = None
        self._fading: list[_Playing] = []
        self.heard: dict[object, float] = {}  # Seconds played, by tag.

    def play(self, cues: Sequence[Cue]) -> None:
        """Play these in turn, in place of whatever is playing. With none, stop."""
        self._orders.append(cues)

    def now(self) -> tuple[Cue, float] | None:
        """The cue that is playing, and how many seconds into its sound."""
        if orders := list(self._orders):
            return (orders[-1][0], orders[-1][0].start) if orders[-1] else None
        current = self._current
        return (current.cue, current.seconds) if current else None

    def render(self, frames: int) -> Floats:
        """The next block of samples."""
        while self._orders:
            self._obey(self._orders[0])
            self._orders.popleft()  # Only now, so that `now` never sees a gap between the two.
        block = np.zeros(frames, np.float32)
        for fading in self._fading:
            fading.add_to(block)
        self._fading = [fading for fading in self._fading if not fading.ended]
        if current := self._current:
            before = current.seconds
            current.add_to(block)
            self.heard[current.cue.tag] = (
                self.heard.get(current.cue.tag, 0.0) + current.seconds - before
            )
            if current.ended:
                self._current = self._after(current.cue)
        return block

    def _obey(self, cues: Sequence[Cue]) -> None:
        if self._current:
            self._current.fade_out()
            self._fading.append(self._current)
        self._queue = deque(cues[1:])
        self._current = _Playing(cues[0], cues[0].start) if cues else None

    def _after(self, cue: Cue) -> _Playing | None:
        if cue.loop_from is not None:
            return _Playing(cue, cue.loop_from, _BETWEEN_LOOPS)
        if self._queue:
            following = self._queue.popleft()
            return _Playing(following, following.start, _BETWEEN_CUES)
        return None
