"""One axis: scores, the floor and ceiling they sit between, and the threshold."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from statistics import fmean, stdev
from typing import NamedTuple

from voicecheck.core.numbers import as_number

DEFAULT_THRESHOLD = 0.7
# Floor 0.2, ceiling 0.8 and raw 0.62 is 0.6999999999999998 in floating point, and must pass.
TOLERANCE = 1e-9


class Axis(StrEnum):
    VOICE = "voice"
    PRONUNCIATION = "pronunciation"


Thresholds = Mapping[Axis, float]
DEFAULT_THRESHOLDS: Thresholds = dict.fromkeys(Axis, DEFAULT_THRESHOLD)


def passes(ratio: float, threshold: float) -> bool:
    return ratio >= threshold - TOLERANCE


class Grade(IntEnum):
    LIKE_THE_MODEL = 0
    ACCENTED = 1
    FAR_OFF = 2


class Word(NamedTuple):
    """A written word, with its place in a clip and how it was said."""

    text: str
    start: float  # Seconds into the file.
    end: float
    score: float
    grade: int
    sound: str = ""  # What is least like the model in it, such as "th", if the scorer can tell.


@dataclass(frozen=True)
class Score:
    """One clip on one axis: a number, or the reason why there is none."""

    raw: float | None = None
    reason: str | None = None
    words: tuple[Word, ...] = ()
    by_take: tuple[float, ...] = ()  # Where raw is a mean over the takes: its value for each.

    def __post_init__(self) -> None:
        object.__setattr__(self, "raw", as_number(self.raw))
        if self.raw is None and not self.reason:
            object.__setattr__(self, "reason", "the scorer gave no number")


@dataclass(frozen=True)
class Level:
    """A floor or a ceiling: the mean of `values`, which are keyed by sentence or by take."""

    values: Mapping[str, float]
    source: str = ""
    # Takes scored against each other: each value then enters the mean twice.
    pairwise: bool = False
    # The standard deviation to show, where it is over other things than `values`.
    deviation: float | None = None

    @classmethod
    def exact(cls, value: object, source: str = "") -> "Level | None":
        number = as_number(value)
        return None if number is None else cls({"": number}, source)

    @cached_property
    def mean(self) -> float:
        return fmean(self.values.values())

    @cached_property
    def spread(self) -> float | None:
        if self.deviation is not None:
            return self.deviation
        return stdev(self.values.values()) if len(self.values) > 1 else None


@dataclass(frozen=True)
class Baseline:
    """An axis's floor and ceiling, which turn a raw score into a ratio."""

    floor: Level | None
    ceiling: Level | None
    scorer: str
    minimum_gap: float = 0.0
    missing: str | None = None  # Why a floor or a ceiling is absent, and how to supply it.
    notes: tuple[str, ...] = ()
    floor_is_typical: bool = False  # The user reads too well to be their own floor.

    @cached_property
    def gap(self) -> float | None:
        """Ceiling minus floor, or None where the two make no scale."""
        if self.floor is None or self.ceiling is None:
            return None
        gap = as_number(self.ceiling.mean - self.floor.mean)
        usable = gap is not None and gap > 0 and gap >= self.minimum_gap - TOLERANCE
        return gap if usable else None

    @property
    def reason(self) -> str | None:
        if self.gap is not None:
            return None
        if self.floor is None or self.ceiling is None:
            return self.missing or "the floor or the ceiling is not a number"
        margin = f"at least {self.minimum_gap:g} " if self.minimum_gap else ""
        return (
            f"the ceiling ({self.ceiling.mean:.2f}) is not {margin}above the floor "
            f"({self.floor.mean:.2f}){'; ' + self.missing if self.missing else ''}"
        )

    def ratio(self, raw: float | None) -> float | None:
        if raw is None or self.floor is None or self.gap is None:
            return None
        return as_number((raw - self.floor.mean) / self.gap)


Baselines = Mapping[Axis, Baseline]
