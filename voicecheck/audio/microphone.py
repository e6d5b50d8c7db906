"""The microphone. Its callback only copies; whoever owns it pulls the samples on a timer."""

from collections import deque

import numpy as np

from voicecheck.audio.clip import Clip, Floats
from voicecheck.audio.devices import Stream

_RATE = 48_000
_RECENT_SECONDS = 4
_MUTED_SECONDS = 1.5
MUTED = (
    "The microphone gives pure silence. It is muted, or voicecheck has no permission to use it "
    "(on macOS: System Settings, Privacy & Security, Microphone)."
)


class Microphone:
    def __init__(self, name: str | None) -> None:
        self._blocks: deque[Floats] = deque()
        self._recent = np.zeros(0, np.float32)
        self._zeros = 0
        self.stream = Stream(
            "input", name, lambda block, _: self._blocks.append(block.copy()), _RATE
        )

    def pull(self) -> Floats:
        """Everything heard since the last pull."""
        blocks = [self._blocks.popleft().mean(axis=1) for _ in range(len(self._blocks))]
        if not blocks:
            return np.zeros(0, np.float32)
        samples = np.concatenate(blocks)
        self._recent = np.concatenate([self._recent, samples])[
            -_RECENT_SECONDS * self.stream.rate :
        ]
        self._zeros = 0 if samples.any() else self._zeros + len(samples)
        return samples

    def recent(self, seconds: float = _RECENT_SECONDS) -> Clip:
        """The last seconds, led by silence while the stream is younger than that."""
        rate = self.stream.rate or _RATE
        tail = self._recent[-round(seconds * rate) :]
        return Clip(np.pad(tail, (round(seconds * rate) - len(tail), 0)), rate)

    @property
    def muted(self) -> bool:
        """A live microphone always hisses a little. Exact zeros come with no error."""
        return self._zeros > _MUTED_SECONDS * self.stream.rate
