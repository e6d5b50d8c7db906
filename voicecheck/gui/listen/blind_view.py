"""A blind test in progress. It shows no name, waveform, length or colour of any clip."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from voicecheck.audio.mixer import Cue
from voicecheck.core.candidate import ClipScores
from voicecheck.core.ruler import Axis
from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import (
    STRETCH,
    Notes,
    button,
    column,
    label,
    panel,
    row,
    shortcut,
)
from voicecheck.listening import sittings
from voicecheck.listening.blind import Answer, Kind
from voicecheck.listening.rows import Source, blind_reference
from voicecheck.listening.sittings import Sitting
from voicecheck.support.errors import VoicecheckError

_HEARD_SECONDS = 1.0
_THIRD = {None: "X", Axis.VOICE: "This person", Axis.PRONUNCIATION: "The model"}


class BlindView(QWidget):
    left = Signal()

    def __init__(self, model: StudyModel, playback: Playback) -> None:
        super().__init__()
        self._model, self._playback = model, playback
        self.sitting: Sitting | None = None
        self._clips: tuple[ClipScores, ClipScores] | None = None
        self._sources: list[Source | None] = []
        self._cues: dict[int, Cue] = {}
        self._heard: set[int] = set()
        self._revealed = False
        self._count, self.question = (
            label("", "quiet", centred=True),
            label("", "large", centred=True),
        )
        self._text, self.hint = label("", "title", centred=True), label("", "quiet", centred=True)
        self._progress = QProgressBar(textVisible=False)
        self.players = [button("", partial(self.play, n), "clip") for n in range(3)]
        self.votes = {
            choice: button("", partial(self.vote, choice))
            for choice in (Answer.A, Answer.TIE, Answer.B)
        }
        self._trial = panel(
            column(
                self._text,
                row(STRETCH, *self.players, STRETCH),
                row(STRETCH, *self.votes.values(), STRETCH),
                spacing=22,
            )
        )
        self.outcome = Notes()
        self._undo = button("Undo the last vote (Backspace)", self.undo)
        self._next = button("", self.go_on, "primary")
        self._pause = button("Pause (Esc)", self.left.emit)
        middle = STRETCH, self.question, self._trial, (self.outcome, 4), self.hint, STRETCH
        foot = row(self._undo, STRETCH, self._pause, self._next)
        self.setLayout(
            column(
                panel(
                    column(self._count, self._progress, *middle, foot, margin=22, spacing=14),
                    "card",
                )
            )
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for number, player in enumerate(self.players):
            player.setCheckable(True)
            shortcut(self, str(number + 1), partial(self.play, number))
        for keys, choice in (("Left", Answer.A), ("Right", Answer.B), ("Down", Answer.TIE)):
            shortcut(self, keys, partial(self.vote, choice))
        shortcut(self, "Backspace", self.undo)
        shortcut(self, "Space", self._play_in_turn)
        shortcut(self, "Return", self.go_on)
        shortcut(self, "Enter", self.go_on)
        shortcut(self, "Esc", self.left.emit)
        playback.ticked.connect(self._show_hearing)

    def showEvent(self, event: QShowEvent) -> None:
        self._playback.hold(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._playback.stop()
        self._playback.hold(False)

    def begin(self, sitting: Sitting) -> None:
        self.sitting, self._revealed = sitting, False
        abx = sitting.kind is Kind.ABX
        words = ("X is A", "", "X is B") if abx else ("A", "Tie", "B")
        for vote, text, key in zip(self.votes.values(), words, "←↓→", strict=True):
            vote.setText(f"{text}  ({key})")
            vote.setVisible(bool(text))
            vote.setMinimumWidth(130)
        self._show_trial()

    def _show_trial(self) -> None:
        sitting = self.sitting
        assert sitting
        self._playback.stop()
        self._clips, self._cues, self._heard, self._sources = None, {}, set(), []
        done, total = len(sitting.votes), len(sitting.plan)
        self._progress.setRange(0, total)
        self._progress.setValue(done)
        self._count.setText(f"{sitting.listener}: trial {min(done + 1, total)} of {total}")
        self._trial.setVisible(not sitting.finished)
        self.outcome.setVisible(self._revealed)
        self._undo.setEnabled(bool(done) and not self._revealed)
        self._pause.setVisible(not sitting.finished)
        self._next.setVisible(sitting.finished)
        self._next.setText("Close (Enter)" if self._revealed else "Show the result (Enter)")
        self.question.setText("That was the last trial." if sitting.finished else sitting.prompt)
        self.hint.clear()
        if not sitting.finished:
            self._load_trial(sitting)
        self._show_hearing()

    def _load_trial(self, sitting: Sitting) -> None:
        result, trial = self._model.result, sitting.plan[len(sitting.votes)]
        self._text.setText(result.sentences.get(trial.sentence, "")[:300])
        try:
            self._clips = sitting.clips(result)
        except VoicecheckError as error:
            self.hint.setText(sentence(str(error)))
            return
        a, b = map(Source.of, self._clips)
        if sitting.question:
            self._sources = [a, b, blind_reference(result, trial.sentence, sitting.question)]
        else:
            self._sources = [a, b, a if trial.x == trial.a else b]
        self._playback.when_loaded([source for source in self._sources if source], self._ready)

    def _ready(self) -> None:
        token = object()  # So that hearing a clip in one trial does not count for the next.
        self._cues = {
            number: replace(cue, tag=(token, number), start=cue.sound.start, end=cue.sound.end)
            for number, cue in self._playback.cues(self._sources).items()
        }
        playable = {0, 1} <= self._cues.keys()
        self.hint.setText(
            "Hear each clip, then vote. Space plays them in turn."
            if playable
            else "A clip of this trial cannot be played."
        )
        self._play_in_turn()

    def _play_in_turn(self) -> None:
        self._playback.play([self._cues[number] for number in (0, 1, 2) if number in self._cues])

    def play(self, number: int) -> None:
        if not self._cues and self.sitting and not self.sitting.finished:
            self._load_trial(self.sitting)
        elif number in self._cues:
            self._playback.play([self._cues[number]])
        self._show_hearing()

    @property
    def may_vote(self) -> bool:
        return bool(self.sitting) and self._heard >= (
            {0, 1} if self.sitting and self.sitting.question else {0, 1, 2}
        )

    def _show_hearing(self) -> None:
        if not (self.sitting and self.isVisible()):
            return
        now = self._playback.now()
        for number, name in enumerate(("A", "B", _THIRD[self.sitting.question])):
            cue = self._cues.get(number)
            if cue and self._playback.seconds_heard(cue.tag) >= min(
                _HEARD_SECONDS, 0.9 * (cue.sound.end - cue.start)
            ):
                self._heard.add(number)
            self.players[number].setText(f"{name}  ({number + 1}){'  ✓' * (number in self._heard)}")
            self.players[number].setChecked(bool(now and cue and now[0] is cue))
        for vote in self.votes.values():
            vote.setEnabled(self.may_vote)

    def vote(self, choice: Answer) -> None:
        if self.sitting and self._clips and self.may_vote and self.votes[choice].isVisible():
            with self._model.reporting():
                self.sitting.vote(self._model.study.database, choice, self._clips)
                self._show_trial()

    def undo(self) -> None:
        if self.sitting and not self._revealed:
            with self._model.reporting():
                self.sitting.undo(self._model.study.database)
                self._show_trial()

    def go_on(self) -> None:
        if self._revealed:
            self.left.emit()
        elif (sitting := self.sitting) and sitting.finished:
            self._revealed = True
            self._show_trial()
            self.question.setText("The result")
            same = [s for s in self._model.sittings if s.test == sitting.test and s.finished]
            found = sittings.ears([sitting], self._model.result)
            found += sittings.ears(same, self._model.result) if len(same) > 1 else []
            self.outcome.show_sections((e.title, [e.finding.text, *e.against_ruler]) for e in found)
