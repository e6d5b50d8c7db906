"""The speech check that stands before every scorer.

Silence, hiss and tones all give a speaker encoder a plausible answer, so nothing is scored
until Silero VAD has found enough speech. Trimming and levelling here are what make padded and
quiet files score like clean ones.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicecheck.audio.clip import Clip, Floats
from voicecheck.measure.networks.runtime import once, packaged_file, session
from voicecheck.support.errors import NoSpeech

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

RATE = 16_000
MINIMUM_SECONDS = 1.0
_FRAME = 320
_BLOCK, _CONTEXT = 512, 64
_BLOCKS_AT_ONCE = 256
_MARGIN_BLOCKS = 2  # The detector is late for soft onsets and early for soft endings.
_FEWEST_BLOCKS = 8
_LEVEL = 0.05
_SILENT = 1e-5


@dataclass(frozen=True, eq=False)
class Speech:
    """A clip from its first speech to its last, at 16 kHz and one level."""

    samples: Floats
    active: NDArray[np.bool_]  # Per sample: false in a pause.
    start: float  # Seconds into the original clip.
    file_rate: int = RATE  # The rate that the original stated.

    @property
    def seconds(self) -> float:
        return float(self.active.sum()) / RATE

    @property
    def clip(self) -> Clip:
        return Clip(self.samples, RATE)

    def frames(self, number: int) -> NDArray[np.bool_]:
        """For each of the networks' 20 ms frames, whether it is speech and not a pause."""
        return self.active[
            np.minimum(np.arange(number) * _FRAME + _FRAME // 2, len(self.active) - 1)
        ]

    def part(self, frames: slice) -> "Speech":
        """The speech of some of those frames."""
        missing = max(frames.stop * _FRAME - len(self.samples), 0)
        own = slice(frames.start * _FRAME, frames.stop * _FRAME)
        samples, active = (
            np.pad(self.samples[own], (0, missing)),
            np.pad(self.active[own], (0, missing)),
        )
        start = self.start + frames.start * _FRAME / RATE
        return replace(self, samples=_levelled(samples, active), active=active, start=start)

    def heard_as(self, altered: Clip) -> "Speech":
        """The same speech after a change that keeps its timing, such as a room."""
        return replace(self, samples=_levelled(altered.samples, self.active))


def find_speech(clip: Clip, *, at_least: float = MINIMUM_SECONDS) -> Speech:
    """Trim and level a clip and mark its pauses, or raise NoSpeech."""
    if clip.peak < _SILENT:
        raise NoSpeech("the clip is silent")
    samples = clip.at_rate(RATE).samples
    # Digital silence goes first, so that padding cannot shift the detector's blocks.
    sounding = np.flatnonzero(np.abs(samples) > 1e-3 * clip.peak)
    if len(sounding) < _BLOCK:
        raise NoSpeech("no speech was found, only a moment of sound")
    samples = samples[sounding[0] : sounding[-1] + 1]
    samples = samples - samples.mean()
    loud = np.percentile(Clip(samples, RATE).frame_levels(_BLOCK / RATE), 95)
    spoken = _speech_probabilities(samples * (0.1 / max(float(loud), _SILENT))) > 0.5
    # The onset of a tone can pass for a moment of speech.
    if spoken.sum() < (_FEWEST_BLOCKS if at_least else 1):
        raise NoSpeech("no speech was found, only noise, a tone or music")
    widened = sliding_window_view(np.pad(spoken, _MARGIN_BLOCKS), 2 * _MARGIN_BLOCKS + 1).any(1)
    active = np.repeat(widened, _BLOCK)[: len(samples)]
    require_speech(active.sum() / RATE, at_least)
    first, last = np.flatnonzero(active)[[0, -1]]
    samples, active = samples[first : last + 1], active[first : last + 1]
    return Speech(_levelled(samples, active), active, float(sounding[0] + first) / RATE, clip.rate)


def require_speech(seconds: float, at_least: float = MINIMUM_SECONDS) -> None:
    if seconds < at_least:
        found = np.floor(seconds * 10) / 10
        raise NoSpeech(f"only {found:.1f} s of speech was found, and {at_least:g} s is needed")


def _levelled(samples: Floats, active: NDArray[np.bool_]) -> Floats:
    return samples * (_LEVEL / float(np.sqrt(np.square(samples[active]).mean())))


@once
def _detector() -> "InferenceSession":
    return session(packaged_file("silero-vad", "silero_vad/data/silero_vad_16k_sequence.onnx"))


def _speech_probabilities(samples: Floats) -> Floats:
    padded = np.pad(samples, (_CONTEXT, -len(samples) % _BLOCK))
    blocks = sliding_window_view(padded, _CONTEXT + _BLOCK)[::_BLOCK]
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    found = []
    for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
        inputs = {"input": blocks[start : start + _BLOCKS_AT_ONCE].copy(), "h": hidden, "c": cell}
        probabilities, hidden, cell = _detector().run(["speech_probs", "hn", "cn"], inputs)
        found.append(probabilities.ravel())
    return np.concatenate(found)
