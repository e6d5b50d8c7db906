"""A blind test in progress. It shows no name, waveform, length or colour of any clip."""

from dataclasses import replace
from functools import partial
from itertools import chain
from textwrap import shorten

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from voicecheck.audio.mixer import Cue
from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import (
    STRETCH,
    Notes,
    button,
    column,
    container,
    label,
    row,
    shortcut,
)
from voicecheck.listening import sittings
from voicecheck.listening.blind import HEARD_SECONDS, Answer, BlindTest
from voicecheck.listening.rows import Source
from voicecheck.listening.sittings import Sitting
from voicecheck.support.errors import VoicecheckError

_ARROWS = {Answer.A: ("Left", "←"), Answer.TIE: ("Down", "↓"), Answer.B: ("Right", "→")}
_MOST_PLAYERS = 3
_TRIALS_AHEAD = 4
_LONGEST_TEXT = 200  # Characters, which fit the smallest window.


def _player_keys(test: BlindTest) -> str:
    """The digits play, except where they are the ratings."""
    return "AB" if test.kind.rated_axis else "123"


class BlindView(QWidget):
    """Plays a sitting's trials, takes its votes, and shows the result after the last."""

    left = Signal()

    def __init__(self, model: StudyModel, playback: Playback) -> None:
        super().__init__()
        self._model, self._playback = model, playback
        self.sitting: Sitting | None = None
        self._sources: list[Source] = []
        self._cues: dict[int, Cue] = {}
        self._heard: set[int] = set()
        self._revealed = False
        self._count = label("", "quiet", centred=True)
        self.question = label("", "large", centred=True)
        self._advice = label("", "quiet", centred=True)
        self._text, self.hint = label("", "title", centred=True), label("", "quiet", centred=True)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Trials done")
        self.players = [button("", partial(self.play, n), "clip") for n in range(_MOST_PLAYERS)]
        self.votes: dict[Answer, QPushButton] = {
            choice: button("", partial(self.vote, choice))
            for choice in dict.fromkeys([*_ARROWS, *Answer])
        }
        self._trial = container(
            column(
                self._advice,
                self._text,
                row(STRETCH, *self.players, STRETCH),
                row(STRETCH, *self.votes.values(), STRETCH),
                spacing=8,
            )
        )
        self.outcome = Notes()
        self.outcome.setAccessibleName("The result")
        self.outcome.hide()
        self._trial.hide()
        self._undo = button("Undo the last vote (Backspace)", self.undo)
        self._next = button("", self.go_on, "primary")
        self._pause = button("Pause (Esc)", self.left.emit)
        middle = STRETCH, self.question, self._trial, (self.outcome, 4), self.hint, STRETCH
        foot = row(self._undo, STRETCH, self._pause, self._next)
        self.setLayout(
            column(
                container(
                    column(self._count, self._progress, *middle, foot, margin=12, spacing=6),
                    "card",
                )
            )
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Blind test")
        for player in self.players:
            player.setCheckable(True)
        for key in "AB12345":
            shortcut(self, key, partial(self._press, key))
        for choice, (keys, _) in _ARROWS.items():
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
        """Show the first trial of `sitting` that has no vote."""
        self.sitting, self._revealed = sitting, False
        choices = sitting.test.choices
        for choice, vote in self.votes.items():
            words = choices.get(choice, "")
            arrow = _ARROWS.get(choice)
            vote.setText(f"{words}  ({arrow[1]})" if arrow else f"{choice}\n{words}")
            vote.setVisible(bool(words))
            vote.setMinimumWidth(130)
        for number, player in enumerate(self.players):
            player.setVisible(number < len(sitting.test.players))
        self._advice.setText(sitting.test.advice)
        self._text.setVisible(sitting.test.shows_text)
        self._show_trial()

    def _press(self, key: str) -> None:
        if self.sitting and key in (keys := _player_keys(self.sitting.test)):
            self.play(keys.index(key))
        elif key.isdigit():
            self.vote(Answer(key))

    def _show_trial(self) -> None:
        sitting = self.sitting
        assert sitting
        self._playback.stop()
        self._cues, self._heard, self._sources = {}, set(), []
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
        self.question.setText(
            "That was the last trial." if sitting.finished else sitting.test.prompt
        )
        self.hint.clear()
        if not sitting.finished:
            self._load_trial(sitting)
        self._show_hearing()

    def _load_trial(self, sitting: Sitting) -> None:
        result, trial = self._model.result, sitting.plan[len(sitting.votes)]
        text = result.sentences.get(trial.sentence, "") if sitting.test.shows_text else ""
        self._text.setText(shorten(text, _LONGEST_TEXT, placeholder=" …"))
        try:
            self._sources = sitting.clips(result)
        except VoicecheckError as error:
            self.hint.setText(sentence(str(error)))
            return
        self.hint.setText("Loading…")
        # A model voice takes longer to load than a file, and the wait would give it away. So a
        # trial waits for the next as well, and those after that are fetched meanwhile.
        coming = list(sitting.coming_clips(result, _TRIALS_AHEAD))
        waited_for = [*self._sources, *chain(*coming[:1])]
        self._playback.when_loaded(waited_for, partial(self._ready, sitting.test))
        self._playback.fetch(list(chain(*coming)))

    def _ready(self, test: BlindTest) -> None:
        token = object()  # So that hearing a clip in one trial does not count for the next.
        self._cues = {
            number: replace(
                cue,
                tag=(token, number),
                start=cue.sound.start,
                end=min(cue.sound.end, cue.sound.start + test.longest_seconds),
            )
            for number, cue in self._playback.cues(self._sources).items()
        }
        self.hint.setText(
            "Listen, then answer. Space plays it again."
            if self._cues.keys() >= set(range(test.must_hear))
            else "A clip of this trial cannot be played."
        )
        self._play_in_turn()

    def _play_in_turn(self) -> None:
        self._playback.play(list(self._cues.values()))

    def play(self, number: int) -> None:
        """Play one clip of the trial, or try again to load them."""
        if not self._cues and self.sitting and not self.sitting.finished:
            self._load_trial(self.sitting)
        elif number in self._cues:
            self._playback.play([self._cues[number]])
        self._show_hearing()

    @property
    def may_vote(self) -> bool:
        """Whether enough of each clip has been heard."""
        return self.sitting is not None and self._heard >= set(range(self.sitting.test.must_hear))

    def _show_hearing(self) -> None:
        if not (self.sitting and self.isVisible()):
            return
        now = self._playback.now()
        test = self.sitting.test
        for number, (name, key) in enumerate(zip(test.players, _player_keys(test), strict=False)):
            cue = self._cues.get(number)
            if cue and self._playback.seconds_heard(cue.tag) >= min(
                HEARD_SECONDS, 0.9 * (cue.sound.end - cue.start)
            ):
                self._heard.add(number)
            self.players[number].setText(
                f"{name}{f'  ({key})' * (key != name)}{'  ✓' * (number in self._heard)}"
            )
            self.players[number].setChecked(bool(now and cue and now[0] is cue))
        for vote in self.votes.values():
            vote.setEnabled(self.may_vote)

    def vote(self, choice: Answer) -> None:
        """Store an answer to this trial, and go to the next."""
        if self.sitting and self.may_vote and choice in self.sitting.test.choices:
            with self._model.reporting():
                self.sitting.vote(self._model.study.database, choice, self._sources)
                self._show_trial()

    def undo(self) -> None:
        """Take back the last vote, unless the result has been seen."""
        if self.sitting and not self._revealed:
            with self._model.reporting():
                self.sitting.undo(self._model.study.database)
                self._show_trial()

    def go_on(self) -> None:
        """After the last trial show the result, and after the result leave."""
        if self._revealed:
            self.left.emit()
        elif (sitting := self.sitting) and sitting.finished:
            self._revealed = True
            self._show_trial()
            self.question.setText("The result")
            same = [s for s in self._model.sittings if s.test == sitting.test and s.finished]
            found = sittings.results([sitting], self._model.result)
            found += sittings.results(same, self._model.result) if len(same) > 1 else []
            self.outcome.show_sections((one.title, one.lines) for one in found)
