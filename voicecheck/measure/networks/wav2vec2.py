"""wav2vec2, the recogniser that gives a second opinion on words in doubt."""

import io
import logging
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicecheck.audio.clip import Floats
from voicecheck.measure import parameters
from voicecheck.measure.networks.prepared import prepared, run_in_parts
from voicecheck.measure.networks.runtime import hub_file, once, session

log = logging.getLogger(__name__)

REPOSITORY = "facebook/wav2vec2-base-960h"
# The order of the model's vocab.json: 0 is the blank, and a space stands for its word break.
ALPHABET = "\0\1\2\3 etaonihsrdlumwcfgypbvk'xjqz"

_GRAPH_VERSION = 4  # Raise it whenever the graphs' numbers change.
_PATCHES_PER_FRAME, _PATCH_OVERHANG = 64, 15
_CONVOLVED_AT_ONCE = 16  # Frames. More would fall out of the processor's cache.


def name(*, quantised: bool = True) -> str:
    precision = parameters.version("wav2vec2-calibration") if quantised else "fp32"
    return f"wav2vec2-{_GRAPH_VERSION}.{precision}"


def letters(samples: Floats, *, quantised: bool = True) -> Floats:
    """For each 20 ms of 16 kHz speech, the log probability of each letter of ALPHABET."""
    return _load(quantised).letters(samples)


def transcript(log_odds: Floats) -> str:
    """The likeliest letter of each frame, as text."""
    runs = groupby(log_odds.argmax(axis=1))
    return " ".join("".join(ALPHABET[i] for i, _ in runs if ALPHABET[i].isprintable()).split())


class _Recogniser:
    def __init__(self, parts: dict[str, bytes]) -> None:
        self._filters = np.load(io.BytesIO(parts["filters"]))
        self._convolutions, self._layers = session(parts["convolutions"]), session(parts["layers"])

    def letters(self, samples: Floats) -> Floats:
        return run_in_parts(self._layers, self._convolve(samples))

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


@once
def _load(quantised: bool) -> _Recogniser:
    def build() -> Iterator[tuple[str, bytes]]:
        from voicecheck.measure.networks import wav2vec2_graphs as graphs
        from voicecheck.measure.networks.transformer import Weights

        calibration = parameters.load("wav2vec2-calibration") if quantised else None
        weights = Weights(str(hub_file(REPOSITORY, "model.safetensors")), calibration)
        log.info("Preparing the word checker (first use only)")
        np.save(filters := io.BytesIO(), graphs.first_filters(weights))
        yield "filters", filters.getvalue()
        yield "convolutions", graphs.convolutions(weights)
        yield "layers", graphs.letters(weights)

    return _Recogniser(prepared(name(quantised=quantised), build))
