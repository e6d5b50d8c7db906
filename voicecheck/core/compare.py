"""Two candidates on one axis, paired by sentence."""

from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from voicecheck.core.intervals import MINIMUM_SENTENCES, Interval, mean_interval
from voicecheck.core.result import Result
from voicecheck.core.ruler import TOLERANCE, Axis
from voicecheck.core.wording import count


class Outcome(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "no clear difference"
    NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Difference:
    """The first candidate's ratio minus the second's."""

    by_sentence: dict[str, float]  # Worst for the first candidate first.
    interval: Interval | None
    reason: str | None = None

    @property
    def mean(self) -> float | None:
        return fmean(self.by_sentence.values()) if self.by_sentence else None

    @property
    def outcome(self) -> Outcome:
        if self.reason:
            return Outcome.NOT_MEASURED
        if self.interval and self.interval.low > TOLERANCE:
            return Outcome.BETTER
        if self.interval and self.interval.high < -TOLERANCE:
            return Outcome.WORSE
        return Outcome.UNCLEAR

    def __str__(self) -> str:
        if self.mean is None:
            return f"{self.outcome}: {self.reason}"
        spread = f"an interval needs {MINIMUM_SENTENCES}"
        if self.interval:
            spread = (
                f"95% interval {100 * self.interval.low:+z.0f} to {100 * self.interval.high:+z.0f}"
            )
        shared = count(len(self.by_sentence), "sentence")
        return f"{self.outcome}: {100 * self.mean:+z.0f} points over {shared} ({spread})"


def compare(result: Result, first: str, second: str, axis: Axis) -> Difference:
    a, b = (result.judgements[name].candidate.axes[axis] for name in (first, second))
    gap = result.baselines[axis].gap
    if gap is None or a.reason or b.reason:
        return Difference({}, None, a.reason or b.reason)
    differences = {
        sentence: (raw - b.by_sentence[sentence]) / gap
        for sentence, raw in a.by_sentence.items()
        if sentence in b.by_sentence
    }
    if not differences:
        return Difference({}, None, "the two have no measured sentence in common")
    ordered = dict(sorted(differences.items(), key=lambda item: item[1]))
    return Difference(ordered, mean_interval(list(ordered.values())))


def worst_lines(result: Result, difference: Difference, most: int = 5) -> list[str]:
    return [
        f"{100 * points:+z.0f}  {sentence}  {result.sentences.get(sentence, '')}"
        for sentence, points in list(difference.by_sentence.items())[:most]
    ]
