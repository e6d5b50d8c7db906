"""A dialog of text to read."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from voicecheck.gui.widgets.builders import STRETCH, Notes, button, column, row
from voicecheck.gui.widgets.fitting import resize_within_screen


class Message(QDialog):
    """Shows headed paragraphs until it is closed."""

    def __init__(
        self, parent: QWidget, title: str, sections: Iterable[tuple[str, Iterable[str]]]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.notes = Notes()
        self.notes.setAccessibleName(title)
        self.notes.show_sections(sections)
        self.setLayout(column(self.notes, row(STRETCH, button("Close", self.accept)), margin=14))
        resize_within_screen(self, 820, 520)
