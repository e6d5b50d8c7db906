import ast
import math
import sys
from pathlib import Path

import pytest
from helpers import clip, result_of, scale
from hypothesis import given
from hypothesis import strategies as st

import voicecheck.core
from voicecheck.core.candidate import summarise
from voicecheck.core.details import Details
from voicecheck.core.numbers import as_number, cosine
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Score
from voicecheck.core.verdict import PROVISIONAL, TOO_CLOSE, Verdict, judge
from voicecheck.core.wording import percent

NOT_NUMBERS = [None, "", "0.5", math.nan, math.inf, -math.inf, True, False, [0.5], 10**400]
numbers = st.floats(-100, 100)


def judged(pairs, baselines=None):
    return result_of(baselines, a=pairs).judgements["a"]


def test_the_core_imports_only_the_standard_library():
    imported = set()
    for path in Path(voicecheck.core.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module]
                    if isinstance(node, ast.ImportFrom)
                    else [a.name for a in node.names]
                )
                imported |= {name.partition(".")[0] for name in names}
    assert imported - sys.stdlib_module_names == {"voicecheck"}


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [([1, 0], [0, 2], 0), ([1, 2], [2, 4], 1), ([1, 0], [-3, 0], -1), ([3, 4], [4, 3], 0.96)],
)
def test_cosine(a, b, expected):
    assert cosine(a, b) == pytest.approx(expected)


@pytest.mark.parametrize("vector", [[0, 0], [math.nan, 1], [math.inf, 1]])
def test_cosine_without_a_direction_is_unmeasured(vector):
    assert cosine(vector, [1, 1]) is None


@given(st.lists(st.tuples(numbers, numbers), min_size=1))
def test_cosine_is_symmetric_and_bounded(pairs):
    a, b = zip(*pairs, strict=True)
    assert cosine(a, b) == cosine(b, a)
    assert abs(cosine(a, b) or 0) <= 1


@pytest.mark.parametrize(
    ("voice", "pronunciation", "verdict"),
    [
        (0.9, 0.8, "ready"),
        (0.9, 0.1, "accent_leakage"),
        (0.1, 0.9, "not_your_voice"),
        (0.0, 0.0, "neither"),
        (None, 0.9, "not_measured"),
        (0.9, None, "not_measured"),
    ],
)
def test_quadrants(voice, pronunciation, verdict):
    assert judged([(voice, pronunciation)]).verdict == verdict


def test_exactly_seventy_percent_passes_and_just_under_never_shows_as_seventy():
    exact = judged([(0.62, 0.62)] * 3, scale(0.2, 0.8))
    assert (exact.verdict, exact.confident) == (Verdict.READY, True)
    assert percent(exact.candidate.axes[Axis.VOICE].ratio) == "70%"
    under = judged([(0.6199, 0.62)], scale(0.2, 0.8))
    assert under.verdict is Verdict.NOT_YOUR_VOICE
    assert percent(under.candidate.axes[Axis.VOICE].ratio) == "69%"


@pytest.mark.parametrize("value", NOT_NUMBERS, ids=lambda value: repr(value)[:8])
def test_what_is_not_a_number_enters_no_mean(value):
    assert as_number(value) is None
    voice = judged([(0.9, 0.9)] * 4 + [(value, 0.9)]).candidate.axes[Axis.VOICE]
    assert (voice.raw, voice.measured, voice.clips) == (pytest.approx(0.9), 4, 5)


def test_a_real_zero_enters_the_mean():
    assert judged([(1, 1), (0, 1)]).candidate.axes[Axis.VOICE].raw == 0.5


def test_one_good_clip_and_nine_failures_is_unmeasured_and_ranks_last():
    result = result_of(lucky=[(1, 1)] + [(None, None)] * 9, poor=[(0.1, 0.1)] * 10)
    assert [j.candidate.name for j in result.ranked] == ["poor", "lucky"]
    assert "only 1 of 10 clips" in result.judgements["lucky"].next_step
    assert result.points.keys() == result.unbeaten == {"poor"}


@pytest.mark.parametrize(
    "baselines", [scale(1, 1), scale(1, 0), scale(0, 0.04, minimum_gap=0.05), scale(None, 1)]
)
def test_without_a_gap_the_raw_value_stands_alone(baselines):
    voice = judged([(0.9, 0.9)], baselines).candidate.axes[Axis.VOICE]
    assert (voice.raw, voice.ratio, bool(voice.reason)) == (0.9, None, True)


def test_ratios_outside_the_ruler_are_kept():
    axes = judged([(1.5, -0.25)]).candidate.axes
    assert [axes[axis].ratio for axis in Axis] == [1.5, -0.25]


def test_seeds_of_one_sentence_count_once():
    clips = [clip(1, 1, "a", f"a.{n}.wav") for n in range(3)] + [clip(0, 0, "b")]
    voice = summarise("x", clips, scale()).axes[Axis.VOICE]
    assert (voice.raw, voice.interval) == (0.5, None)


def test_labels():
    assert judged([(0.9, 0.9)] * 2).labels == (PROVISIONAL,)
    close = judged([(0.6, 0.9), (0.75, 0.9), (0.9, 0.9), (0.87, 0.9)])
    assert (close.verdict, close.labels, close.confident) == (Verdict.READY, (TOO_CLOSE,), False)
    assert close.to_settle == ("About 26 more cloned sentences should settle voice.",)
    assert judged([(0.9, 0.9), (0.91, 0.9), (0.92, 0.9)]).confident


def test_a_ready_candidate_with_a_misspoken_clip_is_not_confident():
    clips = [clip(0.9, 0.9, f"s{n}") for n in range(9)]
    clips.append(clip(0.9, Score(reason="cut short"), "s9", faults=["missing_words"]))
    found = judge(summarise("x", clips, scale()), scale(), DEFAULT_THRESHOLDS, Details())
    assert (found.verdict, found.confident) == (Verdict.READY, False)
    assert "s9.wav" in found.next_step


def test_thresholds_are_per_axis():
    result = result_of(a=[(0.6, 0.8)]).at({Axis.VOICE: 0.5, Axis.PRONUNCIATION: 0.9})
    assert result.judgements["a"].verdict is Verdict.ACCENT_LEAKAGE


@given(st.lists(st.tuples(numbers, numbers), min_size=3, max_size=8), numbers, st.floats(0.1, 50))
def test_a_scorers_units_do_not_matter(pairs, shift, factor):
    moved = [(shift + factor * v, shift + factor * p) for v, p in pairs]
    a = judged(pairs).candidate.axes[Axis.VOICE]
    b = judged(moved, scale(shift, shift + factor)).candidate.axes[Axis.VOICE]
    assert (b.ratio, b.interval.low) == pytest.approx((a.ratio, a.interval.low), abs=1e-6)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=8))
def test_unbeaten_means_that_no_other_is_higher_on_both_axes(points):
    result = result_of(**{f"c{i}": [point] for i, point in enumerate(points)})
    beaten = {f"c{i}" for i, (v, p) in enumerate(points) if any(a > v and b > p for a, b in points)}
    assert result.unbeaten == result.points.keys() - beaten


def test_the_headline_prefers_a_confident_candidate():
    result = result_of(shaky=[(1.2, 1.2)], firm=[(0.9, 0.9)] * 3)
    assert result.headline.startswith("firm is ready")
    assert result_of(a=[(1, 0)]).headline.startswith("No candidate is ready: a has your voice")
