"""The four quadrants and their axes, on which candidates or people are drawn."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from voicecheck.core.result import extent
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis
from voicecheck.core.verdict import QUADRANTS, Verdict
from voicecheck.gui.widgets.builders import CENTRE, Canvas, Writing
from voicecheck.gui.widgets.theme import faded, font, theme
from voicecheck.present.chart import Box, Scale, apart, place_labels
from voicecheck.present.palette import SHAPES
from voicecheck.present.summary import verdict_text

T = TypeVar("T")
REACH = 8  # Pixels within which the pointer is on a point or a line.
_MOST_LABELS = 16
_BAND, _LINE_HEIGHT = 20, 13  # The band along the top and the bottom holds the quadrants' names.
_ALIGN = Qt.AlignmentFlag


def nearest(pointer: QPointF, things: Iterable[tuple[T, QPointF]]) -> T | None:
    """The thing that the pointer is on, if any."""
    near = [(QLineF(pointer, at).length(), thing) for thing, at in things]
    distance, found = min(near, key=lambda pair: pair[0], default=(REACH, None))
    return found if distance < REACH else None


class Mark(NamedTuple):
    """A candidate or a person on the chart."""

    name: str
    label: str
    verdict: Verdict
    ratios: tuple[float, float]


class Quadrants(Canvas):
    """A chart of voice against pronunciation. A subclass sets the scale and the marks."""

    def __init__(self) -> None:
        super().__init__()
        self.selected: str | None = None
        self._marks: Sequence[Mark] = ()  # Those first have first claim to room for a label.
        self._thresholds = DEFAULT_THRESHOLDS
        self._scales = dict.fromkeys(Axis, Scale(*extent([])))
        self._point_size = 15
        self.setMouseTracking(True)
        self.setMinimumSize(260, 130)
        self.setAccessibleName("Quadrant chart; the table beside it has the same numbers")

    def _set_scales(self, extents: Mapping[Axis, tuple[float, float]]) -> None:
        self._scales = {axis: Scale.of(extents[axis], self._thresholds[axis]) for axis in Axis}

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(60, 4, -4, -34)

    @property
    def _name_room(self) -> int:
        return round(self._plot.width() / 2)

    def _span(self, axis: Axis) -> tuple[float, float]:
        inner = self._plot.adjusted(12, _BAND + 10, -12, -_BAND - 10)
        return (
            (inner.left(), inner.right()) if axis is Axis.VOICE else (inner.bottom(), inner.top())
        )

    def _along(self, axis: Axis, ratio: float) -> float:
        start, end = self._span(axis)
        return start + self._scales[axis].share(ratio) * (end - start)

    def _ratio_at(self, axis: Axis, point: QPointF) -> float:
        (start, end), at = self._span(axis), point.x() if axis is Axis.VOICE else point.y()
        return self._scales[axis].ratio((at - start) / (end - start))

    def place(self, voice: float, pronunciation: float) -> QPointF:
        """Where a pair of ratios is on the widget."""
        return QPointF(
            self._along(Axis.VOICE, voice), self._along(Axis.PRONUNCIATION, pronunciation)
        )

    @property
    def _split(self) -> QPointF:
        return self.place(*(self._thresholds[axis] for axis in Axis))

    def labels(self) -> dict[str, Writing]:
        """By name, the marks' labels. None touches another, or any point."""
        points = {mark.name: _position(self.place(*mark.ratios)) for mark in self._marks}
        marks = [mark for mark in self._marks if mark.label][:_MOST_LABELS]
        fonts = [font(11, bold=mark.name == self.selected) for mark in marks]
        wanted = [
            (points[mark.name], QFontMetrics(lettering).horizontalAdvance(mark.label) + 4)
            for mark, lettering in zip(marks, fonts, strict=True)
        ]
        area = _box(self._plot.adjusted(0, _BAND, 0, -_BAND))
        boxes = place_labels(wanted, points.values(), area, _LINE_HEIGHT)
        return {
            mark.name: Writing(mark.label, QRectF(*box), lettering)
            for mark, lettering, box in zip(marks, fonts, boxes, strict=True)
            if box
        }

    def ticks(self, axis: Axis) -> list[Writing]:
        """The percentages along an axis, less any that would touch a more needed one."""
        plotted = [mark.ratios[list(Axis).index(axis)] for mark in self._marks]
        lettering, plot, ticks = font(11), self._plot, list[Writing]()
        for ratio, words in self._scales[axis].ticks(self._thresholds[axis], plotted):
            at, width = self._along(axis, ratio), QFontMetrics(lettering).horizontalAdvance(words)
            if axis is Axis.VOICE:
                left, top = min(at - width / 2, self.width() - width - 4) - 2, plot.bottom() + 3
            else:
                left, top = plot.left() - width - 5, at - _LINE_HEIGHT / 2
            area = QRectF(left, top, width + 4, _LINE_HEIGHT)
            ticks.append(Writing(words, area, lettering, quiet=bool(ticks)))
        return list(compress(ticks, apart(_box(tick.area) for tick in ticks)))

    def draw(self, painter: QPainter) -> None:
        self._draw_quadrants(painter)
        self._draw_axes(painter)
        self._draw_detail(painter)
        labels = self.labels()
        painter.setPen(QPen(faded(theme().text, 0.45), 1))
        for mark in self._marks:
            if label := labels.get(mark.name):
                at = self.place(*mark.ratios)
                painter.drawLine(at, QPointF(*_box(label.area).nearest(_position(at))))
        for mark in reversed(self._marks):
            self._draw_mark(painter, mark)
        for label in labels.values():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(theme().card, 0.8))
            painter.drawRoundedRect(label.area, 3, 3)
            label.draw(painter)

    def _draw_detail(self, painter: QPainter) -> None:
        """Draw whatever lies under the marks."""

    def _draw_quadrants(self, painter: QPainter) -> None:
        plot, split = self._plot, self._split
        painter.setFont(font(11, bold=True))
        for (voice, pronunciation), verdict in QUADRANTS.items():
            corner = QPointF(
                plot.right() if voice else plot.left(),
                plot.top() if pronunciation else plot.bottom(),
            )
            painter.fillRect(
                QRectF(corner, split).normalized(), faded(theme().verdict(verdict), 0.1)
            )
            side = _ALIGN.AlignRight if voice else _ALIGN.AlignLeft
            edge = _ALIGN.AlignTop if pronunciation else _ALIGN.AlignBottom
            painter.setPen(theme().verdict(verdict))
            painter.drawText(plot.adjusted(5, 4, -5, -4), side | edge, verdict_text(verdict))

    def _draw_axes(self, painter: QPainter) -> None:
        plot, colours = self._plot, theme()
        faint = QPen(faded(colours.quiet, 0.25), 1)
        dashed = QPen(QColor(colours.quiet), 1.2, Qt.PenStyle.DashLine)
        for at, pen in (
            (self.place(0, 0), faint),
            (self.place(1, 1), faint),
            (self._split, dashed),
        ):
            painter.setPen(pen)
            painter.drawLine(QLineF(at.x(), plot.top() + _BAND, at.x(), plot.bottom() - _BAND))
            painter.drawLine(QLineF(plot.left(), at.y(), plot.right(), at.y()))
        for axis in Axis:
            for tick in self.ticks(axis):
                tick.draw(painter)
        painter.setFont(font(12, bold=True))
        painter.setPen(QColor(colours.text))
        painter.drawText(QRectF(plot.left(), plot.bottom() + 16, plot.width(), 18), CENTRE, "Voice")
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(-plot.bottom(), 0, plot.height(), 16), CENTRE, "Pronunciation")
        painter.restore()

    def _draw_mark(self, painter: QPainter, mark: Mark) -> None:
        colour, shape = theme().verdict(mark.verdict), SHAPES[mark.verdict]
        point = self.place(*mark.ratios)
        painter.setPen(QPen(colour, 1.5))
        if mark.name == self.selected:
            painter.setBrush(QColor(theme().card))
            painter.drawEllipse(point, 9, 9)
        painter.setFont(font(self._point_size))
        centre = QRectF(painter.fontMetrics().tightBoundingRect(shape)).center()
        painter.drawText(point - centre, shape)


def _position(point: QPointF) -> tuple[float, float]:
    return point.x(), point.y()


def _box(area: QRectF) -> Box:
    return Box(area.left(), area.top(), area.width(), area.height())
