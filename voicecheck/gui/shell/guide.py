"""The card in the sidebar that leads from an empty study to a decision."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QFrame

from voicecheck.core.result import Result
from voicecheck.core.verdict import Verdict
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import button, column, label
from voicecheck.study.folder import REFERENCE, TAKES

_STEPS = 5
_FEWEST_TAKES, _ENOUGH_TAKES = 2, 10


class Step(NamedTuple):
    """Something to do, and where it is done."""

    number: int | None  # None once all are done.
    advice: str
    page: str
    part: str | None = None  # The tab of the Record page.


def next_step(result: Result, *, listened: bool, decided: str | None) -> Step:
    """The first thing that a study lacks. `decided` is the candidate that was chosen."""
    if decided:
        chosen = result.judgements.get(decided)
        if chosen and not chosen.candidate.waiting and chosen.verdict is not Verdict.READY:
            return Step(None, "Your choice is not ready. See why.", "verdict")
        return Step(None, "Produce your app's sentences.", "clones")
    if not (result.references or result.candidates):  # Clones may have been made elsewhere.
        advice = "Record a reference for the cloner."
        return Step(1, advice, "record", REFERENCE)
    takes = sum(take.waiting or take.holds_speech for take in result.takes)
    enough = 0 if result.candidates else min(_ENOUGH_TAKES, len(result.sentences))
    if takes < (wanted := max(_FEWEST_TAKES, enough)):
        advice = f"Read sentences aloud: {takes} of {wanted}."
        return Step(2, advice, "record", TAKES)
    if not result.candidates:
        return Step(3, "Generate clones, or add files.", "clones")
    if not any(judged.verdict is Verdict.READY for judged in result.ranked):
        waiting = any(candidate.waiting for candidate in result.candidates)
        advice = "Wait for the verdict." if waiting else "None is ready. See what to try next."
        return Step(3, advice, "verdict")
    if not listened:
        return Step(4, "Confirm it with a blind test.", "listen")
    return Step(5, "Record your choice with Decide.", "verdict")


class Guide(QFrame):
    """Says what to do next. `go` is given a page and a tab, and `is_at` says if they are open."""

    def __init__(
        self,
        model: StudyModel,
        go: Callable[[str, str | None], object],
        is_at: Callable[[str, str | None], bool],
    ) -> None:
        super().__init__()
        self._model, self._go, self._is_at = model, go, is_at
        self.title, self.advice = label("", "small"), label()
        self.link = button("Go there", self.follow, "primary")
        self.link.setToolTip("Ctrl+G")
        self.setObjectName("guide")
        self.setAccessibleName("The next step")
        self.setLayout(column(self.title, self.advice, self.link, margin=7, spacing=4))
        model.changed.connect(self.refresh)

    @property
    def _step(self) -> Step:
        model = self._model
        decided = model.decision.name if model.decision else None
        return next_step(model.result, listened=model.listened, decided=decided)

    def follow(self) -> None:
        """Go to where the next step is done."""
        self._go(self._step.page, self._step.part)

    def refresh(self) -> None:
        """Show the step that is due, once the study has been read."""
        step = self._step
        self.setVisible(bool(self._model.update.result))
        self.title.setText(f"Step {step.number} of {_STEPS}" if step.number else "Decided")
        self.advice.setText(step.advice)
        self.link.setVisible(not self._is_at(step.page, step.part))
