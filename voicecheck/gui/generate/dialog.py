"""Running the user's own cloner. A command may hold a key, so it is never written to disk."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from voicecheck.cloning.cloners import KEY_VARIABLE, Command, Server
from voicecheck.cloning.generate import Generated, parse_grid
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, label
from voicecheck.gui.widgets.message import Message
from voicecheck.study.names import check_candidate
from voicecheck.support.errors import VoicecheckError
from voicecheck.worker.jobs.cloning import Generate

_INTRO = (
    "Runs your cloner for every sentence and setting. Each setting becomes a candidate. Clips "
    "that are already there are kept, so running it again resumes."
)
_KINDS = {
    "A command": (
        "mycloner --ref {reference} --text {text} --steps {steps} --out {output}",
        "No shell is used. Filled in: {text}, {output}, {reference}, {reference_text}, {id} and "
        "each setting's name. Without {text}, the sentence goes to standard input.",
    ),
    "An OpenAI-compatible server": (
        "http://localhost:8000/v1",
        "Each sentence is posted to /v1/audio/speech with the settings as fields, so give at least "
        f"model and voice. A key is read from {KEY_VARIABLE}. Your reference is not sent.",
    ),
}
_FAILURES_SHOWN = 200


class GenerateDialog(Form):
    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        super().__init__(parent, "Generate clones", _INTRO, "Generate")
        self._parent, self._model = parent, model
        last = model.last_generation
        self.name, self.target = QLineEdit(last.get("name", "")), QLineEdit(last.get("target", ""))
        self.name.setPlaceholderText("f5")
        self.kind = QComboBox()
        self.kind.addItems(list(_KINDS))
        self.kind.setCurrentText(last.get("kind", ""))
        self._help = label("", "quiet")
        self.grid = QPlainTextEdit(last.get("grid", ""), tabChangesFocus=True)
        self.grid.setPlaceholderText("One a line, such as steps=16,32")
        self.grid.setMaximumHeight(90)
        self.timeout = QSpinBox(minimum=1, maximum=86_400, value=300, suffix=" s per clip")
        self.fields.addRow("System name", self.name)
        self.fields.addRow("Cloner", self.kind)
        self.fields.addRow("Command or address", self.target)
        self.fields.addRow(self._help)
        self.fields.addRow("Settings", self.grid)
        self.fields.addRow("Timeout", self.timeout)
        self.kind.currentTextChanged.connect(self._explain)
        self._explain()
        self.setMinimumWidth(740)
        self.name.setFocus()

    def _explain(self) -> None:
        example, help_text = _KINDS[self.kind.currentText()]
        self.target.setPlaceholderText(example)
        self._help.setText(help_text)

    def submit(self) -> None:
        model, parent, target = self._model, self._parent, self.target.text().strip()
        name = check_candidate(self.name.text())
        if not target:
            raise VoicecheckError("give the command or the server's address")
        cloner = (Server if self.kind.currentIndex() else Command)(target, self.timeout.value())
        grid = parse_grid(self.grid.toPlainText().splitlines())
        cloner.check(set(grid))
        model.last_generation = {
            "name": name,
            "kind": self.kind.currentText(),
            "target": target,
            "grid": self.grid.toPlainText(),
        }

        def done(outcome: Generated) -> None:
            model.said.emit(str(outcome), bool(outcome.failures))
            if outcome.failures:
                Message(
                    parent, "Generate", [(str(outcome), outcome.failures[:_FAILURES_SHOWN])]
                ).open()

        model.start_job("Generating", Generate(model.study, name, cloner, grid), done=done)
