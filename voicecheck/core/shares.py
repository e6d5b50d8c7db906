"""A share of people: its exact interval, and how many people would settle a target.

The interval is Clopper and Pearson's: every share that neither binomial tail rejects at 2.5%.
"""

import math
from functools import lru_cache

_TAIL = 0.025
MOST_WORTH_ADDING = 1000


@lru_cache(maxsize=1024)
def share_interval(successes: int, trials: int) -> tuple[float, float]:
    """The exact 95% interval on `successes / trials`."""
    return _lower_bound(successes, trials), 1 - _lower_bound(trials - successes, trials)


@lru_cache(maxsize=1024)
def more_to_settle(successes: int, trials: int, target: float) -> int | None:
    """How many more trials would put the interval on one side of `target`, at today's share.

    It is 0 if the interval is there already, and None if MOST_WORTH_ADDING would not do.
    """
    if successes < target * trials:  # Settling below is settling above, for the failures.
        successes, target = trials - successes, 1 - target
    for total in range(trials, trials + MOST_WORTH_ADDING + 1):
        expected = successes * total // trials
        if expected > target * total and _upper_tail(expected, total, target) <= _TAIL:
            return total - trials
    return None


def _lower_bound(successes: int, trials: int) -> float:
    low, high = 0.0, successes / trials
    while high - low > 1e-12:
        middle = (low + high) / 2
        if _upper_tail(successes, trials, middle) > _TAIL:
            high = middle
        else:
            low = middle
    return low


def _upper_tail(successes: int, trials: int, share: float) -> float:
    """The chance of this many successes or more, where that is no fewer than expected."""
    failures = trials - successes
    ways = math.lgamma(trials + 1) - math.lgamma(successes + 1) - math.lgamma(failures + 1)
    total = term = math.exp(ways + successes * math.log(share) + failures * math.log1p(-share))
    for k in range(successes, trials):
        term *= (trials - k) / (k + 1) * share / (1 - share)
        total += term
        if term <= total * 1e-15:  # The terms only fall from here.
            break
    return total
