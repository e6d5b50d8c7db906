"""The quadrant chart: a point with interval bars per candidate, and the chosen one's clips."""

from collections.abc import Iterator

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from voicecheck.core.candidate import ClipScores
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Judgement
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.verdict.quadrants import MOST_LABELS, REACH, Quadrants, nearest
from voicecheck.gui.widgets.builders import tooltip
from voicecheck.gui.widgets.ruler import move_threshold
from voicecheck.gui.widgets.theme import faded, theme
from voicecheck.present.summary import clip_text


class Chart(Quadrants):
    """Every candidate of the study. Dragging a dashed line moves that threshold."""

    candidate_clicked = Signal(str)
    clip_clicked = Signal(object)

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self._model = model
        self.selected: str | None = None
        self._dragged: Axis | None = None

    def show_selection(self, name: str | None) -> None:
        """Show the result as it is now, with this candidate's clips."""
        self.selected, self._thresholds = name, self._model.result.thresholds
        if not self._dragged:  # The scale must hold still under the pointer.
            clips = [clip for clip, _ in self._clips()]
            self._extents = {axis: self._model.result.extent(axis, clips) for axis in Axis}
        self.update()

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
        for judged, point in zip(shown[:MOST_LABELS], points, strict=False):
            name = judged.candidate.name
            self._draw_name(painter, name, point, taken, name == self.selected)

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
        self._draw_shape(painter, judged.verdict, point, chosen)

    def _under(self, point: QPointF) -> str | ClipScores | Axis | None:
        result = self._model.result
        things: list[tuple[str | ClipScores, QPointF]] = [
            (name, self.place(*ratios)) for name, ratios in result.points.items()
        ]
        if found := nearest(point, [*things, *self._clips()]):
            return found
        offset = point - self._split
        lines = zip(Axis, (offset.x(), offset.y()), strict=True)
        return next((axis for axis, away in lines if abs(away) < REACH), None)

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
