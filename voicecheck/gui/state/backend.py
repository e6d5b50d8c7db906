"""Calls to the worker process, answered on the UI thread."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from voicecheck.support.work import Progress
from voicecheck.worker.jobs.job import Job
from voicecheck.worker.jobs.watching import Poke, Watch
from voicecheck.worker.process import WorkerProcess

T = TypeVar("T")
CRASHED = "the scoring process stopped unexpectedly"


@dataclass(frozen=True)
class _Call:
    done: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    progress: Callable[[Progress], object] | None
    update: Callable[[Any], object] | None


class Backend(QObject):
    """Sends jobs to the worker, and gives each reply to its callback."""

    updated = Signal(object)
    logged = Signal(str)
    crashed = Signal()
    _arrived = Signal(object)

    def __init__(self, process: WorkerProcess | None = None) -> None:
        super().__init__()
        self._ids = count(1)
        self._calls: dict[int, _Call] = {}
        self._watching = 0
        self._closed = False
        self._arrived.connect(self._dispatch, Qt.ConnectionType.QueuedConnection)
        self._process: WorkerProcess | None = None
        if process:
            self._adopt(process)

    @property
    def process(self) -> WorkerProcess:
        """The worker, which is started when first needed, and again after a crash."""
        return self._process or self._adopt(WorkerProcess())

    def watch(self, job: Watch) -> None:
        """Start scoring a study. Updates about any earlier one are dropped from now on."""
        self._watching = self.call(job)

    def poke(self) -> None:
        """Have the open study's folder looked at now."""
        if self._watching:
            self.call(Poke())

    def call(
        self,
        job: Job[T],
        *,
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
        progress: Callable[[Progress], object] | None = None,
        update: Callable[[Any], object] | None = None,
    ) -> int:
        """Run a job in the worker. Returns an id to cancel it by."""
        call = next(self._ids)
        if not self._closed:
            self._calls[call] = _Call(done, failed, progress, update)
            self.process.send(call, job)
        return call

    def cancel(self, call: int) -> None:
        """Ask a job to stop. It then fails as cancelled."""
        self.process.send(call, None)

    def close(self) -> None:
        """Stop the worker. No more callbacks are made."""
        self._closed, self._watching = True, 0
        if self._process:
            self._process.close()

    def _adopt(self, process: WorkerProcess) -> WorkerProcess:
        self._process = process
        process.listen(self._arrived.emit)
        return process

    def _dispatch(self, message: tuple[int, str, Any] | None) -> None:
        if self._closed:
            return
        if message is None:
            self.process.close()
            self._process, self._watching = None, 0
            for lost in list(self._calls):
                self._dispatch((lost, "failed", CRASHED))
            self.crashed.emit()
            return
        call, kind, value = message
        if kind == "log":
            self.logged.emit(value)
        elif kind == "update" and call == self._watching:
            self.updated.emit(value)
        elif call in self._calls:  # Otherwise it is about a study that has since been left.
            waiting = self._calls.pop(call) if kind in ("done", "failed") else self._calls[call]
            if callback := getattr(waiting, kind):
                callback(value)
