"""What the commands print. Results go to standard output, progress to standard error."""

import json
import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from voicecheck.core.result import Result
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import percent
from voicecheck.present import summary
from voicecheck.present.export import as_json
from voicecheck.support.work import Control, Progress

_UNWRAPPED = 10_000  # Columns, for output that goes to a file or a pipe.
_STYLES = dict(zip(Verdict, ("green", "cyan", "yellow", "magenta", "red", "dim"), strict=True))


def _text(words: str, style: str = "") -> Text:
    """Users' names stay text: neither markup nor terminal codes."""
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", words), style)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _UNWRAPPED)


def say(words: str, style: str = "") -> None:
    _console().print(_text(words, style))


def tell(words: str) -> None:
    print(_text(words).plain, file=sys.stderr)


def section(title: str, lines: Iterable[str]) -> None:
    if body := "\n".join(lines):
        say(f"\n{title}", "bold")
        if sys.stdout.isatty():
            _console().print(Padding.indent(_text(body), 2))
        else:
            say("  " + body.replace("\n", "\n  "))


def progress() -> Control:
    """One line that rewrites itself on a terminal; elsewhere, a line every few seconds."""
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


def print_json(result: Result) -> None:
    print(json.dumps(as_json(result), indent=1, allow_nan=False))


def print_result(result: Result, remarks: Mapping[str, Sequence[str]] | None = None) -> None:
    say(result.headline, "bold")
    if result.candidates:
        table = Table(box=None, pad_edge=False)
        for column in summary.COLUMNS:
            table.add_column(column, overflow="fold")
        for row, judged in zip(summary.table_rows(result), result.ranked, strict=True):
            name, verdict, *rest = row
            table.add_row(_text(name), _text(verdict, _STYLES[judged.verdict]), *map(_text, rest))
        say("")
        _console().print(table)
        say(f"Brackets hold 95% intervals. {summary.UNBEATEN_LEGEND}", "dim")
    for judged in result.ranked:
        name = judged.candidate.name
        section(name, [*summary.advice(result, name), *(remarks or {}).get(name, ())])
    section("Faults", summary.fault_lines(result.clips))
    section("Not measured", summary.unmeasured(result.clips))
    for axis, baseline in result.baselines.items():
        title = f"{axis.title()} passes at {percent(result.thresholds[axis])} ({baseline.scorer})"
        section(title, summary.baseline_lines(baseline))
