"""The arguments that several commands share."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecheck.core.details import Method
from voicecheck.measure.scorers import BUILT_IN, PRONUNCIATION_SCORERS
from voicecheck.support.work import keep_blas_to_one_thread

if TYPE_CHECKING:
    from voicecheck.api.panel import Panel
    from voicecheck.api.study import Study


def finite(value: float | None) -> float | None:
    """Refuse nan and inf, which Python reads as numbers."""
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("must be a finite number")
    return value


StudyArgument = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a row per candidate.")]
Threshold = Annotated[
    float | None, typer.Option(metavar="X", help="The ratio that passes, such as 0.7.")
]
MethodOption = Annotated[Method | None, typer.Option(help="Whether it needed training.")]
VoiceModel = Annotated[
    str | None,
    typer.Option(metavar="FILE_OR_HUB_ID", help="An ONNX speaker model to use instead."),
]
PronunciationScorer = Annotated[
    str,
    typer.Option(
        metavar="|".join(PRONUNCIATION_SCORERS),
        help="With azure, the study's audio is uploaded to your Azure endpoint.",
    ),
]


def open_study(
    folder: Path,
    voice_model: str | None = None,
    scorer: str = BUILT_IN,
    *,
    create: bool = False,
) -> "Study":
    """Open a study for a command."""
    from voicecheck.api.study import Study

    keep_blas_to_one_thread()
    return Study(folder, create=create, voice_model=voice_model, pronunciation_scorer=scorer)


def open_panel(
    folder: Path,
    voice_model: str | None = None,
    scorer: str = BUILT_IN,
    *,
    create: bool = False,
) -> "Panel":
    """Open a panel for a command."""
    from voicecheck.api.panel import Panel

    keep_blas_to_one_thread()
    return Panel(folder, create=create, voice_model=voice_model, pronunciation_scorer=scorer)


def is_panel(folder: Path) -> bool:
    """Whether a command was given a panel in place of a study."""
    from voicecheck.study.panel import people

    return bool(people(folder))
