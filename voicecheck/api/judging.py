"""Verdicts for the caller's own numbers. It loads no model, and no package beyond Python's."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from voicecheck.api.arguments import given_thresholds
from voicecheck.api.results import StudyResult
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Score
from voicecheck.core.score_table import Row, given_baselines, judge_rows
from voicecheck.present.remarks import Records
from voicecheck.study.score_table import judge_table


def judge(
    scores: Iterable[tuple[str, float | None, float | None]] | str | PathLike[str],
    *,
    voice: tuple[float, float],
    pronunciation: tuple[float, float],
    voice_threshold: float | None = None,
    pronunciation_threshold: float | None = None,
) -> StudyResult:
    """Judge rows of (name, voice, pronunciation), or a CSV file with those columns.

    `voice` and `pronunciation` are each a floor and a ceiling. Rows with one name are the
    sentences of one candidate, and None is a score that could not be measured.
    """
    baselines = given_baselines(voice, pronunciation)
    given = given_thresholds(voice_threshold, pronunciation_threshold)
    thresholds = {**DEFAULT_THRESHOLDS, **given}
    if isinstance(scores, str | PathLike):
        return StudyResult.of(judge_table(Path(scores), baselines, thresholds), Records())
    rows = (
        Row(str(name), Score(on_voice), Score(on_pronunciation), f"row {number}")
        for number, (name, on_voice, on_pronunciation) in enumerate(scores, start=1)
    )
    return StudyResult.of(judge_rows(rows, baselines, thresholds), Records())
