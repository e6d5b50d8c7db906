"""The arguments that several commands share."""

import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecheck.core.ruler import Axis, Thresholds
from voicecheck.support.errors import VoicecheckError

if TYPE_CHECKING:
    from voicecheck.core.result import Result
    from voicecheck.study.folder import StudyFolder


class Scorer(StrEnum):
    BUILT_IN = "built-in"
    AZURE = "azure"


def finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("must be a finite number")
    return value


StudyArgument = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a row per candidate.")]
Threshold = Annotated[
    float | None,
    typer.Option(metavar="X", callback=finite, help="The ratio that passes, such as 0.7."),
]
VoiceModel = Annotated[
    str | None,
    typer.Option(metavar="FILE_OR_HUB_ID", help="An ONNX speaker model to use instead."),
]
PronunciationScorer = Annotated[
    Scorer, typer.Option(help="With azure, the study's audio is uploaded to your Azure endpoint.")
]


def thresholds(stored: Thresholds, voice: float | None, pronunciation: float | None) -> Thresholds:
    given = {Axis.VOICE: voice, Axis.PRONUNCIATION: pronunciation}
    return {axis: stored[axis] if value is None else value for axis, value in given.items()}


def open_study(folder: Path, *, create: bool = False) -> "StudyFolder":
    from voicecheck.cli import terminal
    from voicecheck.study.folder import StudyFolder

    study = StudyFolder.open(folder, create=create)
    if study.notice:
        terminal.tell(study.notice)
    return study


def scored(
    study: "StudyFolder",
    voice_model: str | None = None,
    scorer: Scorer = Scorer.BUILT_IN,
    given: tuple[float | None, float | None] = (None, None),
) -> "Result":
    """Score a study, and add the result to its history."""
    from voicecheck.cli import terminal
    from voicecheck.measure.meter import Meter
    from voicecheck.measure.scorers import Scorers
    from voicecheck.present import history
    from voicecheck.study.scoring import score_study

    meter = Meter(Scorers(voice_model, azure=scorer is Scorer.AZURE))
    result = score_study(study, meter, terminal.progress())
    result = result.at(thresholds(result.thresholds, *given))
    try:
        history.record(study.database, result)
    except VoicecheckError as error:
        terminal.tell(f"This result was not added to the history: {error}")
    return result


def check_candidate(name: str, known: "list[str]") -> None:
    if name not in known:
        raise VoicecheckError(
            f"there is no candidate “{name}”; there are: {', '.join(known) or 'none'}"
        )
