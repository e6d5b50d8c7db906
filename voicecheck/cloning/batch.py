"""Sending a cloner many orders: a few at once, and no more once it is plainly down."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

from voicecheck.support import web
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

T = TypeVar("T")
R = TypeVar("R")
MOST_AT_ONCE = 32
_FAILURES_BEFORE_STOPPING = 5
_HOPELESS = (401, 402, 403, web.THROTTLED)
_POLL_SECONDS = 0.05


class Throttle:
    """Lets a few requests through at a time."""

    def __init__(self, at_once: int) -> None:
        if not 1 <= at_once <= MOST_AT_ONCE:
            raise VoicecheckError(f"from 1 to {MOST_AT_ONCE} requests can be sent at once")
        self.at_once = at_once
        self._slots = threading.Semaphore(at_once)
        self._failures: list[str] = []

    @contextmanager
    def slot(self, control: Control) -> Iterator[None]:
        """Wait for a slot. After several requests in a row got nowhere, fail as they did."""
        with self._slots:
            control.check()
            if len(self._failures) >= _FAILURES_BEFORE_STOPPING:
                raise VoicecheckError(self._failures[-1])
            try:
                yield
            except (web.Unreachable, web.Refused) as error:
                if not isinstance(error, web.Refused) or error.status in _HOPELESS:
                    self._failures.append(str(error))
                raise
            self._failures = []


def work_through(
    items: Sequence[T], work: Callable[[T, Control], R], threads: int, control: Control, doing: str
) -> list[R]:
    """The result for each item, in order. However this ends, no work outlives it."""
    inner = Control()  # Ctrl+C must stop the threads too, without touching the caller's control.
    finished: SimpleQueue[Future[R]] = SimpleQueue()
    pool = ThreadPoolExecutor(threads, "cloning")
    try:
        control.step(doing, done := 0, len(items))
        futures = [pool.submit(work, item, inner) for item in items]
        for future in futures:
            future.add_done_callback(finished.put)
        while done < len(items):
            control.check()
            with suppress(Empty):
                finished.get(timeout=_POLL_SECONDS).result()
                control.step(doing, done := done + 1, len(items))
        return [future.result() for future in futures]
    finally:
        inner.cancel.set()
        pool.shutdown(cancel_futures=True)
