"""Judging single clips by a study's ruler, without adding them to the study."""

import threading
from functools import partial
from pathlib import Path

from numpy.typing import ArrayLike

from voicecheck.audio.decode import decode
from voicecheck.audio.samples import from_samples
from voicecheck.core.checked import Checked, judge_clip
from voicecheck.core.ruler import Thresholds
from voicecheck.measure.meter import Meter, text_problem
from voicecheck.study.folder import StudyFolder
from voicecheck.study.judging import Ruler
from voicecheck.study.scoring import Scoring
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control


class Checker:
    """Builds a study's ruler once, and judges clips by it from any thread."""

    def __init__(self, folder: StudyFolder, meter: Meter) -> None:
        self._folder, self._meter = folder, meter
        self._building = threading.Lock()
        self._built: tuple[Ruler, Thresholds] | None = None

    def check(self, audio: Path | tuple[ArrayLike, int], text: str) -> Checked:
        """Audio that cannot be measured fails with its reason. A bad call raises."""
        if not (isinstance(text, str) and text.strip()):
            raise VoicecheckError("give the text that the clip should say")
        if problem := text_problem(text):
            raise VoicecheckError(f"the clip cannot be checked: {problem}")
        if isinstance(audio, Path) and not audio.is_file():
            raise VoicecheckError(f"there is no file at {audio}")
        load = partial(decode, audio) if isinstance(audio, Path) else partial(from_samples, *audio)
        ruler, thresholds = self._ruler()
        (scores,) = ruler.clones([self._meter.measure_clip(load, text)], alone=True)
        return judge_clip(scores, ruler.baselines, thresholds)

    def _ruler(self) -> tuple[Ruler, Thresholds]:
        with self._building:
            # A ruler with no scale is not kept: a take may be added, or a download may succeed.
            if not self._built or any(b.reason for b in self._built[0].baselines.values()):
                scoring = Scoring(self._folder, self._meter, clones=False)
                thresholds = scoring.finish(Control()).thresholds
                assert scoring.ruler
                self._built = scoring.ruler, thresholds
            return self._built
