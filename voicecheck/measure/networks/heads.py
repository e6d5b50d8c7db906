"""The small networks that we fit on Whisper's states. `benchmarks/lab/heads.py` trains them."""

from itertools import count, takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicecheck.audio.clip import Floats
from voicecheck.measure.parameters import Parameters


def run(fitted: Parameters, head: str, frames: Floats) -> Floats:
    """Convolutions over time with ReLU between them. Kernels are (inputs, taps, outputs)."""
    for layer in takewhile(lambda n: f"{head}.{n}.kernel" in fitted, count()):
        kernel = fitted[f"{head}.{layer}.kernel"]
        if layer:
            frames = np.maximum(frames, 0)
        if (taps := kernel.shape[1]) > 1:
            padded = np.pad(frames, ((taps // 2, taps // 2), (0, 0)))
            frames = sliding_window_view(padded, taps, axis=0).reshape(len(frames), -1)
        frames = frames @ kernel.reshape(-1, kernel.shape[2]) + fitted[f"{head}.{layer}.bias"]
    return frames


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    found: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return found


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)
