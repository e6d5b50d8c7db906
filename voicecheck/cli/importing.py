"""Commands that put audio into a study, and regroup its candidates."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from voicecheck.cli import options, terminal
from voicecheck.core.details import Method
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
    method: Annotated[Method | None, typer.Option(help="How these clones were made.")] = None,
) -> None:
    """Copy audio in and pair it with sentences, by id or by what is said."""

    if name is None and into in (Part.CLONES, Part.OTHERS):
        raise VoicecheckError("give --name, to say whose audio this is")
    if missing := [source for source in sources if not source.exists()]:
        raise VoicecheckError(f"there is no file or folder at {missing[0]}")
    study = options.open_study(folder, create=True)
    outcome = study.import_audio(
        *sources,
        name=name or "",
        into=into.value,
        replace=replace,
        method=method,
        control=terminal.progress(),
    )
    terminal.say(str(outcome))
    terminal.section("Candidates", outcome.grouping())
    if len(outcome.groups) > 1:
        terminal.say("If some are one system: voicecheck merge STUDY NAME NAME… --into NAME", "dim")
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
    change = edits.pair(options.open_study(folder).folder, file, sentence, text or "")
    terminal.say(change.description + ".")


def rename(folder: options.StudyArgument, name: str, new_name: str) -> None:
    """Rename a candidate, with its notes, recipe and votes."""
    terminal.say(options.open_study(folder).rename(name, new_name).description + ".")


def merge(
    folder: options.StudyArgument,
    names: Annotated[list[str], typer.Argument(help="Two candidates or more.")],
    into: Annotated[str, typer.Option(metavar="NAME", help="A new name, or one of theirs.")],
) -> None:
    """Make one candidate of several that are the same system and setting."""
    terminal.say(options.open_study(folder).merge(*names, into=into).description + ".")


def split(
    folder: options.StudyArgument,
    name: str,
    new_name: str,
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Such as s01.2.wav. With none, each sentence's last seed moves."),
    ] = None,
) -> None:
    """Move some of a candidate's clips to a new candidate."""
    terminal.say(options.open_study(folder).split(name, new_name, files or ()).description + ".")


COMMANDS = (import_, pair, rename, merge, split)
