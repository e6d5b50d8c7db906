"""Setting up a blind test, or taking up an unfinished one."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from voicecheck.core.wording import listed
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form
from voicecheck.gui.widgets.candidates_dialog import CandidateList
from voicecheck.listening import sittings
from voicecheck.listening.blind import QUESTIONS, Kind
from voicecheck.listening.sittings import Sitting

_KINDS = {
    Kind.PREFERENCE: "Preference: which of two candidates is better?",
    Kind.ABX: "ABX: can two candidates be told apart at all?",
    Kind.TOURNAMENT: "Tournament: rank three or more",
}
_INTRO = "The number of trials is fixed now, and the result stays hidden until the last one."


class BlindSetup(Form):
    def __init__(
        self, parent: QWidget, model: StudyModel, begin: Callable[[Sitting], object]
    ) -> None:
        super().__init__(parent, "Blind test", _INTRO, "Start")
        self._model, self._begin = model, begin
        with model.reporting():
            model.sittings = sittings.sittings(model.study.database)
        self._unfinished = [sitting for sitting in model.sittings if not sitting.finished]
        self.test = QComboBox()
        self.test.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.test.addItems(list(_KINDS.values()))
        for sitting in self._unfinished:
            done = f"{len(sitting.votes)} of {len(sitting.plan)} done"
            self.test.addItem(
                f"Resume {sitting.listener}'s {sitting.kind}, {done}: {listed(sitting.candidates)}"
            )
        self.question = QComboBox()
        self.question.addItems(list(QUESTIONS.values()))
        self.candidates = CandidateList(model.result, sittings.best_pair(model.result))
        self.trials = QSpinBox(minimum=2, maximum=500, value=20)
        self.listener = QLineEdit(str(model.settings.value("listener", "Me")))
        self.fields.addRow("&Test", self.test)
        self.fields.addRow("&Question", self.question)
        self.fields.addRow("C&andidates", self.candidates)
        self.fields.addRow("T&rials", self.trials)
        self.fields.addRow("&Listener", self.listener)
        self.test.currentIndexChanged.connect(self._enable)
        self.test.setFocus()

    @property
    def _kind(self) -> Kind | None:
        return dict(enumerate(_KINDS)).get(self.test.currentIndex())

    def _enable(self) -> None:
        for field in (self.candidates, self.trials, self.listener):
            field.setEnabled(self._kind is not None)
        self.question.setEnabled(self._kind not in (None, Kind.ABX))

    def submit(self) -> None:
        model = self._model
        if self._kind is None:
            self._begin(self._unfinished[self.test.currentIndex() - len(_KINDS)])
            return
        sitting = sittings.start(
            model.study.database,
            model.result,
            self._kind,
            list(QUESTIONS)[self.question.currentIndex()],
            self.candidates.ticked(),
            self.trials.value(),
            self.listener.text(),
        )
        model.settings.setValue("listener", sitting.listener)
        model.sittings.append(sitting)
        self._begin(sitting)
