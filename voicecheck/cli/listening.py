"""Commands for blind tests."""

from pathlib import Path
from typing import Annotated

import typer

from voicecheck.cli import options, terminal


def votes(
    folder: options.StudyArgument, file: Annotated[Path, typer.Argument(metavar="FILE.csv")]
) -> None:
    """Export the votes of finished blind tests."""
    options.open_study(folder).export_votes(file)
    terminal.say(f"Wrote {file}.")


COMMANDS = (votes,)
