"""What is kept of a clip's voice, and whether two clips are one recording."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.core.numbers import cosine
from voicecheck.measure.cache import pack, unpack
from voicecheck.measure.scorers import VoiceScorer
from voicecheck.measure.sound.rooms import Room
from voicecheck.measure.sound.speech import Speech

# A clone is rarely heard in the room of the takes, so the takes are heard in other rooms too.
TAKE_ROOMS = (
    Room("small room", 0.25, 8, 28, 100, 7500, 2, seed=1),
    Room("laptop microphone", 0.45, 3, 20, 200, 6000, 2, seed=2),
    Room("noisy hall", 0.6, 6, 14, 130, 8000, 2, seed=3),
)
_CONTOUR_SECONDS = 0.04
_COPY_SLIP = 5  # Contour steps by which two copies may be trimmed differently.
_COPY_VOICE, _COPY_CONTOUR = 0.85, 0.97


@dataclass(frozen=True, eq=False)
class Voiceprint:
    embedding: Floats
    contour: Floats  # Loudness over time.
    in_rooms: Floats  # Takes only: one embedding for each of TAKE_ROOMS.

    def packed(self) -> list[Any]:
        return [pack(self.embedding), pack(self.contour), pack(self.in_rooms)]

    @classmethod
    def unpacked(cls, packed: list[Any]) -> "Voiceprint":
        return cls(*map(unpack, packed))

    def is_copy_of(self, other: "Voiceprint") -> bool:
        """True for the same recording, also when re-encoded, padded or at another level."""
        a, b = self.contour, other.contour
        if abs(len(a) - len(b)) > _COPY_SLIP:
            return False
        lengths = np.linalg.norm(self.embedding) * np.linalg.norm(other.embedding)
        if self.embedding @ other.embedding < _COPY_VOICE * lengths:
            return False
        return any(
            _correlation(first[slip:], second) > _COPY_CONTOUR
            for first, second in ((a, b), (b, a))
            for slip in range(_COPY_SLIP)
        )


def voiceprint(speech: Speech, scorer: VoiceScorer, *, take: bool) -> Voiceprint:
    rooms = TAKE_ROOMS if take else ()
    in_rooms = [scorer.embed(speech.heard_as(room.record(speech.clip))) for room in rooms]
    # Smoothed, since two copies need not be cut into steps at the same samples.
    contour = np.convolve(
        speech.clip.frame_levels(_CONTOUR_SECONDS), np.array([1, 2, 1], np.float32)
    )
    return Voiceprint(scorer.embed(speech), contour, np.array(in_rooms, np.float32))


def _correlation(a: Floats, b: Floats) -> float:
    a, b = a[: len(b)], b[: len(a)]
    return cosine((a - a.mean()).tolist(), (b - b.mean()).tolist()) or 0.0
