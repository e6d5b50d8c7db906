"""One axis, always in view: floor and ceiling with their spread, the threshold, and the needle."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from voicecheck.core.ruler import Axis, Baseline, Level
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import percent, sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import CENTRE, LEFT, RIGHT, Canvas, tooltip
from voicecheck.gui.widgets.theme import faded, font, theme
from voicecheck.present.summary import baseline_lines, level_text

LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.0, 1.5
_TITLES = {
    Axis.VOICE: "Voice: is it me?",
    Axis.PRONUNCIATION: "Pronunciation: is it model English?",
}
_ENDS = {Axis.VOICE: ("Others", "You"), Axis.PRONUNCIATION: ("You", "Model")}
_MARGIN, _TRACK = 14, 43


def move_threshold(model: StudyModel, axis: Axis, ratio: float) -> None:
    model.move_threshold(axis, min(HIGHEST_THRESHOLD, max(LOWEST_THRESHOLD, ratio)))


class Ruler(Canvas):
    explain = Signal()

    def __init__(self, model: StudyModel, axis: Axis) -> None:
        super().__init__()
        self._model, self._axis = model, axis
        self.needle: float | None = None
        self._dragging = False
        self.setFixedHeight(80)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(f"{axis} ruler; plus and minus move the threshold")
        model.changed.connect(self._refresh)

    @property
    def _baseline(self) -> Baseline:
        return self._model.result.baselines[self._axis]

    def show_needle(self, raw: float | None) -> None:
        if raw != self.needle:
            self.needle = raw
            self.update()

    def _refresh(self) -> None:
        lines = "\n".join(baseline_lines(self._baseline))
        self.setToolTip(tooltip(lines))
        self.setAccessibleDescription(lines)
        self.update()

    def _range(self) -> tuple[float, float]:
        """In raw units on a coarse grid, so that the marks move and the scale seldom does."""
        floor, ceiling, gap = self._baseline.floor, self._baseline.ceiling, self._baseline.gap
        assert floor and ceiling and gap
        step = 10 ** round(math.log10(gap / 3))
        low, high = floor.mean - 0.3 * gap, ceiling.mean + 0.3 * gap
        return math.floor(low / step) * step, math.ceil(high / step) * step

    def _x(self, raw: float) -> float:
        low, high = self._range()
        return _MARGIN + min(1, max(0, (raw - low) / (high - low))) * (self.width() - 2 * _MARGIN)

    def threshold_x(self) -> float | None:
        floor, gap = self._baseline.floor, self._baseline.gap
        threshold = self._model.result.thresholds[self._axis]
        return self._x(floor.mean + threshold * gap) if floor and gap else None

    def draw(self, painter: QPainter) -> None:
        colours, baseline = theme(), self._baseline
        painter.setPen(QColor(colours.accent if self.hasFocus() else colours.line))
        painter.setBrush(QColor(colours.card))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        top = QRectF(_MARGIN, 6, self.width() - 2 * _MARGIN, 20)
        painter.setFont(font(13, bold=True))
        painter.setPen(QColor(colours.text))
        painter.drawText(top, LEFT, _TITLES[self._axis])
        painter.setFont(font(12))
        painter.setPen(QColor(colours.quiet))
        threshold = percent(self._model.result.thresholds[self._axis])
        ratio = baseline.ratio(self.needle)
        now = f"Speaking now: {percent(ratio)}  ·  " if ratio is not None else ""
        painter.drawText(top, RIGHT, f"{now}Passes at {threshold}  ·  Details")
        at = self.threshold_x()
        if at is None or not (baseline.floor and baseline.ceiling):
            area = QRectF(_MARGIN, 28, top.width(), 46)
            so_far = f"Floor {level_text(baseline.floor)}. " if baseline.floor else ""
            words = so_far + sentence(baseline.reason or "")
            painter.drawText(area, LEFT | Qt.TextFlag.TextWordWrap, words)
            return
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.line))
        painter.drawRoundedRect(QRectF(_MARGIN, _TRACK - 3, top.width(), 6), 3, 3)
        painter.setBrush(faded(colours.verdict(Verdict.READY), 0.6))
        painter.drawRoundedRect(QRectF(at, _TRACK - 3, top.right() - at, 6), 3, 3)
        low, high = _ENDS[self._axis]
        if self._axis is Axis.PRONUNCIATION and baseline.floor_is_typical:
            low = "Typical learner"
        self._draw_level(painter, baseline.floor, f"Floor · {low}")
        self._draw_level(painter, baseline.ceiling, f"Ceiling · {high}")
        painter.setPen(QPen(colours.verdict(Verdict.READY), 2))
        painter.setBrush(QColor(colours.card))
        painter.drawEllipse(QPointF(at, _TRACK), 7, 7)
        if self.needle is not None:
            x = self._x(self.needle)
            painter.setPen(QPen(colours.verdict(Verdict.NEITHER), 2))
            painter.setBrush(colours.verdict(Verdict.NEITHER))
            painter.drawLine(QPointF(x, _TRACK - 10), QPointF(x, _TRACK + 10))
            painter.drawPolygon([QPointF(x - 4, 27), QPointF(x + 4, 27), QPointF(x, 33)])

    def _draw_level(self, painter: QPainter, level: Level, name: str) -> None:
        colours, x = theme(), self._x(level.mean)
        if level.spread:
            start, end = self._x(level.mean - level.spread), self._x(level.mean + level.spread)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colours.accent, 0.25))
            painter.drawRoundedRect(QRectF(start, _TRACK - 8, end - start, 16), 4, 4)
        painter.setPen(QPen(QColor(colours.accent), 2.5))
        painter.drawLine(QPointF(x, _TRACK - 9), QPointF(x, _TRACK + 9))
        words = f"{name} {level_text(level)}"
        width, middle = painter.fontMetrics().horizontalAdvance(words) + 4, self.width() / 2
        own_half = (
            (_MARGIN, middle - 6)
            if level is self._baseline.floor
            else (middle + 6, self.width() - _MARGIN)
        )
        left = max(own_half[0], min(x - width / 2, own_half[1] - width))
        painter.setPen(QColor(colours.text))
        painter.drawText(QRectF(left, _TRACK + 12, width, 18), CENTRE, words)

    def _on_track(self, event: QMouseEvent) -> bool:
        at, point = self.threshold_x(), event.position()
        return at is not None and abs(point.x() - at) < 14 and abs(point.y() - _TRACK) < 14

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = self._on_track(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grabbing = self._dragging or self._on_track(event)
        self.setCursor(
            Qt.CursorShape.SizeHorCursor if grabbing else Qt.CursorShape.PointingHandCursor
        )
        if self._dragging and self._baseline.gap:
            low, high = self._range()
            share = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN)
            move_threshold(
                self._model, self._axis, self._baseline.ratio(low + share * (high - low)) or 0
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self._model.keep_thresholds()
        else:
            self.explain.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        steps = {
            key.Key_Minus: -1,
            key.Key_Left: -1,
            key.Key_Plus: 1,
            key.Key_Equal: 1,
            key.Key_Right: 1,
        }
        if step := steps.get(key(event.key())):
            threshold = self._model.result.thresholds[self._axis]
            move_threshold(self._model, self._axis, threshold + step / 100)
            self._model.keep_thresholds()
        elif event.key() in (key.Key_Return, key.Key_Enter):
            self.explain.emit()
        else:
            super().keyPressEvent(event)
