"""What is asked of the meter for one clip, and what it answers."""

from dataclasses import astuple, dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.ruler import Score, Word
from voicecheck.measure.voice.voiceprint import Voiceprint


class Role(Enum):
    TAKE = auto()
    CLIP = auto()
    VOICE_ONLY = auto()
    MODEL_VOICE = auto()
    LEARNER_VOICE = auto()


@dataclass(frozen=True)
class Request:
    role: Role
    identity: str  # The file's digest, or the name of the synthetic voice.
    text: str | None
    path: Path | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Said:
    """How a clip says its text: its pronunciation, and the faults of its words and sound."""

    pronunciation: Score
    faults: tuple[Fault, ...] = ()
    spoiler: Fault | None = None  # A fault that leaves it too poor for either axis.
    wrong_pace: Fault | None = None  # A fault in a clone, but not in a take.
    suspect: Fault | None = None  # A fault in a clone whose voice fails.
    too_short: bool = False

    def packed(self) -> list[Any]:
        return list(astuple(self))

    @classmethod
    def unpacked(cls, packed: list[Any]) -> "Said":
        (raw, reason, words, _), faults, *single, too_short = packed
        spoiler, pace, suspect = (one and _fault(one) for one in single)
        score = Score(raw, reason, tuple(map(Word._make, words)))
        return cls(score, tuple(map(_fault, faults)), spoiler, pace, suspect, too_short)


@dataclass(frozen=True)
class Measurement:
    voice: Voiceprint | Score  # A score here only ever holds a reason.
    said: Said


def _fault(packed: list[Any]) -> Fault:
    return Fault(FaultKind(packed[0]), *packed[1:])
