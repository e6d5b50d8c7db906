"""Listening to one sentence from you, the model and the candidates, one key each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea

from voicecheck.audio.mixer import Cue
from voicecheck.audio.timeline import Timeline, same_place, same_span
from voicecheck.core.result import Result
from voicecheck.core.ruler import Grade
from voicecheck.core.wording import sentence
from voicecheck.gui.listen.tracks import Track, Tracks, describe, row_labels
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import STRETCH, View, button, column, label, row, shortcut
from voicecheck.gui.widgets.candidates_dialog import CandidatesDialog
from voicecheck.gui.widgets.device_box import DeviceBox
from voicecheck.gui.widgets.theme import font, theme
from voicecheck.listening.rows import Loaded, Row, Source, rows_for
from voicecheck.present.summary import NOT_MEASURED, beyond_lines, ratio_text

MOST_CANDIDATES = 7  # With you and the model, that uses the keys 1 to 9.
_FIRST_CANDIDATE = 2
_WORD_MARGIN = 0.03
_FAULT_MARGIN = 0.4  # Seconds. A missing word can only be heard from its neighbours.
_WORDS_SHOWN = 40
_HINT = "1-9 play a row · Click a word, or drag, to loop; Esc ends it · F plays the next fault"


class SideBySide(View):
    """One sentence as rows to play, with the leading candidate first."""

    def __init__(
        self,
        model: StudyModel,
        playback: Playback,
        blind_test: Callable[[], object],
        answers: Callable[[], object],
    ) -> None:
        super().__init__(model)
        self._playback = playback
        self.sentence: str | None = None
        self._chosen: list[str] | None = None
        self._rows: list[Row] = []
        self._focus = _FIRST_CANDIDATE  # The row whose words colour the sentence.
        self._faults_played = 0
        self.tracks = Tracks()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self.tracks)
        self.text = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.text.setFont(font(19))
        self._caption = label("", "quiet")
        self.spectrogram = button("Spectrogram (S)", self.refresh)
        self.pitch = button("Pitch (P)", self.refresh)
        self.spectrogram.setCheckable(True)
        self.pitch.setCheckable(True)
        self._devices = DeviceBox(model.settings, "output")
        self._devices.setFixedWidth(150)
        steps = button("‹", partial(self.step, -1)), button("›", partial(self.step, 1))
        for step_button, name in zip(steps, ("Previous sentence", "Next sentence"), strict=True):
            step_button.setAccessibleName(name)
        tools = row(
            button("Play all (A)", self.play_all),
            self.spectrogram,
            self.pitch,
            button("Candidates… (C)", self._choose),
            STRETCH,
            button("Answers… (I)", answers),
            button("Blind test… (B)", blind_test, "primary"),
        )
        heading = row(*steps, (column(self.text, self._caption, spacing=0), 1))
        foot = row((label(_HINT, "quiet"), 1), self._devices)
        self.setLayout(column(heading, (self._scroll, 1), tools, foot, spacing=6))
        self.setFocusProxy(self.tracks)
        for number in range(_FIRST_CANDIDATE + MOST_CANDIDATES):
            shortcut(self, str(number + 1), partial(self.press, number))
        for keys, step in (("Left", -1), ("Up", -1), ("Right", 1), ("Down", 1)):
            shortcut(self, keys, partial(self.step, step), repeat=True)
        for keys, action in {
            "A": self.play_all,
            "S": self.spectrogram.click,
            "P": self.pitch.click,
            "C": self._choose,
            "B": blind_test,
            "I": answers,
            "F": self._play_next_fault,
            "Space": self._play_or_stop,
            "Esc": self._end_loop,
        }.items():
            shortcut(self, keys, action)
        self.text.linkActivated.connect(lambda word: self.play_word(int(word)))
        self.tracks.clicked.connect(self._play_from)
        self.tracks.fault_clicked.connect(self._play_fault)
        self.tracks.looped.connect(self._start_loop)
        self._devices.chosen.connect(self._reopen)
        playback.loaded.connect(self._refresh_if_shown)
        playback.ticked.connect(self._move_playhead)
        model.opened.connect(self._reset)

    def _reset(self) -> None:
        self.sentence = self._chosen = None
        self.tracks.loops = {}

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._devices.rescan()
        self._playback.hold(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._playback.stop()
        self._playback.hold(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:  # The sentence's colours are in its markup.
            self._refresh_if_shown()

    def _reopen(self) -> None:
        self._playback.close()
        self._playback.hold(True)

    @staticmethod
    def sentences_with_audio(result: Result) -> list[str]:
        """The sentences that have a take or a clone, in the study's order."""
        heard = {clip.sentence for clip in result.takes}
        heard.update(clip.sentence for candidate in result.candidates for clip in candidate.clips)
        return [sentence for sentence in result.sentences if sentence in heard]

    @property
    def shown_candidates(self) -> list[str]:
        """Those chosen, or else the leaders, by rank."""
        ranked = [judged.candidate.name for judged in self.model.result.ranked]
        return [name for name in ranked if name in (self._chosen or ())] or ranked[:MOST_CANDIDATES]

    def _choose(self) -> None:
        def use(names: list[str]) -> None:
            self._chosen = names
            self._end_loop()
            self.refresh()

        CandidatesDialog(
            self, self.model.result, self.shown_candidates, MOST_CANDIDATES, use
        ).open()

    def step(self, by: int) -> None:
        """Go forwards or back through the sentences."""
        order = self.sentences_with_audio(self.model.result)
        if self.sentence in order:
            self.sentence = order[(order.index(self.sentence) + by) % len(order)]
            self._faults_played = 0
            self._end_loop()
            self.refresh()

    def refresh(self) -> None:
        result = self.model.result
        if not (order := self.sentences_with_audio(result)):
            return
        if self.sentence not in order:  # Open where the leader can be heard.
            said = {clip.sentence for best in result.ranked[:1] for clip in best.candidate.clips}
            self.sentence = next((sentence for sentence in order if sentence in said), order[0])
        place = order.index(self.sentence)
        candidates = self.shown_candidates
        before, self._rows = self._rows, rows_for(result, self.sentence, candidates)
        if [one.name for one in before] != [one.name for one in self._rows]:
            self.tracks.loops = {}  # They are kept by row, and the ranking has moved.
        spectrogram, pitch = self.spectrogram.isChecked(), self.pitch.isChecked()
        self._playback.fetch(self._sources, pictures=spectrogram or pitch)
        if all(map(self._playback.get, self._sources)):  # Then the next, so that it sounds at once.
            following = rows_for(result, order[(place + 1) % len(order)], candidates)
            self._playback.fetch([one.source for one in following if one.source])
        tracks = [self._track(one) for one in self._rows]
        self.tracks.show_tracks(tracks, spectrogram=spectrogram, pitch=pitch)
        self._show_text(f"{place + 1} of {len(order)} ({self.sentence})")

    @property
    def _sources(self) -> list[Source]:
        return [one.source for one in self._rows if one.source]

    def _track(self, one: Row) -> Track:
        short = row_labels(self.model.result.judgements).get(one.name, one.name)
        remark = "Piper" if one.source else ""
        faults = one.clip.faults if one.clip else ()
        notes: tuple[str, ...] = ()
        if one.clip:
            ratios = self.model.result.ratios(one.clip)
            notes = tuple(beyond_lines(self.model.result, ratios))
            measured = "voice {}, pronun. {}".format(*map(ratio_text, ratios.values()))
            remark = measured.replace(NOT_MEASURED, "n/a")
        found = self._playback.get(one.source) if one.source else "no clip of this sentence"
        if isinstance(found, Loaded):
            timeline = Timeline(found.sound.clip.seconds, one.words or found.words)
            return Track(one.name, short, remark, found, timeline, faults, notes=notes)
        absence = sentence(found) if found else "Loading…"
        return Track(one.name, short, remark, None, Timeline(0), faults, absence)

    @property
    def _coloured_row(self) -> int | None:
        tracks = self.tracks.tracks
        choices = [self._focus, *range(_FIRST_CANDIDATE, len(tracks)), 0]
        return next((n for n in choices if n < len(tracks) and tracks[n].timeline.words), None)

    def _show_text(self, place: str) -> None:
        number = self._coloured_row
        if number is None:
            words = self.model.result.sentences[self.sentence or ""].split()
            parts = [escape(word) for word in words]
        else:
            track = self.tracks.tracks[number]
            parts = [
                f'<a href="{index}" style="color: {theme().grade(word.grade).name()}; '
                f"font-weight: {600 if word.grade == Grade.FAR_OFF else 400}; "
                f'text-decoration: {"underline" if word.grade else "none"}">{escape(word.text)}</a>'
                for index, word in enumerate(track.timeline.words)
            ]
            place += (
                f" · Underlined: accented in row {number + 1}. Click a word to hear it three ways."
            )
        self.text.setText(" ".join(parts[:_WORDS_SHOWN]) + " …" * (len(parts) > _WORDS_SHOWN))
        self._caption.setText(place)

    def _cues(self) -> dict[int, Cue]:
        cues = self._playback.cues([one.source for one in self._rows])
        return {number: replace(cue, start=cue.sound.start) for number, cue in cues.items()}

    def _timeline(self, number: int) -> Timeline:
        return self.tracks.tracks[number].timeline

    def _playing(self) -> tuple[int, float] | None:
        now = self._playback.now()
        if now and isinstance(number := now[0].tag, int) and number < len(self.tracks.tracks):
            loaded = self.tracks.tracks[number].loaded
            return (number, now[1]) if loaded and loaded.sound.clip is now[0].sound.clip else None
        return None

    def _when_ready(self, then: Callable[[], object]) -> None:
        """Loudness is matched across the rows, so the files wait for each other."""
        self._playback.when_loaded(
            [s for s in self._sources if s.file and not self._playback.get(s)], then
        )

    def press(self, number: int) -> None:
        """Play a row: from the same word if another row is playing, else from its start."""
        if number >= len(self._rows) or (source := self._rows[number].source) is None:
            return
        if not isinstance(self._playback.get(source), Loaded):
            self._playback.when_loaded(
                [source], partial(self._when_ready, partial(self._switch, number))
            )
        else:
            self._when_ready(partial(self._switch, number))

    def _switch(self, number: int) -> None:
        playing, time = self._playing(), None
        if playing and playing[0] != number:
            time = same_place(playing[1], self._timeline(playing[0]), self._timeline(number))
        self._play(number, time)

    def _play(self, number: int, time: float | None) -> None:
        if (cue := self._cues().get(number)) is None:
            return
        if span := self.tracks.loops.get(number):
            inside = time is not None and span[0] <= time < span[1]
            cue = replace(cue, start=span[0], end=span[1], loop_from=span[0])
            time = time if inside else None
        self._playback.play([cue if time is None else replace(cue, start=time)])
        self._reveal(number)
        if number != 1 and number != self._focus:
            self._focus = number
            self.refresh()

    def _reveal(self, number: int) -> None:
        area = self.tracks.row_area(number).toRect()
        self._scroll.ensureVisible(0, area.center().y(), 0, area.height() // 2)

    def _play_fault(self, number: int, index: int) -> None:
        self._end_loop()
        if (cue := self._cues().get(number)) is None:
            return
        track = self.tracks.tracks[number]
        start, end = track.span_of(track.faults[index])
        self._playback.play(
            [replace(cue, start=max(0, start - _FAULT_MARGIN), end=end + _FAULT_MARGIN)]
        )
        self._reveal(number)
        self.model.say(f"{track.name}: {describe(track.faults[index])}")

    def _play_next_fault(self) -> None:
        faults = [
            (number, index)
            for number, track in enumerate(self.tracks.tracks)
            for index in range(len(track.faults))
            if track.loaded
        ]
        if faults:
            self._play_fault(*faults[self._faults_played % len(faults)])
            self._faults_played += 1
        else:
            self.model.say("No clip in these rows has a fault to play.")

    def _play_from(self, number: int, time: float) -> None:
        self._end_loop()
        self._play(number, time)

    def _play_or_stop(self) -> None:
        if self._playback.now():
            self._playback.stop()
        else:
            self.press(self._coloured_row or 0)

    def _start_loop(self, origin: int, start: float, end: float) -> None:
        self.tracks.loops = {
            number: same_span((start, end), self._timeline(origin), track.timeline)
            for number, track in enumerate(self.tracks.tracks)
            if track.loaded
        }
        self._play(origin, None)

    def _end_loop(self) -> None:
        self.tracks.loops = {}
        self.tracks.update()
        self._playback.stop()

    def play_all(self) -> None:
        """Play each row in turn, or its part of the loop."""

        def start() -> None:
            cues = self._cues()
            for number, (begin, end) in self.tracks.loops.items():
                if number in cues:
                    cues[number] = replace(cues[number], start=begin, end=end)
            self._playback.play(list(cues.values()))

        self._playback.when_loaded(self._sources, start)

    def play_word(self, word: int) -> None:
        """Play one word from you, the model and the clone in turn."""
        cues, clone = self._cues(), self._coloured_row or _FIRST_CANDIDATE
        turns = []
        for number in dict.fromkeys((0, 1, clone)):
            if number in cues and word < len(words := self._timeline(number).words):
                start, end = (
                    max(0, words[word].start - _WORD_MARGIN),
                    words[word].end + _WORD_MARGIN,
                )
                turns.append(replace(cues[number], start=start, end=end))
        self._playback.play(turns)

    def _move_playhead(self) -> None:
        self.tracks.playhead = self._playing()
        self.tracks.update()
