import pytest
from helpers import clip, result_of
from lab import check_intervals
from scipy import stats

from voicecheck.core.compare import Outcome, compare
from voicecheck.core.intervals import ratio_interval, t_quantile
from voicecheck.core.leaks import leaks, marked_words
from voicecheck.core.ruler import Axis, Baseline, Level, Score, Word

CLONES = {"a": 0.6, "b": 0.7, "c": 0.8}


@pytest.mark.parametrize("degrees", [1, 2, 2.5, 4, 4.5, 5, 9, 19, 200])
def test_t_quantile(degrees):
    assert t_quantile(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=0.005)


def test_with_exact_baselines_it_is_students_interval():
    interval = ratio_interval(CLONES, Baseline(Level.exact(0), Level.exact(1), ""))
    assert (interval.low, interval.high) == pytest.approx((0.4516, 0.9484), abs=1e-4)


def test_an_uncertain_ceiling_widens_the_interval():
    exact = ratio_interval(CLONES, Baseline(Level.exact(0), Level.exact(1), ""))
    ceiling = Level({"x": 0.6, "y": 1.0, "z": 1.4})
    assert ratio_interval(CLONES, Baseline(Level.exact(0), ceiling, "")).margin > 1.5 * exact.margin


def test_difficulty_shared_by_a_sentence_cancels():
    floor, ceiling = (Level({s: raw + by for s, raw in CLONES.items()}) for by in (-0.7, 0.3))
    assert ratio_interval(CLONES, Baseline(floor, ceiling, "")).margin == pytest.approx(0, abs=1e-9)


def test_intervals_hold_the_truth_about_as_often_as_they_say():
    for name, figure in check_intervals.check(runs=500).items():
        assert 90 <= float(figure.partition("%")[0]) <= 98.5, name


def test_comparing_pairs_by_sentence():
    hard_and_easy = [0.2, 0.9, 0.5, 0.7]
    ahead = [
        (raw + gain, raw + noise)
        for raw, gain, noise in zip(
            hard_and_easy, [0.05, 0.06, 0.04, 0.05], [0.1, -0.1, 0.1, -0.1], strict=True
        )
    ]
    result = result_of(a=ahead, b=[(raw, raw) for raw in hard_and_easy])
    voice = compare(result, "a", "b", Axis.VOICE)
    assert (voice.outcome, voice.mean) == (Outcome.BETTER, pytest.approx(0.05))
    assert next(iter(voice.by_sentence)) == "s2"
    assert compare(result, "b", "a", Axis.VOICE).outcome is Outcome.WORSE
    assert compare(result, "a", "b", Axis.PRONUNCIATION).outcome is Outcome.UNCLEAR


def test_an_unmeasured_candidate_cannot_be_compared():
    result = result_of(a=[(1, 1)] * 3, b=[(None, 1)] * 3)
    assert compare(result, "a", "b", Axis.VOICE).outcome is Outcome.NOT_MEASURED


def test_a_leak_is_a_sound_that_is_marked_in_the_takes_and_again_in_the_clones():
    def saying(**words):
        spoken = (Word(text, 0, 1, 5, grade, sound) for text, (grade, sound) in words.items())
        return [clip(1, Score(1, words=tuple(spoken)))]

    habits = marked_words(saying(three=(1, "th"), rice=(2, "r and l"), very=(0, "")))
    clone = saying(Think=(1, "th"), both=(2, "th"), red=(1, "r and l"), very=(1, "v"), van=(1, "v"))
    assert leaks(habits, clone) == (("think", 1, "th"), ("both", 1, "th"))
