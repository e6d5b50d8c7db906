"""Integer layers stay close to exact ones, on any processor."""

import numpy as np
import pytest
from helpers import READY
from onnx import load_from_string, numpy_helper

from voicecheck.audio.decode import decode
from voicecheck.measure.networks import wav2vec2, whisper
from voicecheck.measure.networks.graph import Graph
from voicecheck.measure.networks.runtime import session
from voicecheck.measure.parameters import unit
from voicecheck.measure.sound.speech import find_speech


def quantised_layer(weight, typical_inputs):
    typical = np.array([typical_inputs.mean(0), np.sqrt((typical_inputs**2).mean(0))])
    graph = Graph()
    product = graph.quantised_linear("x", weight.astype("f4"), None, typical.astype("f4"))
    return graph.serialise(["x"], {"y": product})


def test_quiet_frames_and_small_inputs_survive_beside_large_ones():
    random = np.random.default_rng(0)
    sizes = np.geomspace(1, 100, 64)
    weight = random.normal(size=(32, 64)) / sizes
    frames = (random.normal(size=(50, 64)) * sizes * np.geomspace(0.001, 1, 50)[:, None]).astype(
        "f4"
    )
    (quantised,) = session(quantised_layer(weight, frames)).run(None, {"x": frames})
    exact = frames @ weight.T
    assert (np.linalg.norm(quantised - exact, axis=1) / np.linalg.norm(exact, axis=1)).max() < 0.03


@pytest.mark.parametrize("centre", [-3, 0, 3])
def test_no_pair_of_products_overflows_sixteen_bits(centre):
    weight = np.random.default_rng(1).normal(centre, size=(200, 64))
    constants = load_from_string(quantised_layer(weight, np.ones((2, 64)))).graph.initializer
    (integers,) = (a for a in map(numpy_helper.to_array, constants) if a.dtype == np.int8)
    pairs = integers.astype(int).reshape(32, 2, 200)
    assert 255 * pairs.clip(min=0).sum(axis=1).max() < 2**15
    assert 255 * pairs.clip(max=0).sum(axis=1).min() >= -(2**15)


def test_the_quantised_networks_hear_like_the_whole_ones(demo_folder):
    samples = find_speech(decode(demo_folder / f"clones/{READY}/s01.wav")).samples
    quantised, exact = (unit(whisper.states(samples, quantised=q)) for q in (True, False))
    assert (quantised * exact).sum(axis=1).mean() > 0.995
    quantised, exact = (wav2vec2.letters(samples, quantised=q) for q in (True, False))
    assert wav2vec2.transcript(quantised) == wav2vec2.transcript(exact) != ""
