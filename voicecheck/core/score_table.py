"""Verdicts for numbers from any scorer."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from voicecheck.core.candidate import ClipScores, summarise
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Baselines, Level, Score, Thresholds

_LARGEST = 1e100  # Sums and squares of anything larger would overflow.


class Row(NamedTuple):
    """One sentence of one candidate."""

    name: str
    voice: Score
    pronunciation: Score
    source: str  # Where the row came from, which stands for its file.


def given_baselines(voice: tuple[float, float], pronunciation: tuple[float, float]) -> Baselines:
    """Baselines from a floor and a ceiling for each axis, taken as exact."""
    return {
        axis: Baseline(Level.exact(floor), Level.exact(ceiling), "given")
        for axis, (floor, ceiling) in zip(Axis, (voice, pronunciation), strict=True)
    }


def judge_rows(rows: Iterable[Row], baselines: Baselines, thresholds: Thresholds) -> Result:
    """Judge a table of scores. Rows with one name form one candidate."""
    clips = defaultdict(list)
    for name, voice, pronunciation, source in rows:
        scores = {Axis.VOICE: _bounded(voice), Axis.PRONUNCIATION: _bounded(pronunciation)}
        clips[unicodedata.normalize("NFC", name)].append(ClipScores(source, None, scores))
    candidates = tuple(summarise(name, own, baselines) for name, own in clips.items())
    return Result(baselines, candidates, thresholds)


def _bounded(score: Score) -> Score:
    return score if abs(score.raw or 0) < _LARGEST else Score(reason="the number is too large")
