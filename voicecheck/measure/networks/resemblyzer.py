"""Resemblyzer's speaker encoder, run from the weights in its package.

Its own code is never imported: that needs torch, librosa and a `webrtcvad` that no longer
imports. `benchmarks/precision` compares the embeddings with the original's.
"""

import pickle
from collections import OrderedDict
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicecheck.audio.clip import Floats
from voicecheck.measure.networks.runtime import once, packaged_file, session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_FFT, _HOP, _BANDS = 400, 160, 40


def mel_frames(samples: Floats) -> Floats:
    """100 frames a second of Slaney mel power (not its logarithm), from 16 kHz samples."""
    frames = sliding_window_view(np.pad(samples, _FFT // 2), _FFT)[::_HOP]
    window = np.hanning(_FFT + 1)[:-1].astype(np.float32)
    spectra = (np.fft.rfft(frames[i : i + 512] * window) for i in range(0, len(frames), 512))
    return np.vstack([(s.real**2 + s.imag**2) @ _mel_filters() for s in spectra], dtype=np.float32)


def run(windows: Floats) -> tuple[Floats, Floats]:
    """For each frame of each window of mel frames: the embedding so far, and the first layer.

    Resemblyzer's own embedding of a window is the one at its last frame.
    """
    embeddings, first = _encoder().run(None, {"mels": windows.transpose(1, 0, 2).copy()})
    return embeddings, first


@cache
def _mel_filters() -> Floats:
    step = np.log(6.4) / 27  # Linear up to 1 kHz, which is mel 15, and logarithmic above.
    mels = np.linspace(0, 15 + np.log(8) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.linspace(0, 8000, _FFT // 2 + 1)
    triangles = [
        np.interp(hertz, edges[band : band + 3], [0, 2 / (edges[band + 2] - edges[band]), 0])
        for band in range(_BANDS)
    ]
    return np.array(triangles, np.float32).T


@once
def _encoder() -> "InferenceSession":
    from voicecheck.measure.networks.graph import Graph

    weights = _read_weights()

    def gates(name: str) -> Floats:
        # torch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
        parts = np.split(weights["lstm." + name], 4)
        return np.concatenate([parts[i] for i in (0, 3, 1, 2)])[None]

    g = Graph()
    layers = ["mels"]
    for layer in range(3):
        bias = np.hstack([gates(f"bias_ih_l{layer}"), gates(f"bias_hh_l{layer}")])
        matrices = gates(f"weight_ih_l{layer}"), gates(f"weight_hh_l{layer}")
        states = g.op("LSTM", layers[-1], *matrices, bias, hidden_size=256)
        layers.append(g.op("Squeeze", states, [1]))
    x = g.op("Relu", g.linear(layers[-1], weights["linear.weight"], weights["linear.bias"]))
    outputs = {"embeddings": g.op("LpNormalization", x), "first": layers[1]}
    return session(g.serialise(["mels"], outputs))


class _Checkpoint(pickle.Unpickler):
    """Reads torch's legacy format, with each tensor as (storage key, offset, shape)."""

    def find_class(self, module: str, name: str) -> Any:
        return {
            "OrderedDict": OrderedDict,
            "FloatStorage": None,
            "_rebuild_tensor_v2": lambda key, offset, shape, *_: (key, offset, shape),
        }[name]

    def persistent_load(self, pid: Any) -> Any:
        return pid[2]


def _read_weights() -> dict[str, Floats]:
    with packaged_file("resemblyzer", "resemblyzer/pretrained.pt").open("rb") as file:
        *_, checkpoint, keys = (_Checkpoint(file).load() for _ in range(5))
        storage = {
            key: np.frombuffer(file.read(4 * int.from_bytes(file.read(8), "little")), "<f4")
            for key in keys
        }
    return {
        name: storage[key][offset : offset + int(np.prod(shape))].reshape(shape)
        for name, (key, offset, shape) in checkpoint["model_state"].items()
    }
