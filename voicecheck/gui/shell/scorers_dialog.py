"""Choosing the scorers, and agreeing to an upload."""

import os
from urllib.parse import urlsplit

from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QWidget

from voicecheck.core.wording import count
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button, label, row
from voicecheck.measure.scorers import (
    BUILT_IN,
    PRONUNCIATION_SCORERS,
    RECOMMENDED_VOICE_MODEL,
    Scorers,
)
from voicecheck.worker.jobs.watching import AllowUploads

_INTRO = (
    "Get a second opinion. All four baselines are measured again, and the Verdict page shows "
    "both scorers for a candidate that both have measured."
)


class ScorersDialog(Form):
    """Chooses a scorer for each axis."""

    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        super().__init__(parent, "Scorers", _INTRO, "Use these")
        self._model = model
        self.voice = QLineEdit(model.scorers.voice_model or "", placeholderText="Built-in")
        self.pronunciation = QComboBox()
        for name in PRONUNCIATION_SCORERS:
            self.pronunciation.addItem(name.capitalize(), name)
        self.pronunciation.setCurrentText(model.scorers.pronunciation.capitalize())
        hint = f"An ONNX speaker model, as a file or a hub id such as {RECOMMENDED_VOICE_MODEL}."
        self.fields.addRow("Voice", row((self.voice, 1), button("Choose…", self._choose)))
        self.fields.addRow("", label(hint, "quiet"))
        self.fields.addRow("Pronunciation", self.pronunciation)
        self.fields.addRow(
            "",
            label(
                "Azure uploads audio, and asks first. It needs AZURE_SPEECH_KEY and "
                "AZURE_SPEECH_ENDPOINT.",
                "quiet",
            ),
        )
        self.voice.setFocus()

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Speaker model", "", "ONNX (*.onnx)")[0]:
            self.voice.setText(name)

    def submit(self) -> None:
        scorers = Scorers(self.voice.text().strip() or None, self.pronunciation.currentData())
        if scorers.pronunciation != BUILT_IN:  # So that a missing key is said here.
            from voicecheck.measure.cache import Cache

            scorers.make_pronunciation(Cache())
        self._model.choose(scorers)


class UploadDialog(Form):
    """Asks before any audio goes to Azure."""

    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        host = urlsplit(os.environ.get("AZURE_SPEECH_ENDPOINT", "")).hostname
        waiting = model.update.uploads_to_allow
        intro = (
            f"Your takes, the clones and the model readings will be uploaded to {host}, with "
            f"their text. It takes up to {count(len(waiting), 'request')}, which may cost money."
        )
        super().__init__(parent, "Upload audio to Azure?", intro, "Upload")
        self.default_to_cancel()
        self.accepted.connect(lambda: model.backend.call(AllowUploads(waiting)))
