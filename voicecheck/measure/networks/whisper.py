"""Whisper-base's encoder: 16 kHz speech to 50 frames a second of hidden states."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.measure import parameters
from voicecheck.measure.networks.mel import mel_frames
from voicecheck.measure.networks.prepared import prepared, run_in_parts
from voicecheck.measure.networks.runtime import hub_file, once, session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

log = logging.getLogger(__name__)

REPOSITORY = "openai/whisper-base"
LAYERS = (2, 4, 5, 6)
WIDTH = 512
_BANDS = 80
_GRAPH_VERSION = 1  # Raise it whenever the graph's numbers change.


def name(*, quantised: bool = True) -> str:
    precision = parameters.version("whisper-calibration") if quantised else "fp32"
    return f"whisper-{_GRAPH_VERSION}.{precision}"


def log_mel(samples: Floats) -> Floats:
    """Whisper's input: 80 bands in a range of 80 dB, for a whole number of 20 ms frames."""
    levels = np.log10(np.maximum(mel_frames(samples, _BANDS), 1e-10))
    scaled: Floats = (np.maximum(levels, levels.max() - 8) + 4) / 4
    return scaled[: len(scaled) // 2 * 2]


def states(samples: Floats, *, quantised: bool = True) -> Floats:
    """For each frame, the hidden states after each of LAYERS, side by side."""
    return run_in_parts(_encoder(quantised), log_mel(samples).reshape(-1, 2 * _BANDS))


@once
def _encoder(quantised: bool) -> "InferenceSession":
    def build() -> Iterator[tuple[str, bytes]]:
        from voicecheck.measure.networks.transformer import Weights
        from voicecheck.measure.networks.whisper_graph import encoder

        calibration = parameters.load("whisper-calibration") if quantised else None
        weights = Weights(str(hub_file(REPOSITORY, "model.safetensors")), calibration)
        log.info("Preparing the pronunciation model (first use only)")
        yield "encoder", encoder(weights, LAYERS, WIDTH)

    return session(prepared(name(quantised=quantised), build)["encoder"])
