"""The recogniser: 16 kHz speech to 50 frames a second of hidden states and letter odds."""

import io
import logging
import math
import zipfile
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicecheck.audio.clip import Floats
from voicecheck.measure import parameters
from voicecheck.measure.networks.runtime import hub_file, once, session
from voicecheck.measure.sound.speech import Speech
from voicecheck.support.files import replacing
from voicecheck.support.places import cache_folder

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

log = logging.getLogger(__name__)

REPOSITORY = "facebook/wav2vec2-base-960h"
# The order of the model's vocab.json: 0 is the blank, and a space stands for its word break.
ALPHABET = "\0\1\2\3 ETAONIHSRDLUMWCFGYPBVK'XJQZ"
LAYERS = (4, 6)
FRAME_SECONDS = 0.02

_GRAPH_VERSION = 3  # Raise it whenever the graphs' numbers change.
_PATCHES_PER_FRAME, _PATCH_OVERHANG = 64, 15
_CONVOLVED_AT_ONCE = 16  # Frames. More would fall out of the processor's cache.
# Attention costs the square of its length, so long clips are heard in overlapping parts.
_PART_FRAMES, _CONTEXT_FRAMES = 300, 25


class Recogniser:
    """Scoring needs only the lower six layers. The rest load when letters are asked for."""

    def __init__(self, bundle: Path) -> None:
        self._bundle = bundle
        with zipfile.ZipFile(bundle) as parts:
            self._filters = np.load(io.BytesIO(parts.read("filters")))
            self._convolutions = session(parts.read("convolutions"))
            self._lower = session(parts.read("lower"))
        self._upper = once(self._load_upper)
        self._recent: WeakKeyDictionary[Speech, Floats] = WeakKeyDictionary()

    def states(self, speech: Speech) -> Floats:
        """For each frame, the hidden states after LAYERS, side by side."""
        if speech not in self._recent:
            self._recent[speech] = _run_in_parts(self._lower, self._convolve(speech.samples))
        return self._recent[speech]

    def letters(self, speech: Speech) -> Floats:
        """For each frame, the log probability of each letter of ALPHABET."""
        last = np.split(self.states(speech), len(LAYERS), axis=1)[-1]
        return _run_in_parts(self._upper(), last)

    def transcribe(self, speech: Speech) -> str:
        runs = groupby(self.letters(speech).argmax(axis=1))
        return " ".join("".join(ALPHABET[i] for i, _ in runs if ALPHABET[i].isprintable()).split())

    def _load_upper(self) -> "InferenceSession":
        with zipfile.ZipFile(self._bundle) as parts:
            return session(parts.read("upper"))

    def _convolve(self, samples: Floats) -> Floats:
        standard = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        patches = sliding_window_view(standard, 10)[::5]
        # The first layer normalises each channel over the whole clip. Folding that into its
        # filters lets the rest run in short pieces, with the same result.
        taps, gain, bias = self._filters[:, :10], self._filters[:, 10], self._filters[:, 11]
        blocks = (patches[i : i + 8192].astype(float) for i in range(0, len(patches), 8192))
        mean = patches.mean(axis=0, dtype=float)
        covariance = sum(block.T @ block for block in blocks) / len(patches) - np.outer(mean, mean)
        scaled = taps * (gain / np.sqrt(((taps @ covariance) * taps).sum(axis=1) + 1e-5))[:, None]
        filters = np.vstack([scaled.T, bias - scaled @ mean]).astype(np.float32)
        frames = (len(patches) - _PATCH_OVERHANG) // _PATCHES_PER_FRAME
        pieces = []
        for start in range(0, frames, _CONVOLVED_AT_ONCE):
            end = min(start + _CONVOLVED_AT_ONCE, frames) * _PATCHES_PER_FRAME + _PATCH_OVERHANG
            piece = patches[start * _PATCHES_PER_FRAME : end]
            with_ones = np.column_stack([piece, np.ones(len(piece), np.float32)])
            inputs = {"patches": with_ones, "filters": filters}
            pieces.append(self._convolutions.run(None, inputs)[0])
        return np.concatenate(pieces)


def _run_in_parts(layers: "InferenceSession", frames: Floats) -> Floats:
    edges = np.linspace(0, len(frames), math.ceil(len(frames) / _PART_FRAMES) + 1).astype(int)
    whole = None
    for start, end in pairwise(edges):
        first = max(0, start - _CONTEXT_FRAMES)
        (heard,) = layers.run(None, {"frames": frames[None, first : end + _CONTEXT_FRAMES].copy()})
        if whole is None:
            whole = np.empty((len(frames), heard.shape[2]), np.float32)
        whole[start:end] = heard[0, start - first : end - first]
    assert whole is not None
    return whole


def recogniser_name(*, quantised: bool) -> str:
    return f"wav2vec2-{_GRAPH_VERSION}.{parameters.version('calibration') if quantised else 'fp32'}"


def recogniser(*, quantised: bool = True) -> Recogniser:
    # A cache tells a default from the same value spelled out, and would load the model twice.
    return _load(quantised)


@once
def _load(quantised: bool) -> Recogniser:
    bundle = cache_folder() / "models" / f"{recogniser_name(quantised=quantised)}.zip"
    if not _intact(bundle):
        _build(bundle, quantised)
    return Recogniser(bundle)


def _intact(bundle: Path) -> bool:
    try:
        with zipfile.ZipFile(bundle) as parts:
            return parts.testzip() is None
    except (OSError, zipfile.BadZipFile):
        return False


def _build(bundle: Path, quantised: bool) -> None:
    from voicecheck.measure.networks import wav2vec2_graphs as graphs

    calibration = parameters.load("calibration") if quantised else None
    weights = graphs.Weights(str(hub_file(REPOSITORY, "model.safetensors")), calibration)
    log.info("Preparing the pronunciation model (first use only)")
    with replacing(bundle) as draft, zipfile.ZipFile(draft, "w") as parts:
        with parts.open("filters", "w") as filters:
            np.save(filters, graphs.first_filters(weights))
        parts.writestr("convolutions", graphs.convolutions(weights))
        parts.writestr("lower", graphs.lower_layers(weights, LAYERS))
        parts.writestr("upper", graphs.upper_layers(weights, LAYERS[-1]))
