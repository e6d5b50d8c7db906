"""Setting up a blind test to take here or to send, or taking up an unfinished one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QFileDialog, QLineEdit, QSpinBox, QWidget

from voicecheck.core.wording import listed
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button, label
from voicecheck.gui.widgets.candidates_dialog import CandidateList
from voicecheck.gui.widgets.fitting import name_box
from voicecheck.listening import contestants, sittings
from voicecheck.listening.blind import QUESTIONS, Kind
from voicecheck.listening.plans import Design
from voicecheck.listening.remote import page
from voicecheck.listening.sittings import Sitting
from voicecheck.worker.jobs.listening import ExportTest

_KINDS = {
    Kind.SAME_PERSON: "Confirm one candidate: is this the same person?",
    Kind.NATIVE: "Confirm one candidate: how native does this sound?",
    Kind.PREFERENCE: "Preference: which of two is better?",
    Kind.ABX: "ABX: can two be told apart at all?",
    Kind.TOURNAMENT: "Tournament: rank three or more",
}
_INTRO = "The number of trials is fixed now, and the result stays hidden until the last one."
_SENDING = f"Listeners elsewhere can take it as a page, in any browser. {page.CARRIES_VOICE}"


class BlindSetup(Form):
    """Chooses a test, then starts a sitting of it or saves it as a page."""

    def __init__(
        self, parent: QWidget, model: StudyModel, begin: Callable[[Sitting], object]
    ) -> None:
        super().__init__(parent, "Blind test", _INTRO, "Start here")
        self._model, self._begin = model, begin
        with model.reporting():
            model.sittings = sittings.sittings(model.study.database)
        self._unfinished = [sitting for sitting in model.sittings if not sitting.finished]
        self.test = name_box("Test")
        self.test.addItems([*_KINDS.values(), *map(_resumption, self._unfinished)])
        self.question = QComboBox()
        self.question.addItems(list(QUESTIONS.values()))
        self.candidates = CandidateList(model.result, (), extras=contestants.TITLES)
        self.trials = QSpinBox(minimum=2, maximum=500)
        self.listener = QLineEdit(str(model.settings.value("listener", "Me")))
        self.send = button("Save as a page to send…", lambda: self.attempt(self._save_page))
        self.buttons.addButton(self.send, QDialogButtonBox.ButtonRole.ActionRole)
        self.fields.addRow("&Test", self.test)
        self.fields.addRow("&Question", self.question)
        self.fields.addRow("C&andidates", self.candidates)
        self.fields.addRow("T&rials", self.trials)
        self.fields.addRow("&Listener here", self.listener)
        self.fields.addRow(label(_SENDING, "quiet"))
        self.test.currentIndexChanged.connect(self._suit_the_test)
        self._suit_the_test()
        self.test.setFocus()

    @property
    def _kind(self) -> Kind | None:
        """None while an unfinished sitting is chosen."""
        return dict(enumerate(_KINDS)).get(self.test.currentIndex())

    def _suit_the_test(self) -> None:
        kind = self._kind
        for field in (self.candidates, self.trials, self.listener, self.send):
            field.setEnabled(kind is not None)
        self.fields.setRowVisible(self.question, kind in (Kind.PREFERENCE, Kind.TOURNAMENT))
        self.problem.clear()
        if kind:
            self.trials.setValue(kind.usual_trials)
            self.candidates.offer_extras(not kind.rated_axis)
            if len(self.candidates.ticked()) != kind.fewest_contestants:
                self.candidates.tick(contestants.best(self._model.result, kind.fewest_contestants))

    def _design(self) -> Design:
        kind = self._kind
        assert kind
        question = kind.rated_axis or list(QUESTIONS)[self.question.currentIndex()]
        return Design(kind, question, self.candidates.ticked(), self.trials.value())

    def submit(self) -> None:
        model = self._model
        if self._kind is None:
            self._begin(self._unfinished[self.test.currentIndex() - len(_KINDS)])
            return
        sitting = sittings.start(
            model.study.database, model.result, *self._design(), self.listener.text()
        )
        model.settings.setValue("listener", sitting.listener)
        model.sittings.append(sitting)
        self._begin(sitting)

    def _save_page(self) -> None:
        model, design = self._model, self._design()
        page.plan_page(model.study, model.result, design)  # Refuse before asking for a name.
        start = str(model.study.root / f"{design.kind}-test.html")
        if name := QFileDialog.getSaveFileName(self, "Save the page", start, "Page (*.html)")[0]:
            path = Path(name) if Path(name).suffix else Path(f"{name}.html")
            job = ExportTest(model.study.root, model.result, design, path)
            model.start_job("Making the page", job, done=model.say)
            self.reject()


def _resumption(sitting: Sitting) -> str:
    names = listed([contestants.title(name) for name in sitting.test.contestants])
    done = f"{len(sitting.votes)} of {len(sitting.plan)} done"
    return f"Resume {sitting.listener}'s {sitting.test.kind} test, {done}: {names}"
