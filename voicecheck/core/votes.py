"""Statistics of choices between clips: binomial tests and Bradley-Terry strengths.

One listener's votes share that listener's taste. From MINIMUM_LISTENERS on, the variance is
therefore taken between listeners, is never less than that of independent votes, and has Student's
t with one degree of freedom fewer than there are listeners. With fewer, taste cannot be estimated:
the votes are taken as independent, and the answer is about those listeners alone.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voicecheck.core.intervals import t_quantile

SIGNIFICANCE = 0.05
MINIMUM_LISTENERS = 3
# Half a win each way per pair keeps the strength of an unbeaten candidate finite.
_PRIOR_WINS = 0.5
Wins = Mapping[tuple[str, str], float]  # How often a beat b, with a tie as half a win each.


def at_least(wins: int, trials: int) -> float:
    """The chance of this many wins or more by guessing: the one-sided test, for ABX."""
    return sum(math.comb(trials, k) for k in range(wins, trials + 1)) / (1 << trials)


def sign_test(wins: int, losses: int) -> float:
    """The two-sided exact test. Ties carry no direction and are left out."""
    return min(1.0, 2 * at_least(max(wins, losses), wins + losses))


def preference_test(tallies: Sequence[tuple[int, int]]) -> float:
    """The two-sided p-value for no preference, from each listener's wins and losses."""
    wins, losses = sum(won for won, _ in tallies), sum(lost for _, lost in tallies)
    exact, listeners = sign_test(wins, losses), len(tallies)
    if listeners < MINIMUM_LISTENERS or wins == losses:
        return exact
    lead, decided = wins - losses, wins + losses
    sizes = [won + lost for won, lost in tallies]
    influences = [won - lost - (won + lost) * lead / decided for won, lost in tallies]
    variance = max(_between_listeners(influences, sizes), decided)
    return max(exact, t_tails(lead / math.sqrt(variance), listeners - 1))


def _between_listeners(influences: Sequence[float], sizes: Sequence[float]) -> float:
    """The jackknife variance, which also holds where one listener cast most of the votes."""
    total, listeners = sum(sizes), len(sizes)
    if max(sizes) == total:
        return math.inf  # Without that listener nothing is known.
    shifts = (own / (1 - size / total) for own, size in zip(influences, sizes, strict=True))
    return sum(shift**2 for shift in shifts) * (listeners - 1) / listeners


def t_tails(t: float, degrees: int) -> float:
    """The chance of Student's t lying further from zero (Abramowitz and Stegun, 26.7.3-4)."""
    angle, odd = math.atan(abs(t) / math.sqrt(degrees)), degrees % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, degrees - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    inside = math.sin(angle) * series
    return max(0.0, 1 - ((angle + inside) * 2 / math.pi if odd else inside))


def p_text(p: float) -> str:
    """A p-value, with enough digits to tell on which side of significance it is."""
    if p < 0.001:
        return "p < 0.001"
    near_a_line = p < 0.01 or round(p, 2) == SIGNIFICANCE
    return f"p = {p:.3f}" if near_a_line else f"p = {p:.2f}"


@dataclass(frozen=True)
class Strength:
    """Log-odds of being preferred to an average candidate, with a 95% interval."""

    name: str
    value: float
    low: float
    high: float


def chance(strength: float) -> float:
    """Log-odds as a probability."""
    return (1 + math.tanh(strength / 2)) / 2


def bradley_terry(
    names: Sequence[str], listeners: Sequence[Wins], *, prior: float = _PRIOR_WINS
) -> list[Strength]:
    """Fit strengths to each listener's wins, and return the strongest first."""
    size = len(names)
    pooled: Counter[tuple[str, str]] = Counter()
    for wins in [*listeners, {(a, b): prior / (size - 1) for a in names for b in names if a != b}]:
        pooled.update(wins)
    strengths = dict.fromkeys(names, 0.0)
    for _ in range(100):  # Newton's method, which needs about six.
        covariance = _inverse(_information(pooled, strengths))
        steps = _times(covariance, _slope(pooled, strengths))
        longest = max(map(abs, steps))
        for name, step in zip(names, steps, strict=True):
            strengths[name] += step / max(1, longest)
        if longest < 1e-10:
            break
    variances, quantile = [covariance[i][i] - 1 / size for i in range(size)], 1.959964
    if len(listeners) >= MINIMUM_LISTENERS:
        influences = [_times(covariance, _slope(wins, strengths)) for wins in listeners]
        sizes = [sum(wins.values()) for wins in listeners]
        between = (_between_listeners(own, sizes) for own in zip(*influences, strict=True))
        variances = list(map(max, variances, between))
        quantile = t_quantile(len(listeners) - 1)
    margins = (quantile * math.sqrt(variance) for variance in variances)
    found = [
        Strength(name, s, s - margin, s + margin)
        for (name, s), margin in zip(strengths.items(), margins, strict=True)
    ]
    return sorted(found, key=lambda strength: -strength.value)


def _slope(wins: Wins, strengths: Mapping[str, float]) -> list[float]:
    """The gradient of the log-likelihood: each candidate's wins less those expected."""
    slope = dict.fromkeys(strengths, 0.0)
    for (a, b), times in wins.items():
        surprise = times * chance(strengths[b] - strengths[a])
        slope[a] += surprise
        slope[b] -= surprise
    return list(slope.values())


def _information(wins: Wins, strengths: Mapping[str, float]) -> list[list[float]]:
    """Fisher's information. The 1/size fixes the mean strength at zero, and adds to a variance."""
    rows = {name: dict.fromkeys(strengths, 1 / len(strengths)) for name in strengths}
    for (a, b), times in wins.items():
        p = chance(strengths[a] - strengths[b])
        for one, other in ((a, b), (b, a)):
            rows[one][one] += times * p * (1 - p)
            rows[one][other] -= times * p * (1 - p)
    return [list(row.values()) for row in rows.values()]


def _times(matrix: Sequence[Sequence[float]], vector: Sequence[float]) -> list[float]:
    return [sum(m * v for m, v in zip(row, vector, strict=True)) for row in matrix]


def _inverse(matrix: list[list[float]]) -> list[list[float]]:
    """Gauss-Jordan without pivoting, which is safe for a positive definite matrix."""
    size = len(matrix)
    rows = [row + [float(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for i in range(size):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for k in range(size):
            if k != i:
                rows[k] = [v - rows[k][i] * p for v, p in zip(rows[k], rows[i], strict=True)]
    return [row[size:] for row in rows]
