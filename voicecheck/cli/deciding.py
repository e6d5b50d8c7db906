"""Commands that describe candidates, and choose one."""

from dataclasses import replace
from typing import Annotated

import typer

from voicecheck.cli import options, terminal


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

    study = options.open_study(folder).folder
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


COMMANDS = (note,)
