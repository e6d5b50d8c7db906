"""Commands that run a cloner."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from voicecheck.cli import options, terminal
from voicecheck.support.errors import VoicecheckError

if TYPE_CHECKING:
    from voicecheck.cloning.consent import Notice

Url = Annotated[
    str | None, typer.Option("--url", metavar="URL", help="Where the cloner is, if not as usual.")
]
AtOnce = Annotated[int | None, typer.Option(metavar="N", help="How many requests to send at once.")]
Timeout = Annotated[
    float, typer.Option(min=0.1, max=86_400, callback=options.finite, help="Seconds per clip.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Run the study's stored recipe without asking.")]


def cloners() -> None:
    """List the cloners that `generate --cloner` knows."""
    from voicecheck.cloning.cloners import kinds

    for kind in kinds.known().values():
        settings = " ".join(f"--grid {setting}" for setting in kind.suggested)
        lines = [f"{kind.title}, usually at {kind.url or 'no one address'}"]
        lines += filter(None, [kind.reference_needs, settings, kind.accent_cure])
        terminal.section(kind.name, lines)
    terminal.say(f"\nAdd your own in {kinds.own_table()}")


def reference(
    folder: options.StudyArgument,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    trim: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="START END", help="Keep only this part, in seconds."),
    ] = None,
    text: Annotated[str | None, typer.Option(help="With --trim, what is said in it.")] = None,
    rename: Annotated[str | None, typer.Option(metavar="NEW")] = None,
) -> None:
    """List the study's references, or trim or rename one."""
    from voicecheck.cloning.references import SCRIPTS

    study = options.open_study(folder)
    if (name is None) != (trim is None and rename is None) or (text is not None and not trim):
        raise VoicecheckError("give NAME with --trim (and --text) or --rename, or none of them")
    if name and trim:
        terminal.say(study.trim_reference(name, *trim, transcript=text).description + ".")
    if name and rename is not None:
        terminal.say(study.rename_reference(name, rename).description + ".")
    found = study.references()
    for one in found.values():
        terminal.say(f"{one.name} ({one.length}): {one.transcript or 'no transcript'}")
    if not found:
        terminal.section("There is no reference yet. Record one of these", SCRIPTS.values())


def kit(
    folder: options.StudyArgument,
    directory: Annotated[Path, typer.Argument(metavar="DIR")],
    reference: Annotated[str | None, typer.Option(metavar="NAME", help="Which one.")] = None,
) -> None:
    """Write what a cloner needs: the reference, its transcript, the sentences and meta.lst."""
    terminal.say(options.open_study(folder).kit(directory, reference=reference))


def generate(
    folder: Annotated[Path, typer.Argument(metavar="STUDY", help="A study, or a panel of them.")],
    name: Annotated[str, typer.Option(help="The system. Each setting becomes NAME/SETTING.")],
    cloner: Annotated[
        str | None, typer.Option(metavar="KIND", help="One that `voicecheck cloners` lists.")
    ] = None,
    url: Url = None,
    command: Annotated[
        str | None,
        typer.Option(
            metavar="TEMPLATE",
            help="Run without a shell, with {text}, {output}, {reference}, {reference_text}, "
            "{model_reading}, {id}, {seed} and the grid's names filled in. Without {text}, the "
            "sentence goes to standard input.",
        ),
    ] = None,
    server: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="A /v1/audio/speech server, which is never sent the reference. Its key: "
            "VOICECHECK_API_KEY.",
        ),
    ] = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B", help="A setting's values, or reference=A,B. Repeatable."),
    ] = None,
    seeds: Annotated[int | None, typer.Option(metavar="N", help="Clips per sentence.")] = None,
    at_once: AtOnce = None,
    timeout: Timeout = 300,
    remember: Annotated[
        bool, typer.Option("--remember", help="Store the command, or the URL's query, too.")
    ] = False,
    score: Annotated[bool, typer.Option(help="Score the clips as they arrive.")] = True,
    yes: Yes = False,
) -> None:
    """Run a cloner over the sentences and a grid of settings, making only what is missing.

    With no cloner, command or server, runs NAME's stored recipes again.
    """
    from voicecheck.cloning.settings import parse_grid

    asked: dict[str, Any] = {
        "cloner": cloner,
        "url": url,
        "command": command,
        "server": server,
        "grid": parse_grid(grid or []),
        "seeds": seeds,
        "at_once": at_once,
        "timeout": timeout,
        "remember": remember,
        "agree": _asking(yes),
        "measure": score,
        "control": terminal.progress(),
    }
    if not (_generate_for_panel if options.is_panel(folder) else _generate_for_study)(
        folder, name, asked
    ):
        raise typer.Exit(1)


def _generate_for_study(folder: Path, name: str, asked: dict[str, Any]) -> bool:
    study = options.open_study(folder)
    outcome = study.generate(name, **asked)
    terminal.say(str(outcome))
    terminal.section("Failed", outcome.failures_by_cause)
    if asked["measure"] and (outcome.made or outcome.already_there):
        result = study.score(control=terminal.progress())
        terminal.say("")
        terminal.print_result(result, result.records)
    return not outcome.failures


def _generate_for_panel(folder: Path, name: str, asked: dict[str, Any]) -> bool:
    outcomes = options.open_panel(folder).generate(name, **asked)
    failures = [f"{person}: {why}" for person, why in outcomes.failed.items()]
    for person, outcome in outcomes.done.items():
        terminal.say(f"{person}: {outcome}")
        failures += [f"{person}, {line}" for line in outcome.failures_by_cause]
    terminal.section("Failed", failures)
    return not failures


def produce(
    folder: options.StudyArgument,
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE")],
    sentences: Annotated[
        Path, typer.Argument(metavar="SENTENCES", help="A CSV of id,text, or a sentence a line.")
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder for ID.wav.")],
    tries: Annotated[int, typer.Option(metavar="N", help="The most clips per sentence.")] = 3,
    best_of: Annotated[int, typer.Option(metavar="N", help="The fewest, to choose from.")] = 1,
    url: Url = None,
    command: Annotated[
        str | None, typer.Option(metavar="TEMPLATE", help="The command, if it was not stored.")
    ] = None,
    at_once: AtOnce = None,
    timeout: Timeout = 300,
    yes: Yes = False,
) -> None:
    """Speak new sentences with a candidate's recipe, keeping only clips that pass every check."""
    outcome = options.open_study(folder).produce(
        candidate,
        sentences,
        out,
        tries=tries,
        best_of=best_of,
        url=url,
        command=command,
        at_once=at_once,
        timeout=timeout,
        agree=_asking(yes),
        control=terminal.progress(),
    )
    terminal.say(str(outcome))
    terminal.section("Missing", (f"{name}: {why}" for name, why in outcome.missing.items()))
    if outcome.missing:
        raise typer.Exit(1)


def _asking(yes: bool) -> "Callable[[Notice], bool]":
    """Shows every notice. Only a stored recipe is asked about: naming a cloner is consent."""

    def agree(notice: "Notice") -> bool:
        terminal.tell(str(notice))
        if yes or not notice.stored:
            return True
        question = "This recipe comes from the study. Run it?"
        if sys.stdin and sys.stdin.isatty() and typer.confirm(question, err=True):
            return True
        raise VoicecheckError("nothing was run; if you trust the recipe above, add --yes")

    return agree


COMMANDS = (cloners, reference, kit, generate, produce)
