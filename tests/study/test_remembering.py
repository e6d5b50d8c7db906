"""History, votes and the report."""

import re
import shutil

import pytest
from helpers import LEAKY, READY, STRANGER

from voicecheck.core.details import Details
from voicecheck.core.ruler import Axis
from voicecheck.listening import sittings
from voicecheck.listening.blind import Answer, Kind
from voicecheck.present import history
from voicecheck.present.report import write_report
from voicecheck.study.scoring import score_study


@pytest.fixture
def result(demo, meter):
    return score_study(demo, meter)


def sit(study, result, prefer, listener="Mei", votes=12):
    sitting = sittings.start(
        study.database, result, Kind.PREFERENCE, Axis.VOICE, [READY, STRANGER], 12, listener
    )
    for trial in sitting.plan[:votes]:
        sitting.vote(
            study.database, Answer.A if trial.a == prefer else Answer.B, sitting.clips(result)
        )
    return sitting


def test_history_keeps_each_changed_result_after_its_files_are_gone(demo, meter, result):
    history.record(demo.database, result)
    history.record(demo.database, score_study(demo, meter))
    shutil.rmtree(demo.root / "clones" / READY)
    history.record(demo.database, score_study(demo, meter))
    new, old = history.entries(demo.database)
    assert old.lines()[0].startswith(f"{READY} is ready")
    assert new.lines()[0].startswith("No candidate is ready")
    assert meter.voice.name in old.lines()[1]


def test_the_report_is_self_contained_and_holds_a_voice_only_on_request(
    demo, meter, result, tmp_path
):
    sit(demo, result, READY)
    (demo.root / "clones" / LEAKY).rename(demo.root / "clones/<b>x")
    demo.database.set_details("<b>x", Details(notes="<script>alert(1)</script>"))
    result = score_study(demo, meter)
    write_report(demo, result, tmp_path / "plain.html")
    write_report(demo, result, tmp_path / "audio.html", audio=True)
    plain, audio = (
        (tmp_path / name).read_text(encoding="utf-8") for name in ("plain.html", "audio.html")
    )
    assert all(
        part in plain for part in (result.headline, "<svg", "12 of 12", "&lt;b&gt;x", "&lt;script")
    )
    assert not re.search("<b>|<script|src=|href=|url\\(", plain)
    assert set(re.findall('src="(.{14})', audio)) == {"data:audio/wav"}
