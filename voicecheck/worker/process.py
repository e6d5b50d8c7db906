"""The window's end of the worker process. It needs no Qt, so it can start before Qt loads."""

import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from voicecheck.worker.jobs.job import Job

_EXIT_SECONDS = 4
_LONG_FRAME, _REST_SECONDS = 2**15, 0.003


class _Unhurried:
    """Rests between the frames of a long message, so that the UI thread gets the interpreter."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self.readline = pipe, pipe.readline

    def read(self, size: int) -> bytes:
        if size >= _LONG_FRAME:
            time.sleep(_REST_SECONDS)
        return self._pipe.read(size)


class WorkerProcess:
    """A thread writes and a thread reads, so that a full pipe never blocks the caller."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "voicecheck.worker.main"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.pid = self._process.pid
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._threads = [threading.Thread(target=self._write, name="to worker", daemon=True)]
        self._threads[0].start()

    def send(self, call: int, job: "Job[Any] | None") -> None:
        """Ask for a job, or with None, cancel the one with this id."""
        self._outbox.put((call, job))

    def listen(self, on_message: Callable[[Any], None]) -> None:
        """`on_message` is called on the reading thread, last of all with None."""
        reader = threading.Thread(
            target=self._read, args=[on_message], name="from worker", daemon=True
        )
        self._threads.append(reader)
        reader.start()

    def close(self) -> None:
        self._outbox.put(None)
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        for thread in self._threads:
            thread.join(1)

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while message := self._outbox.get():
                pickle.dump(message, pipe)
                pipe.flush()

    def _read(self, on_message: Callable[[Any], None]) -> None:
        assert self._process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), self._process.stdout as pipe:
            while True:
                on_message(pickle.load(_Unhurried(pipe)))
        on_message(None)
