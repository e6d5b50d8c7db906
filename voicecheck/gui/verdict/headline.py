"""The headline of a study or a panel."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from voicecheck.core.headline import Answer
from voicecheck.gui.widgets.builders import column, name_label, restyle

_ROOMY_WIDTH = 1000


class Headline(QWidget):
    """The answer in large type, over its grounds."""

    def __init__(self) -> None:
        super().__init__()
        self._main, self._grounds = name_label("", "title"), name_label()
        self.setLayout(column(self._main, self._grounds, spacing=2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        restyle(self._main, "title" if self.width() >= _ROOMY_WIDTH else "heading")

    def show_answer(self, answer: Answer, *, final: bool) -> None:
        """Show an answer, marked as partial unless it is `final`."""
        self._main.setText(("" if final else "So far: ") + answer.main)
        self._grounds.setText(answer.grounds)
        self._grounds.setVisible(bool(answer.grounds))

    def text(self) -> str:
        """All that it says."""
        return str(Answer(self._main.text(), self._grounds.text()))
