"""wav2vec2-base as three ONNX graphs, built from the published weights.

The convolutions are written as matrix products over time-major frames, so that they run in
integers like the rest. `benchmarks/precision` compares the result with transformers'.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicecheck.measure.networks.graph import MICROSOFT, Graph
from voicecheck.measure.parameters import Parameters

_CONVOLUTION = "wav2vec2.feature_extractor.conv_layers."
_WIDTH = 768
_END = 2**30


class Weights:
    """Reads one tensor at a time, so the full-precision model is never all in memory.

    `calibration` says what each layer typically hears. Without it nothing is rounded or left out.
    """

    def __init__(self, path: str, calibration: Parameters | None) -> None:
        self._path, self.calibration = path, calibration

    def __getitem__(self, name: str) -> NDArray[Any]:
        from safetensors import safe_open

        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(name))

    def pair(self, layer: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self[layer + ".weight"], self[layer + ".bias"]


def first_filters(weights: Weights) -> NDArray[Any]:
    """Per channel: ten taps, then the gain and the bias of its normalisation."""
    taps = weights[_CONVOLUTION + "0.conv.weight"][:, 0]
    filters = np.column_stack([taps, *weights.pair(_CONVOLUTION + "0.layer_norm")])
    return filters[weights.calibration["kept"].astype(int)] if weights.calibration else filters


def convolutions(weights: Weights) -> bytes:
    g = Graph()
    x = g.gelu(g.op("MatMul", "patches", "filters"))
    for layer in range(1, 7):
        name = f"{_CONVOLUTION}{layer}.conv"
        kernel = weights[name + ".weight"].transpose(0, 2, 1)
        if layer == 1 and weights.calibration:
            # Ten samples cannot fill 512 channels: those left out follow from those kept.
            kernel = kernel @ weights.calibration["all_from_kept"].T
        outputs, taps, channels = kernel.shape
        if taps == 3:
            pairs = g.op("Reshape", g.op("Slice", x, [0], [-1], [0]), [-1, 2 * channels])
            x = g.op("Concat", pairs, g.op("Slice", x, [2], [_END], [0], [2]), axis=1)
        else:
            x = g.op("Reshape", x, [-1, 2 * channels])
        matrix = kernel.reshape(outputs, -1)
        # Rounding the first of these would move a ratio as much as all other rounding together.
        if weights.calibration and layer > 1:
            x = g.gelu(
                g.quantised_linear(x, matrix, None, np.tile(weights.calibration[name], taps))
            )
        else:
            x = g.gelu(g.linear(x, matrix))
    return g.serialise(["patches", "filters"], {"features": x})


def lower_layers(weights: Weights, kept: tuple[int, ...]) -> bytes:
    """From the convolutions to the hidden states after each layer in `kept`, side by side."""
    g = Graph()
    x = _norm(g, "frames", weights, "wav2vec2.feature_projection.layer_norm")
    x = g.linear(x, *weights.pair("wav2vec2.feature_projection.projection"))
    x = g.op("Add", x, _positions(g, x, weights))
    states = [_norm(g, x, weights, "wav2vec2.encoder.layer_norm")]
    for layer in range(max(kept)):
        states.append(_layer(g, states[-1], weights, layer))
    return g.serialise(["frames"], {"states": g.op("Concat", *(states[n] for n in kept), axis=2)})


def upper_layers(weights: Weights, first: int) -> bytes:
    """From the hidden states after `first` layers to the letters' log probabilities."""
    g = Graph()
    x = "frames"
    for layer in range(first, 12):
        x = _layer(g, x, weights, layer)
    letters = g.op("LogSoftmax", g.linear(x, *weights.pair("lm_head")))
    return g.serialise(["frames"], {"letters": letters})


def _layer(g: Graph, x: str, weights: Weights, number: int) -> str:
    name = f"wav2vec2.encoder.layers.{number}."
    packed = _dense(g, x, weights, *(f"{name}attention.{part}_proj" for part in "qkv"))
    split = [g.op("Slice", packed, [_WIDTH * i], [_WIDTH * (i + 1)], [2]) for i in range(3)]
    attended = g.op("MultiHeadAttention", *split, num_heads=12, domain=MICROSOFT)
    x = g.op("Add", x, _dense(g, attended, weights, name + "attention.out_proj"))
    x = _norm(g, x, weights, name + "layer_norm")
    wide = g.gelu(_dense(g, x, weights, name + "feed_forward.intermediate_dense"))
    x = g.op("Add", x, _dense(g, wide, weights, name + "feed_forward.output_dense"))
    return _norm(g, x, weights, name + "final_layer_norm")


def _norm(g: Graph, x: str, weights: Weights, name: str) -> str:
    return g.op("LayerNormalization", x, *weights.pair(name))


def _dense(g: Graph, x: str, weights: Weights, *names: str) -> str:
    """Layers that share an input, side by side."""
    weight, bias = map(np.concatenate, zip(*map(weights.pair, names), strict=True))
    if weights.calibration:
        return g.quantised_linear(x, weight, bias, weights.calibration[names[0]])
    return g.linear(x, weight, bias)


def _positions(g: Graph, x: str, weights: Weights) -> str:
    name = "wav2vec2.encoder.pos_conv_embed.conv."
    direction = weights[name + "weight_v"]
    length = np.sqrt(np.square(direction).sum(axis=(0, 1), keepdims=True))
    kernel = weights[name + "weight_g"] * direction / length
    by_channel = g.op("Transpose", x, perm=[0, 2, 1])
    mixed = g.op("Conv", by_channel, kernel, weights[name + "bias"], group=16, pads=[64, 63])
    return g.gelu(g.op("Transpose", mixed, perm=[0, 2, 1]))
