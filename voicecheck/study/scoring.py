"""Measuring what a study's plan lists. The API and the window both come through here."""

from collections.abc import Iterator
from dataclasses import replace

from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.measure.measurement import Measurement, Request
from voicecheck.measure.meter import OUR_BUG, Meter
from voicecheck.study.folder import StudyFolder
from voicecheck.study.judging import Ruler, baseline_inputs, judge_study
from voicecheck.study.plan import Plan, plan
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control, in_parallel


def score_study(study: StudyFolder, meter: Meter, control: Control | None = None) -> Result:
    """Measure whatever is new, and judge it by the study's thresholds."""
    return Scoring(study, meter).finish(control or Control())


class Scoring:
    """A study's measurements so far. A result can be drawn from it at any moment."""

    def __init__(self, study: StudyFolder, meter: Meter, *, clones: bool = True) -> None:
        self.study, self.meter, self._clones = study, meter, clones
        self.ruler: Ruler | None = None  # As of the last result.
        self._ruler_inputs: object = None
        self._plan = Plan()
        self._measured: dict[Request, Measurement] = {}
        self._overtaken = False  # A file moved while it was being measured.
        meter.start_batch()

    def finish(self, control: Control) -> Result:
        """Measure everything that is left."""
        self.refresh()
        for _ in self.measure(self.pending(), control):
            pass
        database, result = self.study.database, self.result()
        _refuse_if_broken(result)
        return replace(result, thresholds=database.thresholds(), details=database.details())

    def refresh(self) -> bool:
        """Look at the folder again. True if anything in it has changed."""
        found = plan(self.study, self.meter.pronunciation, clones=self._clones)
        if found == self._plan and not self._overtaken:
            return False
        # Requests are equal by content, but a failure may have been about the old path.
        earlier = {(r, r.path): m for r, m in self._measured.items()}
        self._plan, self._overtaken = found, False
        known = {r: earlier.get((r, r.path)) or self.meter.stored(r) for r in found.requests()}
        self._measured = {request: one for request, one in known.items() if one}
        return True

    def pending(self) -> list[Request]:
        return [request for request in self._plan.requests() if request not in self._measured]

    def measure(self, requests: list[Request], control: Control) -> Iterator[None]:
        """Yields after each one."""
        found = in_parallel(self.meter.measure, requests, control, "Scoring")
        for request, measurement in zip(requests, found, strict=True):
            self.add(request, measurement)
            yield

    def add(self, request: Request, measurement: Measurement) -> None:
        self._measured[request] = measurement
        self._overtaken |= bool(request.path and not request.path.exists())

    def result(self) -> Result:
        inputs = baseline_inputs(self._plan, self._measured)
        if self.ruler is None or inputs != self._ruler_inputs:
            scorers = self.meter.voice, self.meter.pronunciation
            self.ruler, self._ruler_inputs = Ruler(self._plan, self._measured, *scorers), inputs
        return judge_study(self._plan, self._measured, self.ruler)


def _refuse_if_broken(result: Result) -> None:
    """A bug that leaves an axis with no number at all is an error, and not a result."""
    for axis in Axis:
        scores = [clip.scores[axis] for clip in result.clips]
        bugs = [score.reason for score in scores if (score.reason or "").startswith(OUR_BUG)]
        if bugs and all(score.raw is None for score in scores):
            raise VoicecheckError(
                f"no clip could be measured on {axis}: {bugs[0]}. "
                "Set VOICECHECK_DEBUG=1 to see where"
            )
