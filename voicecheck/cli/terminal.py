"""What the commands print. Results go to standard output, progress to standard error."""

import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from voicecheck.core.result import Result
from voicecheck.core.verdict import Verdict
from voicecheck.present import summary
from voicecheck.present.remarks import Records, remarks
from voicecheck.support.work import Control, Progress

_UNWRAPPED = 10_000  # Columns, for output that goes to a file or a pipe.
_STYLES = dict(zip(Verdict, ("green", "cyan", "yellow", "magenta", "red", "dim"), strict=True))


def _text(words: str, style: str = "") -> Text:
    """Users' names stay text: neither markup nor terminal codes."""
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", words), style)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _UNWRAPPED)


def say(words: str, style: str = "") -> None:
    """Print part of the result."""
    _console().print(_text(words, style))


def tell(words: str) -> None:
    """Print a remark that is no part of the result."""
    print(_text(words).plain, file=sys.stderr)


class LogHandler(logging.Handler):
    """Prints the package's log on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        tell(self.format(record))


def section(title: str, lines: Iterable[str]) -> None:
    """Print lines under a title, or nothing if there are none."""
    if body := "\n".join(lines):
        say(f"\n{title}", "bold")
        if sys.stdout.isatty():
            _console().print(Padding.indent(_text(body), 2))
        else:
            say("  " + body.replace("\n", "\n  "))


def progress() -> Control:
    """Progress as one line that rewrites itself, or off a terminal as a line now and then."""
    live = sys.stderr.isatty()
    shown = time.monotonic()

    def report(step: Progress) -> None:
        nonlocal shown
        line = f"{step.doing}: {step.done} of {step.total}"
        if live:
            print("\r\x1b[K" + (line if step.done < step.total else ""), end="", file=sys.stderr)
            sys.stderr.flush()
        elif time.monotonic() - shown > 2:
            shown = time.monotonic()
            tell(line)

    return Control(report)


def print_json(value: object) -> None:
    """Print strict JSON."""
    print(json.dumps(value, indent=1, allow_nan=False))


def print_table(
    headings: Sequence[str], rows: Iterable[Iterable[tuple[str, Verdict | None]]]
) -> None:
    """Print a table. Each cell is its text, and the verdict whose colour it takes."""
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(_text(heading), overflow="fold")
    for row in rows:
        table.add_row(*(_text(cell, _STYLES[verdict] if verdict else "") for cell, verdict in row))
    say("")
    _console().print(table)


def print_result(result: Result, records: Records | None = None) -> None:
    """Print the decision if there is one, the headline, the table and all the remarks."""
    records = records or Records()
    if records.decision:
        say(records.decision.title, "bold")
        say("\n".join(records.decision.lines()) + "\n")
    say(result.headline, "bold")
    if result.candidates:
        headings, rows = summary.table(result)
        coloured = (
            [(cell, judged.verdict if cell == judged.title else None) for cell in row]
            for row, judged in zip(rows, result.ranked, strict=True)
        )
        print_table(headings, coloured)
        say(summary.LEGEND, "dim")
    section("What each setting does", summary.effect_lines(result))
    for judged in result.ranked:
        section(judged.candidate.name, remarks(result, judged.candidate.name, records))
    section("Faults", summary.fault_lines(result.clips))
    section("Not measured", summary.unmeasured(result.clips))
    for axis, baseline in result.baselines.items():
        section(summary.axis_title(result, axis), summary.baseline_lines(baseline))
    section("Listening tests", map(str, records.heard))
