"""Listeners' ratings as a ratio between hidden anchors, with a 95% interval.

The ratio is the ruler's: (candidate - floor) / (ceiling - floor), with each listener weighing the
same. Ratings by one listener are not independent, and nor are ratings of one sentence. So the
ratio is linearised, and its variance is clustered both ways (Cameron, Gelbach and Miller, 2011),
with Satterthwaite's degrees of freedom.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import fmean, variance
from typing import NamedTuple

from voicecheck.core.intervals import MINIMUM_SENTENCES, Interval, t_quantile
from voicecheck.core.votes import MINIMUM_LISTENERS

MINIMUM_GAP = 1.0  # Points of the scale between a listener's floor and ceiling.
_STANDARD_ERRORS = 2
_ROUNDING_VARIANCE = 1 / 12  # Of an opinion that is given as a whole number.


class Condition(Enum):
    """What a rated clip was: an anchor, or the candidate."""

    FLOOR = auto()
    CANDIDATE = auto()
    CEILING = auto()


class Rating(NamedTuple):
    """One listener's answer about one clip."""

    listener: str
    sentence: str
    condition: Condition
    value: int


@dataclass(frozen=True)
class Rated:
    """Mean ratings, and the candidate's place between the anchors."""

    listeners: int
    floor: float
    candidate: float
    ceiling: float
    ratio: float
    interval: Interval | None  # None with too few sentences.


def values_of(ratings: Iterable[Rating], condition: Condition) -> list[int]:
    """The ratings that were given under one condition."""
    return [rating.value for rating in ratings if rating.condition is condition]


def tells_anchors_apart(ratings: Sequence[Rating]) -> bool:
    """Whether one listener put the ceiling a point, and two standard errors, above the floor.

    Their ratings of the candidate play no part, so nobody is set aside for an opinion of it.
    """
    floor, ceiling = values_of(ratings, Condition.FLOOR), values_of(ratings, Condition.CEILING)
    if min(len(floor), len(ceiling)) < 2:
        return False
    error = math.sqrt(variance(floor) / len(floor) + variance(ceiling) / len(ceiling))
    return fmean(ceiling) - fmean(floor) >= max(MINIMUM_GAP, _STANDARD_ERRORS * error) - 1e-9


def anchored_ratio(listeners: Sequence[Sequence[Rating]]) -> Rated:
    """Pool listeners who each rated the candidate and told the anchors apart.

    With fewer than MINIMUM_LISTENERS the interval is over sentences alone, so it speaks for those
    listeners and no others.
    """
    own = [{c: values_of(ratings, c) for c in Condition} for ratings in listeners]
    means = {c: fmean(fmean(values[c]) for values in own) for c in Condition}
    floor, candidate, ceiling = means.values()
    gap = ceiling - floor
    ratio = (candidate - floor) / gap
    slopes = dict(zip(Condition, (ratio - 1, 1, -ratio), strict=True))
    influences, rounding = [], 0.0
    for ratings, values in zip(listeners, own, strict=True):
        # A listener who marks everything up does not move the ratio.
        leniency = fmean(fmean(values[c]) - means[c] for c in Condition)
        for rating in ratings:
            weight = slopes[rating.condition] / (gap * len(own) * len(values[rating.condition]))
            residual = rating.value - leniency - means[rating.condition]
            influences.append((rating, weight * residual))
            rounding += weight**2 * _ROUNDING_VARIANCE
    sentences = {r.sentence for r, _ in influences if r.condition is Condition.CANDIDATE}
    interval = None
    if len(sentences) >= MINIMUM_SENTENCES:
        interval = Interval(ratio, _margin(influences, len(own), len(sentences), rounding))
    return Rated(len(own), floor, candidate, ceiling, ratio, interval)


def _margin(
    influences: Sequence[tuple[Rating, float]], listeners: int, sentences: int, least: float
) -> float:
    by_sentence = max(least, _clustered(((r.sentence, i) for r, i in influences), sentences))
    if listeners < MINIMUM_LISTENERS:
        return t_quantile(sentences - 1) * math.sqrt(by_sentence)
    by_listener = _clustered(((r.listener, i) for r, i in influences), listeners)
    cells = listeners * sentences
    by_both = _clustered((((r.listener, r.sentence), i) for r, i in influences), cells)
    # Neither listeners nor sentences can add less than nothing to the noise that both include.
    by_listener, by_sentence = max(by_listener, by_both), max(by_sentence, by_both)
    total = by_listener + by_sentence - by_both
    degrees = total**2 / (by_listener**2 / (listeners - 1) + by_sentence**2 / (sentences - 1))
    return t_quantile(max(degrees, min(listeners, sentences) - 1)) * math.sqrt(total)


def _clustered(influences: Iterable[tuple[Hashable, float]], clusters: int) -> float:
    """The variance of a sum whose terms are independent only between clusters."""
    totals: dict[Hashable, float] = defaultdict(float)
    for cluster, influence in influences:
        totals[cluster] += influence
    return sum(total**2 for total in totals.values()) * clusters / (clusters - 1)
