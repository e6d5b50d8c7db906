import math
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from voicecheck.core import votes
from voicecheck.listening.blind import Answer, BlindTest, Kind, Trial
from voicecheck.listening.findings import conclude
from voicecheck.listening.plans import plan_comparisons
from voicecheck.support.errors import VoicecheckError

SENTENCES = ["s1", "s2", "s3", "s4", "s5"]


def cast(a=0, b=0, tie=0, trial=Trial("s", "A", "B")):  # noqa: B008
    return [(trial, Answer.A)] * a + [(trial, Answer.B)] * b + [(trial, Answer.TIE)] * tie


def test_known_exact_tests():
    assert votes.sign_test(15, 5) == pytest.approx(0.04139, abs=1e-5)
    assert votes.at_least(12, 16) == pytest.approx(0.03841, abs=1e-5)
    assert votes.sign_test(10, 10) == votes.sign_test(0, 0) == 1


@given(st.integers(0, 600), st.integers(1, 600))
def test_the_sign_test_agrees_with_scipy(wins, losses):
    assert votes.sign_test(wins, losses) == pytest.approx(
        stats.binomtest(wins, wins + losses).pvalue
    )


def test_bradley_terry_for_two_is_the_log_odds():
    a, b = votes.bradley_terry("ab", [{("a", "b"): 15, ("b", "a"): 5}], prior=0)
    assert a.value - b.value == pytest.approx(math.log(3))
    assert a.high - a.value == pytest.approx(1.96 * math.sqrt(1 / 15 + 1 / 5) / 2, rel=1e-3)


def test_bradley_terry_recovers_strengths_of_four_two_and_one():
    wins = {
        ("a", "b"): 20,
        ("b", "a"): 10,
        ("b", "c"): 20,
        ("c", "b"): 10,
        ("a", "c"): 24,
        ("c", "a"): 6,
    }
    ranking = votes.bradley_terry("cab", [wins], prior=0)
    assert [s.name for s in ranking] == ["a", "b", "c"]
    assert [math.exp(s.value) for s in ranking] == pytest.approx([2, 1, 0.5])


def test_an_unbeaten_candidate_has_a_finite_strength():
    first, *_, last = votes.bradley_terry("abc", [{("a", "b"): 50, ("a", "c"): 50, ("b", "c"): 50}])
    assert last.high < first.low < first.high < 20


def found(kind, **ballots):
    return conclude(BlindTest(kind, None, ("A", "B")), ballots)


def test_findings_in_plain_words():
    clear = found(Kind.PREFERENCE, Mei=cast(5, 15))
    assert clear.text.startswith(
        "B preferred to A in 15 of 20, p = 0.04.\nThis speaks for Mei only"
    )
    unclear = found(Kind.PREFERENCE, Mei=cast(8, 6, 6))
    assert unclear.text.startswith("No clear preference: A 8, B 6 (and 6 ties), p = 0.79.")
    assert not unclear.preferences
    split = found(Kind.PREFERENCE, Mei=cast(20, 0), Bo=cast(19, 1), Ann=cast(3, 17))
    assert "between its 3 listeners" in split.text
    assert not split.preferences


def test_abx_counts_the_listeners_who_hear_a_difference():
    trial = Trial("s", "A", "B", "A")
    alone = found(Kind.ABX, Mei=cast(12, 4, trial=trial))
    assert alone.text == "A and B can be told apart: 12 of 16 right, p = 0.04."
    both = found(Kind.ABX, Mei=cast(16, 0, trial=trial), Bo=cast(8, 8, trial=trial))
    assert both.text.endswith("1 of 2 listeners told them apart.")


@given(st.sampled_from([Kind.PREFERENCE, Kind.ABX]), st.integers(2, 41), st.integers())
def test_sides_answers_and_sentences_are_balanced(kind, trials, seed):
    planned = plan_comparisons(kind, dict.fromkeys("AB", SENTENCES), trials, random.Random(seed))
    assert len(planned) == trials
    assert abs(2 * sum(t.a == "A" for t in planned) - trials) <= 1
    assert max(Counter(t.sentence for t in planned).values()) == math.ceil(trials / 5)
    if kind is Kind.ABX:
        assert abs(2 * sum(t.x == "A" for t in planned) - trials) <= 1
        assert abs(2 * sum(t.x == t.a for t in planned) - trials) <= 2


def test_a_tournament_meets_every_pair_equally_in_a_random_order():
    plans = [
        plan_comparisons(Kind.TOURNAMENT, dict.fromkeys("ABCD", SENTENCES), 24, random.Random(n))
        for n in (1, 2)
    ]
    assert list(Counter((t.a, t.b) for t in plans[0]).values()) == [2] * 12
    assert plans[0] != plans[1]


def test_candidates_need_a_sentence_in_common():
    with pytest.raises(VoicecheckError, match="in common"):
        plan_comparisons(Kind.ABX, {"A": ["s1"], "B": ["s2"]}, 10, random.Random(0))
