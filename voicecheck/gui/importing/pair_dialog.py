"""Settling which sentence each doubtful file says."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QWidget

from voicecheck.core.candidate import ClipScores
from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import Form, button, label, row
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.listening.rows import Source
from voicecheck.study import edits
from voicecheck.study.edits import Doubt
from voicecheck.support.errors import VoicecheckError

_INTRO = "Pick the sentence that each file says, or type what it says to add a sentence."


class PairDialog(Form):
    def __init__(
        self, parent: QWidget, model: StudyModel, playback: Playback, doubts: Sequence[Doubt]
    ) -> None:
        super().__init__(parent, "Pair files with sentences", _INTRO, "Pair")
        self._model, self._playback = model, playback
        self._doubts = {doubt.file: doubt for doubt in doubts}
        self._ids = {text or id_: id_ for id_, text in model.result.sentences.items()}
        self.files = Table("Files", (0,))
        self.files.horizontalHeader().hide()
        self._why = label("", "quiet")
        self.says = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.says.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.says.setCompleter(None)  # type: ignore[arg-type]
        self.says.addItems(list(self._ids))
        self.fields.addRow(self.files)
        self.fields.addRow(self._why)
        self.fields.addRow("It says", row((self.says, 1), button("Play", self._play)))
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close")
        self.files.moved.connect(self._show_file)
        self.resize(720, 400)
        self.files.setFocus()
        self._list()

    @classmethod
    def for_clips(
        cls, parent: QWidget, model: StudyModel, playback: Playback, clips: Sequence[ClipScores]
    ) -> "PairDialog":
        return cls(
            parent, model, playback, [Doubt(c.file, c.problem or "", c.sentence) for c in clips]
        )

    def _list(self) -> None:
        files = list(self._doubts)
        self.files.fill(["File"], files, lambda row, _: Cell(files[row]))
        self._show_file()

    def _show_file(self) -> None:
        if doubt := self._doubts.get(self.files.key or ""):
            self._why.setText(doubt.reason and sentence(doubt.reason))
            self.says.setCurrentText(self._model.result.sentences.get(doubt.nearest or "", ""))

    def _play(self) -> None:
        if self.files.key:
            self._playback.play_one(Source(self.files.key, str(id(self))))

    def submit(self) -> None:
        study, file, text = self._model.study, self.files.key, self.says.currentText()
        if not (file and text.strip()):
            raise VoicecheckError("pick a sentence, or type what the file says")
        chosen = self._ids.get(text)
        self._model.change(lambda: edits.pair(study, file, chosen, text))
        del self._doubts[file]

    def accept(self) -> None:
        self.attempt(self.submit)
        if self._doubts:
            self._list()
        else:
            self.done(1)
