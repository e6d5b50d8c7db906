"""wav2vec2-base as two ONNX graphs, built from the published weights.

The convolutions are written as matrix products over time-major frames, so that they run in
integers like the rest. `benchmarks/precision` compares the result with transformers'.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicecheck.measure.networks.graph import Graph
from voicecheck.measure.networks.transformer import Weights, attention, dense, norm

_CONVOLUTION = "wav2vec2.feature_extractor.conv_layers."
_WIDTH = 768
_END = 2**30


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


def letters(weights: Weights) -> bytes:
    """From the convolutions to the letters' log probabilities."""
    g = Graph()
    x = norm(g, "frames", weights, "wav2vec2.feature_projection.layer_norm")
    x = g.linear(x, *weights.pair("wav2vec2.feature_projection.projection"))
    x = norm(g, g.op("Add", x, _positions(g, x, weights)), weights, "wav2vec2.encoder.layer_norm")
    for layer in range(12):
        name = f"wav2vec2.encoder.layers.{layer}."
        x = g.op("Add", x, attention(g, x, weights, name + "attention", _WIDTH))
        x = norm(g, x, weights, name + "layer_norm")
        wide = g.gelu(dense(g, x, weights, name + "feed_forward.intermediate_dense"))
        x = g.op("Add", x, dense(g, wide, weights, name + "feed_forward.output_dense"))
        x = norm(g, x, weights, name + "final_layer_norm")
    found = g.op("LogSoftmax", g.linear(x, *weights.pair("lm_head")))
    return g.serialise(["frames"], {"letters": found})


def _positions(g: Graph, x: str, weights: Weights) -> str:
    name = "wav2vec2.encoder.pos_conv_embed.conv."
    direction = weights[name + "weight_v"]
    length = np.sqrt(np.square(direction).sum(axis=(0, 1), keepdims=True))
    kernel = weights[name + "weight_g"] * direction / length
    by_channel = g.op("Transpose", x, perm=[0, 2, 1])
    mixed = g.op("Conv", by_channel, kernel, weights[name + "bias"], group=16, pads=[64, 63])
    return g.gelu(g.op("Transpose", mixed, perm=[0, 2, 1]))
