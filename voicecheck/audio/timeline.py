"""The same place in another reading of the same sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from voicecheck.core.ruler import Word


class Timeline(NamedTuple):
    """A clip's length, and its words with their times."""

    seconds: float
    words: Sequence[Word] = ()

    def edges(self) -> list[float]:
        """The clip's ends and its words' edges, in order."""
        times = [0.0, *(time for word in self.words for time in (word.start, word.end))]
        return [float(time) for time in np.maximum.accumulate([*times, self.seconds])]


def same_place(time: float, source: Timeline, target: Timeline) -> float:
    """As far into the same word, or where either has no word times, as far into the clip."""
    if len(source.words) != len(target.words):
        source, target = Timeline(source.seconds), Timeline(target.seconds)
    return float(np.interp(time, source.edges(), target.edges()))


def same_span(span: tuple[float, float], source: Timeline, target: Timeline) -> tuple[float, float]:
    """The part of `target` that says what `span` of `source` does."""
    # Just inside each end: where words touch here and not there, the edge belongs to the span.
    start, end = (same_place(time, source, target) for time in (span[0] + 1e-6, span[1] - 1e-6))
    return start, end
