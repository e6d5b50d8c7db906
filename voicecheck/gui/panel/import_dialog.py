"""Making a panel from a tree with a folder for each person."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from voicecheck.api.panel import ByPerson
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button, row
from voicecheck.gui.widgets.message import Message
from voicecheck.present.panel import import_sections
from voicecheck.study.edits import Imported
from voicecheck.support.errors import VoicecheckError
from voicecheck.worker.jobs.panels import ImportPanel

_INTRO = (
    "Choose a folder that has a folder for each person. In each, takes/ or recordings/ is their "
    "own reading, reference.wav is what a cloner is given, and any other folder is a candidate. "
    "Put sentences.csv (id,text) at the top or with each person. The originals are untouched."
)


class ImportPanelDialog(Form):
    """Asks for the tree and the panel. `then` is given the panel once the import has ended."""

    def __init__(
        self, parent: QWidget, model: StudyModel, panel: Path | None, then: Callable[[Path], object]
    ) -> None:
        super().__init__(parent, "Import a panel", _INTRO, "Import")
        self._window, self._model, self._then = parent, model, then
        self.tree, self.panel = QLineEdit(), QLineEdit(str(panel or Path.home() / "my-panel"))
        self.name = QLineEdit(placeholderText="Needed for clones that are in no subfolder")
        for title, field in (("People", self.tree), ("Into the panel", self.panel)):
            choose = button("Choose…", partial(self._choose, title, field))
            self.fields.addRow(title, row((field, 1), choose))
            field.setAccessibleName(title)
        self.fields.addRow("Candidate", self.name)
        self.tree.setFocus()

    def _choose(self, title: str, field: QLineEdit) -> None:
        if name := QFileDialog.getExistingDirectory(self, title):
            field.setText(name)

    def submit(self) -> None:
        tree, panel = (Path(f.text().strip()).expanduser() for f in (self.tree, self.panel))
        if not (tree.is_absolute() and tree.is_dir()):
            raise VoicecheckError("choose the folder that holds the people's folders")
        if not panel.is_absolute():
            raise VoicecheckError("give the whole path of the panel's folder")
        window, then = self._window, self._then  # The dialog is gone by the time that it ends.

        def finish(outcome: ByPerson[dict[str, Imported]]) -> None:
            if outcome.done:
                then(panel)
            Message(window, "Import a panel", import_sections(outcome.done, outcome.failed)).open()

        job = ImportPanel(panel, tree, self.name.text().strip())
        self._model.start_job("Importing the panel", job, done=finish)
