"""The layers that Whisper and wav2vec2 have in common, built from published weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicecheck.measure.networks.graph import MICROSOFT, Graph
from voicecheck.measure.parameters import Parameters

_HEAD_WIDTH = 64


class Weights:
    """Reads one tensor at a time, so the full-precision model is never all in memory.

    `calibration` says what each layer typically hears. Without it nothing is quantised or left out.
    """

    def __init__(self, path: str, calibration: Parameters | None) -> None:
        self._path, self.calibration = path, calibration

    def __getitem__(self, name: str) -> NDArray[Any]:
        from safetensors import safe_open

        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(name))

    def pair(self, layer: str) -> tuple[NDArray[Any], NDArray[Any]]:
        """A layer's weight and bias."""
        weight = self[layer + ".weight"]
        # A bias on the keys cancels in the softmax, and Whisper has none.
        bias = np.zeros(len(weight), "f4") if layer.endswith("k_proj") else self[layer + ".bias"]
        return weight, bias


def norm(g: Graph, x: str, weights: Weights, name: str) -> str:
    return g.op("LayerNormalization", x, *weights.pair(name))


def dense(g: Graph, x: str, weights: Weights, *names: str) -> str:
    """Linear layers that share an input, side by side."""
    weight, bias = map(np.concatenate, zip(*map(weights.pair, names), strict=True))
    if weights.calibration:
        return g.quantised_linear(x, weight, bias, weights.calibration[names[0]])
    return g.linear(x, weight, bias)


def attention(g: Graph, x: str, weights: Weights, name: str, width: int) -> str:
    """Multi-head self-attention, with its projections."""
    packed = dense(g, x, weights, *(f"{name}.{part}_proj" for part in "qkv"))
    split = [g.op("Slice", packed, [width * i], [width * (i + 1)], [2]) for i in range(3)]
    heads = g.op("MultiHeadAttention", *split, num_heads=width // _HEAD_WIDTH, domain=MICROSOFT)
    return dense(g, heads, weights, name + ".out_proj")
