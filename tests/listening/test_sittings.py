"""Sittings and their votes."""

import shutil

import pytest
from helpers import LEAKY, READY, STRANGER, read_csv

from voicecheck.core.ruler import Axis
from voicecheck.listening import sittings
from voicecheck.listening.blind import Answer, Kind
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
