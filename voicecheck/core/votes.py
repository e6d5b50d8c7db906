"""Statistics of blind listening: exact binomial tests and Bradley-Terry strengths."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

SIGNIFICANCE = 0.05
# Half a win each way per pair keeps the strength of an unbeaten candidate finite.
_PRIOR_WINS = 0.5


def at_least(wins: int, trials: int) -> float:
    """The chance of this many wins or more by guessing: the one-sided test, for ABX."""
    return sum(math.comb(trials, k) for k in range(wins, trials + 1)) / (1 << trials)


def sign_test(wins: int, losses: int) -> float:
    """The two-sided exact test. Ties carry no direction and are left out."""
    return min(1.0, 2 * at_least(max(wins, losses), wins + losses))


def p_text(p: float) -> str:
    if p < 0.001:
        return "p < 0.001"
    near_a_line = p < 0.01 or round(p, 2) == SIGNIFICANCE
    return f"p = {p:.3f}" if near_a_line else f"p = {p:.2f}"


@dataclass(frozen=True)
class Strength:
    """Log-odds of being preferred to an average candidate, with a 95% Wald interval."""

    name: str
    value: float
    low: float
    high: float


def chance(strength: float) -> float:
    return 1 / (1 + math.exp(-strength))


def bradley_terry(
    names: Sequence[str], wins: Mapping[tuple[str, str], float], *, prior: float = _PRIOR_WINS
) -> list[Strength]:
    """Strongest first. `wins[a, b]` is how often a beat b, with a tie as half a win each."""
    size = len(names)
    beat = [
        [0 if a == b else wins.get((a, b), 0) + prior / (size - 1) for b in names] for a in names
    ]
    pairs = [(i, j) for i in range(size) for j in range(size) if i != j]
    strengths = [0.0] * size
    for _ in range(100):  # Newton's method, which needs about six.
        slope = [0.0] * size
        # Adding 1/size fixes the mean strength at zero, and is taken off the variances below.
        information = [[1 / size] * size for _ in range(size)]
        for i, j in pairs:
            games, p = beat[i][j] + beat[j][i], chance(strengths[i] - strengths[j])
            slope[i] += beat[i][j] - games * p
            information[i][i] += games * p * (1 - p)
            information[i][j] -= games * p * (1 - p)
        covariance = _inverse(information)
        steps = [sum(c * s for c, s in zip(row, slope, strict=True)) for row in covariance]
        longest = max(map(abs, steps))
        strengths = [s + step / max(1, longest) for s, step in zip(strengths, steps, strict=True)]
        if longest < 1e-10:
            break
    margins = [1.959964 * math.sqrt(covariance[i][i] - 1 / size) for i in range(size)]
    found = [
        Strength(n, s, s - m, s + m) for n, s, m in zip(names, strengths, margins, strict=True)
    ]
    return sorted(found, key=lambda strength: -strength.value)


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
