"""The quadrant chart with a point for each person."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from voicecheck.core.panel import PersonVerdict, Tally
from voicecheck.core.result import extent
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Verdict
from voicecheck.gui.verdict.quadrants import MOST_LABELS, Quadrants, nearest
from voicecheck.gui.widgets.builders import tooltip
from voicecheck.present.panel import person_text

_CROWD = 40  # With more people than this, full-sized points hide each other.


class PeopleChart(Quadrants):
    """One candidate for everybody, each on their own ruler."""

    person_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._people: dict[str, tuple[PersonVerdict, tuple[float, float]]] = {}
        self._selected: str | None = None

    def show_people(self, tally: Tally, candidate: str, selected: str | None) -> None:
        """Plot everybody who was measured on a candidate."""
        self._people = {name: (found, point) for name, found, point in tally.points(candidate)}
        self._thresholds, self._selected = tally.thresholds, selected
        self._point_size = 9 if len(self._people) > _CROWD else 15
        self._extents = {
            axis: extent([tally.thresholds[axis], *(p[index] for _, p in self._people.values())])
            for index, axis in enumerate(Axis)
        }
        self.update()

    def _placed(self) -> dict[str, QPointF]:
        return {name: self.place(*point) for name, (_, point) in self._people.items()}

    def draw(self, painter: QPainter) -> None:
        taken = self._draw_quadrants(painter)
        self._draw_axes(painter)
        placed = self._placed()
        verdicts = {name: found.verdict for name, (found, _) in self._people.items()}
        # Where there is not room for every name, it goes to the people whom the candidate fails.
        names = sorted(placed, key=lambda n: (n != self._selected, verdicts[n] is Verdict.READY))
        for name in reversed(names):
            self._draw_shape(painter, verdicts[name], placed[name], name == self._selected)
        taken += [QRectF(point.x() - 6, point.y() - 6, 12, 12) for point in placed.values()]
        for name in names[:MOST_LABELS]:
            self._draw_name(painter, name, placed[name], taken, name == self._selected)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := nearest(event.position(), self._placed().items()):
            self.person_clicked.emit(name)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name, cursors = nearest(event.position(), self._placed().items()), Qt.CursorShape
        self.setCursor(cursors.PointingHandCursor if name else cursors.ArrowCursor)
        about = name and f"{name}\n{person_text(self._people[name][0])}\nClick to open their study"
        self.setToolTip(tooltip(about) if about else "")
