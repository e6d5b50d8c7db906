"""Ticking some of the candidates."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from voicecheck.core.result import Result
from voicecheck.gui.widgets.builders import Form
from voicecheck.support.errors import VoicecheckError


class CandidateList(QListWidget):
    def __init__(self, result: Result, ticked: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName("Candidates; Space ticks one")
        for judged in result.ranked:
            QListWidgetItem(judged.candidate.name, self)
        self.tick(ticked)
        self.setCurrentRow(0)

    def tick(self, names: Sequence[str]) -> None:
        for item in map(self.item, range(self.count())):
            item.setCheckState(
                Qt.CheckState.Checked if item.text() in names else Qt.CheckState.Unchecked
            )

    def ticked(self) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


class CandidatesDialog(Form):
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
