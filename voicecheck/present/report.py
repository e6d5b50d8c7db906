"""The decision as one HTML page that needs nothing else, and loads nothing."""

import base64
from datetime import date
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from voicecheck.core.candidate import ClipScores
from voicecheck.core.compare import compare
from voicecheck.core.panel import PanelCandidate, Tally
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.present import panel, summary
from voicecheck.present.chart import tag
from voicecheck.present.palette import COLOURS, SHAPES
from voicecheck.present.remarks import Records, remarks
from voicecheck.present.report_chart import ChartLayout, Point
from voicecheck.study import demo
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import BadAudio, VoicecheckError
from voicecheck.support.files import write_bytes

_PLAYER_RATE = 24_000
_MOST_PEOPLE_TAGGED = 12
_TEMPLATES = Environment(
    loader=PackageLoader("voicecheck.present"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


def check_name(path: Path) -> None:
    """Refuse a name that could be one of a study's own files."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise VoicecheckError("the report's name must end in .html")


def write_report(study: StudyFolder, result: Result, path: Path, *, audio: bool = False) -> None:
    """Write a study's report. With `audio` the page carries the user's voice."""
    points = [
        Point(
            name,
            judged.verdict,
            result.points[name],
            {axis: mean.interval for axis, mean in judged.candidate.axes.items()},
            tag=tag(judged, str(number)),  # Its row in the table.
        )
        for number, judged in enumerate(result.ranked, start=1)
        if (name := judged.candidate.name) in result.points
    ]
    leader = result.leader or ""
    runner_up = next((point.name for point in points if point.name != leader), None)
    _write(
        path,
        "study.html",
        title=study.root.name,
        notice=demo.NOTICE if demo.is_demo(study.root) else "",
        result=result,
        records=Records.read(study.database, result),
        chart=ChartLayout(points, result.thresholds),
        runner_up=runner_up,
        differences=runner_up
        and [f"{axis.title()}: {compare(result, leader, runner_up, axis)}" for axis in Axis],
        takes={take.sentence: take for take in reversed(result.takes) if take.holds_speech},
        audio=audio and partial(_as_wav, study),
        summary=summary,
        remarks=remarks,
    )


def write_panel_report(name: str, tally: Tally, path: Path) -> None:
    """Write a panel's report. It never carries anybody's voice."""

    def chart(candidate: PanelCandidate) -> ChartLayout:
        tagged = candidate.failures if len(candidate.failures) <= _MOST_PEOPLE_TAGGED else ()
        points = [
            Point(person, found.verdict, point, {}, person if person in tagged else "")
            for person, found, point in tally.points(candidate.name)
        ]
        return ChartLayout(points, tally.thresholds)

    charts = {candidate.name: chart(candidate) for candidate in tally.candidates}
    _write(path, "panel.html", title=name, notice="", tally=tally, charts=charts, words=panel)


def _write(path: Path, template: str, **content: object) -> None:
    check_name(path)
    shared = {"today": date.today(), "colours": COLOURS, "shapes": SHAPES}
    page = _TEMPLATES.get_template(template).render(shared | content)
    write_bytes(path, page.encode(errors="replace"))


def _as_wav(study: StudyFolder, clip: ClipScores | None) -> str | None:
    """A clip in Base64, or None if it cannot be played."""
    from voicecheck.audio.decode import decode

    if clip is None:
        return None
    try:
        sound = decode(study.root / clip.file)
    except (BadAudio, OSError):
        return None
    return base64.b64encode(sound.at_rate(_PLAYER_RATE).encoded("wav")).decode()
