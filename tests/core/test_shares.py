"""The exact interval on a share of people."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecheck.core.shares import more_to_settle, share_interval


@pytest.mark.parametrize(
    ("ready", "people", "low", "high"),
    [
        (1, 2, 1 - math.sqrt(0.975), math.sqrt(0.975)),
        (3, 3, 0.025 ** (1 / 3), 1),
        (0, 10, 0, 1 - 0.025**0.1),
        (5000, 5000, 0.025 ** (1 / 5000), 1),
    ],
)
def test_intervals_that_have_a_closed_form(ready, people, low, high):
    assert share_interval(ready, people) == pytest.approx((low, high), abs=1e-9)


@given(st.integers(1, 60), st.floats(0.01, 0.99))
def test_the_interval_covers_any_share_at_least_95_times_in_100(people, share):
    covered = sum(
        math.comb(people, ready) * share**ready * (1 - share) ** (people - ready)
        for ready in range(people + 1)
        if share_interval(ready, people)[0] <= share <= share_interval(ready, people)[1]
    )
    assert covered >= 0.95


def test_nine_in_ten_takes_36_people_without_a_failure():
    assert 0.9**36 < 0.025 < 0.9**35
    assert [more_to_settle(n, n, 0.9) for n in (3, 35, 36, 50)] == [33, 1, 0, 0]


def test_a_share_can_be_settled_as_too_low_and_not_on_the_target():
    assert more_to_settle(0, 1, 0.9) == 1  # 0.1 squared is under 0.025.
    assert more_to_settle(2, 10, 0.9) == 0
    assert more_to_settle(9, 10, 0.9) is None


@given(st.integers(1, 80), st.floats(0, 1), st.floats(0.05, 0.95))
def test_nobody_more_is_needed_exactly_where_the_interval_clears_the_target(people, share, target):
    ready = round(share * people)
    low, high = share_interval(ready, people)
    if min(abs(low - target), abs(high - target)) > 1e-9:
        assert (more_to_settle(ready, people, target) == 0) == (not low < target < high)
