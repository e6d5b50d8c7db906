"""Keeping a study scored while it is open: files are measured as they land.

The folder is polled, because change notices do not cross network drives, which is where a GPU
box writes its clones.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from voicecheck.audio.clip import Clip
from voicecheck.cloning import runs
from voicecheck.measure.measurement import Measurement, Request, Role
from voicecheck.measure.meter import Meter
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.sound.speech import find_speech
from voicecheck.present import history
from voicecheck.study.folder import StudyFolder
from voicecheck.study.scoring import Scoring
from voicecheck.support.errors import VoicecheckError, explain
from voicecheck.support.work import cores
from voicecheck.worker.update import Update

_SCAN_SECONDS, _PUBLISH_SECONDS = 1.0, 0.3
_PATIENCE = 15  # In a large study, scanning and publishing each get one part in this many.


class LiveScoring:
    def __init__(
        self, study: StudyFolder, scorers: Scorers, publish: Callable[[Update], None]
    ) -> None:
        self._study, self._scorers, self._publish = study, scorers, publish
        self._scoring: Scoring | None = None
        self._wake = threading.Event()
        self._stopped = self._paused = self._poked = self._generating = False
        self._queue: deque[Request] = deque()
        self._running: dict[Request, Future[Measurement]] = {}
        self._not_allowed = self._allowed = frozenset[int]()
        self._thread = threading.Thread(target=self._run, name="live scoring", daemon=True)
        self._thread.start()

    def poke(self) -> None:
        """Look at the folder now."""
        self._poked = True
        self._wake.set()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self.poke()

    def allow_uploads(self, tickets: frozenset[int]) -> None:
        """Consent covers the clips that the user was told of, and none that land later."""
        self._allowed |= tickets
        self.poke()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def needle(self, heard: Clip) -> float | None:
        """The raw voice score of whoever is speaking, by the same function as every clip's."""
        scoring = self._scoring
        if scoring is None or scoring.ruler is None:
            return None
        try:
            embedding = scoring.meter.voice.embed(find_speech(heard))
        except VoicecheckError:
            return None
        return scoring.ruler.voice.raw(embedding)

    def _run(self) -> None:
        pool = ThreadPoolExecutor(cores(), "scoring")
        threading.Thread(target=runs.clear_leftovers, name="leftovers", daemon=True).start()
        try:
            self._scoring = Scoring(self._study, Meter(self._scorers))
            self._loop(self._scoring, pool)
        except Exception as error:
            self._publish(Update(problem=explain(error)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _loop(self, scoring: Scoring, pool: ThreadPoolExecutor) -> None:
        next_scan = next_publish = 0.0
        stale = True
        problem = None
        while not self._stopped:
            self._wake.clear()
            started = time.monotonic()
            for request in [r for r, future in self._running.items() if future.done()]:
                scoring.add(request, self._running.pop(request).result())
                stale = True
                if request.role is not Role.CLIP:  # A baseline has moved.
                    next_publish = 0.0
            if self._poked or started >= next_scan:
                poked, self._poked = self._poked, False
                changed, trouble = self._scan(scoring, poked)
                stale, problem = stale or changed or trouble != problem, trouble
                next_scan = _next_time(started, _SCAN_SECONDS)
            while self._queue and len(self._running) < cores() and not self._paused:
                request = self._queue.popleft()
                self._running[request] = pool.submit(scoring.meter.measure, request)
                self._running[request].add_done_callback(lambda _: self._wake.set())
            if stale and (not self._running or time.monotonic() >= next_publish):
                started, stale = time.monotonic(), False
                self._send(scoring, problem)
                next_publish = _next_time(started, _PUBLISH_SECONDS)
            self._wake.wait(_PUBLISH_SECONDS)

    def _scan(self, scoring: Scoring, poked: bool) -> tuple[bool, str | None]:
        try:
            # Asked before the folder is read, so that a run seen to be over has all its clips in.
            was_generating, self._generating = self._generating, runs.is_running(self._study.root)
            if not (scoring.refresh() or poked or was_generating != self._generating):
                return False, None
        except (VoicecheckError, OSError) as error:
            return False, explain(error)
        pending = [request for request in scoring.pending() if request not in self._running]
        uploads = frozenset(hash(r) for r in pending if scoring.meter.would_upload(r))
        self._not_allowed = uploads - self._allowed
        self._queue = deque(r for r in pending if hash(r) not in self._not_allowed)
        return True, None

    def _send(self, scoring: Scoring, problem: str | None) -> None:
        left = len(self._queue) + len(self._running)
        update = Update(scoring.result(), left, self._paused, self._not_allowed, {}, problem)
        if update.result and not (left or problem or self._not_allowed):
            try:
                database = self._study.database
                result = replace(
                    update.result, thresholds=database.thresholds(), details=database.details()
                )
                if not self._generating:  # One run is one entry, and not one for each pause.
                    history.record(database, result)
                update = replace(update, second_opinions=history.second_opinions(database, result))
            except VoicecheckError as error:
                update = replace(update, problem=explain(error))
        if not self._stopped:
            self._publish(update)


def _next_time(started: float, at_least: float) -> float:
    now = time.monotonic()
    return now + max(at_least, _PATIENCE * (now - started))
