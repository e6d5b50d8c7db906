"""The microphone and the recording in progress, for the Record page."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from voicecheck.audio import quality
from voicecheck.audio.clip import Clip, Floats
from voicecheck.audio.microphone import MUTED, Microphone
from voicecheck.gui.state.model import StudyModel
from voicecheck.study.recordings import Recording
from voicecheck.support import limits
from voicecheck.support.errors import explain
from voicecheck.worker.jobs.watching import Needle

_TICK_MS = 30
_NEEDLE_SECONDS, _NEEDLE_EVERY = 2.0, 0.18
_SPEAKING_PEAK = 0.005


@dataclass
class _Take:
    file: Recording
    replaces: list[Path]
    glitches: int
    blocks: list[Floats] = field(default_factory=list)
    length: int = 0


class Recorder(QObject):
    ticked = Signal()
    stopped = Signal(object)  # Advice on the take, or None for a good one.
    needle = Signal(object)  # A raw voice score, or None.

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self._model = model
        self.microphone: Microphone | None = None
        self.trouble: str | None = None
        self._take: _Take | None = None
        self._wanted: tuple[str, list[Path]] | None = None
        self._needle_due = 0.0
        self._needle_asked = False
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def recording(self) -> bool:
        return bool(self._take or self._wanted)

    @property
    def seconds(self) -> float:
        return (
            self._take.length / self.microphone.stream.rate if self._take and self.microphone else 0
        )

    def listen(self) -> None:
        if self.microphone is None:
            self.microphone = Microphone(str(self._model.settings.value("input", "")) or None)
            self.trouble = None
            self._timer.start()

    def close(self) -> None:
        """Saves first, since closing a dead device may never return."""
        self.stop()
        if self.microphone:
            self.microphone.stream.close()
            self.microphone = None
            self._timer.stop()
            self.needle.emit(None)
        self.ticked.emit()

    def start(self, target: str, replaces: list[Path]) -> None:
        self.listen()
        assert self.microphone
        self.microphone.pull()  # What was said before the key is not part of the take.
        self._wanted = target, replaces
        self._tick()

    def stop(self, cause: str | None = None, *, complete: bool = False) -> None:
        """Only a take that the user ended replaces the one that it redoes."""
        self._wanted = None
        if not (self._take and self.microphone):
            return
        take, self._take = self._take, None
        stream = self.microphone.stream
        clip = Clip(np.concatenate([*take.blocks, self.microphone.pull()]), stream.rate)
        self._model.change(lambda: take.file.finish(clip, take.replaces if complete else []))
        if not clip.peak:
            cause = f"Nothing was recorded. {MUTED}"
        elif stream.glitches > take.glitches:
            cause = (
                cause or "The computer dropped some of the sound. Listen, and redo it if need be."
            )
        self.stopped.emit(cause or quality.advice(clip))

    def _tick(self) -> None:
        microphone = self.microphone
        assert microphone
        if self._wanted and microphone.stream.rate:
            (target, replaces), self._wanted = self._wanted, None
            with self._model.reporting():
                file = Recording(self._model.study, target, microphone.stream.rate)
                self._take = _Take(file, replaces, microphone.stream.glitches)
        self._keep(microphone.pull())
        if problem := microphone.stream.problem:
            self.stop(f"{problem} What was recorded until then is kept.")
            self.trouble = f"{problem} Choose a device, or rescan."
            self.close()
            return
        self.trouble = MUTED if microphone.muted else None
        self._move_needle(microphone)
        self.ticked.emit()

    def _keep(self, samples: Floats) -> None:
        if self._take is None:
            return
        self._take.blocks.append(samples)
        self._take.length += len(samples)
        try:
            self._take.file.write(samples)
        except OSError as error:
            self.stop(f"Recording stopped, because it could not be written: {explain(error)}.")
        if self.seconds > limits.CLIP_SECONDS - 2:
            self.stop(f"Recording stopped at the limit of {limits.CLIP_SECONDS} s, and is kept.")

    def _move_needle(self, microphone: Microphone) -> None:
        if self._needle_asked or time.monotonic() < self._needle_due:
            return
        self._needle_due = time.monotonic() + _NEEDLE_EVERY
        heard = microphone.recent(_NEEDLE_SECONDS)
        if heard.peak < _SPEAKING_PEAK:
            self.needle.emit(None)
            return

        def show(raw: float | None) -> None:
            self._needle_asked = False
            self.needle.emit(raw if self.microphone else None)

        self._needle_asked = True
        self._model.backend.call(Needle(heard), done=show, failed=lambda _: show(None))
