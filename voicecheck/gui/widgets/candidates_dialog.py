"""Ticking some of the candidates."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from voicecheck.core.result import Result
from voicecheck.gui.widgets.builders import Form, tooltip
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.support.errors import VoicecheckError

_LABEL_PIXELS = 420


class CandidateList(QListWidget):
    """The candidates by rank, each with a box to tick. `extras` are further names, with titles."""

    def __init__(
        self, result: Result, ticked: Sequence[str], *, extras: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName("Candidates; Space ticks one")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._extras = extras or {}
        names = [judged.candidate.name for judged in result.ranked]
        labels = fitted_labels(names, _LABEL_PIXELS)
        titles = {name: labels[name] for name in names}
        titles |= {name: title.capitalize() for name, title in self._extras.items()}
        self._items = {name: QListWidgetItem(title, self) for name, title in titles.items()}
        for name in names:
            self._items[name].setToolTip(tooltip(name))
            self._items[name].setData(Qt.ItemDataRole.AccessibleTextRole, name)
        self.tick(ticked)
        self.setCurrentRow(0)

    def offer_extras(self, offered: bool) -> None:
        """Show or hide the names that are not candidates."""
        for name in self._extras:
            self._items[name].setHidden(not offered)

    def tick(self, names: Sequence[str]) -> None:
        """Tick these and no others."""
        for name, item in self._items.items():
            item.setCheckState(Qt.CheckState.Checked if name in names else Qt.CheckState.Unchecked)

    def ticked(self) -> list[str]:
        """The names that are shown and ticked."""
        return [
            name
            for name, item in self._items.items()
            if item.checkState() == Qt.CheckState.Checked and not item.isHidden()
        ]


class CandidatesDialog(Form):
    """Chooses the candidates that the Listen page shows."""

    def __init__(
        self,
        parent: QWidget,
        result: Result,
        shown: Sequence[str],
        most: int,
        use: Callable[[list[str]], object],
    ) -> None:
        super().__init__(parent, "Candidates", f"Show up to {most}. Space ticks one.", "Show")
        self._most, self._use = most, use
        self.list = CandidateList(result, shown)
        self.fields.addRow(self.list)
        self.list.setFocus()

    def submit(self) -> None:
        if len(names := self.list.ticked()) > self._most:
            raise VoicecheckError(f"{len(names)} are ticked, and the keys reach {self._most}")
        self._use(names)
