"""Commands that get audio into a study, and describe it."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from voicecheck.cli import options, terminal
from voicecheck.support.errors import VoicecheckError


class Part(StrEnum):
    CLONES = "clones"
    TAKES = "takes"
    REFERENCE = "reference"
    OTHERS = "others"
    MODEL = "model"


def import_(
    folder: options.StudyArgument,
    sources: Annotated[list[Path], typer.Argument(help="Files, folders, zips or a meta.lst.")],
    name: Annotated[
        str | None, typer.Option(help="The candidate or person. Subfolders become NAME/SUBFOLDER.")
    ] = None,
    into: Annotated[Part, typer.Option(help="The part of the study.")] = Part.CLONES,
    replace: Annotated[
        bool, typer.Option("--replace", help="Move older clips of the same sentences to .trash.")
    ] = False,
) -> None:
    """Copy audio in and pair it with sentences, by id or by what is said."""
    from voicecheck.measure.meter import Meter
    from voicecheck.measure.scorers import Scorers
    from voicecheck.study.importing.copying import import_audio

    if name is None and into in (Part.CLONES, Part.OTHERS):
        raise VoicecheckError("give --name, to say whose audio this is")
    if missing := [source for source in sources if not source.exists()]:
        raise VoicecheckError(f"there is no file or folder at {missing[0]}")
    study = options.open_study(folder, create=True)
    outcome = import_audio(
        study,
        sources,
        Meter(Scorers()),
        terminal.progress(),
        part=into.value,
        name=name or "",
        replace=replace,
    )
    terminal.say(str(outcome))
    terminal.section("Candidates", sorted(outcome.groups))
    terminal.section(
        "To settle with: voicecheck pair STUDY FILE ID  (or --text, to add a sentence)",
        (
            f"{doubt.file}: {doubt.reason}"
            + (f"; nearest is {doubt.nearest}" if doubt.nearest else "")
            for doubt in outcome.doubts
        ),
    )


def pair(
    folder: options.StudyArgument,
    file: Annotated[str, typer.Argument(help="As import lists it: clones/NAME/FILE.wav.")],
    sentence: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    text: Annotated[str | None, typer.Option(help="What it says, in place of an id.")] = None,
) -> None:
    """Say which sentence a file in the study is."""
    from voicecheck.study import edits

    if (sentence is None) == (text is None):
        raise VoicecheckError("give either a sentence id or --text")
    change = edits.pair(options.open_study(folder), file, sentence, text or "")
    terminal.say(change.description + ".")


def kit(
    folder: options.StudyArgument, directory: Annotated[Path, typer.Argument(metavar="DIR")]
) -> None:
    """Write what a cloner needs: the reference, its transcript, the sentences and meta.lst."""
    from voicecheck.cloning.kit import write_kit

    terminal.say(write_kit(options.open_study(folder), directory))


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
    study = options.open_study(folder)
    outcome = generating.generate(study, name, cloner, settings, terminal.progress())
    terminal.say(str(outcome))
    terminal.section("Failed", outcome.failures)
    if outcome.failures:
        raise typer.Exit(1)


def note(
    folder: options.StudyArgument,
    name: str,
    notes: str | None = None,
    cost: Annotated[str | None, typer.Option(help="Such as '$0.30 per 1,000 characters'.")] = None,
    settings: Annotated[str | None, typer.Option(help="Such as 'nfe=32, cfg=2'.")] = None,
) -> None:
    """Keep settings, notes and a cost with a candidate."""
    from voicecheck.core.details import Details, parse_settings
    from voicecheck.study.folder import CLONES

    study = options.open_study(folder)
    options.check_candidate(name, sorted({e.group for e in study.contents().of(CLONES)}))
    details = study.database.details().get(name, Details())
    details = replace(
        details,
        settings=details.settings if settings is None else parse_settings(settings),
        notes=details.notes if notes is None else notes,
        cost=details.cost if cost is None else cost,
    )
    study.database.set_details(name, details)
    terminal.say(f"{name}: {details}")
