"""Long work: its progress, its cancelling, and spreading it over the cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from voicecheck.support.errors import Cancelled

T = TypeVar("T")
R = TypeVar("R")
_MOST_THREADS = 8  # Past this, the parts written in Python only queue for the interpreter.


class Progress(NamedTuple):
    doing: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Control:
    report: Callable[[Progress], None] = lambda _: None
    cancel: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled("cancelled")

    def step(self, doing: str, done: int = 0, total: int = 0) -> None:
        self.check()
        self.report(Progress(doing, done, total))


def keep_blas_to_one_thread() -> None:
    """Stop numpy's own threads from fighting ours for the cores.

    It changes the whole process, so it is for the command and the worker, and never for the API.
    """
    import numpy  # noqa: F401 - only a library that has been loaded can be limited.
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST_THREADS)


def in_parallel(
    work: Callable[[T], R], items: Sequence[T], control: Control, doing: str
) -> Iterator[R]:
    """Results in the order of `items`."""
    pool = ThreadPoolExecutor(cores())
    try:
        for done, result in enumerate(pool.map(work, items), start=1):
            control.step(doing, done, len(items))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
