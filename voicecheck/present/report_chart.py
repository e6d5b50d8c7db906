"""Where everything goes on a report's quadrant chart. templates/parts.html draws it as SVG."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from voicecheck.core.intervals import Interval
from voicecheck.core.result import extent
from voicecheck.core.ruler import Axis, Thresholds
from voicecheck.core.verdict import QUADRANTS, Verdict
from voicecheck.core.wording import percent
from voicecheck.present.palette import SHAPES

_LEFT, _RIGHT, _TOP, _BOTTOM = 96, 750, 10, 400
_SPANS = {Axis.VOICE: (_LEFT, _RIGHT), Axis.PRONUNCIATION: (_BOTTOM, _TOP)}


@dataclass(frozen=True)
class Point:
    """A candidate or a person to plot. A `tag` is written beside it."""

    name: str
    verdict: Verdict
    ratios: tuple[float, float]
    intervals: Mapping[Axis, Interval | None]
    tag: str = ""


class _Label(NamedTuple):
    x: float
    y: float
    words: str
    anchor: str = "middle"


class _Area(NamedTuple):
    verdict: Verdict
    outline: str
    label: _Label


class _Mark(NamedTuple):
    name: str
    verdict: Verdict
    bars: str
    shape: _Label


class ChartLayout:
    """The quadrants, the threshold lines, a mark for each point, and the labels."""

    def __init__(self, points: Sequence[Point], thresholds: Thresholds) -> None:
        self._extents = {
            axis: extent([thresholds[axis], *(point.ratios[index] for point in points)])
            for index, axis in enumerate(Axis)
        }
        x, y = (self._place(thresholds[axis], axis) for axis in Axis)
        self.thresholds = f"M{x} {_TOP}V{_BOTTOM}M{_LEFT} {y}H{_RIGHT}"
        self.areas = [_area(verdict, *passed, x, y) for passed, verdict in QUADRANTS.items()]
        self.marks = [self._mark(point) for point in points]
        self.labels = [*self._ticks(thresholds), *self._tags(points)]

    def _place(self, ratio: float, axis: Axis) -> float:
        (low, high), (start, end) = self._extents[axis], _SPANS[axis]
        return round(start + min(1, max(0, (ratio - low) / (high - low))) * (end - start), 1)

    def _mark(self, point: Point) -> _Mark:
        x, y = map(self._place, point.ratios, Axis)
        bars = ""
        for axis, interval in point.intervals.items():
            if interval:
                low, high = self._place(interval.low, axis), self._place(interval.high, axis)
                bars += f"M{low} {y}H{high}" if axis is Axis.VOICE else f"M{x} {low}V{high}"
        return _Mark(point.name, point.verdict, bars, _Label(x, y + 4.5, SHAPES[point.verdict]))

    def _ticks(self, thresholds: Thresholds) -> list[_Label]:
        return [
            _Label(self._place(ratio, axis), _BOTTOM + 18, words)
            if axis is Axis.VOICE
            else _Label(_LEFT - 6, self._place(ratio, axis) + 4, words, "end")
            for axis, threshold in thresholds.items()
            for ratio, words in ((0, "floor"), (threshold, percent(threshold)), (1, "ceiling"))
        ]

    def _tags(self, points: Sequence[Point]) -> list[_Label]:
        """Settings of one system often land together, and then share a label."""
        tags: dict[tuple[float, float], list[str]] = defaultdict(list)
        for point in filter(lambda point: point.tag, points):
            x, y = map(self._place, point.ratios, Axis)
            near = (spot for spot in tags if abs(spot[0] - x) < 36 and abs(spot[1] - y) < 16)
            tags[next(near, (x, y))].append(point.tag)
        return [_Label(x - 9, y - 9, ", ".join(shared), "end") for (x, y), shared in tags.items()]


def _area(verdict: Verdict, voice: bool, pronunciation: bool, x: float, y: float) -> _Area:
    side, edge = (_RIGHT if voice else _LEFT), (_TOP if pronunciation else _BOTTOM)
    corner = side + (-8 if voice else 8), edge + (18 if pronunciation else -8)
    label = _Label(*corner, verdict.label, "end" if voice else "start")
    return _Area(verdict, f"M{x} {y}H{side}V{edge}H{x}Z", label)
