"""Decisions, history's differences and second opinions, on hand-made results."""

import json
from dataclasses import replace

import pytest
from helpers import clip, result_of, scale

import voicecheck
from voicecheck.core.candidate import summarise
from voicecheck.core.details import Details, Method
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.present import history, summary
from voicecheck.present.evidence import changes, evidence_of
from voicecheck.present.remarks import Records

GOOD, POOR = [(0.9, 0.9)] * 3, [(0.5, 0.9)] * 3


@pytest.fixture
def study(tmp_path):
    return voicecheck.Study(tmp_path / "study", create=True)


def changed(old, new):
    return changes(evidence_of(old), evidence_of(new))


def scored_by(scorer, scores=GOOD, axis=Axis.PRONUNCIATION):
    return result_of({**scale(), axis: replace(scale()[axis], scorer=scorer)}, a=scores)


def test_what_changed_between_two_results():
    old = result_of(a=GOOD, gone=GOOD)
    assert changed(old, result_of(a=[(0.901, 0.899)] * 3, gone=GOOD)) == []
    assert changed(old, result_of(a=POOR, new=POOR)) == [
        "Added: new (Not your voice).",
        "Removed: gone.",
        "a: was “Ready”, now “Not your voice”; voice from 90% to 50%.",
    ]
    assert changed(old, old.at({Axis.VOICE: 0.8, Axis.PRONUNCIATION: 0.7})) == [
        "The voice threshold moved from 70% to 80%."
    ]
    assert "The voice floor moved from 0.00 to 0.10." in changed(old, result_of(scale(0.1), a=GOOD))


def test_other_audio_with_the_same_scores_is_a_change():
    def made_of(digest):
        clips = [replace(clip(0.9, 0.9, "s1"), digest=digest)]
        return Result(scale(), (summarise("a", clips, scale()),))

    assert changed(made_of("1"), made_of("2")) == ["a: its clips changed."]
    with_take = replace(made_of("1"), takes=(clip(1, 0, "s1"),))
    assert changed(made_of("1"), with_take) == ["The takes or the reference changed."]


def test_ratios_by_different_scorers_are_not_compared():
    assert changed(scored_by("old"), scored_by("new", [(0.9, 0.8)] * 3)) == [
        "The pronunciation scorer changed from old to new."
    ]


def test_each_entry_of_the_history_says_what_changed(study):
    for scores in (GOOD, GOOD, POOR, GOOD):
        history.record(study.folder.database, result_of(a=scores))
    third, second, first = study.history()
    assert (first.changes, third.changes_since(first)) == ((), [])
    assert second.lines()[-1].startswith("Changed: a: was “Ready”")
    assert history.entries(study.folder.database, 1) == [third]


def test_a_decision_keeps_its_evidence_and_says_when_that_has_changed(study):
    def today(result):
        return Records.read(study.folder.database, result).decision

    result = result_of(a=GOOD, b=POOR)
    study.decide("b", "a first thought", result=result)
    study.decide("a", "It is cheap", result=result)
    assert [decision.name for decision in study.decisions()] == ["a", "b"]
    assert today(replace(result, details={"a": Details(notes="typo")})).changes == ()
    assert today(replace(result, details={"a": Details(method=Method.TRAINED)})).changes
    later = today(result_of(a=POOR, c=GOOD))
    assert later.title.endswith(": a. The evidence has changed since.")
    assert later.lines()[:3] == [
        "Why: It is cheap.",
        "That day: Ready; voice 90%, pronunciation 90%.",
        "Since then: a: was “Ready”, now “Not your voice”; voice from 90% to 50%.",
    ]
    assert "Removed: a and b." in today(result_of()).changes
    with pytest.raises(voicecheck.VoicecheckError, match="no candidate “c”; there are: a and b"):
        study.decide("c", result=result)


def test_the_report_leads_with_the_decision_and_shows_faults_and_settings(study, tmp_path):
    clips = [clip(0.9, 0.9, f"s{n}", faults=["echo"]) for n in range(3)]
    result = result_of(**{"f5/<i>=1": GOOD, "f5/<i>=2": POOR})
    result = replace(result, candidates=(*result.candidates, summarise("<u>", clips, scale())))
    study.decide("f5/<i>=1", "<script>", result=result)
    study.report(tmp_path / "report.html", result=result)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index("<h1>Decided on") < page.index("Why: &lt;script&gt;") < page.index("is ready")
    assert "s2.wav: echo: it has echo" in page
    assert "<th>&lt;i&gt;</th>" in page
    assert "Voice: worse: -40 points over 3 sentences" in page
    assert not any(tag in page for tag in ("<i>", "<u>", "<script"))


def test_settings_are_columns_in_place_of_long_names():
    names = "f5/nfe=8,cfg=2", "f5/nfe=32,cfg=2", "xtts"
    headings, rows = summary.table(result_of(**dict(zip(names, (POOR, GOOD, POOR), strict=True))))
    assert headings[:3] == ["Candidate", "nfe", "Verdict"]
    assert [[row[0].rstrip(" ★"), row[1]] for row in rows] == [
        ["f5", "32"],
        ["f5", "8"],
        ["xtts", ""],
    ]


def test_an_older_built_in_scorer_is_no_second_opinion(study, meter, monkeypatch):
    database, today = study.folder.database, scored_by(meter.pronunciation.name)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(history, "_built_in_names", lambda: dict.fromkeys(Axis, "older"))
        history.record(database, scored_by("older", [(0.9, 0.1)] * 3))
    of_format_one = json.dumps(evidence_of(scored_by("oldest")))
    database.write("INSERT INTO history (at, result) VALUES ('2027-01-01', ?)", of_format_one)
    history.record(database, today)
    assert history.second_opinions(database, today) == {}
    history.record(database, service := scored_by("service", [(0.9, 0.2)] * 3))
    for result in (today, service):
        (opinion,) = history.second_opinions(database, result)["a"]
        assert "DISAGREE" in opinion and "older" not in opinion


@pytest.mark.parametrize("damage", ['{"format": 1, "head', "[]", "null", "{}", b"\xff\x00"])
def test_damaged_json_is_named_and_kept(study, caplog, damage):
    database, result = study.folder.database, result_of(a=GOOD)
    (study.folder.root / "clones/a").mkdir()
    (study.folder.root / "clones/a/s01.wav").touch()
    study.note("a", cost="$2")
    study.decide("a", result=result)
    history.record(database, result_of(a=POOR))
    database.write("UPDATE history SET result = ?", damage)
    database.write("UPDATE decisions SET evidence = ?", damage)
    database.write("UPDATE candidates SET settings = '{\"nfe\": 3'")
    history.record(database, result)
    assert [entry.number for entry in study.history()] == [2]
    assert Records.read(database, result) == Records([], {}, None)
    assert str(study.note("a", notes="kept")) == '{"nfe": 3; kept; cost: $2'
    for what in ("history entry 1", "decision 1, for “a”,", "settings of “a”"):
        assert caplog.text.count(f"{what} is damaged") == 1
    assert database.read("SELECT result FROM history WHERE id = 1") == [(damage,)]
