"""What the dialogs that run a cloner share: checking first, then asking, then running."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from voicecheck.cloning.consent import Notice
from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, Notes
from voicecheck.gui.widgets.message import Message
from voicecheck.worker.jobs.cloning import ClonerJob

_TROUBLES_SHOWN = 200


class NoticeDialog(Form):
    """Shows what a run will do. Only its own button, and never a stray Enter, agrees."""

    def __init__(self, parent: QWidget, notice: Notice) -> None:
        reasons = {
            "This recipe comes from the study, so run it only if you trust it.": notice.stored,
            "Your voice will leave this machine.": notice.uploads,
        }
        intro = " ".join(reason for reason, holds in reasons.items() if holds)
        verb = "Send my voice" if notice.uploads else "Run it"
        super().__init__(parent, "Before it runs", intro or "There is advice on this run.", verb)
        self.notes = Notes()
        self.notes.setAccessibleName("What the run will do")
        advice = [("Advice", notice.advice)] if notice.advice else []
        self.notes.show_sections([("", notice.lines), *advice])
        self.fields.addRow(self.notes)
        self.default_to_cancel()
        self.resize(720, 380)


class RunDialog(Form):
    """Stays open while the worker checks its job, so that a refusal is shown beside the fields."""

    doing: ClassVar[str]

    def __init__(
        self, parent: QWidget, model: StudyModel, title: str, intro: str, verb: str
    ) -> None:
        super().__init__(parent, title, intro, verb)
        self._parent, self.model = parent, model
        self._closed = False
        self.at_once = QSpinBox(minimum=0, maximum=32, suffix=" at once")
        self.at_once.setSpecialValueText("As many at once as suits it")
        self.at_once.setAccessibleName("Requests at once")
        self.timeout = QSpinBox(minimum=1, maximum=86_400, value=300, suffix=" s per clip at most")
        self.timeout.setAccessibleName("Timeout")
        self.setMinimumWidth(760)

    def job(self) -> ClonerJob[Any]:
        """The job that the fields describe."""
        raise NotImplementedError

    @staticmethod
    def troubles(outcome: Any) -> Sequence[str]:
        """What went wrong in a run, a line each."""
        raise NotImplementedError

    @property
    def pacing(self) -> dict[str, int | None]:
        """The arguments that `generate` and `produce` both take."""
        return {"at_once": self.at_once.value() or None, "timeout": self.timeout.value()}

    def accept(self) -> None:
        self.attempt(self._check)
        self.fit()

    def fit(self) -> None:
        """Take the height that the wrapped text now needs."""
        self.resize(self.width(), self.heightForWidth(self.width()))

    def done(self, result: int) -> None:
        self._closed = True
        super().done(result)

    def _check(self) -> None:
        job = self.job()
        self.ok.setEnabled(False)

        def unless_closed(then: Callable[[Any], object]) -> Callable[[Any], None]:
            def answer(value: object) -> None:
                if not self._closed:
                    self.ok.setEnabled(True)
                    then(value)

            return answer

        self.model.backend.call(
            job,
            done=unless_closed(lambda outcome: self._checked(job, outcome)),
            failed=unless_closed(self._refuse),
        )

    def _refuse(self, message: str) -> None:
        self.problem.setText(sentence(message))
        self.fit()

    def _checked(self, job: ClonerJob[Any], outcome: object) -> None:
        model, parent, doing, troubles = self.model, self._parent, self.doing, self.troubles

        def report(outcome: object) -> None:
            if isinstance(outcome, Notice):
                model.warn("nothing was run, because the study changed meanwhile; try again")
                return
            lines = troubles(outcome)
            model.said.emit(str(outcome), bool(lines))
            if lines:
                Message(parent, doing, [(str(outcome), lines[:_TROUBLES_SHOWN])]).open()

        def start() -> None:
            self.done(QDialog.DialogCode.Accepted)
            if isinstance(outcome, Notice):
                model.start_job(doing, replace(job, agreed=outcome), done=report)
            else:  # There was nothing to make.
                report(outcome)

        if isinstance(outcome, Notice) and (outcome.stored or outcome.uploads or outcome.advice):
            asking = NoticeDialog(self, outcome)
            asking.accepted.connect(start)
            asking.open()
        else:
            start()
