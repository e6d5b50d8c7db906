"""The process that runs the models, so that the window never waits for one or dies with one.

It reads pickled (id, job name, arguments) from standard input, and writes pickled
(id, kind, value). It ends when its input does, so it cannot outlive the window.
"""

import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from voicecheck.audio.clip import Clip
from voicecheck.measure.meter import Meter
from voicecheck.measure.networks.runtime import once
from voicecheck.measure.scorers import Scorers
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import explain
from voicecheck.support.work import Control
from voicecheck.worker.live import LiveScoring

_GRACE_SECONDS = 2
Send = Callable[[int, str, object], None]


@once
def _local_meter() -> Meter:
    """For importing and listening, which never upload, whatever scorer is chosen."""
    return Meter(Scorers())


@once
def _warm_up() -> None:
    _local_meter().warm_up()


class Jobs:
    """What the window can ask for. Each runs on a thread of its own."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self.live: LiveScoring | None = None

    def watch(self, watch_id: int, study: StudyFolder, choice: Scorers) -> None:
        if self.live:
            self.live.stop()
        self.live = LiveScoring(
            study, choice, lambda update: self._send(watch_id, "update", update)
        )

    def needle(self, _: Control, heard: Clip) -> float | None:
        return self.live.needle(heard) if self.live else None

    def load(self, _: Control, root: Path, source: Any, with_pictures: bool) -> object:
        from voicecheck.listening.rows import load

        return load(root, source, _local_meter(), with_pictures=with_pictures)

    def prepare(self, _: Control, text: str) -> None:
        """Have the model readings ready by the time that the user has read the sentence."""
        from voicecheck.measure.meter import Request, Role

        meter = _local_meter()
        for voice in meter.pronunciation.model_voices:
            meter.measure(Request(Role.MODEL_VOICE, voice, text))
        _warm_up()

    def import_audio(
        self, control: Control, study: StudyFolder, sources: list[Path], how: Any
    ) -> object:
        from voicecheck.study.importing.copying import import_audio

        return import_audio(study, sources, _local_meter(), control, **how)

    def generate(
        self, control: Control, study: StudyFolder, name: str, cloner: Any, grid: Any
    ) -> object:
        from voicecheck.cloning.generate import generate

        return generate(study, name, cloner, grid, control)

    def demo(self, control: Control) -> Path:
        from voicecheck.study.demo import build_demo, default_folder

        return build_demo(default_folder(), control).root

    def kit(self, _: Control, study: StudyFolder, folder: Path) -> str:
        from voicecheck.cloning.kit import write_kit

        return write_kit(study, folder)

    def report(self, _: Control, study: StudyFolder, result: Any, path: Path, audio: bool) -> str:
        from voicecheck.present.report import write_report

        write_report(study, result, path, audio=audio)
        return f"Wrote {path}."


class _Forward(logging.Handler):
    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send(0, "log", record.getMessage())


def main() -> None:
    # Libraries print, and that must not land among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the window's to handle.
    if hasattr(os, "nice"):
        os.nice(5)
    writing = threading.Lock()

    def send(call: int, kind: str, value: object) -> None:
        message = pickle.dumps((call, kind, value))
        with writing, suppress(OSError):
            replies.write(message)
            replies.flush()

    logging.getLogger("voicecheck").addHandler(_Forward(send))
    logging.getLogger("voicecheck").setLevel(logging.INFO)
    jobs = Jobs(send)
    running: dict[int, Control] = {}

    def run(call: int, name: str, arguments: tuple[object, ...]) -> None:
        try:
            send(call, "done", getattr(jobs, name)(running[call], *arguments))
        except Exception as error:
            send(call, "failed", explain(error))
        finally:
            del running[call]

    def start(call: int, name: str, arguments: tuple[object, ...]) -> None:
        running[call] = Control(lambda progress: send(call, "progress", progress))
        threading.Thread(target=run, args=(call, name, arguments), daemon=True).start()

    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            call, name, arguments = pickle.load(sys.stdin.buffer)
            if name == "watch":
                jobs.watch(call, *arguments)
            elif name == "live":
                getattr(jobs.live, arguments[0])(*arguments[1:])
            elif name != "cancel":
                start(call, name, arguments)
            elif control := running.get(call):
                control.cancel.set()
    # Long jobs stop their cloner and remove their scratch files when cancelled.
    for control in list(running.values()):
        control.cancel.set()
    deadline = time.monotonic() + _GRACE_SECONDS
    while running and time.monotonic() < deadline:
        time.sleep(0.02)
    os._exit(0)


if __name__ == "__main__":
    main()
