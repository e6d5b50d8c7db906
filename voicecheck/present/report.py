"""The decision as one HTML page that needs nothing else, and loads nothing."""

import base64
from collections.abc import Iterable, Sequence
from datetime import date
from html import escape
from pathlib import Path

from voicecheck.core.candidate import ClipScores
from voicecheck.core.compare import compare
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.wording import percent
from voicecheck.listening import sittings
from voicecheck.present import history, summary
from voicecheck.present.palette import COLOURS, SHAPES
from voicecheck.present.report_chart import chart
from voicecheck.study import demo
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import BadAudio, VoicecheckError
from voicecheck.support.files import write_bytes

_WORST_SHOWN = 3
_PLAYER_RATE = 24_000
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; media-src data:"
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; line-height: 1.3 } h2 { margin-top: 2.2rem } h3 { margin-bottom: 0 }
table { border-collapse: collapse; width: 100% } .scroll { overflow-x: auto }
th, td { text-align: left; padding: .35rem .6rem; border-bottom: 1px solid #8884 }
svg { width: 100%; max-width: 52rem; font-size: 13px } svg * { fill: currentColor }
.line { stroke: currentColor; stroke-dasharray: 4 4; opacity: .5 } .quiet { opacity: .7 }
li { white-space: pre-line } audio { width: 12rem; height: 2rem; vertical-align: middle }
"""
_METHOD = (
    "Each axis is a ratio: (raw score - floor) / (ceiling - floor). The two are never merged.",
    "Voice runs from other people against your takes up to your takes against each other. "
    "Nothing is scored against the reference, which the cloner heard.",
    "Pronunciation runs from your own reading up to a model voice reading the same sentences.",
    "A candidate's axis is the mean over its measured sentences, with a 95% interval that counts "
    "the baselines' own uncertainty. What could not be measured enters no mean.",
    "The scores are estimates from speech models. Confirm a decision by blind listening.",
)


def write_report(study: StudyFolder, result: Result, path: Path, *, audio: bool = False) -> None:
    """With `audio` the page carries the user's voice."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise VoicecheckError("the report's name must end in .html")
    light, dark = (
        "".join(f".{verdict} {{ color: {pair[side]} }}" for verdict, pair in COLOURS.items())
        for side in (0, 1)
    )
    synthetic = f" {demo.NOTICE}" if demo.is_demo(study.root) else ""
    body = [
        _tag("p", f"voicecheck · {study.root.name} · {date.today()}.{synthetic}", "quiet"),
        _tag("h1", result.headline),
        chart(result),
        _table(
            ("", *summary.COLUMNS),
            [(n, *row) for n, row in enumerate(summary.table_rows(result), 1)],
        ),
        _tag("p", f"Brackets hold 95% intervals. {summary.UNBEATEN_LEGEND}", "quiet"),
        *_runner_up(result),
        _tag("h2", "Listening tests"),
        _list(map(str, sittings.ears(sittings.sittings(study.database), result)), "None yet."),
        _tag("h2", "Candidates"),
        *_candidates(study, result, audio),
        _tag("h2", "Not measured"),
        _list(summary.unmeasured(result.clips), "Every clip was measured."),
        _tag("h2", "Baselines"),
        *_baselines(result),
        _tag("h2", "Method"),
        _list(_METHOD),
    ]
    page = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_tag('title', f'voicecheck: {study.root.name}')}"
        f"<style>{_STYLE}{light} @media (prefers-color-scheme: dark) {{ {dark} }}</style>"
        "</head><body>\n" + "\n".join(body) + "\n</body></html>\n"
    )
    write_bytes(path, page.encode(errors="replace"))


def _runner_up(result: Result) -> list[str]:
    if len(result.points) < 2:
        return []
    first, second = (judged.candidate.name for judged in result.ranked[:2])
    differences = (f"{axis.title()}: {compare(result, first, second, axis)}" for axis in Axis)
    return [_tag("h2", f"{first} against {second}"), _list(differences)]


def _candidates(study: StudyFolder, result: Result, audio: bool) -> Iterable[str]:
    details, opinions = study.database.details(), history.second_opinions(study.database, result)
    takes = {take.sentence: take for take in reversed(result.takes) if take.holds_speech}
    for number, judged in enumerate(result.ranked, start=1):
        name = judged.candidate.name
        yield _tag("h3", f"{number}. {name}")
        yield _tag("p", f"{SHAPES[judged.verdict]} {judged.title}", judged.verdict)
        noted = str(details.get(name, ""))
        yield _list(filter(None, [noted, *summary.advice(result, name), *opinions.get(name, [])]))
        worst = result.worst_first(judged.candidate)[:_WORST_SHOWN]
        rows = [
            [
                result.sentences.get(clip.sentence or "") or clip.file,
                *map(summary.ratio_text, result.ratios(clip).values()),
                *(
                    [_player(study, clip), _player(study, takes.get(clip.sentence))]
                    if audio
                    else []
                ),
            ]
            for clip in worst
        ]
        players = ["Clone", "You"] if audio else []
        yield _table(["Worst sentences", *map(str.title, Axis), *players], rows)


def _baselines(result: Result) -> Iterable[str]:
    for axis, baseline in result.baselines.items():
        threshold = percent(result.thresholds[axis])
        yield _tag("h3", f"{axis.title()}: passes at {threshold}, scored by {baseline.scorer}")
        yield _list(summary.baseline_lines(baseline))


class _Markup(str):
    """The only text that goes into a cell unescaped."""


def _player(study: StudyFolder, clip: ClipScores | None) -> str:
    from voicecheck.audio.decode import decode

    if clip is None:
        return ""
    try:
        sound = decode(study.root / clip.file)
    except (BadAudio, OSError):
        return ""
    data = base64.b64encode(sound.at_rate(_PLAYER_RATE).encoded("wav")).decode()
    return _Markup(f'<audio controls src="data:audio/wav;base64,{data}"></audio>')


def _tag(name: str, text: object, style: str = "") -> str:
    content = text if isinstance(text, _Markup) else escape(str(text))
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{content}</{name}>"


def _list(items: Iterable[str], empty: str = "") -> str:
    inner = "".join(_tag("li", item) for item in items)
    return f"<ul>{inner}</ul>" if inner else _tag("p", empty, "quiet")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["".join(_tag("th", cell) for cell in header)]
    lines += ["".join(_tag("td", cell) for cell in row) for row in rows]
    return f'<div class="scroll"><table><tr>{"</tr><tr>".join(lines)}</tr></table></div>'
