"""Renaming and trimming a reference."""

from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QPlainTextEdit, QWidget

from voicecheck.audio.clip import Floats
from voicecheck.audio.sound import Sound
from voicecheck.cloning import reference_edits
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import STRETCH, Canvas, Form, label, row
from voicecheck.gui.widgets.theme import theme
from voicecheck.gui.widgets.waveform import draw_outline

_TRIM_INTRO = (
    "Silence is trimmed for you. Use this to cut speech, and cut the transcript to match. "
    "The whole recording goes to the trash, and Undo brings it back."
)


class RenameDialog(Form):
    """Asks for a reference's new name."""

    def __init__(self, parent: QWidget, model: StudyModel, path: Path) -> None:
        intro = "Its name is part of the names of the candidates that are made from it."
        super().__init__(parent, "Rename the reference", intro, "Rename")
        self._model, self._path = model, path
        self.name = QLineEdit(path.stem)
        self.name.selectAll()
        self.fields.addRow("Name", self.name)
        self.name.setFocus()

    def submit(self) -> None:
        study, path = self._model.study, self._path
        stems = [Path(clip.file).stem for clip in self._model.result.references]
        name = reference_edits.check_new_name(
            self.name.text(), [s for s in stems if s != path.stem]
        )
        if name != path.stem:
            self._model.change(lambda: reference_edits.rename(study, path, name))


class _Span(Canvas):
    """A waveform with the part that is kept in colour, and framed."""

    def __init__(self, outline: Floats) -> None:
        super().__init__()
        self._outline = outline
        self.shares = 0.0, 1.0
        self.setMinimumHeight(90)
        self.setAccessibleName("The part that is kept")

    def draw(self, painter: QPainter) -> None:
        whole, (start, end) = QRectF(self.rect()), self.shares
        kept = QRectF(start * whole.width(), 0, max(0, end - start) * whole.width(), whole.height())
        draw_outline(painter, whole, self._outline, QColor(theme().line))
        painter.setPen(QColor(theme().accent))
        painter.drawRect(kept.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.setClipRect(kept)
        draw_outline(painter, whole, self._outline, QColor(theme().accent))


class TrimDialog(Form):
    """Asks which part of a reference to keep, and what is said in it."""

    def __init__(
        self, parent: QWidget, model: StudyModel, path: Path, sound: Sound, transcript: str
    ) -> None:
        super().__init__(parent, "Trim the reference", _TRIM_INTRO, "Trim")
        self._model, self._path, self._seconds = model, path, sound.clip.seconds
        self.start, self.end = (
            QDoubleSpinBox(maximum=self._seconds, singleStep=0.1, suffix=" s") for _ in range(2)
        )
        self.end.setValue(self._seconds)
        self._span, self._length = _Span(sound.outline), label("", "quiet", wrap=False)
        self.transcript = QPlainTextEdit(transcript, tabChangesFocus=True)
        self.transcript.setFixedHeight(80)
        self.fields.addRow(self._span)
        times = row(self.start, label("to", wrap=False), self.end, self._length, STRETCH)
        self.fields.addRow("Keep from", times)
        self.fields.addRow("What is said", self.transcript)
        for box, name in ((self.start, "From"), (self.end, "To")):
            box.setAccessibleName(name)
            box.valueChanged.connect(self._show_span)
        self._show_span()
        self.start.setFocus()

    def _show_span(self) -> None:
        start, end = self.start.value(), self.end.value()
        self._span.shares = start / self._seconds, end / self._seconds
        self._span.update()
        self._length.setText(f"{max(0, end - start):.1f} s")

    def submit(self) -> None:
        study, path, text = self._model.study, self._path, self.transcript.toPlainText()
        start, end = self.start.value(), self.end.value()
        reference_edits.check_span(start, end, self._seconds)
        self._model.change(lambda: reference_edits.cut(study, path, start, end, text))
