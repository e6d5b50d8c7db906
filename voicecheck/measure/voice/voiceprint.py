"""What is kept of a clip's voice."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from voicecheck.audio.clip import Clip, Floats
from voicecheck.measure.cache import pack, unpack
from voicecheck.measure.scorers import VoiceScorer
from voicecheck.measure.sound.rooms import Room
from voicecheck.measure.sound.speech import RATE, Speech
from voicecheck.measure.voice.overlap import (
    Fingerprint,
    fingerprint,
    pack_fingerprint,
    unpack_fingerprint,
)

# A clone is rarely heard in the room of the takes, so the takes are heard in other rooms too.
TAKE_ROOMS = (
    Room("small room", 0.25, 8, 28, 100, 7500, 2, seed=1),
    Room("laptop microphone", 0.45, 3, 20, 200, 6000, 2, seed=2),
    Room("noisy hall", 0.6, 6, 14, 130, 8000, 2, seed=3),
)
# For a file's stated sample rate, the one that it is most often a mistake for.
MISTAKEN_RATES = {16_000: 24_000, 22_050: 24_000, 24_000: 22_050, 44_100: 48_000, 48_000: 44_100}
_RELABELLED_SECONDS = 1.55


@dataclass(frozen=True, eq=False)
class Voiceprint:
    windows: Floats  # An embedding for each stretch of the speech, in order.
    edges: Floats  # Seconds into the file at which those start, and then the end.
    bits: str  # The fingerprint, packed until it is needed.
    in_rooms: Floats  # Takes only: one embedding for each of TAKE_ROOMS.
    rate: int
    relabelled: Floats  # Embeddings of part of it, played at the rate that MISTAKEN_RATES gives.

    @cached_property
    def embedding(self) -> Floats:
        """Not normalised again, which is what keeps a short clip on the scale of a long one."""
        mean: Floats = self.windows.mean(axis=0)
        return mean

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return unpack_fingerprint(self.bits)

    def packed(self) -> list[Any]:
        arrays = self.windows, self.edges, self.in_rooms, self.relabelled
        return [self.bits, self.rate, *map(pack, arrays)]

    @classmethod
    def unpacked(cls, packed: list[Any]) -> "Voiceprint":
        bits, rate, *arrays = packed
        windows, edges, in_rooms, relabelled = map(unpack, arrays)
        return cls(windows, edges, bits, in_rooms, rate, relabelled)


def voiceprint(speech: Speech, scorer: VoiceScorer, *, take: bool) -> Voiceprint:
    rooms = TAKE_ROOMS if take else ()
    in_rooms = [scorer.embed(speech.heard_as(room.record(speech.clip))).mean(0) for room in rooms]
    windows = scorer.embed(speech)
    spoken = np.flatnonzero(speech.active)
    edges = spoken[np.linspace(0, len(spoken) - 1, len(windows) + 1).astype(int)] / RATE
    return Voiceprint(
        windows,
        (speech.start + edges).astype(np.float32),
        pack_fingerprint(fingerprint(speech.samples)),
        np.array(in_rooms, np.float32),
        speech.file_rate,
        windows[:0] if take else _relabelled(speech, scorer, windows[:0]),
    )


def _relabelled(speech: Speech, scorer: VoiceScorer, none: Floats) -> Floats:
    if speech.file_rate not in MISTAKEN_RATES:
        return none
    rate = round(RATE * MISTAKEN_RATES[speech.file_rate] / speech.file_rate)
    played = Clip(speech.samples[speech.active], rate).between(0, _RELABELLED_SECONDS).at_rate(RATE)
    return scorer.embed(Speech(played.samples, np.ones(len(played.samples), bool), 0))
