"""Statistics that allow for listeners: known answers, and simulated panels."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab import simulated_listeners as simulated
from scipy import stats

from voicecheck.core import votes
from voicecheck.core.ratings import Condition, Rating, anchored_ratio, tells_anchors_apart


def rated(listener, *by_condition):
    return [
        Rating(listener, f"s{number}", condition, value)
        for condition, values in zip(Condition, by_condition, strict=True)
        for number, value in enumerate(values)
    ]


@given(st.floats(-30, 30), st.integers(1, 80))
def test_students_t_agrees_with_scipy(t, degrees):
    assert votes.t_tails(t, degrees) == pytest.approx(2 * stats.t.sf(abs(t), degrees), abs=1e-7)


def test_listeners_who_differ_are_tested_as_people_not_as_votes():
    wins = [20, 19, 4, 18, 9]
    assert votes.sign_test(70, 30) < 0.001
    assert votes.preference_test([(won, 20 - won) for won in wins]) == pytest.approx(
        stats.ttest_1samp(wins, 10).pvalue
    )


def test_one_keen_listener_does_not_outvote_the_rest():
    assert votes.preference_test([(200, 0), (5, 5), (4, 6)]) > 0.05
    assert votes.preference_test([(20, 0), (0, 0), (0, 0)]) == 1


@pytest.mark.parametrize("listeners", [3, 8])
def test_tastes_that_cancel_are_rarely_called_a_preference(listeners):
    assert simulated.preferences_found(listeners, 600) < 0.07
    assert simulated.preferences_found(listeners, 200, pooled=True) > 0.2


def test_a_shared_preference_is_found():
    assert simulated.preferences_found(10, 200, lead=1.5) > 0.9


def test_a_tournaments_intervals_allow_for_taste():
    assert simulated.strengths_covered(6, 100) > 0.92
    assert simulated.strengths_covered(6, 100, pooled=True) < 0.85


def test_the_ratios_interval_holds_the_truth_without_being_vast():
    covered, margin = simulated.ratios_covered(8, 250)
    assert 0.92 < covered < 0.995
    assert margin < 0.3


def test_guessers_are_set_aside_and_listeners_are_kept():
    assert simulated.listeners_kept(400, guessing=True) < 0.07
    assert simulated.listeners_kept(400, guessing=False) > 0.97


def test_each_listener_weighs_the_same_and_leniency_changes_nothing():
    strict = rated("a", [1, 1, 2], [2, 3, 3], [4, 3, 4])
    long = rated("b", [1] * 9, [4] * 9, [5] * 9)
    assert anchored_ratio([strict, long]).ratio == pytest.approx((4 / 3 + 3) / (7 / 3 + 4))
    third = rated("c", [2, 1, 1], [3, 3, 4], [4, 4, 3])
    lenient = [rating._replace(value=rating.value + 1) for rating in strict]
    one, other = (anchored_ratio([first, long, third]).interval for first in (strict, lenient))
    assert (one.low, one.high) == pytest.approx((other.low, other.high))


def test_identical_ratings_claim_no_certainty_and_two_sentences_no_interval():
    assert anchored_ratio([rated("a", [1] * 4, [5] * 4, [5] * 4)]).interval.margin > 0.1
    assert anchored_ratio([rated("a", [1] * 4, [5] * 2, [5] * 4)]).interval is None
    assert not tells_anchors_apart(rated("a", [1], [5] * 4, [5] * 4))
