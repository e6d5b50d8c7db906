"""How native a clip's accent is, from the encoder's states and its aligned phones.

Two estimates are added. *Nativeness* is a classifier's belief, frame by frame, that the speaker
is a native of any standard accent; it tells a light accent from none. *Accuracy* predicts experts'
marks from how near each phone is to what natives do in its context; it tells a heavy accent from a
light one, and levels off where natives are. The clip's mean is taken off the states first, since
it holds most of the voice and the room.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicecheck.audio.clip import Floats
from voicecheck.measure.networks.whisper import WIDTH
from voicecheck.measure.parameters import Parameters, unit
from voicecheck.measure.words.alignment import ANY_SOUND, ANYTHING, Indices, Path

_NATIVE_MARK, _KNEE = 9.5, 0.5  # On the experts' scale of 10.
_NATIVENESS_WEIGHT = 3.5


@dataclass(frozen=True)
class Segments:
    """A clip's usable speech, cut into the phones of its text."""

    phones: Indices
    tokens: Indices  # Which token each phone is of.
    starts: Indices  # Among the usable frames.
    lengths: Indices
    frames: Floats  # The states of layers 4 and 5, less `mean`.
    mean: Floats
    doubts: Floats  # For each phone, the phone head's log-odds against it.

    def means(self, by_frame: Floats) -> Floats:
        totals: Floats = np.add.reduceat(by_frame, self.starts)
        return np.divide(totals.T, self.lengths, dtype=np.float32).T


def segment(
    states: Floats, usable: NDArray[np.bool_], path: Path, heard: Indices
) -> Segments | None:
    """CTC marks each phone briefly, so a phone is taken to last half way to its neighbours.

    Where a token was read freely, the phones that were `heard` stand for the text's.
    """
    freely_read = np.isin(path.labels, (ANY_SOUND, ANYTHING))
    listed = path.labels * (path.labels > 0) * (np.diff(path.labels, prepend=0) != 0)
    phones = np.where(freely_read, heard, listed)[usable]
    if len(marks := np.flatnonzero(phones)) < 2:
        return None
    frames = states[usable, : 2 * WIDTH]
    mean = frames.mean(axis=0)
    starts = np.concatenate([[0], (marks[1:] + marks[:-1] + 1) // 2])
    return Segments(
        phones[marks],
        path.places[usable][marks] // 2,
        starts,
        np.diff(starts, append=len(frames)),
        frames - mean,
        mean,
        path.costs[usable][marks],
    )


def contexts(phones: Indices) -> Indices:
    """For each phone: itself, the one before and the one after."""
    padded = np.pad(phones, 1)
    return np.array([phones, padded[:-2], padded[2:]])


def likeness(found: Segments, fitted: Parameters) -> Floats:
    """For each phone, the cosine to what natives do there."""
    expected = fitted["native_phones"][np.arange(3)[:, None], contexts(found.phones)].sum(axis=0)
    said = found.means(found.frames) @ fitted["projection"]
    cosines: Floats = np.einsum("ij,ij->i", unit(said), unit(expected))
    return cosines


def accuracy_features(found: Segments, alike: Floats) -> Floats:
    return np.concatenate(
        [[np.average(alike, weights=found.lengths)], found.mean, [1]], dtype=np.float32
    )


def raw_score(found: Segments, alike: Floats, native: Floats, fitted: Parameters) -> float:
    """Near 1 for a native, and about 0.6 for a typical learner."""
    mark = float(accuracy_features(found, alike) @ fitted["accuracy"])
    levelled = _NATIVE_MARK - _KNEE * np.logaddexp(0, (_NATIVE_MARK - mark) / _KNEE)
    total = levelled + _NATIVENESS_WEIGHT * native.mean(dtype=float)
    return float(total / (_NATIVE_MARK + _NATIVENESS_WEIGHT))
