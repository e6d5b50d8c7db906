"""Resemblyzer's speaker encoder, run from the weights in its package.

Its own code is never imported: that needs torch, librosa and a `webrtcvad` that no longer
imports. `benchmarks/precision` compares the embeddings with the original's.
"""

import pickle
from collections import OrderedDict
from typing import TYPE_CHECKING, Any

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.measure.networks.runtime import once, packaged_file, session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

BANDS = 40


def run(windows: Floats) -> tuple[Floats, Floats]:
    """For each frame of each window of mel frames: the embedding so far, and the first layer.

    Resemblyzer's own embedding of a window is the one at its last frame.
    """
    embeddings, first = _encoder().run(None, {"mels": windows.transpose(1, 0, 2).copy()})
    return embeddings, first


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
