"""The four quadrants and their axes, on which candidates or people are drawn."""

from collections.abc import Iterable
from typing import TypeVar

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from voicecheck.core.result import extent
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis
from voicecheck.core.verdict import QUADRANTS, Verdict
from voicecheck.core.wording import percent
from voicecheck.gui.widgets.builders import CENTRE, LEFT, RIGHT, Canvas
from voicecheck.gui.widgets.theme import faded, font, theme
from voicecheck.present.palette import SHAPES

T = TypeVar("T")
REACH = 8  # Pixels within which the pointer is on a point or a line.
MOST_LABELS = 16
_ALIGN = Qt.AlignmentFlag


def nearest(pointer: QPointF, things: Iterable[tuple[T, QPointF]]) -> T | None:
    """The thing that the pointer is on, if any."""
    near = [(QLineF(pointer, at).length(), thing) for thing, at in things]
    distance, found = min(near, key=lambda pair: pair[0], default=(REACH, None))
    return found if distance < REACH else None


class Quadrants(Canvas):
    """A chart of voice against pronunciation. A subclass sets the scale and draws the points."""

    def __init__(self) -> None:
        super().__init__()
        self._thresholds = DEFAULT_THRESHOLDS
        self._extents = dict.fromkeys(Axis, extent([]))
        self._point_size = 15
        self.setMouseTracking(True)
        self.setMinimumSize(280, 200)
        self.setAccessibleName("Quadrant chart; the table beside it has the same numbers")

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(44, 8, -8, -42)

    def _along(self, axis: Axis, ratio: float) -> float:
        (low, high), plot = self._extents[axis], self._plot
        share = min(1, max(0, (ratio - low) / (high - low)))
        return (
            plot.left() + share * plot.width()
            if axis is Axis.VOICE
            else plot.bottom() - share * plot.height()
        )

    def place(self, voice: float, pronunciation: float) -> QPointF:
        """Where a pair of ratios is on the widget."""
        return QPointF(
            self._along(Axis.VOICE, voice), self._along(Axis.PRONUNCIATION, pronunciation)
        )

    @property
    def _split(self) -> QPointF:
        return self.place(*(self._thresholds[axis] for axis in Axis))

    def _draw_quadrants(self, painter: QPainter) -> list[QRectF]:
        plot, split, labels = self._plot, self._split, []
        painter.setFont(font(12, bold=True))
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
            words, area = f"{SHAPES[verdict]} {verdict.label}", plot.adjusted(7, 5, -7, -5)
            painter.drawText(area, side | edge, words)
            labels.append(painter.boundingRect(area, side | edge, words))
        return labels

    def _draw_axes(self, painter: QPainter) -> None:
        plot, colours = self._plot, theme()
        painter.setFont(font(11))
        for axis in Axis:
            threshold = self._thresholds[axis]
            painter.save()
            if axis is Axis.VOICE:
                start, length, top, title = plot.left(), plot.width(), plot.bottom() + 3, "Voice"
                across = plot.top(), plot.bottom()
            else:
                painter.rotate(-90)
                start, length, top, title = (
                    -plot.bottom(),
                    plot.height(),
                    plot.left() - 19,
                    "Pronunciation",
                )
                across = plot.left(), plot.right()
            for ratio, words in ((0, "floor"), (1, "ceiling"), (threshold, percent(threshold))):
                at = self._along(axis, ratio) * (1 if axis is Axis.VOICE else -1)
                is_threshold = words.endswith("%")
                dashed = QPen(QColor(colours.quiet), 1.2, Qt.PenStyle.DashLine)
                painter.setPen(dashed if is_threshold else QPen(faded(colours.quiet, 0.25), 1))
                painter.drawLine(QLineF(at, across[0], at, across[1]))
                if is_threshold or abs(ratio - threshold) > 0.12:
                    painter.setPen(QColor(colours.text if is_threshold else colours.quiet))
                    painter.drawText(QRectF(at - 40, top, 80, 16), CENTRE, words)
            painter.setFont(font(12, bold=True))
            painter.drawText(
                QRectF(start, top + (18 if axis is Axis.VOICE else -19), length, 18), CENTRE, title
            )
            painter.restore()

    def _draw_name(
        self, painter: QPainter, name: str, point: QPointF, taken: list[QRectF], chosen: bool
    ) -> None:
        painter.setFont(font(11, bold=chosen))
        words = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, 170)
        width = painter.fontMetrics().horizontalAdvance(words) + 2
        places = [
            (QRectF(point.x() + dx, point.y() + dy, width, 14), align)
            for dy in (-22, 9)
            for dx, align in ((8, LEFT), (-8 - width, RIGHT))
        ]
        inside = [place for place in places if self._plot.contains(place[0])]
        free = [place for place in inside if not any(place[0].intersects(t) for t in taken)]
        for area, align in (free or (inside if chosen else []))[:1]:
            painter.setPen(QColor(theme().text))
            painter.drawText(area, align, words)
            taken.append(area)

    def _draw_shape(
        self, painter: QPainter, verdict: Verdict, point: QPointF, chosen: bool
    ) -> None:
        if chosen:
            painter.setPen(QPen(theme().verdict(verdict), 1.5))
            painter.setBrush(QColor(theme().card))
            painter.drawEllipse(point, 10, 10)
        painter.setPen(theme().verdict(verdict))
        painter.setFont(font(self._point_size))
        centre = QRectF(painter.fontMetrics().tightBoundingRect(SHAPES[verdict])).center()
        painter.drawText(point - centre, SHAPES[verdict])
