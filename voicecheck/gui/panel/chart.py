"""The quadrant chart with a point for each person."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent

from voicecheck.core.panel import PersonVerdict, Tally
from voicecheck.core.result import extent
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Verdict
from voicecheck.gui.verdict.quadrants import Mark, Quadrants, nearest
from voicecheck.gui.widgets.builders import tooltip
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.present.chart import MOST_NAMED
from voicecheck.present.panel import person_text

_LONGEST_NAME = 110  # Pixels.
_CROWD = 40  # With more people than this, full-sized points hide each other.


class PeopleChart(Quadrants):
    """One candidate for everybody, each on their own ruler."""

    person_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._people: dict[str, tuple[PersonVerdict, tuple[float, float]]] = {}

    def show_people(self, tally: Tally, candidate: str, selected: str | None) -> None:
        """Plot everybody who was measured on a candidate."""
        self._people = {name: (found, point) for name, found, point in tally.points(candidate)}
        self._thresholds, self.selected = tally.thresholds, selected
        self._point_size = 9 if len(self._people) > _CROWD else 12
        points = [point for _, point in self._people.values()]
        self._set_scales(
            {
                axis: extent([tally.thresholds[axis], *(point[index] for point in points)])
                for index, axis in enumerate(Axis)
            }
        )
        self._label()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label()

    def _label(self) -> None:
        """Name the selected person and those whom the candidate fails, or in a few, everybody."""
        named = [
            name
            for name, (found, _) in self._people.items()
            if name == self.selected
            or found.verdict is not Verdict.READY
            or len(self._people) <= MOST_NAMED
        ]
        labels = fitted_labels(named, min(self._name_room, _LONGEST_NAME), 11)
        marks = (
            Mark(name, labels.get(name, ""), found.verdict, point)
            for name, (found, point) in self._people.items()
        )
        self._marks = sorted(marks, key=lambda mark: mark.name != self.selected)
        self.update()

    def _placed(self) -> dict[str, QPointF]:
        return {name: self.place(*point) for name, (_, point) in self._people.items()}

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := nearest(event.position(), self._placed().items()):
            self.person_clicked.emit(name)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name, cursors = nearest(event.position(), self._placed().items()), Qt.CursorShape
        self.setCursor(cursors.PointingHandCursor if name else cursors.ArrowCursor)
        about = name and f"{name}\n{person_text(self._people[name][0])}\nClick to open their study"
        self.setToolTip(tooltip(about) if about else "")
