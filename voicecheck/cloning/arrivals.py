"""Measuring clips while a cloner is still making others, so that the verdicts follow at once."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from voicecheck.measure.meter import Meter
from voicecheck.study.folder import StudyFolder
from voicecheck.study.scoring import Scoring
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

log = logging.getLogger(__name__)
_SCAN_SECONDS = 0.5
_PATIENCE = 15  # In a large study, scanning gets one part in this many.


@contextmanager
def measuring_arrivals(study: StudyFolder, meter: Meter) -> Iterator[None]:
    """Measure whatever lands in the study during the block. The meter's cache keeps it."""
    control = Control()

    def measure() -> None:
        scoring, rest = Scoring(study, meter), _SCAN_SECONDS
        try:
            while not control.cancel.wait(rest):
                started = time.monotonic()
                scoring.refresh()
                rest = max(_SCAN_SECONDS, _PATIENCE * (time.monotonic() - started))
                for _ in scoring.measure(scoring.pending(), control):
                    pass
        except (VoicecheckError, OSError):  # The scoring that follows meets it again, and says so.
            log.debug("Measuring during the run stopped", exc_info=True)

    thread = threading.Thread(target=measure, name="measuring arrivals")
    thread.start()
    try:
        yield
    finally:
        control.cancel.set()
        thread.join()
