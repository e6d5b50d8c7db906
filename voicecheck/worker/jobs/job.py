"""The type of every request."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from voicecheck.support.work import Control

if TYPE_CHECKING:
    from voicecheck.worker.live import LiveScoring

T = TypeVar("T")


@dataclass
class WorkerState:
    """What lasts from one job to the next."""

    live: "LiveScoring | None" = None


@dataclass(frozen=True)
class Context:
    """What a job runs with."""

    control: Control
    publish: Callable[[object], None]  # Sends the window an update, also after the job has ended.
    worker: WorkerState


class Job(ABC, Generic[T]):
    """A request that is pickled to the worker, and answered with a T.

    The window imports these too, so a job imports whatever is heavy inside `run`.
    """

    # A job runs on a thread of its own, unless it is quick and must keep its place in the order.
    in_order: ClassVar[bool] = False

    @abstractmethod
    def run(self, context: Context) -> T: ...
