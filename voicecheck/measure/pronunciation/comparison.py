"""A clip beside a model reading of its sentence: how far apart they are, word by word.

Frames of wav2vec2 are aligned by dynamic time warping on cosine distance, after Bartelds et
al., "Neural representations for modeling variation in speech" (arXiv 2011.12649). Here they
are first projected so that voice and room count for little.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.measure.networks.wav2vec2 import ALPHABET, FRAME_SECONDS
from voicecheck.measure.parameters import Parameters, unit
from voicecheck.measure.sound.speech import RATE, Speech
from voicecheck.measure.words import spoken
from voicecheck.measure.words.alignment import Indices, force_letters, warp

_PEAK_FRAMES = 5
_CHECKED_FRAMES = 300  # A longer sentence is thinned to this for the check of what it says.


def spoken_frames(speech: Speech, frames: int) -> Indices:
    """Pauses are left out: hesitating is not an accent."""
    step = round(FRAME_SECONDS * RATE)
    return np.flatnonzero(speech.active[step // 2 :: step][:frames])


def pooled(states: Floats) -> Floats:
    """What the room is read from."""
    mean, power = states.mean(axis=0), np.einsum("ij,ij->j", states, states) / len(states)
    return np.concatenate([mean, np.sqrt(np.maximum(power - mean**2, 0))])


def project(states: Floats, fitted: Parameters) -> Floats:
    return unit(states @ fitted["projection"] - fitted["centre"] @ fitted["projection"])


def room_penalty(states: Floats, fitted: Parameters) -> float:
    """How much distance this clip's noise and echo add, whatever is said and however well."""
    severity = (pooled(states) - fitted["room_centre"]) @ fitted["room_weights"]
    return float(np.interp(severity, fitted["room_severities"], fitted["room_penalties"]))


def word_edges(log_odds: Floats, text: str) -> Indices:
    """The frame at which each spoken word of a model reading starts, and then its end."""
    letters = spoken.letters(text)
    breaks = np.flatnonzero([letter == " " for letter in letters])
    states = force_letters(log_odds, np.array([ALPHABET.index(letter) for letter in letters]))
    if states is None:
        inner = breaks * len(log_odds) // len(letters)
    else:
        # The recogniser marks each letter briefly, so a word ends between its last and the next.
        inner = (np.searchsorted(states, 2 * breaks) + np.searchsorted(states, 2 * breaks + 3)) // 2
    return np.concatenate([[0], inner, [len(log_odds)]]).astype(np.intp)


@dataclass(frozen=True)
class Comparison:
    distance: float
    spans: Indices  # For each word, its first and last frame in the clip.
    words: Floats  # For each word: mean cost, worst cost, log stretch and log length.
    deviations: Floats


def compare(clip: Floats, model: Floats, edges: Indices) -> Comparison:
    path = warp(clip, model)
    along = 1 - np.einsum("ij,ij->i", clip[path.rows], model[path.columns])
    smooth = np.convolve(along, np.ones(_PEAK_FRAMES) / _PEAK_FRAMES, "same")
    spans, words, deviations = [], [], []
    for start, end in pairwise(np.searchsorted(path.columns, edges)):
        first = min(start, len(along) - 1)
        steps = slice(first, max(end, first + 1))
        rows, columns = path.rows[steps], path.columns[steps]
        own, models = rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1
        spans.append((rows[0], rows[-1]))
        words.append(
            (along[steps].mean(), smooth[steps].max(), np.log(own / models), np.log(models))
        )
        deviations.append((clip[rows] - model[columns]).mean(axis=0))
    return Comparison(path.cost, np.array(spans), np.array(words, np.float32), np.array(deviations))


def word_features(comparisons: list[Comparison], penalty: float) -> Floats:
    by_model = np.array([comparison.words for comparison in comparisons])
    mean, worst, stretch, length = by_model.mean(axis=0).T
    nearest = by_model[:, :, 0].min(axis=0)
    whole = np.full_like(mean, np.mean([comparison.distance for comparison in comparisons]))
    costs = np.array([mean, nearest, worst, whole]) - penalty
    return np.column_stack([*costs, stretch, length, costs[0] * length, np.ones_like(mean)])


def content_features(clip: Floats, model: Floats) -> Floats:
    """Evidence on whether the clip says the sentence, once and to the end.

    A bad reading is far from the model, but still much nearer than it is to the same reading
    with its sounds out of order. A wrong sentence is not.
    """
    stride = math.ceil(len(model) / _CHECKED_FRAMES)
    clip, model = (unit(frames[::stride] - frames.mean(axis=0)) for frames in (clip, model))
    costs, path = 1 - clip @ model.T, warp(clip, model)
    out_of_order = model[::-1].copy(), np.roll(model, len(model) // 2, axis=0)
    jumbled = sum(warp(clip, frames).cost for frames in out_of_order) / 2

    def best_early_end(by_end: Floats) -> float:
        return float(by_end[int(0.3 * len(by_end)) : int(0.7 * len(by_end)) + 1].min())

    stretch = math.log(len(clip) / len(model))
    features = [
        path.cost,
        jumbled,
        (jumbled - path.cost) * math.sqrt(len(model)) / 10,
        best_early_end(path.cost_to_column) - path.cost,
        best_early_end(path.cost_to_row) - path.cost,
        stretch,
        abs(stretch),
        math.log(len(model)),
        costs.min(axis=0).mean(),
        costs.min(axis=1).mean(),
    ]
    return np.array(features, np.float32)


def content_terms(features: Floats, fitted: Parameters) -> Floats:
    """The features and their products, held to the range that the fit has seen."""
    low, high = fitted["content_range"]
    terms = np.append(np.clip(2 * (features - low) / (high - low) - 1, -1, 1), 1)
    return np.outer(terms, terms)[np.triu_indices(len(terms))].astype(np.float32)
