"""Lining up a clip's frames with its text: Viterbi search over a CTC lattice.

A token may be spelled several ways. At a price the path may also skip a token, or pass over sound
that is not in the text, so that one mistake does not drag its neighbours out of place.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voicecheck.audio.clip import Floats

Indices = NDArray[np.intp]
Spelling = Sequence[int]
# Labels beside a recogniser's own, of which 0 is the blank. They count back from the last column.
ANY_SOUND, ANYTHING, FILLER, BEFORE, AFTER = range(-5, 0)
_WILDCARD_COST = 0.3  # For each frame, so that a listed reading wins where it fits.
NEVER = 1e4


def wildcard(sounds: int) -> Spelling:
    """A spelling that matches anything with at least so many frames of sound."""
    return (ANY_SOUND, ANYTHING) * sounds


class Prices(NamedTuple):
    """In nats. By default the text must be said exactly."""

    skip: float = NEVER  # For a token.
    skipped_label: float = 0.0
    filler: float = NEVER  # For a stretch that is not in the text.
    filler_frame: float = 0.0


@dataclass(frozen=True)
class Path:
    """For each frame: where in the text it is, its label, and what that label cost."""

    places: Indices  # 2k + 1 is token k, and 2k is the gap before it.
    labels: Indices
    costs: Floats  # Log-odds of the frame's likeliest label against this one.
    skipped: Indices  # Tokens.
    total: float  # The costs, and the price of what was skipped.

    def part(self, frames: slice) -> "Path":
        return replace(
            self, places=self.places[frames], labels=self.labels[frames], costs=self.costs[frames]
        )

    def frames(self, place: int) -> slice:
        return slice(*map(int, np.searchsorted(self.places, [place, place + 1])))


def align(
    log_odds: Floats,
    tokens: Sequence[Sequence[Spelling]],
    prices: Prices = Prices(),  # noqa: B008 - it is immutable.
    slack: tuple[int, int] = (0, 0),
) -> Path:
    """The likeliest path. Up to `slack` frames at each end may be something else, for nothing."""
    gains = _gains(log_odds, prices, slack)
    lattice = _Lattice(tokens, prices)
    table = gains[:, lattice.labels]
    before = lattice.start()
    for row in table:
        row += lattice.reach(before)
        before = row
    states = lattice.trace(table)
    labels = lattice.labels[states]
    freely_read = np.isin(labels, (ANY_SOUND, ANYTHING))
    costs = np.maximum(-gains[np.arange(len(gains)), labels] - _WILDCARD_COST * freely_read, 0)
    skipped = np.flatnonzero(
        np.bincount(lattice.places[states], minlength=2 * len(tokens) + 1)[1::2] == 0
    )
    total = float(costs.sum() + lattice.skips[skipped].sum())
    return Path(lattice.places[states], labels, costs.astype(np.float32), skipped, total)


def _gains(log_odds: Floats, prices: Prices, slack: tuple[int, int]) -> Floats:
    """Each label's log-odds against the frame's likeliest, with columns for the added labels."""
    gains = log_odds - log_odds.max(axis=1, keepdims=True)
    blank, sound, frame = gains[:, 0], gains[:, 1:].max(axis=1), np.arange(len(gains))
    added = [
        sound - _WILDCARD_COST,
        np.maximum(blank, sound - _WILDCARD_COST),
        np.maximum(blank, sound - prices.filler_frame),
        blank * (frame >= slack[0]),
        blank * (frame < len(gains) - slack[1]),
    ]
    return np.column_stack([gains, *added]).astype(np.float32)


class _Lattice:
    """States in a row: gap 0, token 0's spellings, gap 1, and so on.

    A boundary is reached from the end of the token before it, or from its own gap.
    """

    def __init__(self, tokens: Sequence[Sequence[Spelling]], prices: Prices) -> None:
        # Each state: its label and place, then the price to enter it from its boundary, from one
        # state back and from two, and to leave it for a boundary.
        states: list[tuple[float, ...]] = []
        edges = [0]
        for index in range(len(tokens) + 1):
            blank = BEFORE if index == 0 else AFTER if index == len(tokens) else 0
            states.append((blank, 2 * index, 0, np.inf, np.inf, 0))
            states.append((FILLER, 2 * index, prices.filler, np.inf, np.inf, 0))
            edges.append(len(states))
            for spelling in tokens[index] if index < len(tokens) else ():
                states += _spelled(spelling, 2 * index + 1)
        labels, places, *costs = np.array(states, np.float32).T.copy()
        self.labels, self.places = labels.astype(np.intp), places.astype(np.intp)
        self._enter, self._step, self._hop, self._leave = costs
        self._edges, self._boundary = np.array(edges), self.places // 2
        skips = [prices.skip + prices.skipped_label * min(map(len, token)) for token in tokens]
        self.skips, self._skipped = np.array(skips, float), np.cumsum([0, *skips])

    def start(self) -> Floats:
        return np.where(np.arange(len(self.labels)), -np.inf, 0).astype(np.float32)

    def reach(self, before: Floats) -> Floats:
        """The best score with which each state can be entered, one frame after `before`."""
        ready = np.maximum.accumulate(self._at_boundaries(before)) - self._skipped
        best: Floats = np.maximum(before, ready[self._boundary] - self._enter, dtype=np.float32)
        np.maximum(best[1:], before[:-1] - self._step[1:], out=best[1:])
        np.maximum(best[2:], before[:-2] - self._hop[2:], out=best[2:])
        return best

    def trace(self, table: Floats) -> Indices:
        """The states of the best path through a table of `reach`'s scores."""
        state, _ = self._arriving(table[-1], len(self._skipped) - 1)
        states = [state]
        for row in table[-2::-1]:
            ways = [(state, row[state])]
            ways += [(state - 1, row[state - 1] - self._step[state])]
            ways += [(state - 2, row[state - 2] - self._hop[state])]
            if self._enter[state] < np.inf:
                source, score = self._arriving(row, int(self._boundary[state]))
                ways.append((source, score - self._enter[state]))
            state = max(ways, key=lambda way: way[1])[0]
            states.append(state)
        return np.array(states[::-1])

    def _at_boundaries(self, scores: Floats) -> NDArray[np.float64]:
        return np.asarray(
            np.maximum.reduceat(scores - self._leave, self._edges[:-1]) + self._skipped
        )

    def _arriving(self, scores: Floats, boundary: int) -> tuple[int, float]:
        reached = self._at_boundaries(scores)[: boundary + 1]
        source = int(reached.argmax())
        own = slice(self._edges[source], self._edges[source + 1])
        state = own.start + int((scores[own] - self._leave[own]).argmax())
        return int(state), reached[source] - self._skipped[boundary]


def _spelled(spelling: Spelling, place: int) -> list[tuple[float, ...]]:
    states: list[tuple[float, ...]] = []
    for index, label in enumerate(spelling):
        leave = 0 if index == len(spelling) - 1 else np.inf
        if index:
            hop = np.inf if label == spelling[index - 1] else 0
            states.append((0, place, np.inf, 0, np.inf, np.inf))
            states.append((label, place, np.inf, 0, hop, leave))
        else:
            states.append((label, place, 0, np.inf, np.inf, leave))
    return states
