"""A tiny speaker model of the WeSpeaker kind: its embedding is how the bands vary together."""

import numpy as np

from voicecheck.measure.networks.graph import Graph


def write(path, *, deaf=False, input_name="feats"):
    g = Graph()
    # Pitch shows as ripple across the low bands, so differences between neighbours bring it out.
    ripple = g.op("MatMul", input_name, np.diff(np.eye(80, dtype=np.float32)[:, :26], 2))
    together = g.op("MatMul", g.op("Transpose", ripple, perm=[0, 2, 1]), ripple)
    apart = 1 - sum(np.eye(24, k=k, dtype=np.float32) for k in (-1, 0, 1))
    flat = g.op("Flatten", g.op("Mul", together, apart * np.float32(not deaf)))
    path.write_bytes(g.serialise([input_name], {"embs": g.op("Add", flat, np.float32(1))}))
    return path
