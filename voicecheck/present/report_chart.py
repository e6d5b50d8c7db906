"""Where everything goes on a report's quadrant chart. templates/parts.html draws it as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from voicecheck.core.intervals import Interval
from voicecheck.core.result import extent
from voicecheck.core.ruler import Axis, Thresholds
from voicecheck.core.verdict import QUADRANTS, Verdict
from voicecheck.present.chart import MOST_NAMED, Box, Scale, apart, place_labels
from voicecheck.present.labels import columns, short_labels
from voicecheck.present.palette import SHAPES

_LEFT, _RIGHT, _TOP, _BOTTOM = 96, 750, 10, 400
_BAND = 34  # At the top and the bottom, kept for the quadrants' names.
_SPANS = {
    Axis.VOICE: (_LEFT + 12, _RIGHT - 12),
    Axis.PRONUNCIATION: (_BOTTOM - _BAND, _TOP + _BAND),
}
_LABEL_AREA = Box(_LEFT, _TOP + 24, _RIGHT - _LEFT, _BOTTOM - _TOP - 48)
# The reader's font is not known, so a letter is allowed more than most take.
_LETTER_WIDTH, _LINE_HEIGHT, _LONGEST_TAG = 8.5, 15, 20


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
        plotted = {axis: [p.ratios[index] for p in points] for index, axis in enumerate(Axis)}
        self._scales = {
            axis: Scale.of(extent([thresholds[axis], *plotted[axis]]), thresholds[axis])
            for axis in Axis
        }
        x, y = (self._place(thresholds[axis], axis) for axis in Axis)
        self.thresholds = f"M{x} {_TOP}V{_BOTTOM}M{_LEFT} {y}H{_RIGHT}"
        self.areas = [_area(verdict, *passed, x, y) for passed, verdict in QUADRANTS.items()]
        self.marks = [self._mark(point) for point in points]
        self.bar_opacity = 0.6 if len(points) <= MOST_NAMED else 0.25
        self.labels = [t for a in Axis for t in self._ticks(a, thresholds[a], plotted[a])]
        self.leaders = ""  # A line from each point to its tag.
        self._add_tags(points)

    def _place(self, ratio: float, axis: Axis) -> float:
        start, end = _SPANS[axis]
        return round(start + self._scales[axis].share(ratio) * (end - start), 1)

    def _position(self, point: Point) -> tuple[float, float]:
        x, y = map(self._place, point.ratios, Axis)
        return x, y

    def _mark(self, point: Point) -> _Mark:
        x, y = self._position(point)
        bars = ""
        for axis, interval in point.intervals.items():
            if interval:
                low, high = self._place(interval.low, axis), self._place(interval.high, axis)
                bars += f"M{low} {y}H{high}" if axis is Axis.VOICE else f"M{x} {low}V{high}"
        return _Mark(point.name, point.verdict, bars, _Label(x, y + 4.5, SHAPES[point.verdict]))

    def _ticks(self, axis: Axis, threshold: float, plotted: Sequence[float]) -> list[_Label]:
        ticks = [
            _Label(self._place(ratio, axis), _BOTTOM + 18, words)
            if axis is Axis.VOICE
            else _Label(_LEFT - 6, self._place(ratio, axis) + 4, words, "end")
            for ratio, words in self._scales[axis].ticks(threshold, plotted)
        ]
        boxes = (Box.around((t.x, t.y), _width(t.words) / 2, _LINE_HEIGHT / 2) for t in ticks)
        return list(compress(ticks, apart(boxes)))

    def _add_tags(self, points: Sequence[Point]) -> None:
        short = short_labels((point.tag for point in points if point.tag), _LONGEST_TAG)
        tags = [(self._position(point), short[point.tag]) for point in points if point.tag]
        wanted = [(at, _width(words)) for at, words in tags]
        boxes = place_labels(wanted, map(self._position, points), _LABEL_AREA, _LINE_HEIGHT)
        for (at, words), box in zip(tags, boxes, strict=True):
            if box:
                middle, baseline = box.left + box.width / 2, box.top + _LINE_HEIGHT - 3
                self.labels.append(_Label(round(middle, 1), round(baseline, 1), words))
                self.leaders += "M{} {}L{:.1f} {:.1f}".format(*at, *box.nearest(at))


def _width(words: str) -> float:
    return _LETTER_WIDTH * columns(words) + 4


def _area(verdict: Verdict, voice: bool, pronunciation: bool, x: float, y: float) -> _Area:
    side, edge = (_RIGHT if voice else _LEFT), (_TOP if pronunciation else _BOTTOM)
    corner = side + (-8 if voice else 8), edge + (18 if pronunciation else -8)
    label = _Label(*corner, verdict.label, "end" if voice else "start")
    return _Area(verdict, f"M{x} {y}H{side}V{edge}H{x}Z", label)
