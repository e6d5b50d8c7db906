"""The `voicecheck` command, and the commands that open the window."""

import io
import logging
import os
import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from voicecheck.cli import (
    cloning,
    deciding,
    importing,
    listening,
    options,
    panels,
    terminal,
    verdicts,
)
from voicecheck.cloning.runs import clear_leftovers
from voicecheck.support.errors import VoicecheckError, explain

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


class Page(StrEnum):
    """A page of the window."""

    RECORD = "record"
    CLONES = "clones"
    VERDICT = "verdict"
    LISTEN = "listen"


@app.callback(invoke_without_command=True)
def last_study(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Is this voice clone good enough, before you pay for training?

    With no command, opens the last study.
    """
    if version:
        from importlib import metadata

        print(metadata.version("voicecheck"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        _window(None, None)


@app.command("open")
def open_(folder: options.StudyArgument, page: Page | None = None) -> None:
    """Open a study or a panel in the window. A new folder becomes a study."""
    if not options.is_panel(folder):
        options.open_study(folder, create=True)
    _window(folder.absolute(), page)


@app.command()
def demo(
    directory: Annotated[Path | None, typer.Argument(metavar="[DIR]")] = None,
    no_window: Annotated[bool, typer.Option("--no-window", help="Only print verdicts.")] = False,
) -> None:
    """Synthesise a study with known answers, score it and open it."""
    from voicecheck.study.demo import build_demo, default_folder

    study = build_demo(directory or default_folder(), terminal.progress())
    verdicts.score(study.root)
    terminal.say(f"\nThe study is in {study.root}")
    if not no_window and _has_display():
        _window(study.root, Page.VERDICT)


for module in (verdicts, importing, cloning, deciding, panels, listening):
    for command in module.COMMANDS:
        app.command(command.__name__.rstrip("_").replace("_", "-"))(command)


def _has_display() -> bool:
    names = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, names))


def _window(root: Path | None, page: Page | None) -> None:
    if not _has_display():
        raise VoicecheckError("there is no display for the window; `voicecheck score` needs none")
    from voicecheck.gui.shell.app import run

    try:
        run(root, page.value if page else None)
    except ImportError as error:
        raise VoicecheckError(f"the window needs a system library: {error}") from error


def main() -> None:
    """Run the command. An error that the user can put right exits with 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name may not fit the terminal's encoding.
    log = logging.getLogger("voicecheck")
    log.addHandler(terminal.LogHandler())
    log.setLevel(logging.DEBUG if os.environ.get("VOICECHECK_DEBUG") else logging.INFO)
    # Ending by an exception lets `generate` stop the cloner that it started.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        clear_leftovers(offline=True)  # A service that does not answer must not hold up --help.
        app(prog_name="voicecheck")
    except (VoicecheckError, OSError) as error:
        terminal.tell(f"voicecheck: {explain(error)}")
        sys.exit(2)
