"""Whisper's encoder as an ONNX graph, built from the published weights.

It takes any length up to 30 s. Whisper itself pads every clip to 30 s, which its decoder needs
and our heads do not.
"""

import numpy as np

from voicecheck.measure.networks.graph import Graph
from voicecheck.measure.networks.transformer import Weights, attention, dense, norm

_ENCODER = "model.encoder."


def encoder(weights: Weights, kept: tuple[int, ...], width: int) -> bytes:
    """From pairs of log-mel frames to the normalised states after each layer in `kept`."""
    g = Graph()
    bands = weights[_ENCODER + "conv1.weight"].shape[1]
    x = g.op("Transpose", g.op("Reshape", "frames", [1, -1, bands]), perm=[0, 2, 1])
    for name, stride in (("conv1", 1), ("conv2", 2)):
        x = g.gelu(g.op("Conv", x, *weights.pair(_ENCODER + name), pads=[1, 1], strides=[stride]))
    frames = g.op("Shape", "frames", start=1, end=2)
    positions = g.op("Slice", weights[_ENCODER + "embed_positions.weight"], [0], frames, [0])
    x = g.op("Add", g.op("Transpose", x, perm=[0, 2, 1]), positions)
    states = []
    for layer in range(max(kept)):
        name = f"{_ENCODER}layers.{layer}."
        normed = norm(g, x, weights, name + "self_attn_layer_norm")
        x = g.op("Add", x, attention(g, normed, weights, name + "self_attn", width))
        wide = dense(g, norm(g, x, weights, name + "final_layer_norm"), weights, name + "fc1")
        x = g.op("Add", x, dense(g, g.gelu(wide), weights, name + "fc2"))
        if layer + 1 in kept:
            states.append(g.op("LayerNormalization", x, np.ones(width, np.float32)))
    return g.serialise(["frames"], {"states": g.op("Concat", *states, axis=2)})
