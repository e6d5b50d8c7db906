"""Recording a decision, and saving a report."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QWidget

from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button, label, row
from voicecheck.gui.widgets.fitting import name_box
from voicecheck.present import summary
from voicecheck.present.palette import SHAPES
from voicecheck.support.errors import VoicecheckError
from voicecheck.worker.jobs.studies import Decide, WriteReport


class DecideDialog(Form):
    """Asks which candidate the user has chosen, and why."""

    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        intro = (
            "The choice is kept with today's evidence. The study then opens on it, and says so if "
            "the evidence changes."
        )
        super().__init__(parent, "Decide", intro, "Decide")
        self._model = model
        self.candidate, self.why = name_box("Candidate"), QLineEdit(placeholderText="Optional")
        self.standing = label()
        self.candidate.addItems([judged.candidate.name for judged in model.result.ranked])
        self.candidate.setCurrentText(model.selected or "")
        self.fields.addRow("Candidate", self.candidate)
        self.fields.addRow("", self.standing)
        self.fields.addRow("Why", self.why)
        self.candidate.currentTextChanged.connect(self._show_standing)
        self._show_standing()
        self.why.setFocus()

    def _show_standing(self) -> None:
        if judged := self._model.result.judgements.get(self.candidate.currentText()):
            candidate = judged.candidate
            axes = ", ".join(f"{a} {summary.axis_text(mean)}" for a, mean in candidate.axes.items())
            faults = summary.fault_counts(candidate)
            lines = [
                f"{SHAPES[judged.verdict]} {judged.title}",
                axes,
                faults and f"it has {faults}",
            ]
            self.standing.setText("\n".join(map(sentence, filter(None, lines))))

    def submit(self) -> None:
        model = self._model
        if not model.scored:
            raise VoicecheckError("scoring has not finished; decide once it has")
        if not model.result.candidates:
            raise VoicecheckError("there is no candidate to choose yet; add clones first")
        job = Decide(model.study.root, model.result, self.candidate.currentText(), self.why.text())
        model.start_job("Recording the decision", job, done=model.say)


class SaveReport(Form):
    """Asks where a report goes. `write` is given the path."""

    def __init__(
        self, parent: QWidget, intro: str, folder: Path, write: Callable[[Path], None]
    ) -> None:
        super().__init__(parent, "Save report", intro, "Save")
        self._write = write
        self.path = QLineEdit(str(folder / f"report-{date.today()}.html"))
        self.fields.addRow("File", row((self.path, 1), button("Choose…", self._choose)))
        self.path.setFocus()

    def _choose(self) -> None:
        if name := QFileDialog.getSaveFileName(self, "Save report", self.path.text(), "*.html")[0]:
            self.path.setText(name)

    def submit(self) -> None:
        self._write(Path(self.path.text()).expanduser())


class ReportDialog(SaveReport):
    """Saves a study's report, with or without audio."""

    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        intro = (
            "One page with the answer, the chart, the baselines, listening results and the method."
        )
        super().__init__(parent, intro, model.study.root, self._start)
        self._model = model
        self.audio = QCheckBox("Include audio players. The page then carries your voice.")
        self.fields.addRow("", self.audio)

    def _start(self, path: Path) -> None:
        model = self._model
        if not model.scored:
            raise VoicecheckError("scoring has not finished; save the report once it has")
        job = WriteReport(model.study.root, model.result, path, self.audio.isChecked())
        model.start_job("Writing the report", job, done=model.say)
