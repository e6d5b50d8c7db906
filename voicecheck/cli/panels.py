"""Commands on a panel: a folder of studies, one for each person."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecheck.cli import options, terminal
from voicecheck.cli.importing import Part
from voicecheck.core.panel import DEFAULT_TARGET, Comparison, Standing
from voicecheck.measure.scorers import BUILT_IN
from voicecheck.present import panel as words
from voicecheck.support.errors import VoicecheckError

if TYPE_CHECKING:
    from voicecheck.api.panel import PanelResult

PanelArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The panel's folder.")]
_MOST_PEOPLE_LISTED, _MOST_CANDIDATES_LISTED = 30, 6


def panel(
    folder: PanelArgument,
    as_json: options.Json = False,
    csv: options.Csv = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write the report.")
    ] = None,
    target: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of people that it must be ready for.")
    ] = DEFAULT_TARGET,
    voice_threshold: options.Threshold = None,
    pronunciation_threshold: options.Threshold = None,
    require_ready: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Exit 1 unless NAME's whole interval meets the target."),
    ] = None,
    voice_model: options.VoiceModel = None,
    pronunciation_scorer: options.PronunciationScorer = BUILT_IN,
) -> None:
    """Judge each candidate across the studies in DIR, one for each person."""
    opened = options.open_panel(folder, voice_model, pronunciation_scorer)
    if csv:
        opened.check_export(csv)
    result = opened.score(
        target=target,
        voice_threshold=voice_threshold,
        pronunciation_threshold=pronunciation_threshold,
        control=terminal.progress(),
    )
    if as_json:
        terminal.print_json(result.to_json())
    else:
        _print(result)
    if csv:
        result.to_csv(csv)
    if report:
        opened.report(report, result=result)
    if len(result.problems) == len(result.people):
        raise VoicecheckError("none of the panel's studies could be read")
    if require_ready is not None and (required := result[require_ready]).standing != Standing.MEETS:
        terminal.tell(
            f"{require_ready} is ready for {required.ready_for}. {result.to_settle(required)}"
        )
        raise typer.Exit(1)


def import_panel(
    folder: PanelArgument,
    tree: Annotated[Path, typer.Argument(help="A folder with a folder for each person.")],
    name: Annotated[
        str, typer.Option(help="The candidate. Subfolders become NAME/SUBFOLDER.")
    ] = "",
    into: Annotated[Part | None, typer.Option(help="Put all the audio in this one part.")] = None,
    takes: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="The subfolder with real recordings.")
    ] = None,
    sentences: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Everybody's sentences, as id,text.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Move older clips of the same sentences to .trash.")
    ] = False,
    method: options.MethodOption = None,
) -> None:
    """Make or add to a panel, from a tree with a folder for each person."""
    if not tree.exists():
        raise VoicecheckError(f"there is no folder at {tree}")
    outcome = options.open_panel(folder, create=True).import_tree(
        tree,
        name=name,
        into=into.value if into else None,
        takes=takes,
        sentences=sentences,
        replace=replace,
        method=method,
        control=terminal.progress(),
    )
    (total, _), *sections = words.import_sections(outcome.done, outcome.failed)
    terminal.say(total, "bold")
    for title, lines in sections:
        terminal.section(title, lines)
    if outcome.failed:
        raise typer.Exit(1)


def print_comparison(comparison: Comparison) -> None:
    """Print two candidates against each other."""
    title = f"{comparison.first} against {comparison.second}, paired by person"
    terminal.section(title, words.comparison_lines(comparison))


def _print(result: "PanelResult") -> None:
    terminal.say(result.headline, "bold")
    names = [candidate.name for candidate in result.candidates]
    if names:
        headings, rows = words.table(result)
        terminal.print_table(headings, ([(cell, None) for cell in row] for row in rows))
    if 0 < len(names) <= _MOST_CANDIDATES_LISTED and len(result.people) <= _MOST_PEOPLE_LISTED:
        people = (
            [(one.name, None), *((words.cell_text(v), v.verdict) for v in map(one.verdict, names))]
            for one in result.studies
        )
        terminal.print_table(["Person", *names], people)
        terminal.say(words.LEGEND, "dim")
    for candidate in result.candidates:
        terminal.section(candidate.name, words.remarks(result, candidate))
    if comparison := words.against_runner_up(result):
        print_comparison(comparison)
    problems = (f"{person}: {why}" for person, why in result.problems.items())
    terminal.section("Studies that could not be read", problems)


COMMANDS = (panel, import_panel)
