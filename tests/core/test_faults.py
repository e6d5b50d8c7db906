"""The rules for faults, on hand-made scores."""

from dataclasses import replace

import pytest
from helpers import clip, read_csv, scale

from voicecheck.core.candidate import TOO_SHORT, summarise
from voicecheck.core.checked import judge_clip
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.result import Result
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Score
from voicecheck.present.export import as_json, write_csv

OF_WORDS = {"missing_words", "extra_words", "wrong_words"}
OTHERS = {"clipped", "noisy", "echo", "poor_sound", "pace", "silence", "other_voice", "copy"}


def result_with(faults, clips=20, scores=(0.9, 0.9), more=()):
    """One candidate whose first clips each have one of `faults`."""
    made = [clip(*scores, f"s{n}", faults=faults[n : n + 1]) for n in range(clips)]
    return Result(scale(), (summarise("x", [*made, *more], scale()),))


def checked(*scores, faults=()):
    return judge_clip(clip(*scores, faults=faults), scale(), DEFAULT_THRESHOLDS)


def test_the_kinds_are_the_documented_ones_and_only_faults_of_words_are_misspoken():
    assert set(FaultKind) == OF_WORDS | OTHERS
    assert {kind for kind in FaultKind if clip(1, 1, faults=[kind]).misspoken} == OF_WORDS


@pytest.mark.parametrize("kind", FaultKind)
def test_a_clip_with_a_fault_is_never_ready(kind):
    found = checked(1, 1, faults=[kind])
    assert (found.passed, found.verdict, found.faults[0].kind) == (False, "faulty", kind)


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [((1, 0), "accent_leakage"), ((0, 1), "not_your_voice"), ((0, 0), "neither")],
)
def test_a_fault_hides_no_failed_axis(scores, verdict):
    assert checked(*scores, faults=["echo"]).verdict == verdict
    assert result_with(["echo"] * 20, scores=scores).judgements["x"].verdict == verdict


def test_an_accent_is_not_a_fault():
    found = checked(1, 0)
    assert (found.passed, found.verdict, found.faults) == (False, "accent_leakage", ())


def test_a_fault_is_not_charged_to_an_axis():
    ruined = clip(Score(reason="echo"), Score(reason="echo"), "bad", faults=["echo"])
    axes = result_with(["noisy"], more=[ruined]).candidates[0].axes
    assert [(mean.ratio, mean.measured) for mean in axes.values()] == [(pytest.approx(0.9), 20)] * 2


@pytest.mark.parametrize(
    ("faults", "clips", "verdict", "confident"),
    [
        ([], 20, "ready", True),
        (["noisy"], 20, "ready", True),  # Exactly 5%.
        (["noisy"], 19, "ready", False),
        (["wrong_words"], 100, "ready", False),
        (["noisy"] * 4, 20, "ready", False),  # Exactly a fifth.
        (["noisy"] * 4, 19, "faulty", True),
        (["noisy"], 3, "ready", False),  # A third, but only one clip.
        (["noisy", "pace"], 3, "faulty", True),
    ],
)
def test_how_many_faults_cost_a_candidate_what(faults, clips, verdict, confident):
    judged = result_with(faults, clips).judgements["x"]
    assert (judged.verdict, judged.confident) == (verdict, confident)


def test_a_clip_with_two_faults_counts_once():
    twice = clip(0.9, 0.9, "twice", faults=["noisy", "echo"])
    judged = result_with([], 3, more=[twice]).judgements["x"]
    assert (judged.verdict, len(judged.candidate.faulty)) == ("ready", 1)


def test_short_replies_do_not_count_against_coverage():
    replies = [clip(TOO_SHORT, TOO_SHORT, f"yes{n}") for n in range(9)]
    assert result_with([], 3, more=replies).judgements["x"].confidently_ready
    assert result_with([], 0, more=replies).judgements["x"].verdict == "not_measured"


def test_a_short_reply_passes_check_unless_it_has_a_fault():
    clean = checked(TOO_SHORT, TOO_SHORT)
    assert (clean.passed, clean.labels) == (True, ("too short to judge the voice",))
    assert clean.voice.ratio is None
    assert not checked(TOO_SHORT, TOO_SHORT, faults=["wrong_words"]).passed
    assert not checked(None, None).passed


def test_the_next_step_and_the_headline_name_the_commonest_fault():
    result = result_with(["pace", "clipped", "clipped"], 5)
    step = result.judgements["x"].next_step
    assert f"Found clipping in 2 clips: s1.wav and s2.wav. {FaultKind.CLIPPED.cure}" in step
    assert result.headline.endswith("x passes on both axes, but has clipping in 2 clips.")


def test_a_fault_that_leaves_nothing_measured_is_named_as_the_cause():
    result = result_with(["echo"] * 3, 3, scores=(None, None))
    assert result.headline == "No candidate could be measured: x has echo in 3 clips."
    assert result.judgements["x"].next_step.startswith("Found echo")


def test_faults_in_json_and_csv(tmp_path):
    fault = Fault(FaultKind.MISSING_WORDS, "“not”", 1.2, 1.5)
    timed = replace(clip(0.9, 0.9, "timed"), faults=(fault,))
    result = result_with(["echo"], 2, more=[timed])
    (entry,) = as_json(result)["candidates"]
    assert (entry["verdict"], entry["faulty"], entry["misspoken"]) == ("faulty", 2, 1)
    assert [c["faults"] for c in entry["clips"]] == [
        [{"kind": "echo", "detail": "it has echo", "start": None, "end": None}],
        [],
        [{"kind": "missing_words", "detail": "“not”", "start": 1.2, "end": 1.5}],
    ]
    assert [c["verdict"] for c in entry["clips"]] == ["faulty", "ready", "faulty"]
    write_csv(result, tmp_path / "out.csv")
    (row,) = read_csv(tmp_path / "out.csv")
    assert (row["faulty"], row["faults"]) == ("2", "s0.wav: it has echo; timed.wav: “not”")
