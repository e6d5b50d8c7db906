"""The quadrant chart: a point with interval bars per candidate, and the chosen one's clips."""

from collections.abc import Iterator

from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QResizeEvent

from voicecheck.core.candidate import ClipScores
from voicecheck.core.ruler import Axis
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.verdict.quadrants import REACH, Mark, Quadrants, nearest
from voicecheck.gui.widgets.builders import tooltip
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.gui.widgets.ruler import move_threshold
from voicecheck.gui.widgets.theme import faded, theme
from voicecheck.present.chart import MOST_NAMED, tag
from voicecheck.present.summary import clip_text

_LEAST_FOR_NAMES = 140  # Pixels, below which a row's number says more than what is left of a name.


class Chart(Quadrants):
    """Every candidate of the study. Dragging a dashed line moves that threshold."""

    candidate_clicked = Signal(str)
    clip_clicked = Signal(object)

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self._model = model
        self._dragged: Axis | None = None

    def refresh(self) -> None:
        """Show the result as it is now, with the selected candidate's clips."""
        result = self._model.result
        self.selected, self._thresholds = self._model.selected, result.thresholds
        if not self._dragged:  # The scale must hold still under the pointer.
            clips = [clip for clip, _ in self._clips()]
            self._set_scales({axis: result.extent(axis, clips) for axis in Axis})
        few = len(result.points) <= MOST_NAMED
        named = few and self._name_room >= _LEAST_FOR_NAMES
        names = fitted_labels(result.judgements, self._name_room, 11) if named else {}
        marks = (
            Mark(name, tag(judged, names.get(name, str(row))), judged.verdict, result.points[name])
            for row, judged in enumerate(result.ranked, start=1)
            if (name := judged.candidate.name) in result.points
        )
        self._marks = sorted(marks, key=lambda mark: mark.name != self.selected)
        self._point_size = 15 if few else 12
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _clips(self) -> Iterator[tuple[ClipScores, QPointF]]:
        result = self._model.result
        if judged := result.judgements.get(self.selected or ""):
            for clip in judged.candidate.clips:
                voice, pronunciation = result.ratios(clip).values()
                if voice is not None and pronunciation is not None:
                    yield clip, self.place(voice, pronunciation)

    def _draw_detail(self, painter: QPainter) -> None:
        result = self._model.result
        painter.setPen(Qt.PenStyle.NoPen)
        for clip, point in self._clips():
            painter.setBrush(faded(theme().verdict(result.clip_verdict(clip)), 0.4))
            painter.drawEllipse(point, 2.5, 2.5)
        for mark in self._marks:
            # In a crowd, everybody's bars would hide the points.
            if mark.name == self.selected or len(self._marks) <= MOST_NAMED:
                self._draw_intervals(painter, mark)

    def _draw_intervals(self, painter: QPainter, mark: Mark) -> None:
        colour, point = theme().verdict(mark.verdict), self.place(*mark.ratios)
        painter.setPen(QPen(faded(colour, 1 if mark.name == self.selected else 0.55), 1.5))
        for axis, mean in self._model.result.judgements[mark.name].candidate.axes.items():
            if mean.interval:
                low, high = (self._along(axis, r) for r in (mean.interval.low, mean.interval.high))
                x, y = point.x(), point.y()
                painter.drawLine(
                    QLineF(low, y, high, y) if axis is Axis.VOICE else QLineF(x, low, x, high)
                )

    def _under(self, point: QPointF) -> str | ClipScores | Axis | None:
        result = self._model.result
        things: list[tuple[str | ClipScores, QPointF]] = [
            (name, self.place(*ratios)) for name, ratios in result.points.items()
        ]
        if found := nearest(point, [*things, *self._clips()]):
            return found
        if name := next((n for n, one in self.labels().items() if one.area.contains(point)), None):
            return name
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
        point, cursors = event.position(), Qt.CursorShape
        if axis := self._dragged:
            move_threshold(self._model, axis, self._ratio_at(axis, point))
            return
        thing = self._under(point)
        if isinstance(thing, Axis):
            self.setCursor(cursors.SizeHorCursor if thing is Axis.VOICE else cursors.SizeVerCursor)
            self.setToolTip(f"Drag to move the {thing} threshold")
        else:
            self.setCursor(cursors.PointingHandCursor if thing else cursors.ArrowCursor)
            if isinstance(thing, ClipScores):
                thing = f"{thing.file}\n{clip_text(self._model.result, thing)}\nClick to hear it"
            elif thing:
                thing = f"{thing}\n{self._model.result.judgements[thing].title}"
            self.setToolTip(tooltip(thing) if thing else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged:
            self._dragged = None
            self._model.keep_thresholds()
            self.refresh()
