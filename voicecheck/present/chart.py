"""What the window's charts and the report's share: their scale, and where their labels go."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from voicecheck.core.verdict import Judgement
from voicecheck.core.wording import percent

MOST_NAMED = 6  # With more candidates than this, points carry their row numbers.
_POINT_RADIUS = 8
_GRAIN = 3  # Points this close count as one, so that a crowd takes no longer than a few.
# One wild ratio must not squeeze all the others into a corner.
_LOWEST, _HIGHEST = -0.5, 1.6
_DISTANCES = (12, 26, 42, 60, 80)
_TURNS = [turn * math.tau / 16 for turn in (0, 8, 14, 10, 2, 6, 12, 4, 15, 1, 9, 7, 13, 11, 3, 5)]

Position = tuple[float, float]


class Box(NamedTuple):
    """A rectangle, with y growing downwards."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, point: Position, across: float, down: float) -> "Box":
        """The box that reaches this far each way from a point."""
        return cls(point[0] - across, point[1] - down, 2 * across, 2 * down)

    def overlaps(self, other: "Box") -> bool:
        """Whether the two share any area."""
        return (
            self.left < other.left + other.width
            and other.left < self.left + self.width
            and self.top < other.top + other.height
            and other.top < self.top + self.height
        )

    def holds(self, other: "Box") -> bool:
        """Whether all of the other is inside this one."""
        return (
            0 <= other.left - self.left <= self.width - other.width
            and 0 <= other.top - self.top <= self.height - other.height
        )

    def nearest(self, point: Position) -> Position:
        """The place in the box that is closest to a point."""
        x, y = point
        return (
            min(max(x, self.left), self.left + self.width),
            min(max(y, self.top), self.top + self.height),
        )


class Scale(NamedTuple):
    """The ratios at the two ends of a chart's axis. Anything further is drawn at the end."""

    low: float
    high: float

    @classmethod
    def of(cls, extent: tuple[float, float], threshold: float) -> "Scale":
        """As much of an extent as is worth showing, which always includes the threshold."""
        return cls(
            max(extent[0], min(_LOWEST, threshold)), min(extent[1], max(_HIGHEST, threshold))
        )

    def share(self, ratio: float) -> float:
        """How far along a ratio is, from 0 to 1."""
        return min(1, max(0, (ratio - self.low) / (self.high - self.low)))

    def ratio(self, share: float) -> float:
        """The ratio that is this far along."""
        return self.low + share * (self.high - self.low)

    def ticks(self, threshold: float, plotted: Sequence[float]) -> list[tuple[float, str]]:
        """The ratios to mark and their words, the most needed first."""
        ticks = [(threshold, percent(threshold))]
        if any(ratio < self.low for ratio in plotted):
            ticks.append((self.low, f"≤{percent(self.low)}"))
        if any(ratio > self.high for ratio in plotted):
            ticks.append((self.high, f"≥{percent(self.high)}"))
        return [*ticks, (0, "0%"), (1, "100%")]


def tag(judged: Judgement, words: str) -> str:
    """A candidate's label on a chart, marked if it has faults."""
    return words + " !" * bool(judged.candidate.faulty)


def apart(boxes: Iterable[Box]) -> list[bool]:
    """Which boxes to keep so that none overlap. The earlier of two wins."""
    kept: list[Box] = []
    answers = []
    for box in boxes:
        answers.append(not any(map(box.overlaps, kept)))
        kept += [box] * answers[-1]
    return answers


def place_labels(
    labels: Iterable[tuple[Position, float]], points: Iterable[Position], area: Box, height: float
) -> list[Box | None]:
    """Where each label goes, given its point and its width, or None where there is no room.

    A label is as near to its point as it can be while it is inside `area` and clear of all
    `points` and the labels before it.
    """
    spots = {(round(x / _GRAIN) * _GRAIN, round(y / _GRAIN) * _GRAIN) for x, y in points}
    taken = [Box.around(spot, _POINT_RADIUS, _POINT_RADIUS) for spot in spots]
    placed = []
    for (x, y), width in labels:
        reach = Box.around((x, y), _DISTANCES[-1] + width, _DISTANCES[-1] + height)
        near = list(filter(reach.overlaps, reversed(taken)))
        tries = (
            _beside((x, y), distance, turn, width, height)
            for distance in _DISTANCES
            for turn in _TURNS
        )
        free = (box for box in tries if area.holds(box) and not any(map(box.overlaps, near)))
        placed.append(found := next(free, None))
        taken += [found] if found else []
    return placed


def _beside(point: Position, distance: float, turn: float, width: float, height: float) -> Box:
    across, down = math.cos(turn), math.sin(turn)
    outwards = max(abs(across), abs(down))  # So that the box's edge, not its centre, is that far.
    centre = (
        point[0] + across * (distance + width / 2 / outwards),
        point[1] + down * (distance + height / 2 / outwards),
    )
    return Box.around(centre, width / 2, height / 2)
