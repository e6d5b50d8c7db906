"""The quadrant chart: a point with interval bars per candidate, and the chosen one's clips."""

from collections.abc import Iterator

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from voicecheck.core.candidate import ClipScores
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import QUADRANTS, Judgement
from voicecheck.core.wording import percent
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import CENTRE, LEFT, RIGHT, Canvas, tooltip
from voicecheck.gui.widgets.ruler import move_threshold
from voicecheck.gui.widgets.theme import faded, font, theme
from voicecheck.present.palette import SHAPES
from voicecheck.present.summary import clip_text

_REACH = 8  # Pixels within which the pointer is on a point or a line.
_MOST_LABELS = 16
_ALIGN = Qt.AlignmentFlag


class Chart(Canvas):
    candidate_clicked = Signal(str)
    clip_clicked = Signal(object)

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self._model = model
        self.selected: str | None = None
        self._dragged: Axis | None = None
        self._extents = {axis: model.result.extent(axis) for axis in Axis}
        self.setMouseTracking(True)
        self.setMinimumSize(340, 260)
        self.setAccessibleName("Quadrant chart; the table beside it has the same numbers")

    def show_selection(self, name: str | None) -> None:
        self.selected = name
        if not self._dragged:  # The scale must hold still under the pointer.
            clips = [clip for clip, _ in self._clips()]
            self._extents = {axis: self._model.result.extent(axis, clips) for axis in Axis}
        self.update()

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
        return QPointF(
            self._along(Axis.VOICE, voice), self._along(Axis.PRONUNCIATION, pronunciation)
        )

    @property
    def _split(self) -> QPointF:
        return self.place(*(self._model.result.thresholds[axis] for axis in Axis))

    def _clips(self) -> Iterator[tuple[ClipScores, QPointF]]:
        result = self._model.result
        if judged := result.judgements.get(self.selected or ""):
            for clip in judged.candidate.clips:
                voice, pronunciation = result.ratios(clip).values()
                if voice is not None and pronunciation is not None:
                    yield clip, self.place(voice, pronunciation)

    def draw(self, painter: QPainter) -> None:
        result = self._model.result
        taken = self._draw_quadrants(painter)
        self._draw_axes(painter)
        painter.setPen(Qt.PenStyle.NoPen)
        for clip, point in self._clips():
            painter.setBrush(faded(theme().verdict(result.clip_verdict(clip)), 0.45))
            painter.drawEllipse(point, 3, 3)
        shown = [judged for judged in result.ranked if judged.candidate.name in result.points]
        shown.sort(key=lambda judged: judged.candidate.name != self.selected)
        points = [self.place(*result.points[judged.candidate.name]) for judged in shown]
        for judged, point in reversed(list(zip(shown, points, strict=True))):
            self._draw_candidate(painter, judged, point)
        taken += [QRectF(point.x() - 6, point.y() - 6, 12, 12) for point in points]
        for judged, point in zip(shown[:_MOST_LABELS], points, strict=False):
            self._draw_name(painter, judged.candidate.name, point, taken)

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
            threshold = self._model.result.thresholds[axis]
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

    def _draw_candidate(self, painter: QPainter, judged: Judgement, point: QPointF) -> None:
        colour, chosen = theme().verdict(judged.verdict), judged.candidate.name == self.selected
        painter.setPen(QPen(faded(colour, 1 if chosen else 0.55), 1.5))
        for axis, mean in judged.candidate.axes.items():
            if mean.interval:
                low, high = (self._along(axis, r) for r in (mean.interval.low, mean.interval.high))
                x, y = point.x(), point.y()
                painter.drawLine(
                    QLineF(low, y, high, y) if axis is Axis.VOICE else QLineF(x, low, x, high)
                )
        if chosen:
            painter.setBrush(QColor(theme().card))
            painter.drawEllipse(point, 10, 10)
        painter.setPen(colour)
        painter.setFont(font(15))
        shape = SHAPES[judged.verdict]
        painter.drawText(
            point - QRectF(painter.fontMetrics().tightBoundingRect(shape)).center(), shape
        )

    def _draw_name(self, painter: QPainter, name: str, point: QPointF, taken: list[QRectF]) -> None:
        chosen = name == self.selected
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

    def _under(self, point: QPointF) -> str | ClipScores | Axis | None:
        result = self._model.result
        things: list[tuple[str | ClipScores, QPointF]] = [
            (name, self.place(*ratios)) for name, ratios in result.points.items()
        ]
        near = [(QLineF(point, at).length(), thing) for thing, at in [*things, *self._clips()]]
        distance, nearest = min(near, key=lambda pair: pair[0], default=(_REACH, None))
        if distance < _REACH:
            return nearest
        offset = point - self._split
        lines = zip(Axis, (offset.x(), offset.y()), strict=True)
        return next((axis for axis, away in lines if abs(away) < _REACH), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        thing = self._under(event.position())
        if isinstance(thing, Axis):
            self._dragged = thing
        elif isinstance(thing, str):
            self.candidate_clicked.emit(thing)
        elif thing:
            self.clip_clicked.emit(thing)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, plot, cursors = event.position(), self._plot, Qt.CursorShape
        if axis := self._dragged:
            across = (point.x() - plot.left()) / plot.width()
            share = across if axis is Axis.VOICE else (plot.bottom() - point.y()) / plot.height()
            low, high = self._extents[axis]
            move_threshold(self._model, axis, low + share * (high - low))
            return
        thing = self._under(point)
        if isinstance(thing, Axis):
            self.setCursor(cursors.SizeHorCursor if thing is Axis.VOICE else cursors.SizeVerCursor)
            self.setToolTip(f"Drag to move the {thing} threshold")
        else:
            self.setCursor(cursors.PointingHandCursor if thing else cursors.ArrowCursor)
            if isinstance(thing, ClipScores):
                thing = f"{thing.file}\n{clip_text(self._model.result, thing)}\nClick to hear it"
            self.setToolTip(tooltip(thing) if thing else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged:
            self._dragged = None
            self._model.keep_thresholds()
            self.show_selection(self.selected)
