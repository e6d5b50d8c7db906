"""Record: the reference, the takes and other people."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTabBar

from voicecheck.audio.sound import outline
from voicecheck.core.candidate import ClipScores
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import count, sentence
from voicecheck.gui.importing import dialogs
from voicecheck.gui.importing.pair_dialog import PairDialog
from voicecheck.gui.importing.sentences_dialog import SentencesDialog
from voicecheck.gui.record import slots
from voicecheck.gui.record.recorder import Recorder
from voicecheck.gui.record.reference_dialogs import RenameDialog, TrimDialog
from voicecheck.gui.record.slots import Slot
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import (
    STRETCH,
    View,
    button,
    column,
    container,
    label,
    restyle,
    row,
    shortcut,
)
from voicecheck.gui.widgets.device_box import DeviceBox
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import font, theme
from voicecheck.gui.widgets.waveform import LevelMeter, Scope
from voicecheck.listening.rows import Loaded, Source
from voicecheck.study import edits
from voicecheck.study.folder import OTHERS, REFERENCE, TAKES, transcript_of
from voicecheck.study.names import safe_part
from voicecheck.worker.jobs.cloning import DescribeReference
from voicecheck.worker.jobs.watching import Prepare

_PARTS = {REFERENCE: "Reference", TAKES: "Takes", OTHERS: "Other people"}
_PURPOSES = {
    TAKES: "Read it in your usual English. Two takes give a verdict; ten or more make it firm.",
    REFERENCE: "What the cloner is given: about 7 s, in any language. The text below is its "
    "transcript. Record several to compare them.",
    OTHERS: "Optional: other people, ideally on this microphone, join the voice floor.",
}
_LONG_TEXT, _ROOMY_HEIGHT = 160, 450


def _identity(slot: Slot) -> tuple[str, list[str]]:
    """Changes when a slot is another one, or has other audio, whose transcript may differ."""
    return slot.key, [clip.digest for clip in slot.clips]


class RecordPage(View):
    """The page where the reference, the takes and other people are recorded."""

    """A list of what can be recorded, beside the text to read and the microphone."""

    def __init__(self, model: StudyModel, playback: Playback) -> None:
        super().__init__(model)
        self._playback = playback
        self.recorder = Recorder(model)
        self._slots: dict[str, Slot] = {}
        self._shown: Slot | None = None
        self._advice: tuple[str, bool] = "", False
        self.parts = QTabBar(drawBase=False)
        self.parts.setAccessibleName("What to record")
        for title in _PARTS.values():
            self.parts.addTab(title)
        self.person = QComboBox(editable=True, currentText="Friend")
        self.person.setAccessibleName("Person")
        self.table = Table("Sentences", (34, 0))
        self.table.horizontalHeader().hide()
        self._heading, self._purpose = label("", "title"), label("", "quiet")
        self.prompt = label("", centred=True)
        self.transcript = QPlainTextEdit(tabChangesFocus=True, placeholderText="What you say")
        self.transcript.setFont(font(19))
        self.transcript.setMinimumHeight(56)
        self.transcript.setAccessibleName("The reference's transcript")
        self._scope, self.meter = Scope(), LevelMeter()
        self.status = label("", centred=True)
        self.status.setMinimumHeight(36)
        self.devices = DeviceBox(model.settings, "input")
        self.record = button("", self.toggle, "primary")
        self.record.setMinimumWidth(140)
        self._again = button("Add a repeat (A)", lambda: self.toggle(repeat=True))
        self._play = button("Play (P)", self._replay)
        self._delete = button("Delete (Del)", self._remove)
        self._pair = button("Pair…", self._pair_take)
        self.rename = button("Rename…", self._rename_reference)
        self.trim = button("Trim…", self._trim_reference)
        self._described: dict[str, str] = {}  # What a cloner gets of each reference, by digest.
        self._lay_out()
        self._wire()

    def _lay_out(self) -> None:
        tools = row(
            button("Edit sentences…", lambda: SentencesDialog(self, self.model).open()),
            button("Add files…", lambda: dialogs.choose_files(self, self.import_files)),
        )
        changes = row(self._delete, self._pair, self.rename, self.trim)
        self._list = container(column(self.parts, self.person, self.table, changes, tools))
        self._list.setMinimumWidth(290)
        self._list.setMaximumWidth(340)
        for yielding in (self.devices, self.meter):  # In the smallest window.
            yielding.setMinimumWidth(100)
        device = row(
            label("Microphone", "quiet"),
            (self.devices, 9),
            button("Rescan", self._rescan),
            STRETCH,
            (self.meter, 7),
        )
        actions = row(STRETCH, self.record, self._again, self._play, STRETCH)
        texts = self._heading, self._purpose, (self.prompt, 3), (self.transcript, 3)
        stage = column(*texts, (self._scope, 2), self.status, actions, device, margin=12, spacing=6)
        self.setLayout(row((self._list, 1), (container(stage, "card"), 2), spacing=12))
        self.setFocusProxy(self.table)

    def _wire(self) -> None:
        self._typing = QTimer(self, singleShot=True, interval=500)
        self._typing.timeout.connect(self._keep_transcript)
        self.transcript.textChanged.connect(self._typing.start)
        self.parts.currentChanged.connect(self._change_part)
        self.person.currentTextChanged.connect(self.refresh)
        self.table.moved.connect(self._move)
        self.devices.chosen.connect(self._rescan)
        self.recorder.ticked.connect(self._show_sound)
        self.recorder.stopped.connect(self._finish)
        self._playback.loaded.connect(self._show_sound)
        # An open Bluetooth microphone degrades playback, so the two are never open together.
        self._playback.opening.connect(self.recorder.close)
        self._playback.closed.connect(self._listen)
        self.model.opened.connect(self._start)
        shortcut(self, "Space", self.toggle)
        shortcut(self, "A", self._again.click)
        shortcut(self, "P", self._play.click)
        shortcut(self, "Del", self._delete.click)

    @property
    def part(self) -> str:
        """The folder of the study that the open tab records into."""
        return list(_PARTS)[self.parts.currentIndex()]

    @property
    def part_title(self) -> str:
        """The open tab's name."""
        return _PARTS[self.part]

    @property
    def slot(self) -> Slot | None:
        """What would be recorded now."""
        return self._slots.get(self.table.key or "")

    def show_part(self, part: str) -> None:
        """Open the tab for a folder of the study. A recording in progress keeps its own."""
        if not self.recorder.recording:
            self.parts.setCurrentIndex(list(_PARTS).index(part))

    def _start(self) -> None:
        begun = any(map(self.model.study.has_files, (REFERENCE, TAKES)))
        self.show_part(TAKES if begun else REFERENCE)
        self._change_part()

    def import_files(self, paths: list[Path]) -> None:
        """Import recordings into the open tab."""
        person = safe_part(self.person.currentText())
        dialogs.import_files(self, self.model, self._playback, paths, part=self.part, name=person)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._playback.close()
            self._rescan()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_slot()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # Minimising the window must not end a take.
            self.leave()

    def leave(self) -> None:
        """Close the microphone, and keep whatever was being recorded or typed."""
        self.recorder.close()
        self._keep_transcript()

    def _rescan(self) -> None:
        self.recorder.close()
        self.devices.rescan()
        self._listen()

    def _listen(self) -> None:
        if self.isVisible() and not self._playback.is_open:
            self.recorder.listen()

    def _change_part(self) -> None:
        self._keep_transcript()
        self._advice, self._shown = ("", False), None
        name = self.person.currentText()
        self.person.clear()
        self.person.addItems(slots.people(self.model.result) or [name or "Friend"])
        self.refresh()

    def _move(self) -> None:
        self._advice = "", False
        self._show_slot()

    def refresh(self) -> None:
        result = self.model.result
        if self.part == OTHERS:
            found = slots.other_slots(result, self.person.currentText())
        else:
            found = (slots.take_slots if self.part == TAKES else slots.reference_slots)(result)
        self._slots = {slot.key: slot for slot in found}

        def cell(row: int, column: int) -> Cell:
            slot = found[row]
            if column:
                return Cell(slot.label, tip=slot.problem or "")
            mark, verdict = ("!", Verdict.NEITHER) if slot.problem else ("✓", Verdict.READY)
            several = str(len(slot.clips)) if len(slot.clips) > 1 else ""
            return Cell(
                mark + several if slot.clips else "", theme().verdict(verdict), centred=True
            )

        self.table.fill(("Recorded", "Text"), list(self._slots), cell)
        self.person.setVisible(self.part == OTHERS)
        self.prompt.setVisible(self.part != REFERENCE)
        self.transcript.setVisible(self.part == REFERENCE)
        self._purpose.setText(_PURPOSES[self.part])
        self._show_slot()

    def _show_slot(self) -> None:
        slot = self.slot
        done = sum(bool(one.clips) for one in self._slots.values())
        place = f"{done} of {count(len(self._slots), 'sentence')} recorded"
        self._heading.setText("Your reference" if self.part == REFERENCE else place)
        text = (slot.text or slot.label) if slot else "Add sentences with “Edit sentences…”."
        self.prompt.setText(text[: 4 * _LONG_TEXT] + "…" * (len(text) > 4 * _LONG_TEXT))
        large = 28 if self.height() > _ROOMY_HEIGHT else 20
        self.prompt.setFont(font(large if len(text) < _LONG_TEXT else 15))
        if slot and _identity(slot) != (self._shown and _identity(self._shown)):
            # What is being typed is newer than the file, and has yet to reach it.
            typing = self._shown and self._shown.key == slot.key and self._typing.isActive()
            self._keep_transcript()
            if self.part == REFERENCE:
                if not typing:
                    self._load_transcript(slot)
            elif slot.text and self.isVisible():
                self.model.backend.call(Prepare(slot.text))
        self._shown = slot
        if slot and slot.clips and self.isVisible():
            self._playback.fetch([Source.of(slot.clips[-1])])
            if self.part == REFERENCE:
                self._describe(slot.clips[-1])
        self._show_sound()

    def _describe(self, reference: ClipScores) -> None:
        def show(text: str) -> None:
            self._described[reference.digest] = text
            self._show_sound()

        if reference.digest not in self._described:
            self._described[reference.digest] = ""
            job = DescribeReference(self.model.study.root / reference.file)
            self.model.backend.call(job, done=show)

    def _load_transcript(self, slot: Slot) -> None:
        text = slot.text
        with self.model.reporting():
            text = transcript_of(self.model.study.root / f"{slot.target}.flac") or text
        self.transcript.setPlainText(text)
        self._typing.stop()

    def _keep_transcript(self, *, always: bool = False) -> None:
        slot, study = self._shown, self.model.current
        target = (slot and slot.target) or ""
        edited = self.transcript.document().isModified()
        if (edited or always) and study and target.startswith(REFERENCE):
            self.transcript.document().setModified(False)
            text = self.transcript.toPlainText()
            self.model.in_background(lambda: edits.set_transcript(study, target, text))

    def _show_sound(self) -> None:
        slot, microphone, recording = self.slot, self.recorder.microphone, self.recorder.recording
        clips = slot.clips if slot else ()
        stored = self._playback.get(Source.of(clips[-1])) if clips and not recording else None
        if isinstance(stored, Loaded):
            self._scope.outline = stored.sound.outline
        else:
            self._scope.outline = (
                outline(microphone.recent()) if microphone else self._scope.outline * 0
            )
        self._scope.recording = recording
        self.meter.peak = microphone.recent(0.1).peak if microphone else 0
        self._scope.update()
        self.meter.update()
        self.record.setText(f"{'Stop' if recording else 'Redo' if clips else 'Record'} (Space)")
        self.record.setEnabled(recording or bool(slot and slot.target))
        self._list.setEnabled(not recording)
        self._pair.setVisible(bool(clips) and self.part == TAKES)
        self._again.setVisible(self.part != REFERENCE)
        self.rename.setVisible(self.part == REFERENCE)
        self.trim.setVisible(self.part == REFERENCE)
        self.transcript.setReadOnly(recording)
        for needs_clip in (self._again, self._play, self._delete, self._pair, self.rename):
            needs_clip.setEnabled(bool(clips) and not recording)
        self.trim.setEnabled(isinstance(stored, Loaded))
        text, problem = self._status(slot)
        self.status.setText(text)
        restyle(self.status, "problem" if problem else "quiet")

    def _status(self, slot: Slot | None) -> tuple[str, bool]:
        if self.recorder.recording:
            trouble = self.recorder.trouble
            return f"Recording: {self.recorder.seconds:.1f} s. {trouble or ''}", bool(trouble)
        if self._advice[1]:
            return self._advice
        if slot and slot.problem:
            return sentence(f"Not measured: {slot.problem}"), True
        if self._advice[0] or not self.recorder.trouble:
            clips = slot.clips if slot and self.part == REFERENCE else ()
            said = [self._advice[0], *(self._described.get(clip.digest, "") for clip in clips)]
            return " ".join(
                said
            ).strip() or "Press Space, read aloud, then press Space again.", False
        return self.recorder.trouble, True

    def toggle(self, *, repeat: bool = False) -> None:
        """Start or stop recording. A `repeat` is kept beside the last, and not in its place."""
        slot = self.slot
        if self.recorder.recording:
            self.recorder.stop(complete=True)
        elif slot and slot.target:
            self._playback.close()
            redone = [] if repeat else [self.model.study.root / c.file for c in slot.clips[-1:]]
            self._advice = "", False
            self.recorder.start(slot.target, redone)
        self._show_sound()
        # The table is disabled during a recording, and the transcript would take Space as typing.
        (self.record if self.recorder.recording else self.table).setFocus()

    def _finish(self, advice: str | None) -> None:
        if self.part == REFERENCE:
            self._keep_transcript(always=True)
        elif advice is None and self.table.key:
            keys = list(self._slots)
            later = keys[keys.index(self.table.key) + 1 :]
            self.table.select(next((key for key in later if not self._slots[key].clips), ""))
        self._advice = advice or "That recording has good levels, and is saved.", bool(advice)
        self._show_sound()

    def _replay(self) -> None:
        if self.slot and self.slot.clips:
            self._playback.play_one(Source.of(self.slot.clips[-1]))

    def _remove(self) -> None:
        if self.slot and self.slot.clips:
            study, file = self.model.study, self.slot.clips[-1].file
            self._advice = "", False
            self.model.change(lambda: edits.delete(study, [file], f"Deleted {file}"))

    def _rename_reference(self) -> None:
        if self.slot and self.slot.clips:
            self._keep_transcript()
            RenameDialog(self, self.model, self.model.study.root / self.slot.clips[-1].file).open()

    def _trim_reference(self) -> None:
        clip = self.slot.clips[-1] if self.slot and self.slot.clips else None
        if clip and isinstance(loaded := self._playback.get(Source.of(clip)), Loaded):
            self._keep_transcript()
            path, text = self.model.study.root / clip.file, self.transcript.toPlainText()
            TrimDialog(self, self.model, path, loaded.sound, text).open()

    def _pair_take(self) -> None:
        if self.slot and self.slot.clips:
            PairDialog.for_clips(self, self.model, self._playback, self.slot.clips).open()
