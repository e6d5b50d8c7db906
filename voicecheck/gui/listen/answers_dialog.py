"""Importing what listeners sent back, and reading the results."""

from collections.abc import Collection, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QPlainTextEdit, QWidget

from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, Notes, button, shortcut
from voicecheck.listening import sittings
from voicecheck.listening.blind import BlindTest
from voicecheck.listening.remote.answers import PREFIX, import_answers

_INTRO = (
    "Paste the codes that listeners sent back, or choose their files. A whole message will do, and "
    "importing one twice does no harm."
)
_NOTHING = "No blind test has been finished. Press B on the Listen page to take one or to send one."


class AnswersDialog(Form):
    """Stays open after an import, to show the result."""

    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        super().__init__(parent, "Listeners' answers", _INTRO, "Import (Ctrl+Enter)")
        self._model = model
        self.codes = QPlainTextEdit(tabChangesFocus=True, placeholderText=f"{PREFIX}-…")
        self.codes.setAccessibleName("Codes from listeners")
        self.codes.setFixedHeight(64)
        self.results = Notes()
        self.results.setAccessibleName("Results of blind tests")
        self.files = button("Choose files…", self._choose_files)
        self.buttons.addButton(self.files, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close")
        self.fields.addRow(self.codes)
        self.fields.addRow(self.results)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            shortcut(self, keys, self.accept)
        self.resize(760, 480)
        self.codes.setFocus()
        self.attempt(self._show_results)

    def accept(self) -> None:
        if self.attempt(lambda: self._import([self.codes.toPlainText()])):
            self.codes.clear()

    def _choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Choose answers files")[0]:
            self.attempt(lambda: self._import([Path(name) for name in names]))

    def _import(self, sources: Sequence[Path | str]) -> None:
        imported = import_answers(self._model.study.database, sources)
        self._show_results(str(imported), imported.tests)
        self._model.changed.emit()

    def _show_results(self, news: str = "", first: Collection[BlindTest] = ()) -> None:
        model = self._model
        model.sittings = sittings.sittings(model.study.database)
        found = sittings.results(model.sittings, model.result)
        found.sort(key=lambda one: one.test not in first)
        sections = [(one.title, one.lines) for one in found] or [("", [_NOTHING])]
        self.results.show_sections([("", filter(None, [news])), *sections])
        self.results.verticalScrollBar().setValue(0)
