"""History, votes and the report."""

import re
import shutil

import pytest
from helpers import LEAKY, READY, STRANGER, read_csv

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


def ears(study, result):
    return sittings.ears(sittings.sittings(study.database), result)


def test_history_keeps_each_changed_result_after_its_files_are_gone(demo, meter, result):
    history.record(demo.database, result)
    history.record(demo.database, score_study(demo, meter))
    shutil.rmtree(demo.root / "clones" / READY)
    history.record(demo.database, score_study(demo, meter))
    new, old = history.entries(demo.database)
    assert old.lines()[0] == f"{READY} is ready: zero-shot is enough."
    assert new.lines()[0].startswith("No candidate is ready")
    assert meter.voice.name in old.lines()[1]


def test_a_sitting_is_hidden_until_it_ends_and_can_be_resumed_and_undone(demo, result, tmp_path):
    sitting = sit(demo, result, READY, votes=11)
    sitting.undo(demo.database)
    assert sittings.sittings(demo.database) == [sitting]
    assert len(sitting.votes) == 10
    sittings.export_votes(demo, result, tmp_path / "votes.csv")
    assert ears(demo, result) == read_csv(tmp_path / "votes.csv") == []


def test_listeners_are_pooled_and_set_beside_the_ruler(demo, result, tmp_path):
    sit(demo, result, STRANGER)
    sit(demo, result, STRANGER, "=Bo")
    (found,) = ears(demo, result)
    assert found.finding.text == f"{STRANGER} preferred to {READY} in 24 of 24, p < 0.001."
    assert "Ears and ruler disagree on voice" in found.against_ruler[0]
    sittings.export_votes(demo, result, tmp_path / "votes.csv")
    rows = read_csv(tmp_path / "votes.csv")
    assert {(row["listener"], row["chosen"]) for row in rows} == {
        ("Mei", STRANGER),
        ("'=Bo", STRANGER),
    }


def test_votes_on_replaced_audio_do_not_count(demo, meter, result):
    sitting = sit(demo, result, READY)
    shutil.copy(demo.root / f"clones/{LEAKY}/s01.wav", demo.root / f"clones/{READY}/s01.wav")
    left = sum(trial.sentence != "s01" for trial in sitting.plan)
    (found,) = ears(demo, score_study(demo, meter))
    assert f"in {left} of {left}" in found.finding.text
    assert "since been replaced" in found.title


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
