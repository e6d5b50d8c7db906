"""Commands that run a cloner."""

from pathlib import Path
from typing import Annotated

import typer

from voicecheck.cli import options, terminal
from voicecheck.support.errors import VoicecheckError


def kit(
    folder: options.StudyArgument, directory: Annotated[Path, typer.Argument(metavar="DIR")]
) -> None:
    """Write what a cloner needs: the reference, its transcript, the sentences and meta.lst."""

    terminal.say(options.open_study(folder).kit(directory))


def generate(
    folder: options.StudyArgument,
    name: Annotated[str, typer.Option(help="The system. Each setting becomes NAME/SETTING.")],
    command: Annotated[
        str | None,
        typer.Option(
            metavar="TEMPLATE",
            help="Run without a shell, with {text}, {output}, {reference}, {reference_text}, {id} "
            "and the grid's names filled in. Without {text}, the sentence goes to standard input.",
        ),
    ] = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A /v1/audio/speech server. Its key: VOICECHECK_API_KEY."),
    ] = None,
    grid: Annotated[
        list[str] | None, typer.Option(metavar="NAME=A,B", help="A setting's values. Repeatable.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86_400, callback=options.finite, help="Seconds per clip.")
    ] = 300,
) -> None:
    """Run your cloner over the sentences and a grid of settings. Run it again to resume."""
    from voicecheck.cloning import generate as generating
    from voicecheck.cloning.cloners import Command, Server

    if (command is None) == (server is None):
        raise VoicecheckError("give either --command or --server")
    cloner = Server(server, timeout) if server is not None else Command(command or "", timeout)
    settings = generating.parse_grid(grid or [])
    study = options.open_study(folder).folder
    outcome = generating.generate(study, name, cloner, settings, terminal.progress())
    terminal.say(str(outcome))
    terminal.section("Failed", outcome.failures)
    if outcome.failures:
        raise typer.Exit(1)


COMMANDS = (kit, generate)
