"""The process that runs the models, so that the window never waits for one or dies with one.

It reads pickled (id, job) from standard input, where None for a job cancels it, and writes
pickled (id, kind, value). It ends when its input does, so it cannot outlive the window.
"""

import logging
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from voicecheck.support.errors import explain
from voicecheck.support.work import Control, keep_blas_to_one_thread
from voicecheck.worker.jobs.job import Context, Job, WorkerState

_GRACE_SECONDS = 2
Send = Callable[[int, str, object], None]


class _Forward(logging.Handler):
    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send(0, "log", record.getMessage())


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Take the pipes to the window off standard input and output, which libraries also use."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # SciPy's Fortran runtime examines standard input as it loads. On Windows that waits behind
    # any read of the same pipe, and the worker is always reading.
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return requests, replies


def main() -> None:
    requests, replies = _private_pipes()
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
    keep_blas_to_one_thread()
    state = WorkerState()
    running: dict[int, Control] = {}

    def run(call: int, job: Job[object]) -> None:
        context = Context(running[call], lambda update: send(call, "update", update), state)
        try:
            send(call, "done", job.run(context))
        except Exception as error:
            send(call, "failed", explain(error))
        finally:
            del running[call]

    def start(call: int, job: Job[object]) -> None:
        running[call] = Control(lambda progress: send(call, "progress", progress))
        if job.in_order:
            run(call, job)
        else:
            threading.Thread(target=run, args=(call, job), daemon=True).start()

    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            call, job = pickle.load(requests)
            if job:
                start(call, job)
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
