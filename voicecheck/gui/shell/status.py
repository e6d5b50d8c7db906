"""The strip along the bottom: the last message with its undo, and work in progress."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from voicecheck.core.wording import count
from voicecheck.gui.shell.scorers_dialog import UploadDialog
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import button, label, restyle, row, tooltip
from voicecheck.measure.scorers import BUILT_IN
from voicecheck.worker.jobs.watching import Pause

_MESSAGE_MS, _PROBLEM_MS = 10_000, 30_000


class StatusStrip(QWidget):
    """Shows the last message, and any work with a button to stop it."""

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self._model = model
        self._most_left = 0
        self._asked_to_upload = False
        self.message, self.doing = label(), label("", "quiet", wrap=False)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.undo = button("Undo", model.undo)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(150)
        self._bar.setAccessibleName("Progress")
        self.action = button("", self._act)
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(lambda: self._show_message("", False))
        self.setFixedHeight(36)
        self.setLayout(row(self.undo, (self.message, 1), self.doing, self._bar, self.action))
        model.said.connect(self._show_message)
        model.busy_changed.connect(self._show_work)
        self._show_message("", False)
        self._show_work()

    def _show_message(self, text: str, problem: bool) -> None:
        self.message.setText(("⚠ " if problem else "") + text)
        self.message.setToolTip(text and tooltip(text))
        restyle(self.message, "problem" if problem else "")
        undoable = self._model.undoable
        self.undo.setVisible(bool(undoable) and text.startswith(undoable[-1].description))
        if text:
            self._expiry.start(_PROBLEM_MS if problem else _MESSAGE_MS)

    def _show_work(self) -> None:
        update, jobs = self._model.update, self._model.jobs
        self._most_left = max(self._most_left, update.left) if update.left else 0
        doing = action = ""
        done = total = 0
        if jobs:
            doing, done, total = next(reversed(jobs.values()))
            action = "Cancel"
        elif update.left:
            doing, action = (
                ("Scoring is stopped", "Resume") if update.paused else ("Scoring", "Cancel")
            )
            done, total = self._most_left - update.left, self._most_left
        elif update.uploads_to_allow:
            doing, action = (
                f"{count(len(update.uploads_to_allow), 'clip')} to send to Azure",
                "Review…",
            )
        self.doing.setText(f"{doing}: {done} of {total}" if total else doing)
        self._bar.setVisible(bool(jobs or update.left))
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self.action.setText(action)
        self.action.setVisible(bool(action))
        # Asked once on choosing Azure. Clips that land later wait behind the button.
        if update.uploads_to_allow and not self._asked_to_upload:
            self._asked_to_upload = True
            UploadDialog(self, self._model).open()
        self._asked_to_upload &= self._model.scorers.pronunciation != BUILT_IN

    def _act(self) -> None:
        model = self._model
        if model.jobs:
            model.backend.cancel(next(reversed(model.jobs)))
        elif model.update.left:
            model.backend.call(Pause(not model.update.paused))
        else:
            UploadDialog(self, model).open()
