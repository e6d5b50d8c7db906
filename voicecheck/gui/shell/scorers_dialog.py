"""Choosing the scorers, and agreeing to an upload."""

import os
from urllib.parse import urlsplit

from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QWidget

from voicecheck.core.wording import count
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button, label, row
from voicecheck.measure.scorers import RECOMMENDED_VOICE_MODEL, Scorers

_INTRO = (
    "Get a second opinion. All four baselines are measured again, and the Verdict page shows "
    "both scorers for a candidate that both have measured."
)


class ScorersDialog(Form):
    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        super().__init__(parent, "Scorers", _INTRO, "Use these")
        self._model = model
        self.voice = QLineEdit(model.choice.voice_model or "", placeholderText="Built-in")
        self.pronunciation = QComboBox()
        self.pronunciation.addItems(["Built-in", "Azure (uploads audio, and asks first)"])
        self.pronunciation.setCurrentIndex(model.choice.azure)
        hint = f"An ONNX speaker model, as a file or a hub id such as {RECOMMENDED_VOICE_MODEL}."
        self.fields.addRow("Voice", row((self.voice, 1), button("Choose…", self._choose)))
        self.fields.addRow("", label(hint, "quiet"))
        self.fields.addRow("Pronunciation", self.pronunciation)
        self.fields.addRow(
            "", label("Azure needs AZURE_SPEECH_KEY and AZURE_SPEECH_ENDPOINT.", "quiet")
        )
        self.voice.setFocus()

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Speaker model", "", "ONNX (*.onnx)")[0]:
            self.voice.setText(name)

    def submit(self) -> None:
        choice = Scorers(self.voice.text().strip() or None, bool(self.pronunciation.currentIndex()))
        if choice.azure:
            from voicecheck.measure.pronunciation.azure import Azure

            Azure.from_environment()
        self._model.choose(choice)


class UploadDialog(Form):
    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        host = urlsplit(os.environ.get("AZURE_SPEECH_ENDPOINT", "")).hostname
        waiting = model.update.uploads_to_allow
        intro = (
            f"Your takes, the clones and the model readings will be uploaded to {host}, with "
            f"their text. It takes up to {count(len(waiting), 'request')}, which may cost money."
        )
        super().__init__(parent, "Upload audio to Azure?", intro, "Upload")
        self.ok.setDefault(False)
        self.ok.setAutoDefault(False)
        self.accepted.connect(lambda: model.backend.live("allow_uploads", waiting))
