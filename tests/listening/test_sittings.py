"""Sittings, their votes, and their results beside the ruler."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import READY, read_csv
from listeners import GOOD, POOR, SENTENCES, sit, with_clips

from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.ruler import Axis, Score
from voicecheck.listening import contestants, sittings
from voicecheck.listening.blind import Answer, Kind
from voicecheck.listening.contestants import MODEL, OTHERS, TAKES
from voicecheck.listening.plans import Design, TrialAudio
from voicecheck.study.scoring import score_study
from voicecheck.support.errors import VoicecheckError

PREFERENCE = Design(Kind.PREFERENCE, Axis.VOICE, [GOOD, POOR], 12)
SAME_PERSON = Design(Kind.SAME_PERSON, None, [GOOD], 24)
NATIVE = Design(Kind.NATIVE, None, [GOOD], 24)
NOISE = (Fault(FaultKind.NOISY, "a hum"),)


def preferring(name):
    return lambda trial: "a" if trial.a == name else "b"


def rating(floor, candidate, ceiling, *, native=False):
    anchors = {TAKES: floor, MODEL: ceiling} if native else {OTHERS: floor, TAKES: ceiling}
    return lambda trial: anchors.get(trial.a, candidate)


def results(study, result):
    return sittings.results(sittings.sittings(study.database), result)


def heard(study, result, design):
    test, plan = design.planned(result, study.root)
    audio = TrialAudio(test, result)
    return [(trial, audio.sources(trial, number)) for number, trial in enumerate(plan)]


def run_sql(study, script):
    with closing(sqlite3.connect(study.database.path)) as db:
        db.executescript(script)


def test_a_sitting_is_hidden_until_it_ends_and_can_be_resumed_and_undone(tones, tmp_path):
    study, result = tones
    sitting = sit(*tones, PREFERENCE, preferring(GOOD), votes=11)
    sitting.undo(study.database)
    assert sittings.sittings(study.database) == [sitting]
    assert len(sitting.votes) == 10
    sittings.export_votes(study, result, tmp_path / "votes.csv")
    assert results(*tones) == read_csv(tmp_path / "votes.csv") == []


def test_listeners_are_pooled_and_set_beside_the_ruler(tones, tmp_path):
    for listener in ("Mei", "=Bo", "mei"):
        sit(*tones, PREFERENCE, preferring(POOR), listener)
    (found,) = results(*tones)
    assert f"{POOR} preferred to {GOOD} in 36 of 36, p < 0.001." in found.lines
    assert "speaks for Mei and =Bo only" in found.finding.text
    assert "Listeners and ruler disagree on voice" in found.against_ruler[0]
    sittings.export_votes(*tones, tmp_path / "votes.csv")
    rows = read_csv(tmp_path / "votes.csv")
    assert {(row["listener"], row["chosen"]) for row in rows} == {
        (listener, POOR) for listener in ("Mei", "'=Bo", "mei")
    }


def test_votes_on_replaced_audio_do_not_count(tones):
    study, result = tones
    sit(*tones, PREFERENCE, preferring(GOOD))
    result = with_clips(
        result, GOOD, lambda c: replace(c, digest="new") if c.sentence == "s1" else c
    )
    (found,) = results(study, result)
    assert "in 9 of 9" in found.finding.text
    assert "3 votes on audio that has since been replaced" in found.title


@pytest.mark.parametrize(
    ("design", "answer", "remark"),
    [
        (SAME_PERSON, rating(1, 5, 5), "agree on voice: listeners 100% ("),
        (SAME_PERSON, rating(1, 2, 5), "disagree on voice: listeners 25% ("),
        (SAME_PERSON, rating(1, 4, 5), "have not settled voice: listeners 75% ("),
        (NATIVE, rating(2, 3, 4, native=True), "pronunciation: listeners 50% ("),
    ],
)
def test_the_listeners_ratio_stands_beside_the_rulers(tones, design, answer, remark):
    sit(*tones, design, answer)
    (found,) = results(*tones)
    assert found.candidates == (GOOD,)
    assert remark in found.against_ruler[0]
    assert found.against_ruler[0].endswith("from 1 listener only.")
    assert ("clearly lower" in found.against_ruler[0]) == ("100%" not in remark)
    assert f"ruler {90 if design is SAME_PERSON else 85}%" in found.against_ruler[0]


def test_a_listener_who_cannot_tell_the_anchors_apart_is_set_aside(tones, tmp_path):
    sit(*tones, SAME_PERSON, rating(5, 5, 5), "Yes-man")
    (found,) = results(*tones)
    assert (found.finding.rated, found.against_ruler) == (None, ())
    sit(*tones, SAME_PERSON, rating(5, 1, 1), "Upside-down")
    sit(*tones, SAME_PERSON, rating(1, 3, 5), "Mei")
    (found,) = results(*tones)
    assert found.finding.rated.ratio == 0.5
    assert "your takes clearly above strangers: Yes-man and Upside-down" in str(found)
    sittings.export_votes(*tones, tmp_path / "votes.csv")
    counted = {
        row["listener"] for row in read_csv(tmp_path / "votes.csv") if row["counts"] == "True"
    }
    assert counted == {"Mei"}


def test_a_user_who_sounds_native_is_told_why_there_is_no_ratio(tones):
    sit(*tones, NATIVE, rating(5, 4, 5, native=True))
    assert "your takes make no floor. The candidate's mean rating was 4.0" in str(
        results(*tones)[0]
    )


def test_anchors_are_a_third_each_and_no_clip_is_compared_with_its_own_sentence(tones):
    trials = heard(*tones, SAME_PERSON._replace(trials=25))
    assert Counter(trial.a for trial, _ in trials) == {GOOD: 9, TAKES: 8, OTHERS: 8}
    for trial, (_, reference) in trials:
        assert reference.file.startswith(TAKES)
        assert Path(reference.file).stem != trial.sentence
    said = Counter(trial[:2] for trial, _ in heard(*tones, NATIVE))
    assert said == {(s, name): 2 for s in SENTENCES for name in (GOOD, TAKES, MODEL)}


def test_takes_and_the_model_compete_without_being_their_own_reference(tones):
    for _, sources in heard(*tones, PREFERENCE._replace(names=[GOOD, TAKES])):
        assert len(set(sources)) == 3
    against_model = Design(Kind.PREFERENCE, Axis.PRONUNCIATION, [GOOD, MODEL], 8)
    assert {len(sources) for _, sources in heard(*tones, against_model)} == {2}
    sit(*tones, against_model, preferring(MODEL))
    assert f"the model preferred to {GOOD} in 8 of 8" in str(results(*tones)[0])


def test_faulty_clips_are_left_out_but_do_not_strand_a_sitting(tones):
    study, result = tones
    faulty = with_clips(result, GOOD, lambda c: replace(c, faults=NOISE * (c.sentence == "s2")))
    for design in (PREFERENCE, SAME_PERSON, NATIVE):
        files = {source.file for _, sources in heard(study, faulty, design) for source in sources}
        assert f"clones/{GOOD}/s1.wav" in files
        assert f"clones/{GOOD}/s2.wav" not in files
    sit(study, faulty, NATIVE, rating(1, 5, 5, native=True))
    assert "This leaves out its 1 faulty clip" in str(results(study, faulty)[0])
    sitting = sit(study, result, PREFERENCE, preferring(GOOD), votes=3)
    all_faulty = with_clips(result, GOOD, lambda c: replace(c, faults=NOISE))
    assert len(sitting.clips(all_faulty)) == 3
    with pytest.raises(VoicecheckError, match="has no fault"):
        NATIVE.planned(all_faulty, study.root)


def test_a_learners_reading_in_model_is_no_ceiling(tones):
    study, result = tones
    scores = {Axis.VOICE: Score(0.0), Axis.PRONUNCIATION: Score(0.2)}
    result = replace(
        result, model_clips=tuple(replace(c, scores=scores) for c in result.model_clips)
    )
    ceilings = {sources[0].text for t, sources in heard(study, result, NATIVE) if t.a == MODEL}
    assert ceilings == set(SENTENCES.values())


def test_model_voices_stand_in_for_strangers_and_the_result_says_so(tones):
    study, result = tones[0], replace(tones[1], others=())
    voices = {sources[0].voice for _, sources in heard(study, result, SAME_PERSON)}
    assert voices == {"", "john", "ljspeech"}
    sit(study, result, SAME_PERSON, lambda trial: 1 if contestants.is_piper(trial.a) else 5)
    (found,) = results(study, result)
    assert found.finding.rated.ratio == 1
    assert "synthetic voices" in str(found)


def test_the_demos_user_is_not_their_own_stranger(demo, meter):
    trials = heard(demo, score_study(demo, meter), SAME_PERSON._replace(names=[READY]))
    assert {trial.a for trial, _ in trials} == {READY, TAKES, "piper/ljspeech/"}


@pytest.mark.parametrize(
    ("design", "takes", "message"),
    [
        (SAME_PERSON, 1, "takes of two sentences"),
        (NATIVE, 0, "record one first"),
        (NATIVE._replace(trials=11), 4, "at least 12"),
        (NATIVE._replace(names=[GOOD, POOR]), 4, "one candidate"),
        (NATIVE._replace(names=[TAKES]), 4, "one candidate"),
        (NATIVE._replace(question=Axis.VOICE), 4, "about pronunciation only"),
        (PREFERENCE._replace(names=[GOOD, "takes"]), 4, "no candidate “takes”.*takes/"),
        (PREFERENCE._replace(names=[GOOD, GOOD]), 4, "two contestants"),
        (PREFERENCE._replace(question=None), 4, "needs a question"),
    ],
)
def test_a_test_that_cannot_be_planned_says_why(tones, design, takes, message):
    study, result = tones
    with pytest.raises(VoicecheckError, match=message):
        design.planned(replace(result, takes=result.takes[:takes]), study.root)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE sittings SET plan = substr(plan, 1, 40) WHERE id = 1",
        "UPDATE sittings SET plan = '[[1, 2, 3]]' WHERE id = 1",
        "UPDATE sittings SET plan = 'null' WHERE id = 1",
        'UPDATE sittings SET candidates = \'["x", "y"]\' WHERE id = 1',
        "UPDATE sittings SET kind = 'other' WHERE id = 1",
        "UPDATE votes SET choice = '4' WHERE sitting = 1",
    ],
)
def test_a_damaged_sitting_is_named_and_kept_and_hides_no_other(tones, tmp_path, caplog, damage):
    study, _ = tones
    sit(*tones, PREFERENCE, preferring(GOOD), "Bo")
    sit(*tones, PREFERENCE, preferring(GOOD))
    run_sql(study, damage)
    before = study.database.path.read_bytes()
    whole, damaged = map(str, results(*tones))
    assert "12 of 12" in whole
    assert all(part in damaged for part in ("Bo", "study.db is damaged", "its 12 votes"))
    sittings.export_votes(*tones, tmp_path / "votes.csv")
    assert len(read_csv(tmp_path / "votes.csv")) == 12
    assert "is damaged" in caplog.text
    assert study.database.path.read_bytes() == before


def test_a_sitting_of_format_one_can_be_finished_and_counts(tones):
    study, result = tones
    study.database.path.unlink(missing_ok=True)
    run_sql(study, (Path(__file__).parent.parent / "stored/format-1.sql").read_text())
    old = (
        replace(
            candidate,
            name=name,
            clips=tuple(replace(candidate.clips[0], sentence=s, digest=d) for s in ("s01", "s02")),
        )
        for candidate, name, d in zip(
            result.candidates, ("f5/nfe16", "f5/nfe32"), ("aaaa", "bbbb"), strict=False
        )
    )
    result = replace(result, candidates=tuple(old))
    (sitting,) = sittings.sittings(study.database)
    sitting.vote(study.database, Answer.A, sitting.clips(result))
    assert "f5/nfe32 2, f5/nfe16 0" in str(results(study, result)[0])
