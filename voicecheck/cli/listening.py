"""Commands for blind tests."""

import json
from pathlib import Path
from typing import Annotated

import typer

from voicecheck.cli import options, terminal
from voicecheck.core.ruler import Axis


def export_test(
    folder: options.StudyArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE.html")],
    test: Annotated[
        str,
        typer.Argument(metavar="TEST", help="same-person, native, preference, abx or tournament."),
    ],
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...", help="Candidates, takes/ or model/. Without any, the leaders."
        ),
    ] = None,
    question: Annotated[Axis | None, typer.Option(help="For preference and tournament.")] = None,
    trials: Annotated[
        int | None, typer.Option(min=1, help="24 for same-person and native, else 20.")
    ] = None,
) -> None:
    """Write a blind test as one page to send to listeners. It carries your voice."""
    exported = options.open_study(folder).export_test(
        file, test, *(names or []), question=question, trials=trials, control=terminal.progress()
    )
    terminal.say(f"{exported}\nWhen the answers come, give them to `voicecheck import-answers`.")


def import_answers(
    folder: options.StudyArgument,
    answers: Annotated[list[str], typer.Argument(metavar="FILE_OR_CODE...")],
) -> None:
    """Import what listeners sent back, and print the result. It is safe to repeat."""
    study = options.open_study(folder)
    imported = study.import_answers(*answers)
    terminal.say(str(imported))
    results = study.listening_results(study.score(control=terminal.progress()))
    for one in results:
        if one.test in imported.tests:
            terminal.section(one.title, one.lines)


def listeners(folder: options.StudyArgument, as_json: options.Json = False) -> None:
    """Print the result of each finished blind test, beside the ruler's."""
    from voicecheck.present.listening import listening_json

    study = options.open_study(folder)
    results = study.listening_results(study.score(control=terminal.progress()))
    if as_json:
        print(json.dumps(listening_json(results), indent=1, allow_nan=False))
        return
    if not results:
        terminal.say("No blind test has been finished. `voicecheck export-test` makes one to send.")
    for one in results:
        terminal.section(one.title, one.lines)


def votes(
    folder: options.StudyArgument, file: Annotated[Path, typer.Argument(metavar="FILE.csv")]
) -> None:
    """Export the votes of finished blind tests."""
    options.open_study(folder).export_votes(file)
    terminal.say(f"Wrote {file}.")


COMMANDS = (export_test, import_answers, listeners, votes)
