"""Commands that give and compare verdicts."""

from pathlib import Path
from typing import Annotated

import typer

from voicecheck.api import judging
from voicecheck.api.results import StudyResult
from voicecheck.cli import options, panels, terminal
from voicecheck.core.compare import worst_lines
from voicecheck.measure.scorers import BUILT_IN
from voicecheck.present import summary
from voicecheck.present.export import checked_json
from voicecheck.support.errors import VoicecheckError

Ends = Annotated[tuple[float, float], typer.Option(metavar="FLOOR CEILING")]


def score(
    folder: options.StudyArgument,
    as_json: options.Json = False,
    csv: options.Csv = None,
    voice_threshold: options.Threshold = None,
    pronunciation_threshold: options.Threshold = None,
    require_ready: Annotated[
        str | None, typer.Option(metavar="NAME", help="Exit 1 unless NAME is confidently ready.")
    ] = None,
    voice_model: options.VoiceModel = None,
    pronunciation_scorer: options.PronunciationScorer = BUILT_IN,
) -> None:
    """Give each candidate's verdict, without a window."""
    from voicecheck.study import demo

    study = options.open_study(folder, voice_model, pronunciation_scorer)
    if csv:
        study.folder.check_export(csv)
    result = study.score(
        voice_threshold=voice_threshold,
        pronunciation_threshold=pronunciation_threshold,
        control=terminal.progress(),
    )
    if demo.is_demo(study.folder.root):
        (terminal.tell if as_json else terminal.say)(demo.NOTICE + "\n")
    _give(result, as_json, csv)
    if require_ready is not None:
        judged = result.judgements[result[require_ready].name]
        if not judged.confidently_ready:
            terminal.tell(f"{require_ready} is not confidently ready: {judged.title}")
            raise typer.Exit(1)


def check(
    folder: options.StudyArgument,
    file: Annotated[Path, typer.Argument(help="The clip. It is not added to the study.")],
    text: Annotated[str, typer.Option(help="What it should say.")],
    as_json: options.Json = False,
    voice_model: options.VoiceModel = None,
    pronunciation_scorer: options.PronunciationScorer = BUILT_IN,
) -> None:
    """Judge one clip by the study's ruler. Exits with 0 if it passes, else 1."""
    checked = options.open_study(folder, voice_model, pronunciation_scorer).check(file, text)
    if as_json:
        terminal.print_json(checked_json(checked))
    else:
        terminal.say("\n".join(summary.checked_lines(checked)))
    raise typer.Exit(0 if checked.passed else 1)


def judge(
    scores: Annotated[Path, typer.Argument(help="A CSV with columns name,voice,pronunciation.")],
    voice: Ends,
    pronunciation: Ends,
    as_json: options.Json = False,
    csv: options.Csv = None,
    voice_threshold: options.Threshold = None,
    pronunciation_threshold: options.Threshold = None,
) -> None:
    """Give verdicts for numbers from any scorer."""
    if csv and csv.resolve() == scores.resolve():
        raise VoicecheckError("--csv would overwrite the table of scores")
    result = judging.judge(
        scores,
        voice=voice,
        pronunciation=pronunciation,
        voice_threshold=voice_threshold,
        pronunciation_threshold=pronunciation_threshold,
    )
    _give(result, as_json, csv)


def _give(result: StudyResult, as_json: bool, csv: Path | None) -> None:
    if as_json:
        terminal.print_json(result.to_json())
    else:
        terminal.print_result(result, result.records)
    if csv:
        result.to_csv(csv)


def compare(
    folder: options.StudyArgument,
    first: str,
    second: str,
    voice_model: options.VoiceModel = None,
    pronunciation_scorer: options.PronunciationScorer = BUILT_IN,
) -> None:
    """Say whether FIRST is better than SECOND on each axis, paired by sentence or person."""
    if options.is_panel(folder):
        panel = options.open_panel(folder, voice_model, pronunciation_scorer)
        panels.print_comparison(panel.score(control=terminal.progress()).compare(first, second))
        return
    result = options.open_study(folder, voice_model, pronunciation_scorer).score(
        control=terminal.progress()
    )
    differences = result.compare(first, second)
    terminal.say(f"{first} against {second}", "bold")
    for axis, difference in differences.items():
        worst = worst_lines(result, difference)
        heading = [f"Worst sentences for {first}:"] if worst else []
        terminal.section(axis.title(), [str(difference), *heading, *worst])


def report(
    folder: options.StudyArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE.html")],
    audio: Annotated[
        bool, typer.Option("--audio", help="Include players. The page then carries your voice.")
    ] = False,
    voice_model: options.VoiceModel = None,
    pronunciation_scorer: options.PronunciationScorer = BUILT_IN,
) -> None:
    """Write the decision on a study or a panel as one self-contained page."""
    if not options.is_panel(folder):
        study = options.open_study(folder, voice_model, pronunciation_scorer)
        headline = study.report(file, audio=audio, control=terminal.progress()).headline
    elif audio:
        raise VoicecheckError("a panel's report carries no audio; report on one person's study")
    else:
        panel = options.open_panel(folder, voice_model, pronunciation_scorer)
        headline = panel.report(file, control=terminal.progress()).headline
    terminal.say(f"{headline}\nWrote {file}.")


COMMANDS = (score, check, judge, compare, report)
