"""Commands that give, compare and recall verdicts."""

import json
from pathlib import Path
from typing import Annotated

import typer

from voicecheck.cli import options, terminal
from voicecheck.core.compare import compare as compare_axis
from voicecheck.core.compare import worst_lines
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Baseline, Level
from voicecheck.core.verdict import Verdict
from voicecheck.measure.scorers import BUILT_IN
from voicecheck.present.export import write_csv
from voicecheck.study.score_table import judge_table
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
    from voicecheck.listening import sittings
    from voicecheck.present import history
    from voicecheck.study import demo

    opened = options.open_study(folder, voice_model, pronunciation_scorer)
    study = opened.folder
    if csv:
        study.check_export(csv)
    result = opened.score(
        voice_threshold=voice_threshold,
        pronunciation_threshold=pronunciation_threshold,
        control=terminal.progress(),
    )
    if demo.is_demo(study.root):
        (terminal.tell if as_json else terminal.say)(demo.NOTICE + "\n")
    if as_json:
        terminal.print_json(result)
    else:
        remarks = history.second_opinions(study.database, result)
        for name, details in study.database.details().items():
            remarks.setdefault(name, []).extend(filter(None, [str(details)]))
        terminal.print_result(result, remarks)
        heard = sittings.ears(sittings.sittings(study.database), result)
        terminal.section("Listening tests", map(str, heard))
    if csv:
        write_csv(result, csv)
    if require_ready is not None:
        options.check_candidate(require_ready, list(result.judgements))
        judged = result.judgements[require_ready]
        if not (judged.verdict is Verdict.READY and judged.confident):
            terminal.tell(f"{require_ready} is not confidently ready: {judged.title}")
            raise typer.Exit(1)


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
    baselines = {
        axis: Baseline(Level.exact(floor), Level.exact(ceiling), "given")
        for axis, (floor, ceiling) in zip(Axis, (voice, pronunciation), strict=True)
    }
    thresholds = options.thresholds(DEFAULT_THRESHOLDS, voice_threshold, pronunciation_threshold)
    result = judge_table(scores, baselines, thresholds)
    (terminal.print_json if as_json else terminal.print_result)(result)
    if csv:
        write_csv(result, csv)


def compare(
    folder: options.StudyArgument,
    first: str,
    second: str,
    voice_model: options.VoiceModel = None,
    pronunciation_scorer: options.PronunciationScorer = BUILT_IN,
) -> None:
    """Say whether FIRST is better than SECOND on each axis, paired by sentence."""
    result = options.open_study(folder, voice_model, pronunciation_scorer).score(
        control=terminal.progress()
    )
    for name in (first, second):
        options.check_candidate(name, list(result.judgements))
    terminal.say(f"{first} against {second}", "bold")
    for axis in Axis:
        difference = compare_axis(result, first, second, axis)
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
    """Write the decision as one self-contained page."""

    study = options.open_study(folder, voice_model, pronunciation_scorer)
    result = study.report(file, audio=audio, result=study.score(control=terminal.progress()))
    terminal.say(f"{result.headline}\nWrote {file}.")


def history(folder: options.StudyArgument, as_json: options.Json = False) -> None:
    """Show each earlier result with its date, newest first."""
    from voicecheck.present.history import entries

    found = entries(options.open_study(folder).folder.database)
    if as_json:
        print(json.dumps([{"at": e.at.isoformat(), **e.result} for e in found], indent=1))
    elif not found:
        terminal.say("This study has not been scored yet.")
    else:
        for entry in found:
            terminal.section(entry.when, entry.lines())


COMMANDS = (score, judge, compare, history, report)
