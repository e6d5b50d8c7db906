"""An open study with its scorers: what every part of `Study` works on."""

import logging
import threading
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from voicecheck.api.arguments import given_thresholds
from voicecheck.api.results import StudyResult
from voicecheck.core.checked import Checked
from voicecheck.core.result import Result
from voicecheck.core.ruler import Thresholds
from voicecheck.measure.scorers import BUILT_IN, Scorers
from voicecheck.present import history
from voicecheck.present.remarks import Records
from voicecheck.study.folder import StudyFolder
from voicecheck.study.panel import people
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from voicecheck.measure.meter import Meter
    from voicecheck.study.checking import Checker

log = logging.getLogger(__name__)
AnyPath = str | PathLike[str]


class OpenStudy:
    """Opens a study, scores it, and checks single clips against it."""

    def __init__(
        self,
        path: AnyPath,
        *,
        create: bool = False,
        voice_model: str | None = None,
        pronunciation_scorer: str = BUILT_IN,
    ) -> None:
        self.scorers = Scorers(voice_model, pronunciation_scorer)
        if people(Path(path)):
            raise VoicecheckError(
                f"{path} is a panel, not one study; use `voicecheck panel`, or one person's folder"
            )
        self.folder = StudyFolder.open(Path(path), create=create)
        if self.folder.notice:
            log.warning("%s", self.folder.notice)
        self._building = threading.Lock()
        self._checker: Checker | None = None

    @cached_property
    def _meter(self) -> "Meter":
        from voicecheck.measure.meter import Meter

        return Meter(self.scorers)

    def score(
        self,
        *,
        voice_threshold: float | None = None,
        pronunciation_threshold: float | None = None,
        control: Control | None = None,
    ) -> StudyResult:
        """Judge every candidate, and add the result to the study's history.

        Only what is new is measured. The thresholds default to the study's.
        """
        given = given_thresholds(voice_threshold, pronunciation_threshold)
        result = self._score(given, control)
        return StudyResult.of(result, Records.read(self.folder.database, result))

    def _score(self, thresholds: Thresholds, control: Control | None) -> Result:
        from voicecheck.study.scoring import score_study

        result = score_study(self.folder, self._meter, control)
        result = result.at({**result.thresholds, **thresholds})
        try:
            history.record(self.folder.database, result)
        except VoicecheckError as error:
            log.warning("This result was not added to the history: %s", error)
        return result

    def check(self, clip: "AnyPath | tuple[ArrayLike, int]", text: str) -> Checked:
        """Judge one clip of `text`: a file, or samples with their rate.

        The ruler is built on the first call. Nothing is written to the study, and any thread may
        call it.
        """
        from voicecheck.study.checking import Checker

        if not (len(clip) == 2 if isinstance(clip, tuple) else isinstance(clip, str | PathLike)):
            raise VoicecheckError("give the clip as a file's path, or as (samples, rate)")
        with self._building:
            self._checker = self._checker or Checker(self.folder, self._meter)
        return self._checker.check(clip if isinstance(clip, tuple) else Path(clip), text)
