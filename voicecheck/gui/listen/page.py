"""Listen: side by side, or a blind test that hides everything else."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedLayout, QWidget

from voicecheck.gui.listen.answers_dialog import AnswersDialog
from voicecheck.gui.listen.blind_setup import BlindSetup
from voicecheck.gui.listen.blind_view import BlindView
from voicecheck.gui.listen.side_by_side import SideBySide
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import Empty, View, button
from voicecheck.listening.sittings import Sitting


class ListenPage(View):
    """Shows the rows side by side, a blind test, or what to do first."""

    def __init__(
        self, model: StudyModel, playback: Playback, go_to: Callable[[str], object]
    ) -> None:
        super().__init__(model)
        self.side_by_side = SideBySide(model, playback, self._set_up, self._open_answers)
        self.blind = BlindView(model, playback)
        self._empty = Empty(
            "Nothing to hear yet",
            "Each sentence that has a take or a clone is laid out here beside the model.",
            button("Record your voice", lambda: go_to("record"), "primary"),
            button("Add clones", lambda: go_to("clones")),
        )
        self._stack = QStackedLayout(self)
        for part in (self._empty, self.side_by_side, self.blind):
            self._stack.addWidget(part)
        self.blind.left.connect(self._leave_test)
        self.blind.left.connect(model.changed)  # A finished test is news to the other pages.
        model.opened.connect(self._leave_test)

    def refresh(self) -> None:
        if self.blind.sitting is None:
            anything = SideBySide.sentences_with_audio(self.model.result)
            self._show(self.side_by_side if anything else self._empty)

    def _show(self, part: QWidget) -> None:
        if self._stack.currentWidget() is not part:
            self._stack.setCurrentWidget(part)
            self.setFocusProxy(part)
            if self.isVisible():
                part.setFocus()

    def _set_up(self) -> None:
        BlindSetup(self, self.model, self._begin).open()

    def _open_answers(self) -> None:
        AnswersDialog(self, self.model).open()

    def _begin(self, sitting: Sitting) -> None:
        self.model.say("")  # The last message may name a candidate.
        self._show(self.blind)
        self.blind.begin(sitting)

    def _leave_test(self) -> None:
        self.blind.sitting = None
        self.refresh()
