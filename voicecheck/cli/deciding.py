"""Commands that describe candidates, choose one, and recall earlier results."""

from typing import Annotated

import typer

from voicecheck.cli import options, terminal
from voicecheck.core.cost import parse_cost
from voicecheck.core.details import parse_settings
from voicecheck.core.wording import count
from voicecheck.measure.scorers import BUILT_IN
from voicecheck.support.errors import VoicecheckError


def note(
    folder: options.StudyArgument,
    name: str,
    method: options.MethodOption = None,
    cost: Annotated[
        str | None, typer.Option(help="Such as '10,000 yen' or '$0.30 per 1,000 characters'.")
    ] = None,
    settings: Annotated[str | None, typer.Option(help="Such as 'nfe=32, cfg=2'.")] = None,
    notes: str | None = None,
) -> None:
    """Keep a method, a cost, settings and notes with a candidate, in a study or a whole panel."""
    parsed = None if settings is None else parse_settings(settings)
    if options.is_panel(folder):
        panel = options.open_panel(folder)
        outcome = panel.note(name, method=method, cost=cost, settings=parsed, notes=notes)
        terminal.say(f"Noted {name} for {count(len(outcome.done), 'person')}.")
        terminal.section("Not noted", (f"{who}: {why}" for who, why in outcome.failed.items()))
    else:
        study = options.open_study(folder)
        details = study.note(name, method=method, cost=cost, settings=parsed, notes=notes)
        terminal.say(f"{name}: {details}")
    if cost and not parse_cost(cost):
        terminal.tell(
            "The cost is kept as text. To have it compared with others, give one amount and its "
            "unit, such as '10,000 yen'."
        )


def decide(
    folder: options.StudyArgument,
    name: str,
    why: Annotated[str, typer.Option(metavar="TEXT", help="Your reason.")] = "",
    voice_model: options.VoiceModel = None,
    pronunciation_scorer: options.PronunciationScorer = BUILT_IN,
) -> None:
    """Record which candidate you chose, with today's evidence."""
    study = options.open_study(folder, voice_model, pronunciation_scorer)
    decision = study.decide(name, why, control=terminal.progress())
    terminal.say(decision.title, "bold")
    terminal.say("\n".join(decision.lines()))


def history(
    folder: options.StudyArgument,
    as_json: options.Json = False,
    between: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="N M", help="Only say what changed from entry N to entry M."),
    ] = None,
) -> None:
    """Show each earlier result with its date and what had changed, newest first."""
    study = options.open_study(folder)
    entries = {entry.number: entry for entry in study.history()}
    if between:
        if missing := [number for number in between if number not in entries]:
            raise VoicecheckError(f"the history has no entry {missing[0]}")
        changes = entries[between[1]].changes_since(entries[between[0]])
        if as_json:
            terminal.print_json(changes)
        else:
            terminal.say("\n".join(changes) or "Nothing changed.")
    elif as_json:
        terminal.print_json(
            [
                {"number": number, "at": entry.at.isoformat(), "changes": entry.changes}
                | entry.result
                for number, entry in entries.items()
            ]
        )
    elif not entries:
        terminal.say("This study has not been scored yet.")
    else:
        for decision in study.decisions():
            terminal.section(decision.title, decision.lines())
        for entry in entries.values():
            terminal.section(entry.title, entry.lines())


COMMANDS = (note, decide, history)
