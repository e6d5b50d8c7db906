"""Editing, pasting or loading the study's sentences."""

from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QPlainTextEdit, QWidget

from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button
from voicecheck.study import sentences

_INTRO = (
    "One sentence a line; type or paste. Recordings are named by the id before the colon, so "
    "keep it to reword a sentence. A line without one gets a new id."
)


class SentencesDialog(Form):
    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        super().__init__(parent, "Sentences", _INTRO, "Save")
        self._model = model
        self._known = dict(model.result.sentences)
        self.editor = QPlainTextEdit(sentences.as_lines(self._known), tabChangesFocus=True)
        self.editor.setAccessibleName("Sentences, one a line")
        self.fields.addRow(self.editor)
        load = button("Load a file…", self._choose)
        self.buttons.addButton(load, QDialogButtonBox.ButtonRole.ResetRole)
        self.resize(760, 560)
        self.editor.setFocus()

    def _choose(self) -> None:
        kinds = "Sentences (*.csv *.tsv *.txt);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Load sentences", "", kinds)[0]:
            self.attempt(lambda: self.load(Path(name)))

    def load(self, path: Path) -> None:
        loaded = sentences.load(path, self._known, self._model.study.used_ids())
        self._known |= loaded
        self.editor.setPlainText(sentences.as_lines(loaded))

    def submit(self) -> None:
        study = self._model.study
        study.set_sentences(
            sentences.from_lines(self.editor.toPlainText(), self._known, study.used_ids())
        )
        self._model.backend.poke()
