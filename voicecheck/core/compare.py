"""Two candidates on one axis, paired by sentence or by person."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import TYPE_CHECKING

from voicecheck.core.intervals import MINIMUM_SENTENCES, Interval, mean_interval
from voicecheck.core.ruler import TOLERANCE, Axis
from voicecheck.core.wording import count

if TYPE_CHECKING:
    from voicecheck.core.result import Result


class Outcome(StrEnum):
    """What a difference says of the first candidate."""

    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "no clear difference"
    NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Difference:
    """The first candidate's ratio minus the second's."""

    by_pair: Mapping[str, float]
    interval: Interval | None
    reason: str | None = None
    paired_by: str = "sentence"

    @classmethod
    def of(cls, by_pair: Mapping[str, float], paired_by: str = "sentence") -> "Difference":
        """The mean of paired differences, with Student's interval."""
        if not by_pair:
            return cls({}, None, f"the two have no measured {paired_by} in common", paired_by)
        return cls(by_pair, mean_interval(list(by_pair.values())), None, paired_by)

    @property
    def by_sentence(self) -> dict[str, float]:
        """The differences, from the first candidate's worst sentence to its best."""
        return dict(sorted(self.by_pair.items(), key=lambda item: item[1]))

    @property
    def mean(self) -> float | None:
        """The mean difference, or None if nothing could be paired."""
        return fmean(self.by_pair.values()) if self.by_pair else None

    @property
    def outcome(self) -> Outcome:
        """Better or worse only where the whole interval is."""
        if self.reason:
            return Outcome.NOT_MEASURED
        if self.interval and self.interval.low > TOLERANCE:
            return Outcome.BETTER
        if self.interval and self.interval.high < -TOLERANCE:
            return Outcome.WORSE
        return Outcome.UNCLEAR

    @property
    def size(self) -> str:
        """The difference in words, in percentage points of the ruler."""
        if self.mean is None:
            return f"cannot be compared ({self.reason})"
        spread = f"an interval needs {MINIMUM_SENTENCES}"
        if self.interval:
            spread = (
                f"95% interval {100 * self.interval.low:+z.0f} to {100 * self.interval.high:+z.0f}"
            )
        shared = count(len(self.by_pair), self.paired_by)
        return f"{100 * self.mean:+z.0f} points over {shared} ({spread})"

    def __str__(self) -> str:
        return f"{self.outcome}: {self.reason or self.size}"


def paired(result: "Result", first: str, second: str, axis: Axis) -> dict[str, float]:
    """The first's ratio minus the second's, for each sentence that both have measured."""
    a, b = (result.judgements[name].candidate.axes[axis] for name in (first, second))
    if (gap := result.baselines[axis].gap) is None:
        return {}
    return {
        sentence: (raw - b.by_sentence[sentence]) / gap
        for sentence, raw in a.by_sentence.items()
        if sentence in b.by_sentence
    }


def compare(result: "Result", first: str, second: str, axis: Axis) -> Difference:
    """How far the first candidate is ahead of the second on `axis`."""
    a, b = (result.judgements[name].candidate.axes[axis] for name in (first, second))
    if a.reason or b.reason:
        return Difference({}, None, a.reason or b.reason)
    return Difference.of(paired(result, first, second, axis))


def worst_lines(result: "Result", difference: Difference, most: int = 5) -> list[str]:
    """The sentences on which the first candidate is furthest behind."""
    return [
        f"{100 * points:+z.0f}  {sentence}  {result.sentences.get(sentence, '')}"
        for sentence, points in list(difference.by_sentence.items())[:most]
    ]
