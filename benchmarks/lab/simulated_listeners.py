"""Listeners with known opinions, to check the statistics of blind tests against.

Each function returns a share of `runs` simulated tests.
"""

import random
from collections import Counter
from itertools import combinations
from statistics import fmean

from voicecheck.core import votes
from voicecheck.core.ratings import Condition, Rating, anchored_ratio, tells_anchors_apart

TASTE = 1.0  # The standard deviation of a listener's own liking for a candidate, in log-odds.
# Points of a five-point scale: a listener's leniency, their view of one condition, one clip's
# quality, and one rating's noise.
LENIENCY, VIEW, CLIP, NOISE = 0.4, 0.4, 0.4, 0.7
LEVELS = {Condition.FLOOR: 1.7, Condition.CANDIDATE: 3.7, Condition.CEILING: 4.4}


def preferences_found(listeners, runs, *, lead=0.0, pooled=False, trials=20):
    """How often a preference is called clear. `pooled` takes all votes as independent."""
    chance, found = random.Random(1), 0
    for _ in range(runs):
        likings = [votes.chance(chance.gauss(lead, TASTE)) for _ in range(listeners)]
        wins = [sum(chance.random() < liking for _ in range(trials)) for liking in likings]
        tallies = [(won, trials - won) for won in wins]
        if pooled:
            tallies = [(sum(wins), trials * listeners - sum(wins))]
        found += votes.preference_test(tallies) < votes.SIGNIFICANCE
    return found / runs


def strengths_covered(listeners, runs, *, pooled=False, rounds=4):
    """How often an interval holds the true strength, among four candidates that are equal."""
    chance, covered = random.Random(2), 0
    for _ in range(runs):
        tallies = [Counter() for _ in range(listeners)]
        for wins in tallies:
            liking = {name: chance.gauss(0, TASTE) for name in "abcd"}
            for a, b in [*combinations("abcd", 2)] * rounds:
                wins[
                    (a, b) if chance.random() < votes.chance(liking[a] - liking[b]) else (b, a)
                ] += 1
        ranking = votes.bradley_terry("abcd", [sum(tallies, Counter())] if pooled else tallies)
        covered += fmean(strength.low <= 0 <= strength.high for strength in ranking)
    return covered / runs


def _panel(chance, listeners, sentences):
    clips = {(str(s), c): chance.gauss(0, CLIP) for s in range(sentences) for c in Condition}
    for listener in range(listeners):
        leniency = chance.gauss(0, LENIENCY)
        view = {c: level + leniency + chance.gauss(0, VIEW) for c, level in LEVELS.items()}
        yield [
            Rating(str(listener), s, c, min(5, max(1, round(chance.gauss(view[c] + own, NOISE)))))
            for (s, c), own in clips.items()
        ]


def ratios_covered(listeners, runs, *, sentences=8):
    """How often the interval holds the ratio of all listeners and sentences, and its mean margin.

    Only tests that keep enough listeners to speak for others are counted.
    """
    chance = random.Random(3)
    everyone = [next(_panel(chance, 1, 4)) for _ in range(5000)]
    truth = anchored_ratio(everyone).ratio
    intervals = []
    for _ in range(runs):
        kept = list(filter(tells_anchors_apart, _panel(chance, listeners, sentences)))
        if len(kept) >= votes.MINIMUM_LISTENERS:
            intervals.append(anchored_ratio(kept).interval)
    return fmean(i.low <= truth <= i.high for i in intervals), fmean(i.margin for i in intervals)


def listeners_kept(runs, *, guessing, sentences=8):
    """How often a listener who rates at random, or one who listens, passes on the anchors."""
    chance = random.Random(4)
    panels = (next(_panel(chance, 1, sentences)) for _ in range(runs))
    if guessing:
        panels = ([r._replace(value=chance.randint(1, 5)) for r in own] for own in panels)
    return fmean(map(tells_anchors_apart, panels))
