"""95% intervals for a ratio, counting the uncertainty of its floor and ceiling.

The ratio is linearised (the delta method) and each sentence's or take's influence on it is summed
before squaring. So a hard sentence that lowers the clone, the floor and the ceiling together
cancels, and sentences that only one of them covers do not. Degrees of freedom are Welch's.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from voicecheck.core.ruler import Baseline, passes

MINIMUM_SENTENCES = 3
_SMALL_T = (12.706, 4.303, 3.182, 2.776, 2.571)


def t_quantile(degrees: float) -> float:
    """Student's t at 97.5%: tabled below five degrees, then Cornish and Fisher's series."""
    degrees = max(degrees, 1.0)
    if degrees < len(_SMALL_T):
        whole = int(degrees)
        share = (1 / whole - 1 / degrees) / (1 / whole - 1 / (whole + 1))
        return float(_SMALL_T[whole - 1] ** (1 - share) * _SMALL_T[whole] ** share)
    terms = (1.959964, 2.372272, 2.822499, 2.555850, 1.589534)
    return sum(term / degrees**power for power, term in enumerate(terms))


@dataclass(frozen=True)
class Interval:
    """A 95% interval, as an estimate and a margin on each side."""

    centre: float
    margin: float
    baseline_share: float = 0.0  # Of the variance. The rest comes from the clones.

    @property
    def low(self) -> float:
        """The lower end."""
        return self.centre - self.margin

    @property
    def high(self) -> float:
        """The upper end."""
        return self.centre + self.margin

    def crosses(self, threshold: float) -> bool:
        """Whether one end passes the threshold and the other fails."""
        return passes(self.high, threshold) and not passes(self.low, threshold)


def mean_interval(values: Sequence[float]) -> Interval | None:
    """Student's interval on a mean, or None with too few values."""
    if len(values) < MINIMUM_SENTENCES:
        return None
    error = stdev(values) / math.sqrt(len(values))
    return Interval(fmean(values), t_quantile(len(values) - 1) * error)


def ratio_interval(
    by_sentence: Mapping[str, float], baseline: Baseline, by_take: Sequence[float] = ()
) -> Interval | None:
    """The interval on a candidate's ratio, or None with too few sentences or no scale.

    `by_take` is the candidate's mean against each take, in the order of the ceiling's.
    """
    floor, ceiling, gap = baseline.floor, baseline.ceiling, baseline.gap
    if len(by_sentence) < MINIMUM_SENTENCES or not (floor and ceiling and gap):
        return None
    ratio = (fmean(by_sentence.values()) - floor.mean) / gap
    from_clones = _influences(by_sentence, 1)
    from_baseline = [
        _influences(floor.values, ratio - 1),
        _influences(ceiling.values, -ratio * (2 if ceiling.pairwise else 1)),
        _influences(dict(zip(ceiling.values, by_take, strict=False)), 1),
    ]
    variance = _variance([from_clones, *from_baseline])
    clone_part, baseline_part = _variance([from_clones]), _variance(from_baseline)
    if not math.isfinite(variance):
        return None
    if variance == 0:
        return Interval(ratio, 0.0)
    share = baseline_part / (clone_part + baseline_part)
    baseline_units = set().union(*from_baseline)
    welch = 1 / (
        (1 - share) ** 2 / (len(by_sentence) - 1) + share**2 / max(len(baseline_units) - 1, 1)
    )
    degrees = min(welch, len(baseline_units | by_sentence.keys()) - 1)
    return Interval(ratio, t_quantile(degrees) * math.sqrt(variance) / gap, share)


def _influences(values: Mapping[str, float], weight: float) -> dict[str, float]:
    size = len(values)
    if size < 2:
        return {}
    mean, scale = fmean(values.values()), weight / math.sqrt(size * (size - 1))
    return {unit: (value - mean) * scale for unit, value in values.items()}


def _variance(series: Sequence[Mapping[str, float]]) -> float:
    total: dict[str, float] = defaultdict(float)
    for influences in series:
        for unit, influence in influences.items():
            total[unit] += influence
    return sum(influence * influence for influence in total.values())
