"""Judging single clips by a study's ruler, without adding them to the study."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.core.checked import Checked, judge_clip
from voicecheck.measure.meter import Meter
from voicecheck.study.folder import StudyFolder
from voicecheck.study.scoring import Scoring
from voicecheck.support.work import Control


class Checker:
    """Holds a study's ruler as it was when this was made."""

    def __init__(self, folder: StudyFolder, meter: Meter) -> None:
        self._scoring = Scoring(folder, meter, clones=False)
        self._result = self._scoring.finish(Control())

    def check(self, audio: Path | tuple[ArrayLike, int], text: str) -> Checked:
        clip = (
            decode(audio) if isinstance(audio, Path) else Clip(np.asarray(audio[0], "f4"), audio[1])
        )
        scores = self._scoring.check(clip, text)
        return judge_clip(scores, self._result.baselines, self._result.thresholds)
