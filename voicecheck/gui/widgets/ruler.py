"""One axis, always in view: its floor, ceiling and threshold, and a candidate or a live voice."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen

from voicecheck.core.candidate import AxisMean
from voicecheck.core.ruler import Axis, Baseline, Level, passes
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import percent, sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import LEFT, Canvas, Writing, tooltip
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.gui.widgets.theme import faded, font, theme
from voicecheck.present import summary
from voicecheck.present.chart import Scale

LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.0, 1.5
_SCALE = Scale(-0.25, HIGHEST_THRESHOLD)
_QUESTIONS = {Axis.VOICE: "is it me?", Axis.PRONUNCIATION: "is it model English?"}
_ENDS = {Axis.VOICE: ("Others", "You"), Axis.PRONUNCIATION: ("You", "Model")}
_MARGIN, _GAP, _LINE_HEIGHT = 14, 10, 18
_TITLE_TOP, _TRACK, _ENDS_TOP, _HEIGHT = 5, 41, 51, 73
_NAME_STEP, _SHORTEST_NAME = 35, 105  # Pixels.


def move_threshold(model: StudyModel, axis: Axis, ratio: float) -> None:
    """Move a threshold, as far as thresholds may go."""
    model.move_threshold(axis, min(HIGHEST_THRESHOLD, max(LOWEST_THRESHOLD, ratio)))


def _written(words: str, left: float, top: float, *, bold: bool = False) -> Writing:
    lettering = font(13 if bold else 12, bold=bold)
    width = QFontMetrics(lettering).horizontalAdvance(words) + 1
    return Writing(words, QRectF(left, top, width, _LINE_HEIGHT), lettering)


class Ruler(Canvas):
    """Shows an axis in the table's percentages. Dragging its ring moves the threshold."""

    explain = Signal()

    def __init__(self, model: StudyModel, axis: Axis) -> None:
        super().__init__()
        self._model, self._axis = model, axis
        self.needle: float | None = None
        self._shows_candidate = self._dragging = False
        self.setFixedHeight(_HEIGHT)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(f"{axis.title()} ruler; plus and minus move the threshold")
        model.changed.connect(self._refresh)
        model.selection_changed.connect(self._refresh)

    @property
    def _baseline(self) -> Baseline:
        return self._model.result.baselines[self._axis]

    @property
    def _threshold(self) -> float:
        return self._model.result.thresholds[self._axis]

    @property
    def _candidate(self) -> str | None:
        return self._model.selected if self._shows_candidate else None

    @property
    def _mean(self) -> AxisMean | None:
        judged = self._model.result.judgements.get(self._candidate or "")
        return judged.candidate.axes[self._axis] if judged else None

    @property
    def marked(self) -> float | None:
        """The ratio that the pointer is at: the candidate's, or else that of the live voice."""
        return self._mean.ratio if self._mean else self._baseline.ratio(self.needle)

    def show_needle(self, raw: float | None) -> None:
        """Show the raw score of whoever is speaking."""
        if raw != self.needle:
            self.needle = raw
            self.update()

    def show_candidate(self, shown: bool) -> None:
        """Show or hide the selected candidate."""
        self._shows_candidate = shown
        self._refresh()

    def _refresh(self) -> None:
        lines = [f"Passes at {percent(self._threshold)}."]
        if mean := self._mean:
            lines.append(f"{self._candidate}: {summary.axis_text(mean)}.")
            lines += summary.beyond_lines(self._model.result, {self._axis: mean.ratio})
        lines += ["In the scorer's raw units:", *summary.baseline_lines(self._baseline)]
        self.setToolTip(tooltip("\n".join([*lines, "Click for details, or drag the ring."])))
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    def x_at(self, ratio: float) -> float:
        """Where a ratio is drawn."""
        return _MARGIN + _SCALE.share(ratio) * (self.width() - 2 * _MARGIN)

    def writings(self) -> list[Writing]:
        """All the words on the ruler, each in a place of its own."""
        return [*self._top_line(), *(self._ends() if self._baseline.gap else ())]

    def _top_line(self) -> list[Writing]:
        axis, ratio, result = self._axis, self.marked, self._model.result
        if not self._mean and ratio is None:
            return [_written(f"{axis.title()}: {_QUESTIONS[axis]}", _MARGIN, _TITLE_TOP, bold=True)]
        title = _written(axis.title(), _MARGIN, _TITLE_TOP, bold=True)
        value = _written(
            summary.ratio_text(ratio), title.area.right() + _GAP, _TITLE_TOP, bold=True
        )
        line, edge = [title, value], self.width() - _MARGIN
        meaning = _written(summary.beyond(result, axis, ratio), value.area.right() + 6, _TITLE_TOP)
        if meaning.words and meaning.area.right() <= edge:
            line.append(meaning)
        # In steps, so that a name is cut alike whatever the number beside it.
        room = (edge - line[-1].area.right() - _GAP) // _NAME_STEP * _NAME_STEP
        if room >= _SHORTEST_NAME:
            name = self._candidate
            whose = fitted_labels(result.judgements, room, 12)[name] if name else "speaking now"
            line.append(_written(whose, 0, _TITLE_TOP)._replace(quiet=True))
            line[-1].area.moveRight(edge)
        return line

    def _ends(self) -> list[Writing]:
        low, high = _ENDS[self._axis]
        low = "Typical learner" if self._baseline.floor_is_typical else low
        floor = _written(f"0% {low}", 0, _ENDS_TOP)
        floor.area.moveLeft(max(_MARGIN, self.x_at(0) - floor.area.width() / 2))
        ceiling = _written(f"100% {high}", self.x_at(1) - 16, _ENDS_TOP)
        passing = _written(f"Passes at {percent(self._threshold)}", 0, _ENDS_TOP)
        width = passing.area.width()
        left = min(self.x_at(self._threshold) - width / 2, ceiling.area.left() - _GAP - width)
        passing.area.moveLeft(max(left, floor.area.right() + _GAP))
        return [floor, passing._replace(quiet=True), ceiling]

    def draw(self, painter: QPainter) -> None:
        colours, baseline = theme(), self._baseline
        painter.setPen(QColor(colours.accent if self.hasFocus() else colours.line))
        painter.setBrush(QColor(colours.card))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        for writing in self.writings():
            writing.draw(painter)
        left, right = _MARGIN, self.width() - _MARGIN
        if not (baseline.floor and baseline.ceiling and baseline.gap):
            painter.setFont(font(12))
            painter.setPen(QColor(colours.quiet))
            area = QRectF(left, 24, right - left, _HEIGHT - 26)
            painter.drawText(area, LEFT | Qt.TextFlag.TextWordWrap, sentence(baseline.reason or ""))
            return
        at, green = self.x_at(self._threshold), colours.verdict(Verdict.READY)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.line))
        painter.drawRoundedRect(QRectF(left, _TRACK - 3, right - left, 6), 3, 3)
        painter.setBrush(faded(green, 0.6))
        painter.drawRoundedRect(QRectF(at, _TRACK - 3, right - at, 6), 3, 3)
        for ratio, level in enumerate((baseline.floor, baseline.ceiling)):
            self._draw_level(painter, ratio, level, baseline.gap)
        painter.setPen(QPen(green, 2))
        painter.setBrush(QColor(colours.card))
        painter.drawEllipse(QPointF(at, _TRACK), 6, 6)
        if self.marked is not None:
            self._draw_pointer(painter, self.marked)

    def _draw_level(self, painter: QPainter, ratio: float, level: Level, gap: float) -> None:
        if level.spread:
            start, end = (self.x_at(ratio + side * level.spread / gap) for side in (-1, 1))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(theme().accent, 0.25))
            painter.drawRoundedRect(QRectF(start, _TRACK - 6, end - start, 12), 4, 4)
        painter.setPen(QPen(QColor(theme().accent), 2))
        painter.drawLine(QLineF(self.x_at(ratio), _TRACK - 7, self.x_at(ratio), _TRACK + 7))

    def _draw_pointer(self, painter: QPainter, ratio: float) -> None:
        colour = theme().verdict(
            Verdict.READY if passes(ratio, self._threshold) else Verdict.NEITHER
        )
        x, y = self.x_at(ratio), _TRACK - 13
        painter.setPen(QPen(colour, 1.5))
        painter.setBrush(colour)
        if off := (ratio > _SCALE.high) - (ratio < _SCALE.low):  # It points off the scale.
            corners = [(x, y - 4), (x, y + 6), (x + 8 * off, y + 1)]
        else:
            corners = [(x - 4, y - 2), (x + 4, y - 2), (x, y + 5)]
        painter.drawPolygon([QPointF(*corner) for corner in corners])
        painter.drawLine(QLineF(x, y, x, _TRACK + 6))
        if interval := self._mean and self._mean.interval:
            painter.drawLine(QLineF(self.x_at(interval.low), y, self.x_at(interval.high), y))

    def _on_track(self, event: QMouseEvent) -> bool:
        away = event.position() - QPointF(self.x_at(self._threshold), _TRACK)
        return bool(self._baseline.gap) and max(abs(away.x()), abs(away.y())) < 14

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = self._on_track(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grabbing = self._dragging or self._on_track(event)
        self.setCursor(
            Qt.CursorShape.SizeHorCursor if grabbing else Qt.CursorShape.PointingHandCursor
        )
        if self._dragging:
            share = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN)
            move_threshold(self._model, self._axis, _SCALE.ratio(share))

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
            move_threshold(self._model, self._axis, self._threshold + step / 100)
            self._model.keep_thresholds()
        elif event.key() in (key.Key_Return, key.Key_Enter):
            self.explain.emit()
        else:
            super().keyPressEvent(event)
